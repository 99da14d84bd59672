#include "model/derive/trc-counter-set.h"

#include <math.h>

#include "base/trc-hash.h"
#include "ir/trc-row-rank.h"

#define LOOK_AHEAD 4

/* A counter, and the samples that are not yet in one of its pages. */
typedef struct
{
  TrcCounterKey key;
  TrcCounter *counter;
  GArray *samples;
  const TrcCounter *earlier; /* What it extends, or NULL. */
} Series;

struct _TrcCounterSet
{
  TrcProcessTable *processes;
  GHashTable *series;
  guint64 n_samples;
};

static guint
hash_key (gconstpointer data)
{
  const TrcCounterKey *self = data;

  return g_str_hash (self->name) +
         31 * (trc_hash_int64 (&self->pid) + 31 * trc_hash_int64 (&self->id));
}

static gboolean
keys_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCounterKey *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid && a->id == b->id &&
         g_str_equal (a->name, b->name) && g_str_equal (a->category, b->category);
}

static void
close_page (Series *self)
{
  if (self->samples->len > 0)
    trc_counter_add_page (self->counter, (TrcCounterSample *) self->samples->data,
                          self->samples->len);
  g_array_set_size (self->samples, 0);
}

static void
finish_series (gpointer data)
{
  Series *self = data;

  if (self->earlier != NULL)
    trc_counter_splice (self->counter, self->earlier, (TrcCounterSample *) self->samples->data,
                        self->samples->len);
  else
    close_page (self);
  g_array_unref (self->samples);
  g_free (self);
}

TrcCounterSet *
trc_counter_set_new (TrcProcessTable *processes)
{
  TrcCounterSet *self = g_new (TrcCounterSet, 1);

  *self = (TrcCounterSet){ processes,
                           g_hash_table_new_full (hash_key, keys_equal, finish_series, NULL) };
  return self;
}

void
trc_counter_set_free (TrcCounterSet *self)
{
  g_hash_table_unref (self->series);
  g_free (self);
}

static Series *
add_counter (TrcCounterSet *self, TrcCounterKey key)
{
  TrcRow *row = trc_process_add_row (trc_process_table_get (self->processes, key.trace, key.pid),
                                     TRC_ROW_COUNTER);
  Series *series = g_new (Series, 1);

  row->counter = trc_counter_new (key.category, key.name, key.unit, key.description);
  row->counter->id = key.id;
  row->name = g_strdup (key.name);
  row->rank = trc_find_row_rank (key.trace->tasks, key.pid, key.category, key.name);

  *series = (Series){ { key.trace, key.pid, key.id, row->counter->category, row->counter->name },
                      row->counter,
                      g_array_new (FALSE, FALSE, sizeof (TrcCounterSample)) };
  g_hash_table_add (self->series, series);
  return series;
}

void
trc_counter_set_continue (TrcCounterSet *self, const GPtrArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *row = rows->pdata[i];
      const TrcCounter *counter = row->counter;

      if (counter != NULL)
        add_counter (self, (TrcCounterKey){ row->process->trace, row->process->pid, counter->id,
                                            counter->category, counter->name, counter->unit,
                                            counter->description })
            ->earlier = counter;
    }
}

void
trc_counter_set_add (TrcCounterSet *self, TrcCounterKey key, TrcCounterSample sample)
{
  Series *series = g_hash_table_lookup (self->series, &key);

  if (series == NULL)
    series = add_counter (self, key);

  g_array_append_val (series->samples, sample);
  if (series->samples->len == TRC_PAGE_LENGTH && series->earlier == NULL)
    close_page (series);
  self->n_samples++;
}

gboolean
trc_read_counter_field (const TrcField *field, TrcCounterKey *key, TrcCounterSample *sample)
{
  double multiplier;

  if (!trc_field_is_number (field))
    return FALSE;

  multiplier = trc_field_class_get_multiplier (field->field_class);
  sample->is_real = field->type == TRC_FIELD_REAL || multiplier != 1 ||
                    (field->type == TRC_FIELD_UNSIGNED && field->unsigned_value > G_MAXINT64);

  if (sample->is_real)
    sample->real = trc_field_get_real (field) * multiplier;
  else
    sample->integer = field->signed_value;

  if (key->unit == NULL)
    key->unit = trc_field_class_get_unit (field->field_class);
  return TRUE;
}

/* @sample has all but its value. */
static void
add_field (TrcCounterSet *self, TrcCounterKey key, TrcCounterSample sample, const TrcField *field)
{
  if (trc_read_counter_field (field, &key, &sample))
    trc_counter_set_add (self, key, sample);
}

static const char *
get_text (const TrcField *structure, const char *member, const char *fallback)
{
  return trc_field_get_string (trc_field_get_member (structure, member), fallback);
}

/* What @details, which may be NULL, leaves out is taken from the signature. */
static TrcCounterKey
read_key (const TrcSignature *signature, const TrcField *details)
{
  return (TrcCounterKey){
    .trace = signature->track->trace,
    .pid = trc_field_get_integer (trc_field_get_member (details, "pid"), signature->track->pid),
    .id = trc_field_get_integer (trc_field_get_member (details, "id"), 0),
    .category = get_text (details, "category", signature->track->name->text),
    .name = get_text (details, "name", signature->name->text),
    .unit = get_text (details, "unit", NULL),
    .description = get_text (details, "description", NULL),
  };
}

static void
add_series (TrcCounterSet *self,
            TrcCounterSample sample,
            const TrcSignature *signature,
            const TrcField *value)
{
  TrcCounterKey key = read_key (signature, NULL);
  g_autofree char *name = NULL;

  if (!g_str_equal (value->name, "value") && !g_str_equal (value->name, key.name))
    key.name = name = g_strconcat (key.name, *key.name != '\0' ? " " : "", value->name, NULL);

  if (value->type != TRC_FIELD_REAL || isfinite (value->real))
    add_field (self, key, sample, value);
}

guint
trc_counter_set_add_events (TrcCounterSet *self,
                            const TrcEventSummary *events,
                            GCancellable *cancellable)
{
  g_autoptr (GArray) ids = trc_event_summary_list_new (events, TRC_ROLE_COUNTER);
  g_auto (TrcEvent) buffer = { 0 };

  trc_store_sort_by_time (events->store, (TrcEventId *) ids->data, ids->len, cancellable);

  for (guint i = 0; i < ids->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcEventId event = g_array_index (ids, TrcEventId, i);
      TrcCounterSample sample = { .time_ns = trc_store_get_time (events->store, event),
                                  .event = event };
      const TrcField *values;

      if (i + 2 * LOOK_AHEAD < ids->len)
        trc_store_prefetch_fields (events->store, g_array_index (ids, TrcEventId, i + LOOK_AHEAD),
                                   g_array_index (ids, TrcEventId, i + 2 * LOOK_AHEAD));

      trc_store_read_event (events->store, event, &buffer);
      values = trc_event_find_field (&buffer, events->roles[buffer.signature->id]->value_path);

      if (!trc_field_has_children (values))
        add_field (self, read_key (buffer.signature, NULL), sample, values);

      for (guint k = 0; trc_field_get_child (values, k) != NULL; k++)
        if (values->type == TRC_FIELD_STRUCTURE)
          add_series (self, sample, buffer.signature, &values->children[k]);
        else
          add_field (self, read_key (buffer.signature, &values->children[k]), sample,
                     trc_field_get_member (&values->children[k], "value"));
    }

  return ids->len;
}

guint64
trc_counter_set_finish (TrcCounterSet *self)
{
  g_hash_table_remove_all (self->series);
  return self->n_samples;
}
