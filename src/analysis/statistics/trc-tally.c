/* The lanes of a stack are merged by start, so that a mark comes after all that contain it. */

#include "analysis/statistics/trc-self-times.h"
#include "analysis/statistics/trc-tally-private.h"
#include "ir/trc-field-text.h"

#define BATCH_LENGTH 4096u
#define LOOK_AHEAD 8
#define MAX_VALUE_CHARS 4096

typedef enum
{
  BY_NAME,
  BY_GROUP,
  BY_MESSAGE,
  BY_FIELD,
} Grouping;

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
  guint first_counted; /* The marks before it end before the range. */
  const TrcLaneEntry *entry;
} Cursor;

typedef struct
{
  const TrcModel *model;
  const TrcStatisticsOptions *options;
  TrcStatistics *result;
  TrcProgress *progress;
  GCancellable *cancellable;

  Grouping grouping;
  GHashTable *lines;   /* By name. */
  Line **lines_by_tag; /* Where the tag alone decides. */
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
find_line_by_field (Tally *self, TrcMarkId id)
{
  const TrcField *field = trc_field_unwrap (
      trc_model_read_mark_field (self->model, id, self->options->by, &self->buffer));
  g_autofree char *text = NULL;

  if (field == NULL)
    return NULL;
  if (field->type == TRC_FIELD_STRING)
    return get_line (self, field->string);

  text = trc_field_to_line (field, MAX_VALUE_CHARS);
  return get_line (self, text);
}

/* Returns NULL if the mark lacks the field. */
static inline Line *
find_line (Tally *self, const TrcRow *row, TrcMarkId id)
{
  const TrcMarks *marks = &self->model->marks;
  Line **line;

  if (self->grouping == BY_FIELD)
    return find_line_by_field (self, id);
  if (self->grouping == BY_MESSAGE)
    return get_line (self, trc_model_read_mark_message (self->model, id, &self->buffer));

  line = &self->lines_by_tag[trc_marks_get_tag_id (marks, id)];
  if (G_UNLIKELY (*line == NULL))
    *line = get_line (self, self->grouping == BY_GROUP ? trc_row_get_name (row)
                                                       : trc_marks_get_tag (marks, id)->name->text);
  return *line;
}

/* Returns what the mark's self time belongs to, if anything. */
static inline TrcStatistic *
count_mark (Tally *self, const TrcLaneEntry *stack, const Cursor *mark)
{
  gint64 duration_ns = trc_range_get_length (mark->time);
  Line *line;

  if (mark->index < mark->first_counted || mark->time.begin_ns > self->options->range.end_ns ||
      !trc_matches_has_mark (self->options->matches, mark->entry->first_number + mark->index))
    return NULL;

  if (stack->row->is_summary)
    {
      self->result->n_summaries++;
      return NULL;
    }

  line = find_line (self, stack->row, mark->id);
  if (line == NULL)
    {
      self->result->n_without_field++;
      return NULL;
    }

  self->result->n_marks++;
  if (trc_marks_is_open (&self->model->marks, mark->id) ||
      trc_model_is_early (self->model, &(TrcMark){ .time = mark->time }))
    {
      line->statistic->count++;
      return NULL;
    }

  trc_statistic_add_mark (line->statistic, mark->id, duration_ns);
  if (line->stack != stack || mark->time.end_ns > line->reach_ns)
    {
      trc_statistic_add_time (line->statistic, TRC_FIGURE_TOTAL, duration_ns);
      *line = (Line){ line->statistic, stack, mark->time.end_ns };
    }

  return line->statistic;
}

static void
settle_self_times (Tally *self)
{
  trc_measure_self_times (self->times, self->n_waiting, self->self_ns, self->cancellable);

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

static TrcRun
find_marks (const TrcLane *lane, const TrcMarks *marks, TrcRange range)
{
  return (TrcRun){ trc_lane_find_first (lane, marks, range.begin_ns),
                   trc_lane_find_after (lane, marks, range.end_ns) };
}

/* A mark that reaches out of the range loses its self time to children out there too. */
static TrcRange
widen_range (const TrcMarks *marks, const TrcLaneEntry *stack, guint n_lanes, TrcRange range)
{
  TrcRange wide = range;

  for (guint i = 0; i < n_lanes; i++)
    {
      const TrcLane *lane = get_lane (&stack[i]);
      TrcRun run = find_marks (lane, marks, range);
      TrcRange first, last;

      if (run.first >= run.end)
        continue;

      first = trc_marks_get_time (marks, trc_lane_get_mark (lane, run.first));
      last = trc_marks_get_time (marks, trc_lane_get_mark (lane, run.end - 1));
      wide = (TrcRange){ MIN (wide.begin_ns, first.begin_ns), MAX (wide.end_ns, last.end_ns) };
    }

  return wide;
}

static void
tally_stack (Tally *self, const TrcLaneEntry *stack, guint n_lanes)
{
  const TrcMarks *marks = &self->model->marks;
  TrcRange range = widen_range (marks, stack, n_lanes, self->options->range);
  g_autofree Cursor *cursors = g_new (Cursor, n_lanes);
  g_autofree Cursor **heap = g_new (Cursor *, n_lanes);
  gint64 reach_ns = G_MININT64;
  guint length = 0;

  for (guint i = 0; i < n_lanes; i++)
    {
      const TrcLane *lane = get_lane (&stack[i]);
      TrcRun run = find_marks (lane, marks, range);

      if (run.first >= run.end)
        continue;

      cursors[i] = (Cursor){
        .index = run.first,
        .end = run.end,
        .first_counted = trc_lane_find_first (lane, marks, self->options->range.begin_ns),
        .entry = &stack[i],
      };
      read_mark (&cursors[i], marks);
      heap[length++] = &cursors[i];
    }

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

static Grouping
parse_grouping (const char *by)
{
  return trc_is_by_name (by)           ? BY_NAME
         : g_str_equal (by, "group")   ? BY_GROUP
         : g_str_equal (by, "message") ? BY_MESSAGE
                                       : BY_FIELD;
}

void
trc_tally_lanes (const TrcModel *model,
                 const TrcStatisticsOptions *options,
                 TrcRun lanes,
                 TrcStatistics *result,
                 TrcProgress *progress,
                 GCancellable *cancellable)
{
  g_autoptr (GHashTable) lines = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree Line **lines_by_tag = g_new0 (Line *, model->marks.store->tags->len);
  Tally self = { model, options,     result, progress, cancellable, parse_grouping (options->by),
                 lines, lines_by_tag };

  *result = (TrcStatistics){ g_ptr_array_new () };

  while (lanes.first < lanes.end && !g_cancellable_is_cancelled (cancellable))
    {
      const TrcLaneEntry *stack = &g_array_index (model->lanes, TrcLaneEntry, lanes.first);
      guint n_lanes = 1;

      while (lanes.first + n_lanes < lanes.end && !trc_lane_entry_is_top (&stack[n_lanes]))
        n_lanes++;

      if (options->counted != (stack->row->of_states ? TRC_COUNT_WORK : TRC_COUNT_STATES))
        tally_stack (&self, stack, n_lanes);
      lanes.first += n_lanes;
    }

  g_free (self.times);
  g_free (self.owners);
  g_free (self.self_ns);
  trc_arena_clear (&self.arena);
  trc_event_clear (&self.buffer);
}
