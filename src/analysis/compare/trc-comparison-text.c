#include "analysis/compare/trc-comparison-text.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

/* Recordings that differ by less than this factor count as equally long. */
#define NOTABLE_LENGTH_FACTOR 1.2

const char *
trc_measure_get_title (TrcMeasure measure)
{
  static const char *const titles[TRC_N_MEASURES] = {
    [TRC_MEASURE_MEDIAN] = N_ ("Median"),
    [TRC_MEASURE_MEAN] = N_ ("Mean"),
    [TRC_MEASURE_P95] = N_ ("95th percentile"),
    [TRC_MEASURE_COUNT] = N_ ("Count"),
    [TRC_MEASURE_TOTAL] = N_ ("Total"),
    [TRC_MEASURE_SLOW_FRAMES] = N_ ("Slow frames"),
    /* Translators: the time from one frame to the next. */
    [TRC_MEASURE_INTERVAL] = N_ ("Interval"),
    [TRC_MEASURE_CPU_TIME] = N_ ("CPU time"),
    /* Translators: the most memory that was in use. */
    [TRC_MEASURE_PEAK] = N_ ("Peak"),
    [TRC_MEASURE_SELF] = N_ ("Self"),
  };

  return _ (titles[measure]);
}

char *
trc_change_dup_title (const TrcChange *self)
{
  switch (self->type)
    {
    case TRC_LINE_FRAMES:
      /* Translators: %s is where frames come from, such as the name of a program. */
      return g_strdup_printf (_ ("Frames of %s"), self->name);
    case TRC_LINE_CPU:
      /* Translators: %s is a counter, such as "CPU". */
      return g_strdup_printf (_ ("Time on %s"), self->name);
    case TRC_LINE_MEMORY:
      /* Translators: %s is a counter, such as "Private memory". */
      return g_strdup_printf (_ ("Peak of %s"), self->name);
    case TRC_LINE_FUNCTION:
      /* Translators: %s is the name of a function in a program. */
      return g_strdup_printf (_ ("Function %s"), self->name);
    default:
      return g_strdup (trc_get_line_title (self->name));
    }
}

char *
trc_change_describe_value (const TrcChange *self, TrcMeasure measure, TrcSide side)
{
  double value = self->values[measure][side];

  if (isnan (value))
    return g_strdup ("–");
  if (measure == TRC_MEASURE_SLOW_FRAMES)
    return g_strdup_printf ("%.1f%%", 100 * value);
  if (measure == TRC_MEASURE_COUNT || measure == TRC_MEASURE_PEAK)
    return trc_format_quantity (value, self->unit);

  return trc_format_duration (trc_change_get_integer (self, measure, side));
}

static char *
format_ratio (double ratio)
{
  const char *sign = ratio > 1 ? "+" : ratio < 1 ? "−" : "";

  if (!isfinite (ratio))
    return g_strdup ("–");
  if (ratio >= 10)
    return g_strdup_printf ("%.0f×", ratio);

  return g_strdup_printf ("%s%.1f%%", sign, 100 * fabs (ratio - 1));
}

char *
trc_change_describe_ratio (const TrcChange *self, TrcMeasure measure)
{
  return format_ratio (trc_change_get_ratio (self, measure));
}

/* A ratio says nothing of a figure that was 0, and is confusing for one that is a share. */
static char *
describe_measure (const TrcChange *self)
{
  const char *title = trc_measure_get_title (self->measure);
  g_autofree char *ratio = trc_change_describe_ratio (self, self->measure);
  g_autofree char *before = trc_change_describe_value (self, self->measure, TRC_BEFORE);
  g_autofree char *after = trc_change_describe_value (self, self->measure, TRC_AFTER);

  return self->measure == TRC_MEASURE_SLOW_FRAMES || self->values[self->measure][TRC_BEFORE] == 0
             ? g_strdup_printf ("%s %s → %s", title, before, after)
             : g_strdup_printf ("%s %s", title, ratio);
}

char *
trc_change_describe_reason (const TrcChange *self)
{
  static const char *const doubts[] = {
    [TRC_CHANGE_DOUBT_TOO_FEW] = N_ ("Too few marks"),
    [TRC_CHANGE_DOUBT_MACHINE] = N_ ("Like all names"),
    [TRC_CHANGE_DOUBT_LENGTH] = N_ ("Length of the run"),
  };

  if (self->unended_ns > 0 || self->doubt == TRC_CHANGE_DOUBT_UNENDED)
    return g_strdup (_ ("Never ends"));
  if (self->verdict == TRC_VERDICT_NEW && self->is_over_limit)
    return g_strdup (_ ("Adds much time"));
  if (self->verdict > TRC_VERDICT_UNSURE)
    return g_strdup ("");
  if (self->type == TRC_LINE_FUNCTION && self->doubt == TRC_CHANGE_DOUBT_TOO_FEW)
    return g_strdup (_ ("Too few samples"));
  if (self->verdict == TRC_VERDICT_UNSURE && doubts[self->doubt] != NULL)
    return g_strdup (_ (doubts[self->doubt]));

  return describe_measure (self);
}

