#include "analysis/trc-listing.h"

#include "base/trc-sort.h"
#include "ir/trc-field-text.h"
#include "model/trc-pyramid.h"

#define SORTED_CHARS 256

typedef struct
{
  const TrcModel *model;
  gboolean of_marks;
  TrcOrder order;
  guint32 *tag_ranks;
  TrcEvent buffer;
  char *text;
} Sorting;

static TrcRun
find_marks (const TrcModel *model, const TrcLane *lane, TrcRange range)
{
  guint first = trc_lane_find_first (lane, &model->marks, range.begin_ns);

  return (TrcRun){ first, MAX (first, trc_lane_find_after (lane, &model->marks, range.end_ns)) };
}

static TrcRun
find_samples (const TrcCounter *counter, TrcRange range)
{
  return (TrcRun){ trc_counter_find_after (counter, range.begin_ns - 1),
                   trc_counter_find_after (counter, range.end_ns) };
}

static gboolean
keeps_event (TrcRange range, gint64 time_ns)
{
  return trc_range_contains (range, time_ns) || trc_range_equal (range, TRC_RANGE_ALL);
}

guint
trc_count_in_row (const TrcModel *model, const TrcRow *row, TrcRange range)
{
  TrcRun run = row->type == TRC_ROW_COUNTER ? find_samples (row->counter, range) : (TrcRun){ 0, 0 };
  guint count = run.end - run.first;

  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      run = find_marks (model, &row->lanes[depth], range);
      count += run.end - run.first;
    }

  return count;
}

guint
trc_count_events (const TrcModel *model, TrcRange range)
{
  const TrcStore *store = model->marks.store;
  guint count = 0;

  if (trc_range_equal (range, TRC_RANGE_ALL))
    return store->n_events;

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      count += keeps_event (range, store->chunks[i].times_ns[slot]);

  return count;
}

char *
trc_summarise_event (const TrcModel *model, TrcEventId event, gsize max_chars, TrcEvent *buffer)
{
  trc_store_read_event (model->marks.store, event, buffer);
  return trc_field_to_line (buffer->scopes[TRC_SCOPE_PAYLOAD], max_chars);
}

char *
trc_summarise_mark (const TrcModel *model, const TrcMark *mark, gsize max_chars, TrcEvent *buffer)
{
  const char *message = trc_model_read_mark_message (model, mark->id, buffer);

  if (*message != '\0' || mark->row->of_states ||
      trc_role_table_lookup (model->roles, trc_store_get_tag (model->marks.store, mark->event))
              ->message_path != NULL)
    return g_strdup (message);

  return trc_summarise_event (model, mark->event, max_chars, buffer);
}

static guint64
get_begin_key (guint32 number, gpointer sorting)
{
  return trc_key_from_signed (
      trc_model_get_mark (((Sorting *) sorting)->model, number).time.begin_ns);
}

static guint64
get_duration_key (guint32 number, gpointer sorting)
{
  const TrcModel *model = ((Sorting *) sorting)->model;
  TrcMark mark = trc_model_get_mark (model, number);

  return mark.is_open || trc_model_is_early (model, &mark)
             ? 0
             : (guint64) trc_range_get_length (mark.time) + 1;
}

static guint64
get_rank_key (guint32 item, gpointer sorting)
{
  const Sorting *self = sorting;

  if (self->of_marks)
    return self->tag_ranks[trc_model_get_mark (self->model, item).tag->id];

  return self->tag_ranks[trc_store_get_tag_id (self->model->marks.store, item)];
}

static const char *
get_message (guint32 item, gpointer sorting)
{
  Sorting *self = sorting;
  TrcMark mark;

  g_free (self->text);

  if (self->of_marks)
    {
      mark = trc_model_get_mark (self->model, item);
      self->text = trc_summarise_mark (self->model, &mark, SORTED_CHARS, &self->buffer);
    }
  else
    self->text = trc_summarise_event (self->model, item, SORTED_CHARS, &self->buffer);

  return self->text;
}

static const TrcTag *
get_tag (const Sorting *self, guint32 id)
{
  return self->model->marks.store->tags->pdata[id];
}

static const char *
get_tag_text (guint32 id, gpointer sorting)
{
  const Sorting *self = sorting;
  const TrcTag *tag = get_tag (self, id);

  if (self->order == TRC_ORDER_TYPE)
    return tag->event_class->name != NULL ? tag->event_class->name : "";

  if (self->order == TRC_ORDER_GROUP)
    return self->model->rows_by_tag[id] != NULL ? trc_row_get_name (self->model->rows_by_tag[id])
                                                : "";

  return tag->name->text;
}

static guint64
get_tag_pid_key (guint32 id, gpointer sorting)
{
  const Sorting *self = sorting;
  const TrcRow *row = self->of_marks ? self->model->rows_by_tag[id] : NULL;

  return trc_key_from_signed (row != NULL ? row->process->pid : get_tag (self, id)->track->pid);
}

static gboolean
tags_tie (Sorting *self, guint32 a, guint32 b)
{
  if (self->order == TRC_ORDER_PROCESS)
    return get_tag_pid_key (a, self) == get_tag_pid_key (b, self);

  return g_ascii_strcasecmp (get_tag_text (a, self), get_tag_text (b, self)) == 0;
}

