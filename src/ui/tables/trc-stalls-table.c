/* The stalls of the source that is looked at. A handle is the number of one. */

#include <glib/gi18n.h>

#include "analysis/frames/trc-frame-text.h"
#include "analysis/frames/trc-stalls.h"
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

static const TrcSlowFrame *
get_worst (const TrcFrameSource *source, guint32 number)
{
  return trc_frame_source_get_slow (source, trc_frame_source_get_stall (source, number)->worst);
}

static char *
dup_time (TrcSession *session, gconstpointer source, guint32 number)
{
  return trc_session_format_time (
      session, trc_frame_source_get_stall (source, number)->time.begin_ns, TRC_NS_PER_MS);
}

static char *
dup_lost (TrcSession *session, gconstpointer source, guint32 number)
{
  gint64 lost_ns = trc_frame_source_get_stall (source, number)->lost_ns;

  return lost_ns > 0 ? trc_format_duration (lost_ns) : g_strdup ("–");
}

static char *
dup_count (TrcSession *session, gconstpointer source, guint32 number)
{
  TrcRun slow = trc_frame_source_get_stall (source, number)->slow;

  return trc_format_count (slow.end - slow.first);
}

static char *
dup_verdict (TrcSession *session, gconstpointer source, guint32 number)
{
  const TrcSlowFrame *frame = get_worst (source, number);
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
dup_cause (TrcSession *session, gconstpointer source, guint32 number)
{
  const TrcCause *cause = trc_frame_source_get_cause (source, get_worst (source, number), 0);
  const char *jank = trc_frame_source_get_report (source, get_worst (source, number)->index).jank;
  g_autofree char *title = cause != NULL ? trc_cause_dup_title (cause, get_model (source)) : NULL;

  return title != NULL ? g_strjoin (" · ", title, jank, NULL) : g_strdup (jank != NULL ? jank : "");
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
  return trc_list_stalls (source, selection, sort, cancellable);
}

/* Scripts get a line for each frame, as from `tracery-cli frames --csv`. */
static void
write_csv (gconstpointer source, const GArray *handles, TrcCsv *csv, GCancellable *cancellable)
{
  trc_csv_add_slow_frame_headings (csv);
  for (guint i = 0; i < handles->len && !g_cancellable_is_cancelled (cancellable); i++)
    for (TrcRun slow =
             trc_frame_source_get_stall (source, g_array_index (handles, guint32, i))->slow;
         slow.first < slow.end; slow.first++)
      trc_csv_add_slow_frame (csv, source, slow.first);
}

static char *
describe_count (guint count, gboolean is_of_range)
{
  g_autofree char *number = trc_format_count (count);

  return g_strdup_printf (is_of_range ? ngettext ("%s stall in the selected range",
                                                  "%s stalls in the selected range", count)
                                      : ngettext ("%s stall", "%s stalls", count),
                          number);
}

static gboolean
get_selected (TrcSession *session, gconstpointer source, guint32 *number)
{
  guint index;

  if (trc_session_get_frame (session, &index) != get_source (session) ||
      trc_frame_source_lookup_slow (source, index) == NULL)
    return FALSE;

  *number = trc_frame_source_find_stall (source, trc_frame_source_find_slow (source, index));
  return TRUE;
}

static void
reveal (TrcSession *session, gconstpointer source, guint32 number)
{
  trc_session_show_frame (session, source, get_worst (source, number)->index);
}

static const char *
get_name (TrcSession *session, gconstpointer source, guint32 number)
{
  TrcMarkId mark = trc_slow_frame_get_culprit (source, get_worst (source, number));

  return trc_marks_get_signature (&get_model (source)->marks, mark)->name->text;
}

static const TrcTableColumn columns[] = {
  { N_ ("Time"), 9, TRUE, TRC_ORDER_TIME, dup_time },
  /* Translators: the time by which frames missed their budget. */
  { N_ ("Lost"), 9, TRUE, TRC_ORDER_DURATION, dup_lost },
  { N_ ("Frames"), 5, TRUE, TRC_ORDER_GROUP, dup_count },
  { N_ ("Kind"), 10, FALSE, TRC_ORDER_TYPE, dup_verdict },
  { N_ ("Main Cause"), 0, FALSE, TRC_ORDER_NAME, dup_cause },
};

const TrcTableKind trc_stalls_table = {
  .columns = columns,
  .empty_text = N_ ("No slow frames here"),
  .begins_with_time = TRUE,
  .ranked_column = 1,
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
