/* The kernel reports the size of an address space in the name of the thread that changed it, which
 * may be of another process. This finds the process whose space it is. */

#include "formats/perfetto/trc-perfetto-ftrace.h"

typedef struct
{
  guint64 id;
  gint64 pid; /* TRC_ID_NONE if several processes had it, one after the other. */
  gboolean is_seen;
  gboolean is_replaced; /* By an exec. */
} Space;

/* The latest space of a process. */
typedef struct
{
  guint64 pid;
  Space *space;
  gint64 time_ns;
} Process;

typedef struct
{
  TrcWireField is_own;
  guint64 space;
} Change;

static Change
read_change (const TrcWireField *body)
{
  gboolean is_throttled = body->number == TRC_FTRACE_RSS_THROTTLED;

  return (Change){ trc_wire_find (body->bytes, is_throttled ? 1 : 3),
                   trc_wire_find (body->bytes, is_throttled ? 3 : 4).value };
}

gint64
trc_perfetto_find_process (const TrcPerfettoSource *self, gint64 tid)
{
  const TrcTask *thread = trc_tasks_lookup (self->parent.trace->tasks, TRC_ID_NONE, tid);

  return thread != NULL ? thread->owner_pid : TRC_ID_NONE;
}

void
trc_perfetto_note_space (TrcPerfettoScanner *scanner,
                         const TrcWireField *body,
                         gint64 tid,
                         gint64 time_ns,
                         const TrcSignature *signature)
{
  Change change = read_change (body);
  const TrcSignature **memo;

  if (change.is_own.value == 0)
    return;

  memo = trc_scanner_recall (&scanner->parent, scanner->source, 0, change.space, (guint64) tid);
  if (*memo == NULL)
    trc_perfetto_scanner_postpone (scanner, &(TrcPerfettoLater){ .kind = TRC_LATER_SPACE,
                                                                 .time_ns = time_ns,
                                                                 .key = change.space,
                                                                 .tid = tid });
  *memo = signature;
}

void
trc_perfetto_find_space_owners (TrcPerfettoScanner *scanner, TrcPerfettoLater *uses, guint n_uses)
{
  g_autoptr (TrcSet) processes = trc_set_new (NULL);

  for (const TrcPerfettoLater *use = uses; use < uses + n_uses; use++)
    {
      gint64 pid = trc_perfetto_find_process (scanner->source, use->tid);
      Process *process;
      Space *space;

      if (pid == TRC_ID_NONE)
        continue;

      space =
          trc_set_ensure_row (scanner->source->spaces, &scanner->arena, sizeof (Space), use->key);
      space->pid = !space->is_seen || space->pid == pid ? pid : TRC_ID_NONE;
      space->is_seen = TRUE;

      process = trc_set_ensure_row (processes, &scanner->arena, sizeof (Process), (guint64) pid);
      if (process->space != NULL && use->time_ns < process->time_ns)
        space->is_replaced = space != process->space;
      else
        {
          if (process->space != NULL)
            process->space->is_replaced = TRUE;
          space->is_replaced = FALSE;
          *process = (Process){ process->pid, space, use->time_ns };
        }
    }
}

void
trc_perfetto_add_space_owner (const TrcPerfettoSource *self,
                              TrcPerfettoDecoder *decoder,
                              TrcField *payload,
                              const TrcWireField *body,
                              gint64 tid)
{
  Change change = read_change (body);
  const Space *space = trc_set_lookup_row (self->spaces, change.space);
  gint64 writer = trc_perfetto_find_process (self, tid),
         pid = space != NULL ? space->pid : TRC_ID_NONE;

  /* Older kernels report only a thread's own space. After an exec, a process tears down a space
   * that is no longer its own. */
  if (change.is_own.number == 0 || change.is_own.value != 0)
    pid = writer;
  else if (space != NULL && space->is_replaced && pid == writer)
    return;

  if (pid != TRC_ID_NONE)
    trc_field_set_signed (trc_perfetto_append_member (decoder, payload, "owner_pid"), pid);
}
