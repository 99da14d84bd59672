#include <glib/gi18n.h>

#include "analysis/frames/trc-frames-private.h"
#include "analysis/frames/trc-history-private.h"
#include "analysis/frames/trc-stalls.h"

typedef struct
{
  TrcFrameSource *source;
  double score;
} Ranked;

typedef struct
{
  Ranked *ranked;
  GCancellable *cancellable;
} Judging;

static void
judge_source (guint index, gpointer user_data)
{
  Judging *judging = user_data;

  judging->ranked[index].score =
      trc_frame_source_judge (judging->ranked[index].source, judging->cancellable);
  judging->ranked[index].source->stalls = trc_find_stalls (judging->ranked[index].source);
}

static guint
get_fallback (const Ranked *self)
{
  return trc_frame_source_get_fallback (self->source);
}

static int
compare_ranked (gconstpointer data_a, gconstpointer data_b)
{
  const Ranked *a = data_a, *b = data_b;

  if (trc_frame_source_is_judged (a->source) != trc_frame_source_is_judged (b->source))
    return trc_frame_source_is_judged (a->source) ? -1 : 1;
  if ((a->score > 0) == (b->score > 0) && get_fallback (a) != get_fallback (b))
    return get_fallback (a) < get_fallback (b) ? -1 : 1;
  if (a->score != b->score)
    return a->score > b->score ? -1 : 1;
  if (a->source->row != b->source->row)
    return a->source->row->index < b->source->row->index ? -1 : 1;

  return strcmp (a->source->name, b->source->name);
}

static void
judge_and_rank (TrcFrames *self, GCancellable *cancellable)
{
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (Ranked));

  for (guint i = 0; i < self->sources->len; i++)
    g_array_append_vals (ranked, &(Ranked){ self->sources->pdata[i], 0 }, 1);

  trc_run_jobs (ranked->len, judge_source, &(Judging){ (Ranked *) ranked->data, cancellable },
                cancellable);
  g_array_sort (ranked, compare_ranked);

  for (guint i = 0; i < ranked->len; i++)
    self->sources->pdata[i] = g_array_index (ranked, Ranked, i).source;
}

/* As two tabs of a browser are, or two threads with windows. */
static void
tell_namesakes_apart (TrcFrames *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->sources->len; i++)
    {
      const char *name = ((TrcFrameSource *) self->sources->pdata[i])->name;

      g_hash_table_insert (
          counts, g_strdup (name),
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1));
    }

  for (guint i = 0; i < self->sources->len; i++)
    {
      TrcFrameSource *source = self->sources->pdata[i];
      gint64 id = source->row->track->tid != TRC_ID_NONE ? source->row->track->tid
                                                         : source->row->process->pid;
      char *name = source->name;

      if (GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) > 1 && trc_id_is_number (id))
        {
          source->name = g_strdup_printf ("%s %" G_GINT64_FORMAT, name, id);
          g_free (name);
        }
    }
}

static void
finalize (gpointer data)
{
  TrcFrames *self = data;

  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->core_rows);
  g_clear_pointer (&self->samples, g_hash_table_unref);
  g_free (self->meanings);
  trc_model_unref (self->model);
}

TrcFrames *
trc_frames_analyse (TrcModel *model, TrcFrameOptions options, GCancellable *cancellable)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  g_autoptr (TrcFrames) self = g_atomic_rc_box_new0 (TrcFrames);

  self->model = trc_model_ref (model);
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_frame_source_free);
  self->meanings = g_new (guint8, signatures->len);
  for (guint i = 0; i < signatures->len; i++)
    self->meanings[i] =
        (guint8) trc_get_meaning (((const TrcSignature *) signatures->pdata[i])->name);

  self->core_rows = g_ptr_array_new ();
  for (guint i = 0; i < model->rows->len; i++)
    {
      TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER && trc_is_core_load (row->counter))
        g_ptr_array_add (self->core_rows, row);
      self->knows_threads |= row->kind == TRC_ROW_KIND_STATES;
    }

  trc_frames_find_sources (self, options, cancellable);
  trc_frames_settle_reports (self);
  tell_namesakes_apart (self);

  if (self->sources->len > 0)
    self->samples = trc_index_samples (model, cancellable);
  self->knows_threads |= self->samples != NULL;
  judge_and_rank (self, cancellable);

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcFrames *
trc_frames_ref (const TrcFrames *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

void
trc_frames_unref (TrcFrames *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

const TrcFrameSource *
trc_frame_source_ref (const TrcFrameSource *self)
{
  trc_frames_ref (self->analysis);
  return self;
}

void
trc_frame_source_unref (const TrcFrameSource *self)
{
  trc_frames_unref ((TrcFrames *) self->analysis);
}

gboolean
trc_budget_parse (const char *text, gint64 *budget_ns, GError **error)
{
  char *unit;
  double rate = g_ascii_strtod (text, &unit);

  if (g_ascii_strcasecmp (unit + strspn (unit, " "), "Hz") == 0)
    *budget_ns = rate >= 1e-3 ? (gint64) (1e9 / rate + 0.5) : 0;
  else if (!trc_time_parse (text, budget_ns, error))
    return FALSE;

  if (*budget_ns <= 0 || *budget_ns > 3600 * TRC_NS_PER_S)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("“%s” is no budget: it must be above zero and at most an hour"), text);
      return FALSE;
    }

  return TRUE;
}
