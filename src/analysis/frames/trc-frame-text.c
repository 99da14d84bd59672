#include "analysis/frames/trc-frame-text.h"

#include <glib/gi18n.h>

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
  if (slow->is_freeze)
    /* Translators: %s is a duration; "it" is a frame. */
    return g_strdup_printf (_ ("The window froze for %s some time before it"), length);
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
