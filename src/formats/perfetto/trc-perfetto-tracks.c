#include "formats/perfetto/trc-perfetto-tracks.h"

#include "base/trc-table.h"
#include "formats/perfetto/trc-perfetto-limits.h"
#include "ir/trc-row-rank.h"

#define PATH_SEPARATOR " / "

enum
{
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_CHROME_PROCESS = 6,
  TRACK_CHROME_THREAD = 7,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_CHILD_ORDERING = 11,
  TRACK_RANK = 12,
  TRACK_ATRACE_NAME = 13,

  ORDERING_BY_NAME = 1,
  ORDERING_BY_RANK = 3,

  PROCESS_PID = 1,
  PROCESS_COMMAND_LINE = 2,
  PROCESS_RANK = 3,
  PROCESS_CHROME_TYPE = 4,
  PROCESS_NAME = 6,

  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_RANK = 3,
  THREAD_CHROME_TYPE = 4,
  THREAD_NAME = 5,

  CHROME_TYPE = 1,
  CHROME_THREAD_RANK = 2,
  CHROME_THREAD_IS_SANDBOXED = 3,
  CHROME_PROCESS_RANK = 3,

  COUNTER_TYPE = 1,
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER = 4,
  COUNTER_IS_INCREMENTAL = 5,
  COUNTER_UNIT_NAME = 6,

  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  TREE_ID = 1,
  TREE_THREAD_NAME = 2,
  TREE_COMMAND_LINE = 3,
  TREE_THREAD_PID = 3,
};

/* Chromium leaves names out of traces that must not hold private data, and gives types. */
#define CHROME_MAIN_THREAD 1

static const struct
{
  const char *name;
  const char *main_thread;
} chrome_processes[] = {
  [1] = { "Browser", "CrBrowserMain" }, [2] = { "Renderer", "CrRendererMain" },
  [3] = { "Utility", "CrUtilityMain" }, [4] = { "Zygote" },
  [5] = { "Sandbox helper" },           [6] = { "GPU Process", "CrGpuMain" },
};

static const char *const chrome_threads[] = {
  [2] = "Chrome_IOThread",
  [3] = "ThreadPoolBackgroundWorker",
  [4] = "ThreadPoolForegroundWorker",
  [5] = "ThreadPoolSingleThreadForegroundBlocking",
  [6] = "ThreadPoolSingleThreadBackgroundBlocking",
  [7] = "ThreadPoolServiceThread",
  [8] = "Compositor",
  [9] = "VizCompositorThread",
  [10] = "CompositorTileWorker",
  [11] = "ServiceWorker thread",
  [13] = "Chrome_ChildIOThread",
  [14] = "Chrome_IOThread",
  [15] = "CrBrowserMain",
  [16] = "CrRendererMain",
  [18] = "CrGpuMain",
};

/* What descriptors say of a process. It is told last, since it is better than a process tree. */
typedef struct
{
  guint64 pid;
  TrcWire name;
  guint64 chrome_type;
  TrcTask *unnamed_main_thread;
} Process;

typedef struct
{
  TrcSet *by_key;
  GPtrArray *rows;
} Table;

struct _TrcPerfettoTracks
{
  TrcTasks *tasks;
  Table tracks;
  Table processes;
  TrcArena arena;
  GStringChunk *paths;
  TrcPerfettoTrack unknown;
  gboolean is_cut_short;
};

TrcPerfettoTracks *
trc_perfetto_tracks_new (TrcTasks *tasks)
{
  TrcPerfettoTracks *self = g_new (TrcPerfettoTracks, 1);

  *self = (TrcPerfettoTracks){ tasks,
                               { trc_set_new (NULL), g_ptr_array_new () },
                               { trc_set_new (NULL), g_ptr_array_new () },
                               .paths = g_string_chunk_new (TRC_MAX_PATH_LENGTH) };
  return self;
}

static void
clear_table (Table *table)
{
  trc_set_free (table->by_key);
  g_ptr_array_unref (table->rows);
}

void
trc_perfetto_tracks_free (TrcPerfettoTracks *self)
{
  clear_table (&self->tracks);
  clear_table (&self->processes);
  trc_arena_clear (&self->arena);
  g_string_chunk_free (self->paths);
  g_free (self);
}

