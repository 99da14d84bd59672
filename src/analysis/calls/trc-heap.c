#include "analysis/calls/trc-heap.h"

#include <glib/gi18n.h>

#include "base/trc-sort.h"
#include "ir/trc-sample-values.h"

#define CHANGES_PER_JOB 16384u

/* What one event does to the block at an address. */
typedef struct
{
  TrcEventId event;
  TrcEventId freed_event; /* The allocation whose block ends here, if it has bytes. */
  guint64 address;
  gint64 size;
  gint64 freed_size;
  gboolean is_sum; /* Of a dump, which says itself what was never freed. Its size is its growth. */
} Change;

typedef struct
{
  const TrcModel *model;
  Change *changes;
  guint length;
} Reading;

static void
list_changes (GArray *changes, const TrcModel *model, GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  g_autofree guint8 *is_of_heap = g_new (guint8, store->signatures->len + 1);

  for (guint i = 0; i < store->signatures->len; i++)
    {
      const TrcRole *role = trc_role_table_lookup (model->roles, store->signatures->pdata[i]);

      is_of_heap[i] = role->stack_path != NULL && role->unit == TRC_UNIT_BYTES;
    }

  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      if (is_of_heap[store->chunks[i].signature_ids[slot]])
        g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);

  trc_store_sort_by_time (store, (TrcEventId *) events->data, events->len, cancellable);
  g_array_set_size (changes, g_cancellable_is_cancelled (cancellable) ? 0 : events->len);
  for (guint i = 0; i < changes->len; i++)
    g_array_index (changes, Change, i).event = g_array_index (events, TrcEventId, i);
}

static void
read_changes (guint job, gpointer user_data)
{
  const Reading *self = user_data;
  g_auto (TrcEvent) event = { 0 };

  for (guint i = job * CHANGES_PER_JOB; i < MIN ((job + 1) * CHANGES_PER_JOB, self->length); i++)
    {
      Change *change = &self->changes[i];
      const TrcField *address;
      const TrcRole *role;

      trc_store_read_event (self->model->marks.store, change->event, &event);
      address = trc_event_find_field (&event, "address");
      role = trc_role_table_lookup (self->model->roles, event.signature);
      change->size = trc_event_get_sample_weight (&event, role);
      change->is_sum = trc_role_is_heap_sum (role);
      if (change->is_sum)
        change->size = trc_field_get_integer (
            trc_event_find_field (&event, TRC_SAMPLE_VALUES_KEY "." TRC_HEAP_SUM_GROWTH), 0);
      change->size = MAX (MIN (change->size, TRC_TIME_LIMIT), -TRC_TIME_LIMIT);

      if (address != NULL && event.clock.time_ns != TRC_TIME_NONE &&
          (address->type == TRC_FIELD_UNSIGNED || address->type == TRC_FIELD_SIGNED))
        change->address = address->unsigned_value;
    }
}

static const TrcTrack *
get_track (const Reading *self, guint32 index)
{
  return trc_store_get_signature (self->model->marks.store, self->changes[index].event)->track;
}

static guint64
get_address_key (guint32 index, gpointer reading)
{
  return ((const Reading *) reading)->changes[index].address;
}

static guint64
get_pid_key (guint32 index, gpointer reading)
{
  return (guint64) get_track (reading, index)->pid;
}

static guint64
get_trace_key (guint32 index, gpointer reading)
{
  return (guintptr) get_track (reading, index)->trace;
}

static gboolean
is_same_block (const Reading *self, guint32 a, guint32 b)
{
  return self->changes[a].address == self->changes[b].address &&
         get_track (self, a)->pid == get_track (self, b)->pid &&
         get_track (self, a)->trace == get_track (self, b)->trace;
}

/* The sorts are stable, so the events of one block end up side by side, in time order. Whatever
 * comes next there ends an allocation: an address is not handed out twice without being freed. */
