/* The slow frames of the source that is looked at. A handle is a position among them. */

#include <glib/gi18n.h>

#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/trc-listing-csv.h"
#include "base/trc-text.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/tables/trc-table.h"

static const TrcFrameSource *
get_source (TrcSession *session)
{
  return trc_frame_focus_get_source (trc_session_get_frame_focus (session));
}

static const TrcModel *
get_model (const TrcFrameSource *source)
{
  return source->analysis->model;
}

static char *
dup_index (TrcSession *session, gconstpointer source, guint32 position)
{
  return g_strdup_printf ("%u", trc_frame_source_get_slow (source, position)->index);
}

static char *
dup_duration (TrcSession *session, gconstpointer source, guint32 position)
{
  return trc_format_duration (
      trc_range_get_length (trc_frame_source_get_slow (source, position)->time));
}

static char *
dup_verdict (TrcSession *session, gconstpointer source, guint32 position)
{
  const TrcSlowFrame *frame = trc_frame_source_get_slow (source, position);
  g_autofree char *report = trc_frame_source_describe_report (source, frame->index);

  if (trc_frame_source_get_report (source, frame->index).jank != NULL)
    /* Translators: Android reported that the frame stuttered. */
    return g_strdup (C_ ("frame", "Janky"));
  if (report != NULL)
    return g_steal_pointer (&report);
  if (trc_frame_source_is_unfinished (source, frame->index))
    /* Translators: the frame never ended. */
    return g_strdup (C_ ("frame", "Hung"));
  if (frame->is_freeze && !frame->is_startup)
    /* Translators: the window was frozen for a while before the frame. */
    return g_strdup (C_ ("frame", "Freeze"));

  return g_strdup (frame->is_startup ? C_ ("frame", "Start-up")
                   : frame->is_late  ? C_ ("frame", "Late")
                                     : C_ ("frame", "Long"));
}

static char *
dup_cause (TrcSession *session, gconstpointer source, guint32 position)
{
  const TrcCause *cause =
      trc_frame_source_get_cause (source, trc_frame_source_get_slow (source, position), 0);
  const char *jank =
      trc_frame_source_get_report (source, trc_frame_source_get_slow (source, position)->index)
          .jank;
  g_autofree char *title = cause != NULL ? trc_cause_dup_title (cause, get_model (source)) : NULL;

  return jank != NULL ? g_strjoin (" · ", jank, title, NULL)
                      : g_strdup (title != NULL ? title : "");
}

static gpointer
hold (TrcSession *session)
{
  return (gpointer) trc_frame_source_ref (get_source (session));
}

static void
release (gpointer source)
{
  trc_frame_source_unref (source);
}

static GArray *
list (gconstpointer source,
      const TrcSelection *selection,
      TrcSortOrder sort,
      GCancellable *cancellable)
{
  return trc_list_slow_frames (source, selection, sort, cancellable);
}

static void
write_csv (gconstpointer source, const GArray *handles, TrcCsv *csv, GCancellable *cancellable)
{
  trc_csv_add_slow_frame_headings (csv);
  for (guint i = 0; i < handles->len && !g_cancellable_is_cancelled (cancellable); i++)
    trc_csv_add_slow_frame (csv, source, g_array_index (handles, guint32, i));
}

static char *
describe_count (guint count, gboolean is_of_range)
{
  g_autofree char *number = trc_format_count (count);

  return g_strdup_printf (is_of_range ? ngettext ("%s slow frame in the selected range",
                                                  "%s slow frames in the selected range", count)
                                      : ngettext ("%s slow frame", "%s slow frames", count),
                          number);
}

static gboolean
get_selected (TrcSession *session, gconstpointer source, guint32 *position)
{
  guint index;

  if (trc_session_get_frame (session, &index) != get_source (session) ||
      trc_frame_source_lookup_slow (source, index) == NULL)
    return FALSE;

  *position = trc_frame_source_find_slow (source, index);
  return TRUE;
}

static void
reveal (TrcSession *session, gconstpointer source, guint32 position)
{
  trc_session_show_frame (session, source, trc_frame_source_get_slow (source, position)->index);
}

static const char *
get_name (TrcSession *session, gconstpointer source, guint32 position)
{
  TrcMarkId mark =
      trc_slow_frame_get_culprit (source, trc_frame_source_get_slow (source, position));

  return trc_marks_get_signature (&get_model (source)->marks, mark)->name->text;
}

static const TrcTableColumn columns[] = {
  { N_ ("Frame"), 7, TRUE, TRC_ORDER_TIME, dup_index },
  { N_ ("Duration"), 9, TRUE, TRC_ORDER_DURATION, dup_duration },
  { N_ ("Kind"), 10, FALSE, TRC_ORDER_TYPE, dup_verdict },
  { N_ ("Cause"), 0, FALSE, TRC_ORDER_NAME, dup_cause },
};

const TrcTableKind trc_slow_frames_table = {
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .page_length = TRC_TABLE_PAGE_LENGTH,
  .hold = hold,
  .release = release,
  .list = list,
  .describe_count = describe_count,
  .write_csv = write_csv,
  .get_selected = get_selected,
  .get_name = get_name,
  .reveal = reveal,
};
