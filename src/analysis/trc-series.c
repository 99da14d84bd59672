#include "analysis/trc-series.h"

static void
free_series (gpointer data)
{
  g_array_unref (((TrcSeries *) data)->marks);
  g_free (data);
}

static guint
hash_series (gconstpointer data)
{
  const TrcSeries *series = data;

  return g_str_hash (series->name) + series->row->index;
}

static gboolean
series_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcSeries *a = data_a, *b = data_b;

  return a->row == b->row && g_str_equal (a->name, b->name);
}

static int
compare_series (gconstpointer data_a, gconstpointer data_b)
{
  const TrcSeries *a = *(TrcSeries *const *) data_a, *b = *(TrcSeries *const *) data_b;

  if (a->row != b->row)
    return a->row->index < b->row->index ? -1 : 1;

  return strcmp (a->name, b->name);
}

/* Sets the series of each wanted signature. */
static void
add_series (const TrcModel *model,
            TrcSignatureNamer get_name,
            gpointer user_data,
            GPtrArray *all,
            TrcSeries **by_signature)
{
  g_autoptr (GHashTable) known = g_hash_table_new (hash_series, series_equal);
  const GPtrArray *signatures = model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      const TrcRow *row = model->rows_by_signature[i];
      const char *name =
          row != NULL && row->type == TRC_ROW_MARKS ? get_name (signature, user_data) : NULL;
      TrcSeries *series;

      if (name == NULL)
        continue;

      series = g_hash_table_lookup (known, &(TrcSeries){ signature, name, row });
      if (series == NULL)
        {
          series = g_new (TrcSeries, 1);
          *series =
              (TrcSeries){ signature, name, row, g_array_new (FALSE, FALSE, sizeof (TrcMarkId)) };
          g_hash_table_add (known, series);
          g_ptr_array_add (all, series);
        }

      by_signature[i] = series;
    }
}

static void
add_mark (const TrcModel *model, TrcSeries *series, TrcMarkId mark, gint64 begin_ns)
{
  /* One that began just before the capture did is no stray. */
  if (trc_range_contains (model->time, begin_ns))
    g_array_append_val (series->marks, mark);
  else if (begin_ns != TRC_TIME_NONE &&
           (begin_ns > model->time.end_ns || model->time.begin_ns - begin_ns > TRC_NS_PER_S))
    series->n_strays++;
}

static void
add_marks (const TrcModel *model, TrcSeries *const *by_signature, gboolean with_open)
{
  const TrcStore *store = model->marks.store;

  for (guint i = 0; i < store->n_chunks; i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (by_signature[chunk.signature_ids[slot]] != NULL)
          add_mark (model, by_signature[chunk.signature_ids[slot]], trc_event_id_new (i, slot),
                    chunk.times_ns[slot]);
    }

  for (TrcMarkId id = TRC_MARK_DERIVED; id < TRC_MARK_DERIVED + model->marks.derived->len; id++)
    {
      const TrcDerivedMark *mark = trc_marks_get_derived (&model->marks, id);

      if (by_signature[mark->signature_id] != NULL &&
          (mark->end_event != TRC_EVENT_NONE || with_open))
        add_mark (model, by_signature[mark->signature_id], id,
                  trc_store_get_time (model->marks.store, mark->event));
    }
}

static GPtrArray *
list_series (const TrcModel *model,
             TrcSignatureNamer get_name,
             gpointer user_data,
             gboolean with_open,
             GCancellable *cancellable)
{
  g_autofree TrcSeries **by_signature = g_new0 (TrcSeries *, model->marks.store->signatures->len);

  GPtrArray *all = g_ptr_array_new_with_free_func (free_series);

  add_series (model, get_name, user_data, all, by_signature);
  if (all->len > 0)
    add_marks (model, by_signature, with_open);

  for (guint i = all->len; i-- > 0;)
    {
      GArray *marks = ((TrcSeries *) all->pdata[i])->marks;

      if (marks->len > 0)
        trc_marks_sort_by_begin (&model->marks, (TrcMarkId *) marks->data, marks->len, cancellable);
      else
        g_ptr_array_remove_index_fast (all, i);
    }

  g_ptr_array_sort (all, compare_series);
  return all;
}

GPtrArray *
trc_list_series (const TrcModel *model,
                 TrcSignatureNamer get_name,
                 gpointer user_data,
                 GCancellable *cancellable)
{
  return list_series (model, get_name, user_data, FALSE, cancellable);
}

GPtrArray *
trc_list_series_with_open (const TrcModel *model,
                           TrcSignatureNamer get_name,
                           gpointer user_data,
                           GCancellable *cancellable)
{
  return list_series (model, get_name, user_data, TRUE, cancellable);
}