/* What depends on the tag alone is sorted once for each tag, not for each event. */
static guint32 *
rank_tags (Sorting *self, GCancellable *cancellable)
{
  guint n_tags = self->model->marks.store->tags->len;
  g_autofree guint32 *ids = g_new (guint32, n_tags);
  guint32 *ranks = g_new (guint32, n_tags);

  for (guint i = 0; i < n_tags; i++)
    ids[i] = i;

  if (self->order == TRC_ORDER_PROCESS)
    trc_sort_by_key (ids, n_tags, get_tag_pid_key, self, cancellable);
  else
    trc_sort_by_text (ids, n_tags, get_tag_text, self, cancellable);

  for (guint i = 0; i < n_tags; i++)
    ranks[ids[i]] = i > 0 && tags_tie (self, ids[i - 1], ids[i]) ? ranks[ids[i - 1]] : i;

  return ranks;
}

/* Takes over @array, which is in time order. */
static GArray *
put_in_order (Sorting self, GArray *array, gboolean descending, GCancellable *cancellable)
{
  guint32 *items = (guint32 *) array->data;

  if (self.order == TRC_ORDER_DURATION)
    trc_sort_by_key (items, array->len, get_duration_key, &self, cancellable);
  else if (self.order == TRC_ORDER_MESSAGE)
    trc_sort_by_text (items, array->len, get_message, &self, cancellable);
  else if (self.order != TRC_ORDER_TIME)
    {
      self.tag_ranks = rank_tags (&self, cancellable);
      trc_sort_by_key (items, array->len, get_rank_key, &self, cancellable);
    }

  if (descending)
    trc_reverse (items, array->len);

  g_free (self.tag_ranks);
  g_free (self.text);
  trc_event_clear (&self.buffer);

  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&array, g_array_unref);

  return array;
}

GArray *
trc_list_marks (const TrcModel *model, TrcListing listing, GCancellable *cancellable)
{
  Sorting sorting = { .model = model, .of_marks = TRUE, .order = listing.order };
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < model->lanes->len; i++)
    {
      const TrcLaneEntry *entry = &g_array_index (model->lanes, TrcLaneEntry, i);
      TrcRun run = find_marks (model, &entry->row->lanes[entry->depth], listing.range);
      guint at = numbers->len;

      g_array_set_size (numbers, at + (run.end - run.first));
      for (guint index = run.first; index < run.end; index++)
        if (trc_matches_has_mark (listing.matches, entry->first_number + index))
          g_array_index (numbers, guint32, at++) = entry->first_number + index;
      g_array_set_size (numbers, at);
    }

  trc_sort_by_key ((guint32 *) numbers->data, numbers->len, get_begin_key, &sorting, cancellable);
  return put_in_order (sorting, numbers, listing.descending, cancellable);
}

GArray *
trc_list_events (const TrcModel *model, TrcListing listing, GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  GArray *events;
  guint at = 0;

  g_return_val_if_fail (listing.order != TRC_ORDER_DURATION, NULL);

  events = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  g_array_set_size (events, trc_count_events (model, listing.range));

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      if (keeps_event (listing.range, store->chunks[i].times_ns[slot]) &&
          trc_matches_has_event (listing.matches, trc_event_id_new (i, slot)))
        g_array_index (events, TrcEventId, at++) = trc_event_id_new (i, slot);
  g_array_set_size (events, at);

  trc_store_sort_by_time (store, (TrcEventId *) events->data, events->len, cancellable);
  return put_in_order ((Sorting){ .model = model, .order = listing.order }, events,
                       listing.descending, cancellable);
}

/* The samples of a counter that are still to be visited. */
typedef struct
{
  const TrcRow *row;
  TrcRun run;
} Remainder;

static int
compare_remainders (gconstpointer data_a, gconstpointer data_b)
{
  const Remainder *a = data_a, *b = data_b;
  const TrcSample *first = trc_counter_get_sample (a->row->counter, a->run.first);
  const TrcSample *second = trc_counter_get_sample (b->row->counter, b->run.first);

  if (first->time_ns != second->time_ns)
    return first->time_ns < second->time_ns ? -1 : 1;
  if (first->event != second->event)
    return first->event < second->event ? -1 : 1;

  return (a->row->index > b->row->index) - (a->row->index < b->row->index);
}

void
trc_foreach_sample (const TrcModel *model, TrcRange range, TrcSampleFunc func, gpointer user_data)
{
  g_autofree Remainder *remainders = g_new (Remainder, model->rows->len);
  g_autoptr (GTree) queue = g_tree_new (compare_remainders);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER && trc_count_in_row (model, row, range) > 0)
        {
          remainders[i] = (Remainder){ row, find_samples (row->counter, range) };
          g_tree_insert (queue, &remainders[i], NULL);
        }
    }

  while (g_tree_nnodes (queue) > 0)
    {
      Remainder *next = g_tree_node_key (g_tree_node_first (queue));

      g_tree_remove (queue, next);
      func (next->row, trc_counter_get_sample (next->row->counter, next->run.first), user_data);
      if (++next->run.first < next->run.end)
        g_tree_insert (queue, next, NULL);
    }
}