static char *
explain_doubt (const TrcChange *self)
{
  g_autofree char *measure = describe_measure (self);

  switch (self->doubt)
    {
    case TRC_CHANGE_DOUBT_TOO_FEW:
      return g_strdup (self->type == TRC_LINE_FUNCTION
                           ? _ ("There are too few samples to tell a change from chance.")
                           : _ ("There are too few marks to tell a change from chance."));
    case TRC_CHANGE_DOUBT_NOISE:
      /* Translators: %s is a figure and its change, such as "Median +12.0%". */
      return g_strdup_printf (_ ("%s, but it varies too much to be sure."), measure);
    case TRC_CHANGE_DOUBT_MACHINE:
      /* Translators: %s is a figure and its change, such as "Median +12.0%". */
      return g_strdup_printf (_ ("%s, but other names changed alike, so it may be the machine."),
                              measure);
    case TRC_CHANGE_DOUBT_LENGTH:
      /* Translators: %s is a figure and its change, such as "Count +100.0%". */
      return g_strdup_printf (_ ("%s, but the runs differ in length. Compare equal parts of them."),
                              measure);
    default:
      return g_strdup (_ ("A mark never ends. Record until it does, or see whether it hangs."));
    }
}

static char *
advise (guint n_runs)
{
  return g_strdup_printf (ngettext ("About %'u run on each side would settle it.",
                                    "About %'u runs on each side would settle it.", n_runs),
                          n_runs);
}

char *
trc_change_explain (const TrcChange *self)
{
  g_autofree char *text = NULL;
  g_autofree char *advice = NULL;

  if (self->unended_ns > 0)
    {
      text = trc_format_duration (self->unended_ns);
      return g_strdup_printf (_ ("A mark had still not ended after %s."), text);
    }

  if (self->doubt != TRC_CHANGE_DOUBT_NONE)
    {
      text = explain_doubt (self);
      advice = self->n_runs_needed > 0 ? advise (self->n_runs_needed) : NULL;
      return g_strjoin (" ", text, advice, NULL);
    }

  if (self->verdict == TRC_VERDICT_NEW && self->is_over_limit)
    {
      text = trc_change_describe_value (self, TRC_MEASURE_TOTAL, TRC_AFTER);
      return g_strdup_printf (_ ("It is new, and takes %s of a run."), text);
    }

  if (self->verdict == TRC_VERDICT_GONE && self->bars_pass)
    return g_strdup (_ ("The later runs do not record it."));
  if (self->verdict > TRC_VERDICT_FASTER)
    return g_strdup ("");

  text = describe_measure (self);
  /* Translators: %s is a figure and its change, such as "Median +12.0%". */
  return g_strdup_printf (_ ("%s, which is more than chance explains."), text);
}

static char *
count_verdicts (TrcVerdict verdict, guint n)
{
  switch (verdict)
    {
    case TRC_VERDICT_SLOWER:
      /* Translators: counts names of marks, as in "1 slower, 39 same". */
      return g_strdup_printf (ngettext ("%'u slower", "%'u slower", n), n);
    case TRC_VERDICT_FASTER:
      return g_strdup_printf (ngettext ("%'u faster", "%'u faster", n), n);
    case TRC_VERDICT_UNSURE:
      return g_strdup_printf (ngettext ("%'u unsure", "%'u unsure", n), n);
    case TRC_VERDICT_NEW:
      return g_strdup_printf (ngettext ("%'u new", "%'u new", n), n);
    case TRC_VERDICT_GONE:
      return g_strdup_printf (ngettext ("%'u gone", "%'u gone", n), n);
    default:
      return g_strdup_printf (ngettext ("%'u same", "%'u same", n), n);
    }
}

char *
trc_comparison_describe (const TrcComparison *self)
{
  GString *text = g_string_new (NULL);

  for (TrcVerdict verdict = 0; verdict <= TRC_VERDICT_SAME; verdict++)
    {
      g_autofree char *part = count_verdicts (verdict, self->n_by_verdict[verdict]);

      if (self->n_by_verdict[verdict] > 0)
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", part);
    }

  return g_string_free (text, FALSE);
}