static gpointer
ensure_row (TrcPerfettoTracks *self, Table *table, gsize row_size, guint64 key)
{
  gpointer row = trc_set_ensure_row (table->by_key, &self->arena, row_size, key);

  if (table->rows->len < table->by_key->length)
    g_ptr_array_add (table->rows, row);

  return row;
}

static gint64
get_int32 (TrcWire message, guint32 number)
{
  return (gint32) trc_wire_find (message, number).value;
}

static void
set_name (TrcTask *task, TrcWire name)
{
  trc_task_set_name (task, trc_wire_get_text (name), trc_wire_get_length (name));
}

static void
set_missing_name (TrcTask *task, const char *name)
{
  if (task->name == NULL && name != NULL)
    set_name (task, trc_wire_from_text (name));
}

static void
set_rank (TrcTask *task, gint64 rank)
{
  task->rank = rank != 0 ? rank : task->rank;
}

/* Leaves out the folders and options of a program. The name of a kernel's thread may have a slash.
 */
static TrcWire
shorten_command (TrcWire command)
{
  const char *text = trc_wire_get_text (command);
  const guint8 *options = memmem (text, trc_wire_get_length (command), " -", 2);
  const guint8 *slash;

  if (trc_wire_is_empty (command) || (*text != '/' && *text != '.'))
    return command;

  command.end = options != NULL ? options : command.end;
  slash = memrchr (text, '/', trc_wire_get_length (command));
  return (TrcWire){ slash != NULL ? slash + 1 : command.at, command.end };
}

static TrcTask *
describe_process (TrcPerfettoTracks *self, TrcWire descriptor, TrcWire chrome)
{
  gint64 pid = get_int32 (descriptor, PROCESS_PID);
  Process *process = ensure_row (self, &self->processes, sizeof (Process), (guint64) pid);
  TrcTask *task = trc_tasks_ensure (self->tasks, pid, TRC_ID_NONE);
  TrcWire name = trc_wire_find (descriptor, PROCESS_NAME).bytes;
  guint64 type = trc_wire_find (chrome, CHROME_TYPE).value |
                 trc_wire_find (descriptor, PROCESS_CHROME_TYPE).value;

  if (type > 0 && type < G_N_ELEMENTS (chrome_processes))
    process->chrome_type = type;

  if (trc_wire_is_empty (name) && process->chrome_type == 0)
    name = trc_wire_find (descriptor, PROCESS_COMMAND_LINE).bytes;
  if (!trc_wire_is_empty (name))
    process->name = shorten_command (name);

  set_rank (task, get_int32 (descriptor, PROCESS_RANK));
  set_rank (task, get_int32 (chrome, CHROME_PROCESS_RANK));
  return task;
}

static TrcTask *
describe_thread (TrcPerfettoTracks *self, TrcWire descriptor, TrcWire chrome)
{
  gint64 pid = get_int32 (descriptor, THREAD_PID);
  gint64 tid = (gint64) trc_wire_find (descriptor, THREAD_TID).value;
  TrcTask *task = trc_tasks_ensure (self->tasks, pid, trc_id_is_number (tid) ? tid : 0);
  TrcTask *in_kernel = trc_tasks_ensure (self->tasks, TRC_ID_NONE, task->tid);
  guint64 type = trc_wire_find (chrome, CHROME_TYPE).value |
                 trc_wire_find (descriptor, THREAD_CHROME_TYPE).value;

  set_name (task, trc_wire_find (descriptor, THREAD_NAME).bytes);
  set_missing_name (task, type < G_N_ELEMENTS (chrome_threads) ? chrome_threads[type] : NULL);
  set_rank (task, get_int32 (descriptor, THREAD_RANK));
  set_rank (task, get_int32 (chrome, CHROME_THREAD_RANK));

  if (type == CHROME_MAIN_THREAD)
    ((Process *) ensure_row (self, &self->processes, sizeof (Process), (guint64) pid))
        ->unnamed_main_thread = task;

  /* A thread in a sandbox has a tid that is not the kernel's, so a process tree knows better. */
  task->is_sandboxed |= trc_wire_find (chrome, CHROME_THREAD_IS_SANDBOXED).value != 0;
  if (in_kernel->owner_pid == TRC_ID_NONE && !task->is_sandboxed)
    in_kernel->owner_pid = pid;

  return task;
}

