/* Writes Sysprof captures for tests, byte by byte and independently of the reader. Padding and
 * unused bytes are filled with junk, as real writers leave them. */

#pragma once

#include "capture/trc-capture-threads.h"
#include "support/trc-test.h"

typedef struct
{
  GByteArray *bytes;
  gboolean big_endian;
  gint32 pid;        /* Of the frames to come. */
  const char *group; /* Of the marks to come. */
  guint frame;       /* Where the last frame starts. */

  /* Of the thread samples, states and waits to come. */
  gint32 tid;
  const char *thread_name;
  gint64 period_ns;

  GPtrArray *functions; /* Those that have been given an address. */
} TrcSyscap;

/* A capture that begins at @begin_ns, with pid and tid 7, group "app", thread "main", and a period
 * of 1 ms. */
TrcSyscap trc_syscap_new (gint64 begin_ns, gboolean big_endian);
void trc_syscap_clear (TrcSyscap *self);

/* Appends a frame with room for @length bytes, and returns its offset. */
guint trc_syscap_add_frame (TrcSyscap *self, guint type, gint64 time_ns, gsize length);

/* These write into the last frame, at offsets from its start. */
void trc_syscap_put (TrcSyscap *self, gsize offset, guint size, guint64 value);
void trc_syscap_put_text (TrcSyscap *self, gsize offset, const char *text);

guint trc_syscap_add_mark (TrcSyscap *self,
                           gint64 time_ns,
                           gint64 duration_ns,
                           const char *name,
                           const char *message);

/* Takes @message. Returns where it is in the capture. */
guint
trc_syscap_add_message (TrcSyscap *capture, gint64 time_ns, GBusType bus, GDBusMessage *message);
void trc_syscap_add_process (TrcSyscap *self, gint64 time_ns, const char *command_line);
void trc_syscap_add_log (TrcSyscap *self, gint64 time_ns, guint severity, const char *message);
void trc_syscap_define_counter (TrcSyscap *self,
                                gint64 time_ns,
                                guint id,
                                const char *name,
                                gboolean is_real);

/* Sets the first slot. The second is zero, and the others are junk. */
void trc_syscap_set_counter (TrcSyscap *self, gint64 time_ns, guint id, guint64 bits);

void trc_syscap_add_sample (TrcSyscap *self, gint64 time_ns, const guint64 *stack, guint depth);

/* What Tracery's recorder writes. A @stack is function names, the outermost first, such as
 * "main;draw;memcpy". */

void
trc_syscap_add_state (TrcSyscap *self, gint64 time_ns, gint64 duration_ns, TrcCaptureState state);
void trc_syscap_add_thread_sample (TrcSyscap *self, gint64 time_ns, const char *stack);

/* The addresses and the depth of @wait are not used. */
void trc_syscap_add_wait (TrcSyscap *self,
                          gint64 time_ns,
                          gint64 duration_ns,
                          const char *stack,
                          TrcCaptureWait wait);

/* The state "running", with a sample in the middle of each period. */
void trc_syscap_run (TrcSyscap *self, gint64 time_ns, gint64 duration_ns, const char *stack);

/* The state "sleeping", with a wait. */
void trc_syscap_sleep (TrcSyscap *self,
                       gint64 time_ns,
                       gint64 duration_ns,
                       const char *stack,
                       TrcCaptureWait wait);

void trc_syscap_add_metadata (TrcSyscap *self, gint64 time_ns, const char *id, const char *text);

/* Embeds a file, in as many frames as it takes. */
void trc_syscap_add_file (TrcSyscap *self, const char *path, const void *data, gsize size);

const char *trc_syscap_save (TrcSyscap *self, const char *name);
TrcDocument *trc_syscap_load (TrcSyscap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSyscap, trc_syscap_clear)