static void
add_length_note (const TrcComparison *self, GPtrArray *notes)
{
  g_autofree char *ratio = format_ratio (exp (self->length_shift));

  if (self->is_other_length)
    /* Translators: %s is a change, such as "+50.0%". */
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("The runs differ in length (%s), which may be the work or "
                                         "only the recording. Compare equal parts of them."),
                                      ratio));
  else if (fabs (self->length_shift) > log (NOTABLE_LENGTH_FACTOR))
    /* Translators: %s is a change, such as "+50.0%". */
    g_ptr_array_add (notes, g_strdup_printf (_ ("The runs differ in length (%s), and counts and "
                                                "totals are judged with that in mind."),
                                             ratio));
}

static void
add_doubt_notes (const TrcComparison *self, GPtrArray *notes)
{
  double shift = self->shared[TRC_MEASURE_MEDIAN].shift;
  g_autofree char *shared = format_ratio (exp (shift));
  g_autofree char *overall = format_ratio (exp (self->overall_shift));
  gboolean doubts_machine = FALSE;
  guint n_needed = 0;

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      doubts_machine |= change->doubt == TRC_CHANGE_DOUBT_MACHINE;
      if (change->n_runs_needed > 0 && (n_needed == 0 || change->bars_pass))
        n_needed = MAX (n_needed, change->n_runs_needed);
    }

  if (doubts_machine && fabs (shift) > log1p (self->limit) / 2)
    /* Translators: %s is a change, such as "+20.0%". */
    g_ptr_array_add (notes, g_strdup_printf (_ ("Most names changed alike (%s). So few runs cannot "
                                                "tell the program from the machine."),
                                             shared));
  else if (self->answer == TRC_ANSWER_ALL_SLOWER)
    /* Translators: %s is a change, such as "+20.0%". */
    g_ptr_array_add (
        notes,
        g_strdup_printf (
            _ ("All marks together take longer (%s), though no one name is shown to be the cause."),
            overall));
  else if (self->answer == TRC_ANSWER_POSSIBLE_STALLS)
    g_ptr_array_add (
        notes, g_strdup (_ ("More time than before goes to possible stalls between frames.")));
  else if (self->answer == TRC_ANSWER_MOSTLY_UNMEASURED)
    g_ptr_array_add (
        notes,
        g_strdup (
            _ ("Most of the time is in names that are new, gone, rare or too unsteady to judge.")));

  if (n_needed > 0)
    g_ptr_array_add (
        notes,
        g_strdup_printf (ngettext ("To settle what is unsure, compare about %'u run on each side.",
                                   "To settle what is unsure, compare about %'u runs on each side.",
                                   n_needed),
                         n_needed));
}

static void
add_function_note (const TrcComparison *self, GPtrArray *notes)
{
  guint64 before = self->n_stack_samples[TRC_BEFORE], after = self->n_stack_samples[TRC_AFTER];
  g_autofree char *before_text = trc_format_count (before);
  g_autofree char *after_text = trc_format_count (after);
  g_autofree char *shared = format_ratio (exp (self->function_shift));

  if (self->is_of_itself || (before == 0 && after == 0))
    return;

  if (before == 0 || after == 0)
    g_ptr_array_add (
        notes, g_strdup (_ ("Only one side has stack samples, so functions are not compared.")));
  else if (!self->are_samples_timed)
    g_ptr_array_add (
        notes,
        g_strdup (_ (
            "A run does not say how long its stack samples are, so functions are not compared.")));
  else if (MIN (before, after) < TRC_ENOUGH_SAMPLES)
    /* Translators: each %s is a number. */
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("There are too few stack samples to tell any but a very "
                                         "large change in a function: %s before and %s after."),
                                      before_text, after_text));
  else if (fabs (self->function_shift) > log1p (self->limit))
    /* Translators: %s is a change, such as "+20.0%". */
    g_ptr_array_add (
        notes,
        g_strdup_printf (_ ("Most functions changed alike (%s), which may be the machine or the "
                            "length of the runs. Only those that changed by more are listed."),
                         shared));
}

GPtrArray *
trc_comparison_list_notes (const TrcComparison *self)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);

  if (self->is_of_itself && (self->changes->len > 0 || self->n_stack_samples[TRC_AFTER] > 0))
    g_ptr_array_add (notes, g_strdup (_ ("Before and after are the same recording.")));
  if (self->n_copies > 0)
    g_ptr_array_add (notes,
                     g_strdup_printf (ngettext ("%'u run is a copy of another, and is left out.",
                                                "%'u runs are copies of others, and are left out.",
                                                self->n_copies),
                                      self->n_copies));

  add_length_note (self, notes);
  add_doubt_notes (self, notes);
  add_function_note (self, notes);
  return notes;
}
