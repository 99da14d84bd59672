#include "analysis/frames/trc-frame-text.h"

#include <glib/gi18n.h>

static const char *
get_mark_name (const TrcCause *self, const TrcModel *model)
{
  return trc_marks_get_signature (&model->marks, self->mark)->name->text;
}

char *
trc_cause_dup_name (const TrcCause *self, const TrcModel *model)
{
  switch (self->type)
    {
    case TRC_CAUSE_UNMARKED:
      return g_strdup ("not marked");
    case TRC_CAUSE_WAITING:
      return g_strdup ("waiting");
    case TRC_CAUSE_INSIDE:
      return g_strdup_printf ("inside %s, not marked", get_mark_name (self, model));
    default:
      return g_strdup (get_mark_name (self, model));
    }
}

char *
trc_cause_dup_title (const TrcCause *self, const TrcModel *model)
{
  g_autofree char *process = NULL;

  switch (self->type)
    {
    case TRC_CAUSE_UNMARKED:
      /* Translators: the cause of a slow frame, where no mark covers the time. */
      return g_strdup (_ ("Not marked"));
    case TRC_CAUSE_WAITING:
      /* Translators: the cause of a slow frame. */
      return g_strdup (_ ("Waiting"));
    case TRC_CAUSE_INSIDE:
      /* Translators: %s is a mark's name. */
      return g_strdup_printf (_ ("Inside %s, not marked"), get_mark_name (self, model));
    case TRC_CAUSE_PEER:
      process = trc_process_dup_name (trc_cause_get_peer (self, model));

      /* Translators: a mark's name, and the process that wrote it. */
      return g_strdup_printf (_ ("%s in %s"), get_mark_name (self, model), process);
    default:
      return g_strdup (get_mark_name (self, model));
    }
}

char *
trc_cause_dup_message (const TrcCause *self, const TrcModel *model)
{
  g_auto (TrcEvent) buffer = { 0 };

  if (self->type == TRC_CAUSE_UNMARKED || self->type == TRC_CAUSE_WAITING)
    return g_strdup ("");

  return g_strdup (trc_model_read_mark_message (model, self->mark, &buffer));
}

const TrcProcess *
trc_cause_get_peer (const TrcCause *self, const TrcModel *model)
{
  return self->type == TRC_CAUSE_PEER
             ? model->rows_by_signature[trc_marks_get_signature_id (&model->marks, self->mark)]
                   ->process
             : NULL;
}

char *
trc_cause_describe_time (const TrcCause *self)
{
  g_autofree char *time = trc_format_duration (self->time_ns);
  g_autofree char *usual = trc_format_duration (self->usual_ns);

  if (self->usual_ns > 0)
    /* Translators: how long something took in a slow frame, and in a typical one. */
    return g_strdup_printf (_ ("%s, usually %s"), time, usual);

  /* Translators: %s is a duration; a typical frame spends no time on this. */
  return g_strdup_printf (_ ("%s, usually none"), time);
}

char *
trc_frame_source_describe_budget (const TrcFrameSource *self)
{
  g_autofree char *time = trc_format_duration (self->budget_ns);

  if (self->budget_origin == TRC_BUDGET_UNKNOWN)
    return g_strdup (C_ ("duration", "unknown"));

  return g_strdup_printf (self->budget_ns < 100 * TRC_NS_PER_MS ? "%s (%.0f\xc2\xa0Hz)"
                                                                : "%s (%.2g\xc2\xa0Hz)",
                          time, 1e9 / (double) self->budget_ns);
}

const char *
trc_frame_source_describe_budget_origin (const TrcFrameSource *self)
{
  static const char *const origins[] = {
    /* Translators: "it" is the budget, the time that a frame may take. */
    [TRC_BUDGET_UNKNOWN] = N_ ("There are too few frames to estimate it"),
    [TRC_BUDGET_CHOSEN] = N_ ("As you chose"),
    [TRC_BUDGET_STATED] = N_ ("As the trace states"),
    [TRC_BUDGET_FROM_PRESENTATIONS] = N_ ("Estimated from when frames were shown"),
    [TRC_BUDGET_FROM_STARTS] = N_ ("Estimated from when frames started"),
    [TRC_BUDGET_ASSUMED] = N_ ("Assumed, since the frames keep no rate that a display has"),
    [TRC_BUDGET_FROM_UNPACED_STARTS] =
        N_ ("Estimated from the length of frames, which never pause"),
  };

  return _ (origins[self->budget_origin]);
}

char *
trc_frame_source_describe_report (const TrcFrameSource *self, guint index)
{
  TrcFrameReport report = trc_frame_source_get_report (self, index);

  if (report.jank != NULL)
    return g_strdup (report.jank);
  if (report.n_dropped > 0 && self->is_instants)
    /* Translators: counts frames that were never shown. */
    return g_strdup_printf (ngettext ("%'u dropped", "%'u dropped", report.n_dropped),
                            report.n_dropped);

  if (report.n_dropped > 0)
    return g_strdup (C_ ("frame", "Dropped"));

  /* Translators: Chromium showed the frame without the page's latest changes. */
  return report.is_faulted ? g_strdup (C_ ("frame", "Partial")) : NULL;
}

char *
trc_frame_source_describe_frame (const TrcFrameSource *self, guint index)
{
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (self, index);
  g_autofree char *length =
      trc_format_duration (trc_range_get_length (trc_frame_source_get_time (self, index)));
  g_autofree char *budget = trc_format_duration (self->budget_ns);
  g_autofree char *report = trc_frame_source_describe_report (self, index);

  if (trc_frame_source_is_unfinished (self, index) && report == NULL)
    /* Translators: %s is the duration of a frame. */
    return slow != NULL ? g_strdup_printf (_ ("Never ended: still not done after %s"), length)
                        : g_strdup (trc_doubt_describe (&(TrcDoubt){ TRC_DOUBT_UNFINISHED }));

  if (slow == NULL)
    /* Translators: %s is the duration of a frame. */
    return g_strdup_printf (_ ("Took %s"), length);

  if (report != NULL)
    /* Translators: a duration, and the verdict of the traced program, such as "Dropped". */
    return g_strdup_printf (_ ("Took %s. The trace’s verdict: %s"), length, report);
  if (slow->is_response)
    /* Translators: %s is the time since an input, or since the program asked for the frame. */
    return g_strdup_printf (_ ("Came late: %s after it was asked for"), length);
  if (slow->is_late)
    /* Translators: %s is the time since the previous frame. */
    return g_strdup_printf (_ ("Came late: %s after the one before"), length);

  /* Translators: the duration of a frame, and the time that it may take. */
  return g_strdup_printf (_ ("Took %s, over the budget of %s"), length, budget);
}

const char *
trc_doubt_describe (const TrcDoubt *self)
{
  static const char *const reasons[] = {
    [TRC_DOUBT_ASLEEP] = N_ ("Asleep in the middle of an animation: it was either idle or blocked"),
    [TRC_DOUBT_UNEXPLAINED] =
        N_ ("No frame between two animations, and the trace does not show why"),
    [TRC_DOUBT_BUSY] = N_ ("No frame while the program was busy: it may have been frozen"),
    [TRC_DOUBT_UNFINISHED] = N_ ("The trace lacks the end of this frame"),
  };

  return _ (reasons[self->type]);
}