void
trc_perfetto_tracks_add_process (TrcPerfettoTracks *self, TrcWire descriptor)
{
  describe_process (self, descriptor, TRC_WIRE_ABSENT);
}

const TrcTask *
trc_perfetto_tracks_add_thread (TrcPerfettoTracks *self, TrcWire descriptor)
{
  return describe_thread (self, descriptor, TRC_WIRE_ABSENT);
}

static TrcWire
clip_name (TrcPerfettoTracks *self, TrcWire name)
{
  self->is_cut_short |= trc_wire_get_length (name) > TRC_MAX_PATH_LENGTH;
  return trc_wire_clip (name, TRC_MAX_PATH_LENGTH);
}

void
trc_perfetto_tracks_add_track (TrcPerfettoTracks *self, TrcWire descriptor)
{
  TrcPerfettoTrack *track = ensure_row (self, &self->tracks, sizeof (TrcPerfettoTrack),
                                        trc_wire_find (descriptor, TRACK_UUID).value);
  TrcWire rest = descriptor, process = TRC_WIRE_ABSENT, thread = TRC_WIRE_ABSENT;
  TrcTask *task = NULL;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == TRACK_NAME || field.number == TRACK_STATIC_NAME ||
        field.number == TRACK_ATRACE_NAME)
      track->name = clip_name (self, field.bytes);
    else if (field.number == TRACK_PARENT)
      track->parent_uuid = field.value;
    else if (field.number == TRACK_CHILD_ORDERING)
      track->child_ordering = (guint8) field.value;
    else if (field.number == TRACK_RANK)
      track->rank = (gint32) field.value;
    else if (field.number == TRACK_COUNTER)
      track->counter_descriptor = field.bytes;
    else if (field.number == TRACK_PROCESS)
      process = field.bytes;
    else if (field.number == TRACK_THREAD)
      thread = field.bytes;

  if (process.at != NULL)
    task = describe_process (self, process, trc_wire_find (descriptor, TRACK_CHROME_PROCESS).bytes);
  if (thread.at != NULL)
    task = describe_thread (self, thread, trc_wire_find (descriptor, TRACK_CHROME_THREAD).bytes);
  if (task == NULL)
    return;

  track->is_task = TRUE;
  track->pid = task->pid;
  track->tid = task->tid;
  set_rank (task, track->rank);
  if (task->name == NULL)
    set_name (task, track->name);
}

void
trc_perfetto_tracks_add_process_tree (TrcPerfettoTracks *self, TrcWire tree)
{
  for (TrcWireField field; trc_wire_next (&tree, &field);)
    {
      gint64 id = get_int32 (field.bytes, TREE_ID);
      TrcTask *thread;

      if (field.number != TREE_PROCESS && field.number != TREE_THREAD)
        continue;

      thread = trc_tasks_ensure (self->tasks, TRC_ID_NONE, id);
      if (field.number == TREE_PROCESS)
        {
          TrcTask *process = trc_tasks_ensure (self->tasks, id, TRC_ID_NONE);

          set_name (process,
                    shorten_command (trc_wire_find (field.bytes, TREE_COMMAND_LINE).bytes));
          set_missing_name (thread, process->name);
          thread->owner_pid = id;
        }
      else
        {
          set_name (thread, trc_wire_find (field.bytes, TREE_THREAD_NAME).bytes);
          if (get_int32 (field.bytes, TREE_THREAD_PID) != 0)
            thread->owner_pid = get_int32 (field.bytes, TREE_THREAD_PID);
        }
    }
}

static const TrcPerfettoTrack *
get_parent (const TrcPerfettoTracks *self, const TrcPerfettoTrack *track)
{
  return track->parent_uuid != 0 ? trc_set_lookup_row (self->tracks.by_key, track->parent_uuid)
                                 : NULL;
}

static const char *
name_thread (TrcPerfettoTracks *self, const TrcPerfettoTrack *thread)
{
  const char *name = trc_tasks_lookup (self->tasks, thread->pid, thread->tid)->name;
  g_autofree char *text =
      g_strdup_printf ("%.*s %" G_GINT64_FORMAT PATH_SEPARATOR, TRC_MAX_PATH_LENGTH,
                       name != NULL ? name : "Thread", thread->tid);

  return g_string_chunk_insert_const (self->paths, text);
}

