#include "model/derive/trc-thread-table.h"

#include "base/trc-hash.h"
#include "base/trc-set.h"

struct _TrcThreadTable
{
  GPtrArray *infos;    /* By index. */
  TrcSet *firsts;      /* The first thread of each id. */
  GHashTable *leaders; /* By a first thread: see get_leaders(). */
  gboolean has_reused;
};

static void
free_info (gpointer data)
{
  TrcThreadInfo *info = data;

  if (info->generation == 0 && info->generations != NULL)
    g_ptr_array_unref (info->generations);
  g_free (info->name);
  g_free (info);
}

TrcThreadTable *
trc_thread_table_new (void)
{
  TrcThreadTable *self = g_new0 (TrcThreadTable, 1);

  self->infos = g_ptr_array_new_with_free_func (free_info);
  self->firsts = trc_set_new (NULL);
  self->leaders = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  return self;
}

void
trc_thread_table_free (TrcThreadTable *self)
{
  g_hash_table_unref (self->leaders);
  trc_set_free (self->firsts);
  g_ptr_array_unref (self->infos);
  g_free (self);
}

static TrcThreadInfo *
add_info (TrcThreadTable *self, TrcThreadKey key)
{
  TrcThreadInfo *info = g_new (TrcThreadInfo, 1);

  *info = (TrcThreadInfo){ .key = key,
                           .index = self->infos->len,
                           .pid = key.own_pid,
                           .pid_since_ns = TRC_TIME_NONE,
                           .claimed_pid = TRC_ID_NONE,
                           .life = TRC_RANGE_ALL };
  g_ptr_array_add (self->infos, info);
  return info;
}

static gboolean
keys_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcThreadKey *a = data_a, *b = data_b;

  return a->trace == b->trace && a->machine == b->machine && a->tid == b->tid &&
         a->own_pid == b->own_pid;
}

static TrcThreadInfo *
get_first (TrcThreadTable *self, const TrcTrace *trace, guint32 machine, gint64 own_pid, gint64 tid)
{
  TrcThreadKey key = { trace->outermost, machine, tid, own_pid };
  guint32 hash = trc_hash_finish (
      trc_key_add (trc_key_add ((guintptr) key.trace + machine, (guint64) own_pid), (guint64) tid));
  TrcThreadInfo *info = trc_set_lookup (self->firsts, hash, keys_equal, &key);

  if (info == NULL)
    {
      info = add_info (self, key);
      trc_set_add (self->firsts, hash, info);
    }

  if (info->described_by != trace && own_pid == TRC_ID_NONE && machine == 0)
    {
      const TrcTask *task = trc_tasks_lookup (trace->tasks, TRC_ID_NONE, tid);

      info->described_by = trace;
      if (task != NULL && info->pid == TRC_ID_NONE)
        info->pid = task->owner_pid;
      if (task != NULL && info->name == NULL)
        info->name = g_strdup (task->name);
    }

  return info;
}

TrcThreadInfo *
trc_thread_table_get (TrcThreadTable *self, const TrcStream *stream, gint64 tid)
{
  TrcThreadInfo *first = get_first (self, stream->trace, stream->machine, TRC_ID_NONE, tid);

  return first->generations != NULL ? first->generations->pdata[first->generations->len - 1]
                                    : first;
}

const TrcThreadInfo *
trc_thread_table_get_at (const TrcThreadTable *self, guint index)
{
  return self->infos->pdata[index];
}

/* Of the threads with the id of @first, finds the latest of a process, or returns NULL. */
static TrcThreadInfo *
find_in_process (TrcThreadInfo *first, gint64 pid)
{
  for (guint i = first->generations != NULL ? first->generations->len : 0; i-- > 1;)
    if (((const TrcThreadInfo *) first->generations->pdata[i])->pid == pid)
      return first->generations->pdata[i];

  return first->pid == pid ? first : NULL;
}

/* Lists the main threads of the processes that had the id of @first as their pid, in order. */
static const GPtrArray *
get_leaders (TrcThreadTable *self, const TrcThreadInfo *first)
{
  GPtrArray *leaders = g_hash_table_lookup (self->leaders, first);

  if (leaders != NULL)
    return leaders;

  leaders = g_ptr_array_new ();
  for (guint i = 0; i < first->generations->len; i++)
    if (((const TrcThreadInfo *) first->generations->pdata[i])->pid == first->key.tid)
      g_ptr_array_add (leaders, first->generations->pdata[i]);

  g_hash_table_insert (self->leaders, (gpointer) first, leaders);
  return leaders;
}

/* Of @threads, which are in order and not empty, finds the last that had begun by @time_ns, or else
 * the first. */
static guint
find_latest_begun (const GPtrArray *threads, gint64 time_ns)
{
  TrcThreadInfo *const *all = (TrcThreadInfo *const *) threads->pdata;
  guint found = 0;

  for (guint length = threads->len; length > 1; length -= length / 2)
    found += all[found + length / 2]->life.begin_ns <= time_ns ? length / 2 : 0;

  return found;
}

