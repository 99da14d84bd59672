/* The lanes of a stack are merged by start, so that a mark comes after all that contain it. */

#include "analysis/statistics/trc-self-times.h"
#include "analysis/statistics/trc-tally-private.h"

#define BATCH_LENGTH 4096u
#define LOOK_AHEAD 8

typedef struct
{
  TrcStatistic *statistic;
  const TrcLaneEntry *stack; /* Where its last mark was. */
  gint64 reach_ns;           /* The latest end of its marks there. */
} Line;

/* The next mark of a lane. */
typedef struct
{
  TrcRange time;
  TrcMarkId id;
  guint index;
  guint end;
  const TrcLaneEntry *entry;
} Cursor;

typedef struct
{
  const TrcModel *model;
  const TrcSelection *selection;
  const TrcStatisticsOptions *options;
  const TrcSerialNames *serial_names;
  TrcStatistics *result;
  TrcProgress *progress;
  GCancellable *cancellable;

  TrcFilterKey key;
  GHashTable *lines;         /* By name. */
  Line **lines_by_signature; /* Where the signature alone decides. */
  TrcArena arena;
  TrcEvent buffer;

  /* The marks that wait for their self times. One that is not counted has no owner. */
  TrcRange *times;
  TrcStatistic **owners;
  gint64 *self_ns;
  guint n_waiting;
  guint capacity;
} Tally;

static Line *
get_line (Tally *self, const char *name)
{
  Line *line = g_hash_table_lookup (self->lines, name);

  if (line == NULL)
    {
      line = trc_arena_alloc (&self->arena, sizeof *line);
      line->statistic = trc_statistic_new (name);
      g_hash_table_insert (self->lines, line->statistic->name, line);
      g_ptr_array_add (self->result->lines, line->statistic);
    }

  return line;
}

static Line *
find_line_by_value (Tally *self, const Cursor *cursor)
{
  const TrcMarks *marks = &self->model->marks;
  TrcMark mark = {
    .row = cursor->entry->row,
    .depth = cursor->entry->depth,
    .id = cursor->id,
    .signature = trc_marks_get_signature (marks, cursor->id),
    .time = cursor->time,
    .is_open = trc_marks_is_open (marks, cursor->id),
  };
  const char *series = self->serial_names != NULL
                           ? trc_serial_names_lookup (self->serial_names, mark.signature->id)
                           : NULL;
  g_autofree char *value = series != NULL
                               ? g_strdup (series)
                               : trc_filter_key_dup_value (self->key, self->options->by,
                                                           self->model, &mark, &self->buffer);

  return value != NULL ? get_line (self, value) : NULL;
}

/* Returns NULL if the mark lacks the key. */
static inline Line *
find_line (Tally *self, const Cursor *mark)
{
  Line **line;

  if (!trc_filter_key_is_of_signature (self->key))
    return find_line_by_value (self, mark);

  line = &self->lines_by_signature[trc_marks_get_signature_id (&self->model->marks, mark->id)];
  if (G_UNLIKELY (*line == NULL))
    *line = find_line_by_value (self, mark);
  return *line;
}

/* Returns whether the time of @mark belongs in the total. */
static inline gboolean
add_mark (Tally *self, TrcStatistic *statistic, const Cursor *mark)
{
  if (trc_model_is_early (self->model, &(TrcMark){ .time = mark->time }))
    {
      statistic->count++;
      return FALSE;
    }

  if (!trc_marks_is_open (&self->model->marks, mark->id))
    {
      trc_statistic_add_mark (statistic, mark->id, trc_range_get_length (mark->time));
      return TRUE;
    }

  /* A thread stays in its last state, but any other mark may only have lost its end. */
  if (mark->entry->row->kind == TRC_ROW_KIND_STATES)
    {
      statistic->count++;
      return TRUE;
    }

  trc_statistic_add_open_mark (statistic, trc_measure_time_in (mark->time, self->selection->range));
  self->result->n_open++;
  return FALSE;
}

/* Returns what the mark's self time belongs to, if anything. */
static inline TrcStatistic *
count_mark (Tally *self, const TrcLaneEntry *stack, const Cursor *mark)
{
  Line *line;

  if (!trc_matches_has_in_lane (self->selection->matches, self->model, mark->entry, mark->index))
    return NULL;

  if (stack->row->kind == TRC_ROW_KIND_SUMMARY)
    {
      self->result->n_summaries++;
      return NULL;
    }

  line = find_line (self, mark);
  if (line == NULL)
    {
      self->result->n_without_field++;
      return NULL;
    }

  self->result->n_marks++;
  if (!add_mark (self, line->statistic, mark))
    return NULL;

  if (line->stack != stack || mark->time.end_ns > line->reach_ns)
    {
      trc_statistic_add_time (line->statistic, TRC_FIGURE_TOTAL,
                              trc_measure_time_in (mark->time, self->selection->range));
      *line = (Line){ line->statistic, stack, mark->time.end_ns };
    }

  return line->statistic;
}

static void
settle_self_times (Tally *self)
{
  trc_measure_self_times (self->times, self->n_waiting, self->selection->range, self->self_ns,
                          self->cancellable);

  if (g_cancellable_is_cancelled (self->cancellable))
    self->n_waiting = 0;
  for (guint i = 0; i < self->n_waiting; i++)
    if (self->owners[i] != NULL)
      trc_statistic_add_time (self->owners[i], TRC_FIGURE_SELF, self->self_ns[i]);

  self->n_waiting = 0;
}

