/* The functions that a process has compiled, as its runtime lists them in /tmp/perf-PID.map. Each
 * line is "START SIZE NAME", with the numbers in hexadecimal. */

#pragma once

#include <glib.h>

/* The rest of a longer file is not read, and a longer function is left out. */
#define TRC_MAX_JIT_MAP_SIZE (128 << 20)
#define TRC_MAX_JIT_FUNCTION_SIZE (16 << 20)

typedef struct _TrcJitMap TrcJitMap;

/* A file from before the process began is not read. If the process has ended, @seen_us, a time of
 * g_get_real_time(), stands for its beginning. */
TrcJitMap *trc_jit_map_new (gint64 pid, gint64 seen_us);
void trc_jit_map_free (TrcJitMap *self);

/* Reads what the runtime has added. */
void trc_jit_map_update (TrcJitMap *self);

/* Takes the next bytes of the file, as that does. */
void trc_jit_map_feed (TrcJitMap *self, const char *bytes, gsize length);

/* Finds the latest function at @address, or else the @earliest. The name lasts until the next
 * update, and is not always UTF-8. Returns NULL if there is none. */
const char *trc_jit_map_find (const TrcJitMap *self, guint64 address, gboolean earliest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcJitMap, trc_jit_map_free)
