/* A frame is judged by a budget that the whole trace gives, by its neighbours, and by fields of its
 * mark. A copy may lack any of them, so it states its verdicts. It is then read back and judged,
 * and what still differs is counted. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "analysis/frames/trc-frame-statement.h"
#include "base/trc-hash.h"
#include "document/trc-loader.h"

static guint
count_kept (const TrcFrameSource *source, const TrcChoice *choice)
{
  guint n_kept = 0;

  for (guint i = 0; i < source->frames->length; i++)
    n_kept += trc_choice_has_mark (choice, trc_frame_source_get_mark (source, i));

  return n_kept;
}

static gboolean
has_statement (const TrcStore *store)
{
  for (guint i = 0; i < store->sources->len; i++)
    if (trc_attributes_lookup (&((const TrcSource *) store->sources->pdata[i])->trace->environment,
                               TRC_FRAME_STATEMENT_KEY) != NULL)
      return TRUE;

  return FALSE;
}

TrcFrames *
trc_conversion_find_frames (const TrcConversion *conversion,
                            const TrcChoice *choice,
                            GCancellable *cancellable)
{
  g_autofree char *format = trc_document_dup_format (conversion->document);
  g_autoptr (TrcFrames) frames = NULL;

  if (!choice->is_partial &&
      !has_statement (trc_document_get_model (conversion->document)->marks.store) &&
      (!conversion->format->loses_fields || g_str_equal (format, conversion->format->name)))
    return NULL;

  frames = trc_frames_analyse (trc_document_get_model (conversion->document),
                               (TrcFrameOptions){ 0 }, cancellable);
  return frames != NULL && frames->sources->len > 0 ? g_steal_pointer (&frames) : NULL;
}

static gboolean
is_kept_cb (TrcMarkId mark, gconstpointer choice)
{
  return trc_choice_has_mark (choice, mark);
}

char *
trc_conversion_state_frames (const TrcFrames *frames, const TrcChoice *choice)
{
  GString *statement = g_string_new (NULL);

  for (guint i = 0; frames != NULL && i < frames->sources->len; i++)
    trc_frame_source_append_statement (frames->sources->pdata[i], is_kept_cb, choice, statement);

  return g_string_free (statement, FALSE);
}

/* A slow frame is known by when its mark begins, which no format changes. */
static void
tally (GHashTable *balances, const TrcFrameSource *source, const TrcSlowFrame *frame, int change)
{
  gint64 begin_ns = trc_marks_get_time (&source->analysis->model->marks,
                                        trc_frame_source_get_mark (source, frame->index))
                        .begin_ns;

  g_hash_table_insert (
      balances, g_memdup2 (&begin_ns, sizeof begin_ns),
      GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (balances, &begin_ns)) + change));
}

/* The mark of a late frame may lie after a range that holds some of its gap. */
static gboolean
is_expected (const TrcConversion *conversion,
             const TrcChoice *choice,
             const TrcFrameSource *source,
             const TrcSlowFrame *frame)
{
  return trc_choice_has_mark (choice, trc_frame_source_get_mark (source, frame->index)) ||
         (!trc_selection_is_filtered (&conversion->selection) &&
          frame->time.begin_ns < conversion->selection.range.end_ns &&
          frame->time.end_ns > conversion->selection.range.begin_ns);
}

static TrcFrames *
judge_output (const char *path, GCancellable *cancellable)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TrcLoader) loader = trc_loader_new (&file, 1);
  g_autoptr (TrcDocument) copy = trc_loader_load (loader, cancellable, NULL);

  return copy != NULL ? trc_frames_analyse (trc_document_get_model (copy), (TrcFrameOptions){ 0 },
                                            cancellable)
                      : NULL;
}

void
trc_conversion_check_frames (const TrcConversion *conversion,
                             const TrcFrames *frames,
                             const TrcChoice *choice,
                             TrcFileSink *sink,
                             GCancellable *cancellable)
{
  g_autoptr (TrcFrames) copied = judge_output (sink->path, cancellable);
  g_autoptr (GHashTable) balances =
      g_hash_table_new_full (trc_hash_int64, g_int64_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer balance;

  for (guint i = 0; i < frames->sources->len; i++)
    {
      const TrcFrameSource *source = frames->sources->pdata[i];

      if (source->reports != NULL && !source->is_instants && conversion->format->loses_fields)
        /* Translators: these frames are pictures on a display. A colon and a count follow. */
        trc_file_sink_omit (
            sink, N_ ("Frames whose producer’s verdict the format cannot hold, for other viewers"),
            count_kept (source, choice));

      for (guint k = 0; k < source->slow_frames->len; k++)
        if (is_expected (conversion, choice, source, trc_frame_source_get_slow (source, k)))
          tally (balances, source, trc_frame_source_get_slow (source, k), 1);
    }

  for (guint i = 0; copied != NULL && i < copied->sources->len; i++)
    {
      const TrcFrameSource *source = copied->sources->pdata[i];

      for (guint k = 0; k < source->slow_frames->len; k++)
        tally (balances, source, trc_frame_source_get_slow (source, k), -1);
    }

  g_hash_table_iter_init (&iter, balances);
  while (g_hash_table_iter_next (&iter, NULL, &balance))
    trc_file_sink_omit (sink,
                        GPOINTER_TO_INT (balance) > 0
                            /* Translators: these frames are pictures on a display. */
                            ? N_ ("Slow frames that the copy does not show as slow")
                            : N_ ("Frames that only the copy shows as slow"),
                        (guint64) ABS (GPOINTER_TO_INT (balance)));
}