guint
trc_thread_table_get_process_generation (TrcThreadTable *self, const TrcThreadInfo *thread)
{
  const TrcThreadInfo *first;
  const GPtrArray *leaders;

  if (!self->has_reused || thread->pid < 0)
    return 0;

  first = get_first (self, thread->key.trace, thread->key.machine, TRC_ID_NONE, thread->pid);
  if (first->generations == NULL)
    return 0;

  leaders = get_leaders (self, first);
  return leaders->len > 0
             ? find_latest_begun (leaders, MAX (thread->life.begin_ns, thread->pid_since_ns))
             : 0;
}

const TrcThreadInfo *
trc_thread_table_find_main (TrcThreadTable *self, const TrcProcess *process)
{
  gint64 pid = process->pid;
  TrcThreadInfo *first, *found;

  if (pid < 0)
    return NULL;

  first = get_first (self, process->trace, process->machine, TRC_ID_NONE, pid);
  if (first->generations != NULL && process->generation < get_leaders (self, first)->len)
    return get_leaders (self, first)->pdata[process->generation];

  found = first->pid == TRC_ID_NONE && !first->is_disputed ? first : find_in_process (first, pid);
  return found != NULL ? found : get_first (self, process->trace, process->machine, pid, pid);
}

TrcThreadInfo *
trc_thread_table_reuse (TrcThreadTable *self, TrcThreadInfo *latest, gint64 time_ns)
{
  TrcThreadInfo *next;

  if (latest->generation == TRC_MAX_GENERATION)
    return latest;

  if (latest->generations == NULL)
    {
      latest->generations = g_ptr_array_new ();
      g_ptr_array_add (latest->generations, latest);
    }

  next = add_info (self, latest->key);
  next->generation = latest->generation + 1;
  next->generations = latest->generations;
  next->life.begin_ns = time_ns;
  latest->life.end_ns = MIN (latest->life.end_ns, time_ns);
  g_ptr_array_add (next->generations, next);
  self->has_reused = TRUE;
  return next;
}

gboolean
trc_thread_table_has_reused (const TrcThreadTable *self)
{
  return self->has_reused;
}

TrcThreadInfo *
trc_thread_info_find_at (TrcThreadInfo *self, gint64 time_ns)
{
  return self->generations != NULL
             ? self->generations->pdata[find_latest_begun (self->generations, time_ns)]
             : self;
}

void
trc_thread_info_offer_name (TrcThreadInfo *self, const char *name, guint n_marks)
{
  if (*name != '\0' && (n_marks > self->name_weight ||
                        (n_marks == self->name_weight && g_strcmp0 (name, self->name) < 0)))
    {
      g_free (self->name);
      self->name = g_strdup (name);
      self->name_weight = n_marks;
    }
}

/* The outer trace is asked first, since an embedded kernel trace cuts names short. */
const TrcTask *
trc_find_task (const TrcTrace *trace, guint32 machine, gint64 pid, gint64 tid)
{
  const TrcTask *task;

  if (machine != 0)
    return NULL;

  task = trc_tasks_lookup (trace->outermost->tasks, pid, tid);
  return task != NULL || trace == trace->outermost ? task
                                                   : trc_tasks_lookup (trace->tasks, pid, tid);
}

gboolean
trc_signature_is_sandboxed (const TrcSignature *signature)
{
  const TrcTask *task = trc_find_task (signature->track->trace, signature->stream->machine,
                                       signature->track->pid, signature->track->tid);

  return task != NULL && task->is_sandboxed;
}

void
trc_thread_table_claim (TrcThreadTable *self, const TrcSignature *signature)
{
  const TrcTrack *track = signature->track;
  TrcThreadInfo *first =
      get_first (self, track->trace, signature->stream->machine, TRC_ID_NONE, track->tid);

  if (track->pid == TRC_ID_NONE || first->is_disputed || trc_signature_is_sandboxed (signature))
    return;

  if (first->pid == TRC_ID_NONE)
    first->pid = first->claimed_pid = track->pid;
  else if (first->claimed_pid != TRC_ID_NONE && first->claimed_pid != track->pid)
    {
      first->pid = TRC_ID_NONE;
      first->is_disputed = TRUE;
    }
}

TrcThreadInfo *
trc_thread_table_resolve (TrcThreadTable *self, const TrcSignature *signature)
{
  const TrcTrack *track = signature->track;
  guint generation = trc_signature_get_generation (signature);
  TrcThreadInfo *first =
      get_first (self, track->trace, signature->stream->machine, TRC_ID_NONE, track->tid);
  gboolean is_sandboxed;

  if (generation > 0)
    return first->generations->pdata[generation];
  if (track->pid == TRC_ID_NONE)
    return first;

  is_sandboxed = trc_signature_is_sandboxed (signature);
  if (track->pid == first->pid && !is_sandboxed)
    return first;

  first = is_sandboxed ? NULL : find_in_process (first, track->pid);
  return first != NULL
             ? first
             : get_first (self, track->trace, signature->stream->machine, track->pid, track->tid);
}
