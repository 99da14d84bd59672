#include "ui/timeline/trc-charts.h"

#include "ui/trc-work.h"

/* Up to so many charts are kept for scrolling back. */
#define MAX_KEPT 64

typedef struct
{
  TrcFlameChart *chart;
  guint round;
} Entry;

struct _TrcCharts
{
  GObject parent_instance;

  TrcSession *session;
  GHashTable *entries; /* By TrcItem. */
  guint round;         /* Counts the changes that outdate all charts. */
  GCancellable *building;
};

typedef struct
{
  TrcModel *model;
  TrcMatches *matches;
  guint round;
  GPtrArray *items; /* Only for the main thread to look into. */
  GArray *requests;
  GPtrArray *charts;
} Job;

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcCharts, trc_charts, G_TYPE_OBJECT)

static void
free_entry (gpointer entry)
{
  trc_flame_chart_unref (((Entry *) entry)->chart);
  g_free (entry);
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->charts = trc_flame_charts_new (job->model, job->matches, job->requests, cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcCharts *self = owner;
  Job *job = data;

  for (guint i = 0; i < job->charts->len; i++)
    {
      Entry entry = { trc_flame_chart_ref (job->charts->pdata[i]), job->round };

      trc_work_release (g_hash_table_lookup (self->entries, job->items->pdata[i]), free_entry);
      g_hash_table_insert (self->entries, job->items->pdata[i], g_memdup2 (&entry, sizeof entry));
    }

  trc_layout_take_in_charts (trc_session_get_layout (self->session), (TrcItem **) job->items->pdata,
                             job->charts);
  g_signal_emit (self, changed_signal, 0);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->charts, g_ptr_array_unref);
  g_array_unref (job->requests);
  g_ptr_array_unref (job->items);
  trc_matches_unref (job->matches);
  trc_model_unref (job->model);
  g_free (job);
}

/* Takes over @items. */
static void
build (TrcCharts *self, GPtrArray *items)
{
  static const TrcWork work = { "Build flame charts", run_job, finish_job, free_job };
  Job job = { trc_model_ref (trc_session_get_model (self->session)),
              trc_matches_ref (trc_session_get_matches (self->session)), self->round, items,
              g_array_new (FALSE, FALSE, sizeof (TrcChartRequest)) };

  for (guint i = 0; i < items->len; i++)
    {
      const TrcItem *item = items->pdata[i];
      TrcChartRequest request = { item->row,
                                  trc_item_has_usual_height (item) ? 0 : trc_item_get_height (item),
                                  item->chart.number > 0, item->chart.tid };

      g_array_append_val (job.requests, request);
    }

  trc_work_start (&work, &self->building, self, g_memdup2 (&job, sizeof job));
}

/* An outdated chart may hold an earlier model, which would else be freed. */
static void
drop_unseen (TrcCharts *self, const GPtrArray *seen)
{
  gboolean has_too_many = g_hash_table_size (self->entries) > seen->len + MAX_KEPT;
  GHashTableIter iter;
  gpointer item, entry;

  g_hash_table_iter_init (&iter, self->entries);
  while (g_hash_table_iter_next (&iter, &item, &entry))
    if ((has_too_many || ((Entry *) entry)->round != self->round) &&
        !g_ptr_array_find ((GPtrArray *) seen, item, NULL))
      {
        g_hash_table_iter_remove (&iter);
        trc_work_release (entry, free_entry);
      }
}

void
trc_charts_show (TrcCharts *self, const GPtrArray *items)
{
  g_autoptr (GPtrArray) wanted = NULL;

  /* Its end causes another drawing, and so another call of this. */
  if (self->building != NULL)
    return;

  drop_unseen (self, items);
  wanted = g_ptr_array_new ();
  for (guint i = 0; i < items->len; i++)
    {
      const Entry *entry = g_hash_table_lookup (self->entries, items->pdata[i]);

      if (entry == NULL || entry->round != self->round ||
          entry->chart->n_lanes != trc_item_get_height (items->pdata[i]))
        g_ptr_array_add (wanted, items->pdata[i]);
    }

  if (wanted->len > 0)
    build (self, g_steal_pointer (&wanted));
}

const TrcFlameChart *
trc_charts_get (TrcCharts *self, const TrcItem *item)
{
  const Entry *entry = g_hash_table_lookup (self->entries, item);

  return entry != NULL ? entry->chart : NULL;
}

static void
outdate (TrcCharts *self)
{
  self->round++;
  if (g_hash_table_size (self->entries) > 0)
    g_signal_emit (self, changed_signal, 0);
}

static void
trc_charts_finalize (GObject *object)
{
  TrcCharts *self = TRC_CHARTS (object);
  g_autoptr (GList) entries = g_hash_table_get_values (self->entries);

  trc_work_cancel (&self->building);
  for (const GList *link = entries; link != NULL; link = link->next)
    trc_work_release (link->data, free_entry);
  g_hash_table_unref (self->entries);
  g_object_unref (self->session);

  G_OBJECT_CLASS (trc_charts_parent_class)->finalize (object);
}

static void
trc_charts_class_init (TrcChartsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_charts_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_CHARTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
trc_charts_init (TrcCharts *self)
{
  self->entries = g_hash_table_new (NULL, NULL);
}

TrcCharts *
trc_charts_new (TrcSession *session)
{
  TrcCharts *self = g_object_new (TRC_TYPE_CHARTS, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (outdate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "catch-up", G_CALLBACK (outdate), self, G_CONNECT_SWAPPED);
  return self;
}
