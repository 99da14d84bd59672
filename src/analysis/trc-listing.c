#include "analysis/trc-listing.h"

#include "analysis/events/trc-field-words.h"
#include "analysis/trc-mark-merge.h"
#include "base/trc-memory.h"
#include "base/trc-parallel-sort.h"
#include "base/trc-sort.h"
#include "ir/trc-field-text.h"

#define SORTED_CHARS 256

typedef struct
{
  const TrcModel *model;
  gboolean of_marks;
  TrcOrder order;
  guint32 *signature_ranks;
  TrcEvent buffer;
  char *text;
} Sorting;

static guint
count_bits (const guint64 *bits, guint offset, TrcRun run)
{
  guint count = 0;

  for (guint i = run.first; i < run.end; i++)
    count += trc_bits_get (bits, offset + i);
  return count;
}

guint
trc_count_in_row (const TrcModel *model, const TrcSelection *selection, const TrcRow *row)
{
  const TrcMatches *matches = selection->matches;
  guint count = 0;
  TrcRun run;

  if (row->type == TRC_ROW_COUNTER)
    {
      run = trc_selection_find_samples (selection, row);
      return matches != NULL ? count_bits (matches->samples[row->index], 0, run)
                             : run.end - run.first;
    }

  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      run = trc_selection_find_marks (selection, model, row, depth);
      count += matches != NULL
                   ? count_bits (matches->marks,
                                 trc_model_get_lane_entry (model, row, depth).first_number, run)
                   : run.end - run.first;
    }

  return count;
}

guint
trc_count_events (const TrcModel *model, const TrcSelection *selection)
{
  const TrcStore *store = model->marks.store;
  guint count = 0;

  if (!trc_selection_is_filtered (selection) && trc_range_equal (selection->range, TRC_RANGE_ALL))
    return store->n_events;

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      count += trc_selection_has_event (selection, store, trc_event_id_new (i, slot));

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

  if (*message != '\0' || mark->row->kind == TRC_ROW_KIND_STATES ||
      trc_role_table_lookup (model->roles,
                             trc_store_get_signature (model->marks.store, mark->event))
              ->message_path != NULL)
    return g_strdup (message);

  return trc_summarise_event (model, mark->event, max_chars, buffer);
}

static guint64
measure_for_order (const TrcModel *model, TrcMarkId id, TrcRange time)
{
  return trc_marks_is_open (&model->marks, id) ||
                 trc_model_is_early (model, &(TrcMark){ .time = time })
             ? 0
             : (guint64) trc_range_get_length (time) + 1;
}

static guint64
get_duration_key (guint32 number, gpointer sorting)
{
  const TrcModel *model = ((Sorting *) sorting)->model;
  TrcMark mark = trc_model_get_mark (model, number);

  return measure_for_order (model, mark.id, mark.time);
}

/* Marks longer than four seconds tie here, and are sorted again. */
static guint32
get_short_duration_key (TrcMarkId id, TrcRange time, gconstpointer sorting)
{
  guint64 key = measure_for_order (((const Sorting *) sorting)->model, id, time);

  return (guint32) MIN (key, G_MAXUINT32);
}

static guint32
get_mark_rank (TrcMarkId id, TrcRange time, gconstpointer sorting)
{
  const Sorting *self = sorting;

  return self->signature_ranks[trc_marks_get_signature_id (&self->model->marks, id)];
}

static guint64
get_event_rank (guint32 event, gpointer sorting)
{
  const Sorting *self = sorting;

  return self->signature_ranks[trc_store_get_signature_id (self->model->marks.store, event)];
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
    {
      trc_store_read_event (self->model->marks.store, item, &self->buffer);
      self->text = trc_field_to_words (self->buffer.scopes[TRC_SCOPE_PAYLOAD], SORTED_CHARS);
    }

  return self->text;
}

static const TrcSignature *
get_signature (const Sorting *self, guint32 id)
{
  return self->model->marks.store->signatures->pdata[id];
}

static const char *
get_signature_text (guint32 id, gpointer sorting)
{
  const Sorting *self = sorting;
  const TrcSignature *signature = get_signature (self, id);

  if (self->order == TRC_ORDER_TYPE)
    return trc_signature_get_event_name (signature) != NULL
               ? trc_signature_get_event_name (signature)
               : "";

  if (self->order == TRC_ORDER_GROUP)
    return self->model->rows_by_signature[id] != NULL
               ? trc_row_get_name (self->model->rows_by_signature[id])
               : "";

  return signature->name->text;
}

static guint64
get_signature_pid_key (guint32 id, gpointer sorting)
{
  const Sorting *self = sorting;
  const TrcRow *row = self->of_marks ? self->model->rows_by_signature[id] : NULL;

  return trc_key_from_signed (row != NULL ? row->process->pid
                                          : get_signature (self, id)->track->pid);
}

static gboolean
signatures_tie (Sorting *self, guint32 a, guint32 b)
{
  if (self->order == TRC_ORDER_PROCESS)
    return get_signature_pid_key (a, self) == get_signature_pid_key (b, self);

  return g_ascii_strcasecmp (get_signature_text (a, self), get_signature_text (b, self)) == 0;
}