static inline void
await_self_time (Tally *self, TrcRange time, TrcStatistic *owner)
{
  if (G_UNLIKELY (self->n_waiting == self->capacity))
    {
      self->capacity = MAX (BATCH_LENGTH, 2 * self->capacity);
      self->times = g_renew (TrcRange, self->times, self->capacity);
      self->owners = g_renew (TrcStatistic *, self->owners, self->capacity);
      self->self_ns = g_renew (gint64, self->self_ns, self->capacity);
    }

  self->times[self->n_waiting] = time;
  self->owners[self->n_waiting++] = owner;
}

static inline const TrcLane *
get_lane (const TrcLaneEntry *entry)
{
  return &entry->row->lanes[entry->depth];
}

static inline void
read_mark (Cursor *self, const TrcMarks *marks)
{
  const TrcLane *lane = get_lane (self->entry);
  TrcMarkId ahead = trc_lane_get_mark (lane, MIN (self->index + LOOK_AHEAD, self->end - 1));

  if ((ahead & TRC_MARK_DERIVED) == 0)
    trc_store_prefetch (marks->store, ahead);

  self->id = trc_lane_get_mark (lane, self->index);
  self->time = trc_marks_get_time (marks, self->id);
}

static inline gboolean
goes_before (const Cursor *a, const Cursor *b)
{
  return a->time.begin_ns < b->time.begin_ns || (a->time.begin_ns == b->time.begin_ns && a < b);
}

static inline void
sift_down (Cursor **heap, gsize length, gsize at)
{
  Cursor *cursor = heap[at];

  for (gsize child = 2 * at + 1; child < length; at = child, child = 2 * at + 1)
    {
      child += child + 1 < length && goes_before (heap[child + 1], heap[child]);
      if (!goes_before (heap[child], cursor))
        break;
      heap[at] = heap[child];
    }

  heap[at] = cursor;
}

static void
tally_stack (Tally *self, const TrcLaneEntry *stack, guint n_lanes)
{
  const TrcMarks *marks = &self->model->marks;
  g_autofree Cursor *cursors = g_new (Cursor, n_lanes);
  g_autofree Cursor **heap = g_new (Cursor *, n_lanes);
  gint64 reach_ns = G_MININT64;
  guint length = 0;

  for (guint i = 0; i < n_lanes; i++)
    {
      TrcRun run =
          trc_selection_find_marks (self->selection, self->model, stack[i].row, stack[i].depth);

      if (run.first >= run.end)
        continue;

      cursors[i] = (Cursor){ .index = run.first, .end = run.end, .entry = &stack[i] };
      read_mark (&cursors[i], marks);
      heap[length++] = &cursors[i];
    }

  g_assert (length <= n_lanes);
  for (guint i = length / 2; i-- > 0;)
    sift_down (heap, length, i);

  for (guint n_done = 1; length > 0; n_done++)
    {
      Cursor *next = heap[0];
      TrcStatistic *owner = count_mark (self, stack, next);

      if (self->n_waiting >= BATCH_LENGTH && next->time.begin_ns >= reach_ns)
        settle_self_times (self);

      /* A mark matters to self times only if it is counted, or lies inside one that is. */
      if (owner != NULL || next->time.end_ns <= reach_ns)
        {
          await_self_time (self, next->time, owner);
          reach_ns = MAX (reach_ns, next->time.end_ns);
        }

      if (++next->index < next->end)
        read_mark (next, marks);
      else
        heap[0] = heap[--length];
      sift_down (heap, length, 0);

      if (n_done % BATCH_LENGTH == 0)
        {
          trc_progress_advance (self->progress, BATCH_LENGTH);
          if (g_cancellable_is_cancelled (self->cancellable))
            break;
        }
    }

  settle_self_times (self);
}

/* A request that lies within another is no part of it, so each lane is a stack of its own. */
static void
tally_requests (Tally *self)
{
  for (guint i = 0; i < self->model->rows->len; i++)
    {
      const TrcRow *row = self->model->rows->pdata[i];

      for (guint depth = 0; trc_row_holds_requests (row) && depth < row->n_lanes &&
                            !g_cancellable_is_cancelled (self->cancellable);
           depth++)
        {
          /* Lines tell stacks apart by their addresses. */
          TrcLaneEntry *entry = trc_arena_alloc (&self->arena, sizeof *entry);

          *entry = trc_model_get_lane_entry (self->model, row, depth);
          tally_stack (self, entry, 1);
        }
    }
}

void
trc_tally_lanes (const TrcModel *model,
                 const TrcSelection *selection,
                 const TrcStatisticsOptions *options,
                 const TrcSerialNames *serial_names,
                 TrcRun lanes,
                 TrcStatistics *result,
                 TrcProgress *progress,
                 GCancellable *cancellable)
{
  g_autoptr (GHashTable) lines = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree Line **lines_by_signature = g_new0 (Line *, model->marks.store->signatures->len);
  Tally self = { model,  selection,         options,     serial_names,
                 result, progress,          cancellable, trc_parse_grouping (options->by),
                 lines,  lines_by_signature };

  *result = (TrcStatistics){ g_ptr_array_new () };

  if (options->counted == TRC_COUNT_REQUESTS)
    tally_requests (&self);

  while (lanes.first < lanes.end && !g_cancellable_is_cancelled (cancellable))
    {
      const TrcLaneEntry *stack = &g_array_index (model->lanes, TrcLaneEntry, lanes.first);
      guint n_lanes = 1;

      while (lanes.first + n_lanes < lanes.end && !trc_lane_entry_is_top (&stack[n_lanes]))
        n_lanes++;

      if (options->counted !=
          (stack->row->kind == TRC_ROW_KIND_STATES ? TRC_COUNT_WORK : TRC_COUNT_STATES))
        tally_stack (&self, stack, n_lanes);
      lanes.first += n_lanes;
    }

  g_free (self.times);
  g_free (self.owners);
  g_free (self.self_ns);
  trc_arena_clear (&self.arena);
  trc_event_clear (&self.buffer);
}
