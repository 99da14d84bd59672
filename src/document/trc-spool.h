/* Takes unpacked bytes into a file without a name, so that they are mapped like any other trace
 * and nothing is left behind. It lies in the user's cache directory, since /tmp is often memory. */

#pragma once

#include <gio/gio.h>

#define TRC_MAX_UNPACKED_SIZE (G_GUINT64_CONSTANT (64) * 1000 * 1000 * 1000)

typedef struct _TrcSpool TrcSpool;

TrcSpool *trc_spool_new (GError **error);
void trc_spool_free (TrcSpool *self);

/* Fails beyond TRC_MAX_UNPACKED_SIZE. */
gboolean trc_spool_write (TrcSpool *self, const void *data, gsize size, GError **error);
gsize trc_spool_get_size (const TrcSpool *self);

/* The bytes outlast the spool. */
GBytes *trc_spool_map (TrcSpool *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSpool, trc_spool_free)