static void
place_track (TrcPerfettoTracks *self, TrcPerfettoTrack *track, GString *path)
{
  const TrcPerfettoTrack *ancestor = track;

  g_string_truncate (path, 0);
  for (guint i = 0; i < TRC_MAX_ANCESTORS && ancestor != NULL && !ancestor->is_task; i++)
    {
      gboolean is_in_path = i > 0 && !trc_wire_is_empty (ancestor->name);

      if (is_in_path && path->len >= TRC_MAX_PATH_LENGTH)
        self->is_cut_short = TRUE;
      else if (is_in_path)
        {
          g_string_prepend (path, path->len > 0 ? PATH_SEPARATOR : "");
          g_string_prepend_len (path, trc_wire_get_text (ancestor->name),
                                (gssize) trc_wire_get_length (ancestor->name));
        }

      ancestor = get_parent (self, ancestor);
    }

  self->is_cut_short |= ancestor != NULL && !ancestor->is_task;
  track->pid = ancestor != NULL && ancestor->is_task ? ancestor->pid : TRC_ID_NONE;
  track->tid = TRC_ID_NONE;
  track->path = track->name;
  if (ancestor != NULL && ancestor->is_task && ancestor->tid != TRC_ID_NONE)
    track->thread = name_thread (self, ancestor);

  if (path->len == 0 && (track->thread == NULL || trc_wire_is_empty (track->name)))
    return;

  track->group = trc_wire_from_text (g_string_chunk_insert_const (self->paths, path->str));
  g_string_append (path, path->len == 0 || trc_wire_is_empty (track->name) ? "" : PATH_SEPARATOR);
  g_string_append_len (path, trc_wire_get_text (track->name),
                       (gssize) trc_wire_get_length (track->name));
  g_string_prepend (path, track->thread != NULL ? track->thread : "");
  track->path = trc_wire_from_text (g_string_chunk_insert_const (self->paths, path->str));
}

/* Lists a track and the groups around it, the innermost first. Returns how many there are. */
static guint
list_ancestors (const TrcPerfettoTracks *self,
                const TrcPerfettoTrack *track,
                const TrcPerfettoTrack **line)
{
  guint length = 0;

  for (; track != NULL && length < TRC_MAX_ANCESTORS;
       track = track->is_task ? NULL : get_parent (self, track))
    line[length++] = track;

  return length;
}

static gboolean
is_ordered (const TrcPerfettoTracks *self, const TrcPerfettoTrack *track)
{
  const TrcPerfettoTrack *line[TRC_MAX_ANCESTORS];

  for (guint i = list_ancestors (self, track, line); i-- > 1;)
    if (line[i]->child_ordering == ORDERING_BY_NAME || line[i]->child_ordering == ORDERING_BY_RANK)
      return TRUE;

  return FALSE;
}

