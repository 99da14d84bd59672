/* What is known of threads while a model is derived, and which thread an id stands for.
 *
 * A kernel names a thread by its tid alone, and a program by its pid and tid. The two are one
 * thread unless their processes differ, as they do where a sandbox numbers its own threads. */

#pragma once

#include "model/trc-thread.h"

typedef struct
{
  const TrcTrace *trace; /* The outermost. */
  guint32 machine;
  gint64 tid;
  gint64 own_pid; /* TRC_ID_NONE for the thread that the kernel knows by this tid. */
} TrcThreadKey;

typedef struct
{
  TrcThreadKey key;
  guint index; /* In its table. */

  /* The threads that had the id one after the other. */
  guint generation;
  GPtrArray *generations; /* All of them by generation, or NULL if there is only this one. */

  gint64 pid;           /* Or TRC_ID_NONE. */
  gint64 pid_since_ns;  /* When an event first stated that, or TRC_TIME_NONE. */
  gint64 claimed_pid;   /* The process that names it in its own events, or TRC_ID_NONE. */
  gboolean is_disputed; /* Several processes do. */
  char *name;           /* May be NULL. */
  guint name_weight;
  const TrcTrace *described_by; /* The last whose tasks were asked about it. */
  TrcRange life;
  gint64 running_ns;
  gboolean has_states;
  const TrcThread *thread; /* What the model makes of it, once it has a row. */
} TrcThreadInfo;

typedef struct _TrcThreadTable TrcThreadTable;

TrcThreadTable *trc_thread_table_new (void);
void trc_thread_table_free (TrcThreadTable *self);

/* Finds or adds the latest thread that the kernel of @stream knows by @tid. */
TrcThreadInfo *trc_thread_table_get (TrcThreadTable *self, const TrcStream *stream, gint64 tid);

const TrcThreadInfo *trc_thread_table_get_at (const TrcThreadTable *self, guint index);

/* Finds the thread whose id is that of @process, or returns NULL. */
const TrcThreadInfo *trc_thread_table_find_main (TrcThreadTable *self, const TrcProcess *process);

/* How many processes had the pid of @thread before its own. Ask only once all signatures are
 * claimed. */
guint trc_thread_table_get_process_generation (TrcThreadTable *self, const TrcThreadInfo *thread);

/* Ends the life of @latest at @time_ns, and returns a new thread with its id. */
TrcThreadInfo *trc_thread_table_reuse (TrcThreadTable *self, TrcThreadInfo *latest, gint64 time_ns);
gboolean trc_thread_table_has_reused (const TrcThreadTable *self);

/* Whether a later thread took its id. */
static inline gboolean
trc_thread_info_has_successor (const TrcThreadInfo *self)
{
  return self->generations != NULL && self->generation + 1 < self->generations->len;
}

/* Of the threads with the id of @self, finds the one that had it at @time_ns. */
TrcThreadInfo *trc_thread_info_find_at (TrcThreadInfo *self, gint64 time_ns);

/* A thread often starts under its parent's name, so it keeps the name that has the most marks. */
void trc_thread_info_offer_name (TrcThreadInfo *self, const char *name, guint n_marks);

/* Both take a signature on a thread's track. All signatures are claimed before the first is
 * resolved. */
void trc_thread_table_claim (TrcThreadTable *self, const TrcSignature *signature);
TrcThreadInfo *trc_thread_table_resolve (TrcThreadTable *self, const TrcSignature *signature);

/* Whether the track of @signature has the ids of a sandbox, which the kernel does not know. */
gboolean trc_signature_is_sandboxed (const TrcSignature *signature);

/* What @trace says of a task, or NULL. */
const TrcTask *trc_find_task (const TrcTrace *trace, guint32 machine, gint64 pid, gint64 tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcThreadTable, trc_thread_table_free)