/* What depends on the signature alone is sorted once for each signature, not for each event. */
static guint32 *
rank_signatures (Sorting *self, GCancellable *cancellable)
{
  guint n_signatures = self->model->marks.store->signatures->len;
  g_autofree guint32 *ids = g_new (guint32, n_signatures);
  guint32 *ranks = g_new (guint32, n_signatures);

  for (guint i = 0; i < n_signatures; i++)
    ids[i] = i;

  if (self->order == TRC_ORDER_PROCESS)
    trc_sort_by_key (ids, n_signatures, get_signature_pid_key, self, cancellable);
  else
    trc_sort_by_text (ids, n_signatures, get_signature_text, self, cancellable);

  for (guint i = 0; i < n_signatures; i++)
    ranks[ids[i]] = i > 0 && signatures_tie (self, ids[i - 1], ids[i]) ? ranks[ids[i - 1]] : i;

  return ranks;
}

static gboolean
is_order_of_signatures (TrcOrder order)
{
  return order != TRC_ORDER_TIME && order != TRC_ORDER_DURATION && order != TRC_ORDER_MESSAGE;
}

/* Takes over @array, and clears @self. */
static GArray *
finish_sorting (Sorting *self, GArray *array, gboolean descending, GCancellable *cancellable)
{
  if (self->order == TRC_ORDER_MESSAGE)
    trc_sort_by_text ((guint32 *) array->data, array->len, get_message, self, cancellable);
  if (descending)
    trc_reverse ((guint32 *) array->data, array->len);

  g_free (self->signature_ranks);
  g_free (self->text);
  trc_event_clear (&self->buffer);

  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&array, g_array_unref);

  return array;
}

GArray *
trc_list_marks (const TrcModel *model,
                const TrcSelection *selection,
                TrcSortOrder sort,
                GCancellable *cancellable)
{
  Sorting sorting = { .model = model, .of_marks = TRUE, .order = sort.order };
  TrcMarkKeyFunc get_key = sort.order == TRC_ORDER_DURATION ? get_short_duration_key : NULL;
  g_autofree guint32 *keys = NULL;
  GArray *numbers;
  guint n_short;

  if (is_order_of_signatures (sort.order))
    {
      sorting.signature_ranks = rank_signatures (&sorting, cancellable);
      get_key = get_mark_rank;
    }

  numbers = trc_merge_marks (model, selection, get_key, &sorting, &keys, cancellable);
  n_short = numbers->len;

  if (keys != NULL)
    trc_sort_in_parallel ((guint32 *) numbers->data, keys, numbers->len, cancellable);

  while (keys != NULL && n_short > 0 && keys[n_short - 1] == G_MAXUINT32)
    n_short--;
  if (n_short < numbers->len)
    trc_sort_by_key (&g_array_index (numbers, guint32, n_short), numbers->len - n_short,
                     get_duration_key, &sorting, cancellable);

  return finish_sorting (&sorting, numbers, sort.descending, cancellable);
}

GArray *
trc_list_events (const TrcModel *model,
                 const TrcSelection *selection,
                 TrcSortOrder sort,
                 GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  Sorting sorting = { .model = model, .order = sort.order };
  GArray *events;
  guint at = 0;

  g_return_val_if_fail (sort.order != TRC_ORDER_DURATION, NULL);

  events = trc_new_large_list (trc_count_events (model, selection));

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      if (trc_selection_has_event (selection, store, trc_event_id_new (i, slot)))
        g_array_index (events, TrcEventId, at++) = trc_event_id_new (i, slot);

  trc_store_sort_by_time (store, (TrcEventId *) events->data, events->len, cancellable);

  if (is_order_of_signatures (sort.order))
    {
      sorting.signature_ranks = rank_signatures (&sorting, cancellable);
      trc_sort_by_key ((TrcEventId *) events->data, events->len, get_event_rank, &sorting,
                       cancellable);
    }

  return finish_sorting (&sorting, events, sort.descending, cancellable);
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
  const TrcCounterSample *first = trc_counter_get_sample (a->row->counter, a->run.first);
  const TrcCounterSample *second = trc_counter_get_sample (b->row->counter, b->run.first);

  if (first->time_ns != second->time_ns)
    return first->time_ns < second->time_ns ? -1 : 1;
  if (first->event != second->event)
    return first->event < second->event ? -1 : 1;

  return (a->row->index > b->row->index) - (a->row->index < b->row->index);
}

void
trc_foreach_sample (const TrcModel *model,
                    const TrcSelection *selection,
                    TrcSampleFunc func,
                    gpointer user_data)
{
  g_autofree Remainder *remainders = g_new (Remainder, model->rows->len);
  g_autoptr (GTree) queue = g_tree_new (compare_remainders);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      remainders[i] = (Remainder){ row, trc_selection_find_samples (selection, row) };
      if (remainders[i].run.first < remainders[i].run.end)
        g_tree_insert (queue, &remainders[i], NULL);
    }

  while (g_tree_nnodes (queue) > 0)
    {
      Remainder *next = g_tree_node_key (g_tree_node_first (queue));

      g_tree_remove (queue, next);
      if (trc_matches_has_sample (selection->matches, next->row, next->run.first))
        func (next->row, trc_counter_get_sample (next->row->counter, next->run.first), user_data);
      if (++next->run.first < next->run.end)
        g_tree_insert (queue, next, NULL);
    }
}