/* As in a tree: the first groups that differ decide, by rank if their parent asks for that. */
static int
compare_tracks (gconstpointer data_a, gconstpointer data_b, gpointer self)
{
  const TrcPerfettoTrack *line_a[TRC_MAX_ANCESTORS], *line_b[TRC_MAX_ANCESTORS], *parent = NULL, *a,
                                                                                 *b;
  guint n_a = list_ancestors (self, *(TrcPerfettoTrack *const *) data_a, line_a);
  guint n_b = list_ancestors (self, *(TrcPerfettoTrack *const *) data_b, line_b);
  gsize length_a, length_b;
  int order;

  for (; n_a > 0 && n_b > 0 && line_a[n_a - 1] == line_b[n_b - 1]; n_b--)
    parent = line_a[--n_a];
  if (n_a == 0 || n_b == 0)
    return (n_a > 0) - (n_b > 0);

  a = line_a[n_a - 1];
  b = line_b[n_b - 1];
  if (parent != NULL && parent->child_ordering == ORDERING_BY_RANK && a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;

  length_a = trc_wire_get_length (a->name);
  length_b = trc_wire_get_length (b->name);
  order =
      memcmp (trc_wire_get_text (a->name), trc_wire_get_text (b->name), MIN (length_a, length_b));
  if (order == 0)
    order = (length_a > length_b) - (length_a < length_b);
  return order != 0 ? order : trc_table_compare_rows (a, b);
}

static char *
dup_text (const char *prefix, TrcWire text)
{
  return g_strdup_printf ("%s%.*s", prefix != NULL ? prefix : "", (int) trc_wire_get_length (text),
                          trc_wire_get_text (text));
}

/* Tracks of one name share a row, which takes the place of the first. */
static void
rank_rows (TrcPerfettoTracks *self, GPtrArray *tracks)
{
  g_ptr_array_sort_with_data (tracks, compare_tracks, self);

  for (guint i = tracks->len; i-- > 0;)
    {
      const TrcPerfettoTrack *track = tracks->pdata[i];
      gboolean is_counter = track->counter_descriptor.at != NULL;
      g_autofree char *category = dup_text (NULL, is_counter ? track->group : TRC_WIRE_ABSENT);
      g_autofree char *name =
          is_counter ? dup_text (track->thread, track->counter.name) : dup_text (NULL, track->path);

      trc_tasks_ensure (self->tasks, track->pid, trc_get_row_task_id (category, name))->rank =
          i + 1;
    }
}

static TrcPerfettoCounter
read_counter (const TrcPerfettoTrack *self)
{
  static const char *const types[] = { "counter", "thread_time", "thread_instruction_count" };
  static const char *const units[] = { "", "ns", "", "B" };
  guint64 type = trc_wire_find (self->counter_descriptor, COUNTER_TYPE).value;
  guint64 unit = type == 1 ? 1 : trc_wire_find (self->counter_descriptor, COUNTER_UNIT).value;
  TrcPerfettoCounter counter = {
    self->name,
    trc_wire_clip (trc_wire_find (self->counter_descriptor, COUNTER_UNIT_NAME).bytes,
                   TRC_MAX_PATH_LENGTH),
    (gint64) trc_wire_find (self->counter_descriptor, COUNTER_MULTIPLIER).value,
    trc_wire_find (self->counter_descriptor, COUNTER_IS_INCREMENTAL).value != 0,
  };

  if (trc_wire_is_empty (counter.name))
    counter.name = trc_wire_from_text (types[type < G_N_ELEMENTS (types) ? type : 0]);
  if (trc_wire_is_empty (counter.unit) && unit < G_N_ELEMENTS (units))
    counter.unit = trc_wire_from_text (units[unit]);
  if (counter.multiplier == 0)
    counter.multiplier = 1;

  return counter;
}

static void
name_process (TrcPerfettoTracks *self, const Process *process)
{
  TrcTask *task = trc_tasks_ensure (self->tasks, (gint64) process->pid, TRC_ID_NONE);

  if (process->chrome_type != 0)
    set_name (task, trc_wire_from_text (chrome_processes[process->chrome_type].name));
  set_name (task, process->name);

  if (process->unnamed_main_thread != NULL)
    set_missing_name (process->unnamed_main_thread,
                      chrome_processes[process->chrome_type].main_thread);
}

gboolean
trc_perfetto_tracks_resolve (TrcPerfettoTracks *self)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GPtrArray) ordered = g_ptr_array_new ();

  for (guint i = 0; i < self->processes.rows->len; i++)
    name_process (self, self->processes.rows->pdata[i]);

  for (guint i = 0; i < self->tracks.rows->len; i++)
    {
      TrcPerfettoTrack *track = self->tracks.rows->pdata[i];

      track->counter = read_counter (track);
      if (!track->is_task)
        place_track (self, track, path);
      if (is_ordered (self, track))
        g_ptr_array_add (ordered, track);
    }

  self->unknown = (TrcPerfettoTrack){ .pid = TRC_ID_NONE, .tid = TRC_ID_NONE };
  self->unknown.counter = read_counter (&self->unknown);

  rank_rows (self, ordered);
  return !self->is_cut_short;
}

const TrcPerfettoTrack *
trc_perfetto_tracks_lookup (const TrcPerfettoTracks *self, guint64 uuid)
{
  const TrcPerfettoTrack *track = trc_set_lookup_row (self->tracks.by_key, uuid);

  return track != NULL ? track : &self->unknown;
}