static void
pair_changes (TrcHeap *self, Reading *reading, GCancellable *cancellable)
{
  guint length = reading->length;
  g_autofree guint32 *order = g_new (guint32, length + 1);

  for (guint i = 0; i < length; i++)
    order[i] = i;
  trc_sort_by_key (order, length, get_address_key, reading, cancellable);
  trc_sort_by_key (order, length, get_pid_key, reading, cancellable);
  trc_sort_by_key (order, length, get_trace_key, reading, cancellable);

  for (guint i = 0; i < length && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Change *change = &reading->changes[order[i]];

      if (change->is_sum)
        trc_bits_set (self->unfreed, change->event);

      if (change->size == 0 || change->is_sum)
        self->n_frees++;
      else if (change->address == 0)
        self->n_untracked++;
      else if (i + 1 == length || !is_same_block (reading, order[i], order[i + 1]))
        trc_bits_set (self->unfreed, change->event);
      else
        {
          reading->changes[order[i + 1]].freed_event = change->event;
          reading->changes[order[i + 1]].freed_size = change->size;
        }
    }
}

TrcHeap *
trc_heap_new (const TrcModel *model, GCancellable *cancellable)
{
  g_autoptr (TrcHeap) self = g_atomic_rc_box_new0 (TrcHeap);
  Reading reading;

  self->changes = g_array_new (FALSE, TRUE, sizeof (Change));
  self->unfreed = trc_event_bits_new (model->marks.store);
  list_changes (self->changes, model, cancellable);

  reading = (Reading){ model, (Change *) self->changes->data, self->changes->len };
  trc_run_jobs (reading.length / CHANGES_PER_JOB + 1, read_changes, &reading, cancellable);
  pair_changes (self, &reading, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcHeap *
trc_heap_ref (TrcHeap *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcHeap *self = data;

  g_array_unref (self->changes);
  g_free (self->unfreed);
}

void
trc_heap_unref (TrcHeap *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

static guint
find_part (TrcRange time, gint64 time_ns)
{
  double share = (double) (time_ns - time.begin_ns) / (double) MAX (trc_range_get_length (time), 1);

  return (guint) CLAMP (share * TRC_HEAP_CURVE_LENGTH, 0, TRC_HEAP_CURVE_LENGTH - 1);
}

/* The sums of one dump all hold at once. */
static gboolean
is_inside_dump (const TrcHeap *self, const TrcStore *store, guint index)
{
  const Change *change = &g_array_index (self->changes, Change, index);

  return change->is_sum && index + 1 < self->changes->len && change[1].is_sum &&
         trc_store_get_time (store, change[1].event) == trc_store_get_time (store, change->event);
}

TrcHeapCurve *
trc_heap_dup_curve (const TrcHeap *self, const TrcModel *model, const TrcSelection *selection)
{
  TrcHeapCurve *curve = g_new0 (TrcHeapCurve, 1);
  guint part = 0;

  curve->time = model->time;
  for (guint i = 0; i < self->changes->len && trc_model_has_time (model); i++)
    {
      const Change *change = &g_array_index (self->changes, Change, i);

      if (change->is_sum ? trc_store_get_time (model->marks.store, change->event) == TRC_TIME_NONE
                         : change->address == 0)
        continue;

      for (guint last =
               find_part (curve->time, trc_store_get_time (model->marks.store, change->event));
           part < last;)
        curve->greatest[++part] = curve->last;

      /* Sums saturate at TRC_TIME_LIMIT, so there may be less to take off than was added. */
      if (change->freed_size > 0 && trc_matches_has_event (selection->matches, change->freed_event))
        curve->last -= MIN (change->freed_size, curve->last);
      if (trc_matches_has_event (selection->matches, change->event))
        curve->last = trc_time_add (curve->last, change->size);

      if (is_inside_dump (self, model->marks.store, i))
        continue;

      curve->last = MAX (curve->last, 0);
      curve->greatest[part] = MAX (curve->greatest[part], curve->last);
      curve->peak = MAX (curve->peak, curve->last);
    }

  while (++part < TRC_HEAP_CURVE_LENGTH)
    curve->greatest[part] = curve->last;

  return curve;
}

const char *
trc_heap_get_caveat (const TrcHeap *self)
{
  if (self->n_untracked > 0)
    return _ ("Allocations without an address or a time are left out");

  return self->n_frees == 0 && self->changes->len > 0
             ? _ ("The trace does not show any memory being freed")
             : NULL;
}
