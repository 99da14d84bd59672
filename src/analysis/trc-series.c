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
  const TrcTag *tag = ((const TrcSeries *) data)->tag;

  return tag->name->hash + ((const TrcSeries *) data)->row->index;
}

static gboolean
series_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTag *a = ((const TrcSeries *) data_a)->tag, *b = ((const TrcSeries *) data_b)->tag;

  return a->name == b->name &&
         ((const TrcSeries *) data_a)->row == ((const TrcSeries *) data_b)->row;
}

static int
compare_series (gconstpointer data_a, gconstpointer data_b, gpointer model)
{
  const TrcTag *a = (*(TrcSeries *const *) data_a)->tag, *b = (*(TrcSeries *const *) data_b)->tag;
  TrcRow *const *rows = ((const TrcModel *) model)->rows_by_tag;

  if (rows[a->id] != rows[b->id])
    return rows[a->id]->index < rows[b->id]->index ? -1 : 1;

  return strcmp (a->name->text, b->name->text);
}

/* Sets the series of each wanted tag. */
static void
add_series (const TrcModel *model,
            TrcTagPredicate is_wanted,
            gpointer user_data,
            GPtrArray *all,
            TrcSeries **by_tag)
{
  g_autoptr (GHashTable) known = g_hash_table_new (hash_series, series_equal);
  const GPtrArray *tags = model->marks.store->tags;

  for (guint i = 0; i < tags->len; i++)
    {
      const TrcTag *tag = tags->pdata[i];
      TrcSeries *series;

      if (model->rows_by_tag[i] == NULL || model->rows_by_tag[i]->type != TRC_ROW_MARKS ||
          !is_wanted (tag, user_data))
        continue;

      series = g_hash_table_lookup (known, &(TrcSeries){ tag, model->rows_by_tag[i] });
      if (series == NULL)
        {
          series = g_new (TrcSeries, 1);
          *series = (TrcSeries){ tag, model->rows_by_tag[i],
                                 g_array_new (FALSE, FALSE, sizeof (TrcMarkId)) };
          g_hash_table_add (known, series);
          g_ptr_array_add (all, series);
        }

      by_tag[i] = series;
    }
}

static void
add_marks (const TrcModel *model, TrcSeries *const *by_tag)
{
  const TrcStore *store = model->marks.store;

  for (guint i = 0; i < store->n_chunks; i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (by_tag[chunk.tag_ids[slot]] != NULL && chunk.times_ns[slot] >= model->time.begin_ns)
          g_array_append_vals (by_tag[chunk.tag_ids[slot]]->marks,
                               &(TrcMarkId){ trc_event_id_new (i, slot) }, 1);
    }

  for (TrcMarkId id = TRC_MARK_DERIVED; id < TRC_MARK_DERIVED + model->marks.derived->len; id++)
    {
      const TrcDerivedMark *mark = trc_marks_get_derived (&model->marks, id);

      if (by_tag[mark->tag_id] != NULL && mark->end_event != TRC_EVENT_NONE &&
          mark->time.begin_ns >= model->time.begin_ns)
        g_array_append_val (by_tag[mark->tag_id]->marks, id);
    }
}

GPtrArray *
trc_list_series (const TrcModel *model,
                 TrcTagPredicate is_wanted,
                 gpointer user_data,
                 GCancellable *cancellable)
{
  g_autofree TrcSeries **by_tag = g_new0 (TrcSeries *, model->marks.store->tags->len);

  GPtrArray *all = g_ptr_array_new_with_free_func (free_series);

  add_series (model, is_wanted, user_data, all, by_tag);
  if (all->len > 0)
    add_marks (model, by_tag);

  for (guint i = all->len; i-- > 0;)
    {
      GArray *marks = ((TrcSeries *) all->pdata[i])->marks;

      if (marks->len > 0)
        trc_marks_sort_by_begin (&model->marks, (TrcMarkId *) marks->data, marks->len, cancellable);
      else
        g_ptr_array_remove_index_fast (all, i);
    }

  g_ptr_array_sort_with_data (all, compare_series, (gpointer) model);
  return all;
}
