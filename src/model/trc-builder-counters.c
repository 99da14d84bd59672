/* Reads the samples out of counter events, in time order. */

#include "model/trc-builder-private.h"
#include "model/trc-pyramid.h"

/* A counter, and the samples that are not yet in one of its pages. */
typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  gint64 id;
  const char *category;
  const char *name;

  TrcCounter *counter;
  GArray *samples;
} Series;

static guint
hash_series (gconstpointer data)
{
  const Series *self = data;

  return g_str_hash (self->name) + 31 * (g_int64_hash (&self->pid) + 31 * g_int64_hash (&self->id));
}

static gboolean
series_equal (gconstpointer data_a, gconstpointer data_b)
{
  const Series *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid && a->id == b->id &&
         g_str_equal (a->name, b->name) && g_str_equal (a->category, b->category);
}

static void
close_page (Series *self)
{
  if (self->samples->len > 0)
    trc_counter_add_page (self->counter, (TrcSample *) self->samples->data, self->samples->len);
  g_array_set_size (self->samples, 0);
}

static void
finish_series (gpointer data)
{
  Series *self = data;

  close_page (self);
  g_array_unref (self->samples);
  g_free (self);
}

static const char *
get_text (const TrcField *structure, const char *member, const char *fallback)
{
  return trc_field_get_string (trc_field_get_member (structure, member), fallback);
}

/* What @details, which may be NULL, leaves out is taken from the tag. */
static Series *
get_series (TrcBuilder *builder, GHashTable *all, const TrcTag *tag, const TrcField *details)
{
  Series probe = {
    .trace = tag->track->trace,
    .pid = trc_field_get_integer (trc_field_get_member (details, "pid"), tag->track->pid),
    .id = trc_field_get_integer (trc_field_get_member (details, "id"), 0),
    .category = get_text (details, "category", tag->track->name->text),
    .name = get_text (details, "name", tag->name->text),
  };
  Series *series = g_hash_table_lookup (all, &probe);
  TrcRow *row;

  if (series != NULL)
    return series;

  row = trc_process_add_row (trc_builder_get_process (builder, probe.trace, probe.pid),
                             TRC_ROW_COUNTER);
  row->counter = trc_counter_new (probe.category, probe.name, get_text (details, "unit", NULL),
                                  get_text (details, "description", NULL));

  series = g_new (Series, 1);
  *series = (Series){ probe.trace,
                      probe.pid,
                      probe.id,
                      row->counter->category,
                      row->counter->name,
                      row->counter,
                      g_array_new (FALSE, FALSE, sizeof (TrcSample)) };
  g_hash_table_add (all, series);
  return series;
}

static gboolean
read_value (const TrcField *field, TrcSample *sample)
{
  TrcFieldType type = field != NULL ? field->type : TRC_FIELD_NULL;

  sample->is_real =
      type == TRC_FIELD_REAL || (type == TRC_FIELD_UNSIGNED && field->unsigned_value > G_MAXINT64);

  if (sample->is_real)
    sample->real = type == TRC_FIELD_REAL ? field->real : (double) field->unsigned_value;
  else
    sample->integer = trc_field_get_integer (field, 0);

  return type == TRC_FIELD_REAL || type == TRC_FIELD_SIGNED || type == TRC_FIELD_UNSIGNED;
}

static void
add_sample (TrcBuilder *builder,
            GHashTable *all,
            TrcEventId event,
            const TrcField *value,
            const TrcField *details)
{
  TrcSample sample = { .time_ns = trc_store_get_time (builder->store, event), .event = event };
  Series *series;

  if (!read_value (value, &sample))
    return;

  series = get_series (builder, all, trc_store_get_tag (builder->store, event), details);
  g_array_append_val (series->samples, sample);
  if (series->samples->len == TRC_PAGE_LENGTH)
    close_page (series);
  builder->model->n_samples++;
}

void
trc_builder_add_counters (TrcBuilder *self)
{
  g_autoptr (GArray) events = trc_builder_list_events (self, TRC_ROLE_BIT (TRC_ROLE_COUNTER));
  g_autoptr (GHashTable) all =
      g_hash_table_new_full (hash_series, series_equal, finish_series, NULL);
  g_auto (TrcEvent) buffer = { 0 };

  trc_store_sort_by_time (self->store, (TrcEventId *) events->data, events->len, self->cancellable);

  for (guint i = 0; i < events->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      TrcEventId event = g_array_index (events, TrcEventId, i);
      const TrcField *values;

      trc_store_read_event (self->store, event, &buffer);
      values = trc_event_find_field (&buffer, self->roles[buffer.tag->id]->value_path);

      if (!trc_field_has_children (values))
        add_sample (self, all, event, values, NULL);

      for (guint k = 0; trc_field_get_child (values, k) != NULL; k++)
        add_sample (self, all, event, trc_field_get_member (&values->children[k], "value"),
                    &values->children[k]);
    }

  trc_progress_advance (self->progress, events->len);
}
