#include "analysis/compare/trc-comparison-report.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-comparison-text.h"
#include "base/trc-text.h"

static const char *const verdicts[] = {
  /* Translators: a verdict on the marks of one name in two traces. */
  [TRC_VERDICT_SLOWER] = N_ ("slower"), [TRC_VERDICT_FASTER] = N_ ("faster"),
  [TRC_VERDICT_UNSURE] = N_ ("unsure"), [TRC_VERDICT_NEW] = N_ ("new"),
  [TRC_VERDICT_GONE] = N_ ("gone"),     [TRC_VERDICT_SAME] = N_ ("same"),
};

static TrcCell
get_name (gconstpointer line, int detail)
{
  return (TrcCell){ .text = ((const TrcChange *) line)->name };
}

static char *
describe_name (gconstpointer line, int detail)
{
  return trc_change_dup_title (line);
}

static TrcCell
get_main (gconstpointer line, int side)
{
  return (TrcCell){ .integer =
                        trc_change_get_integer (line, trc_change_get_main_measure (line), side) };
}

static char *
describe_main (gconstpointer line, int side)
{
  return trc_change_describe_value (line, trc_change_get_main_measure (line), side);
}

static TrcCell
get_ratio (gconstpointer line, int detail)
{
  return (TrcCell){ .real = trc_change_get_ratio (line, trc_change_get_main_measure (line)) };
}

static char *
describe_ratio (gconstpointer line, int detail)
{
  return trc_change_describe_ratio (line, trc_change_get_main_measure (line));
}

static TrcCell
get_verdict (gconstpointer line, int detail)
{
  return (TrcCell){ .text = verdicts[((const TrcChange *) line)->verdict] };
}

static char *
describe_verdict (gconstpointer line, int detail)
{
  const TrcChange *self = line;

  return g_strconcat (self->verdict == TRC_VERDICT_SLOWER   ? "▲ "
                      : self->verdict == TRC_VERDICT_FASTER ? "▼ "
                                                            : "",
                      _ (verdicts[self->verdict]), NULL);
}

static TrcCell
get_count (gconstpointer line, int side)
{
  return (TrcCell){ .integer = ((const TrcChange *) line)->counts[side] };
}

static char *
describe_count (gconstpointer line, int side)
{
  return trc_format_count (((const TrcChange *) line)->counts[side]);
}

static TrcCell
get_type (gconstpointer line, int detail)
{
  static const char *const types[] = { [TRC_LINE_MARKS] = "marks",
                                       [TRC_LINE_FRAMES] = "frames",
                                       [TRC_LINE_CPU] = "cpu",
                                       [TRC_LINE_MEMORY] = "memory",
                                       [TRC_LINE_FUNCTION] = "function" };

  return (TrcCell){ .text = types[((const TrcChange *) line)->type] };
}

static TrcCell
get_measure (gconstpointer line, int detail)
{
  static const char *const measures[TRC_N_MEASURES] = {
    [TRC_MEASURE_MEDIAN] = "median",     [TRC_MEASURE_MEAN] = "mean",
    [TRC_MEASURE_P95] = "p95",           [TRC_MEASURE_COUNT] = "count",
    [TRC_MEASURE_TOTAL] = "total",       [TRC_MEASURE_SLOW_FRAMES] = "slow_frames",
    [TRC_MEASURE_INTERVAL] = "interval", [TRC_MEASURE_CPU_TIME] = "cpu_time",
    [TRC_MEASURE_PEAK] = "peak",         [TRC_MEASURE_SELF] = "self",
  };
  const TrcChange *self = line;

  return (TrcCell){ .text = self->unended_ns > 0 ? "unended" : measures[self->measure] };
}

static char *
describe_reason (gconstpointer line, int detail)
{
  return trc_change_describe_reason (line);
}

static TrcCell
get_measure_value (gconstpointer line, int side)
{
  const TrcChange *self = line;

  if (self->unended_ns > 0)
    return (TrcCell){ .real = side == TRC_AFTER ? (double) self->unended_ns : NAN };

  return (TrcCell){ .real = self->values[self->measure][side] };
}

static TrcCell
get_doubt (gconstpointer line, int detail)
{
  static const char *const doubts[] = {
    [TRC_CHANGE_DOUBT_TOO_FEW] = "too_few", [TRC_CHANGE_DOUBT_NOISE] = "noise",
    [TRC_CHANGE_DOUBT_MACHINE] = "machine", [TRC_CHANGE_DOUBT_LENGTH] = "length",
    [TRC_CHANGE_DOUBT_UNENDED] = "unended",
  };

  return (TrcCell){ .text = doubts[((const TrcChange *) line)->doubt] };
}

static TrcCell
get_runs_needed (gconstpointer line, int detail)
{
  guint n_runs = ((const TrcChange *) line)->n_runs_needed;

  return (TrcCell){ .integer = n_runs > 0 ? n_runs : TRC_TIME_NONE };
}

static TrcCell
get_p95 (gconstpointer line, int side)
{
  return (TrcCell){ .integer = trc_change_get_integer (line, TRC_MEASURE_P95, side) };
}

static TrcCell
get_total (gconstpointer line, int side)
{
  return (TrcCell){ .integer = trc_change_get_integer (line, TRC_MEASURE_TOTAL, side) };
}

TrcReport *
trc_report_comparison (TrcComparison *comparison)
{
  static const TrcReportColumn columns[] = {
    { "name", N_ ("Name"), TRC_CELL_TEXT, get_name, describe_name, .is_name = TRUE },
    { "before", N_ ("Before"), TRC_CELL_INTEGER, get_main, describe_main, TRC_BEFORE },
    { "after", N_ ("After"), TRC_CELL_INTEGER, get_main, describe_main, TRC_AFTER },
    /* Translators: a noun; by how much a duration changed. */
    { "change", N_ ("Change"), TRC_CELL_REAL, get_ratio, describe_ratio },
    { "verdict", N_ ("Verdict"), TRC_CELL_TEXT, get_verdict, describe_verdict },
    { "before_count", N_ ("Count Before"), TRC_CELL_INTEGER, get_count, describe_count,
      TRC_BEFORE },
    { "after_count", N_ ("Count After"), TRC_CELL_INTEGER, get_count, describe_count, TRC_AFTER },
    { "type", NULL, TRC_CELL_TEXT, get_type },
    /* Translators: what a verdict rests on. */
    { "measure", N_ ("Reason"), TRC_CELL_TEXT, get_measure, describe_reason, .is_name = TRUE },
    { "measure_before", NULL, TRC_CELL_REAL, get_measure_value, NULL, TRC_BEFORE },
    { "measure_after", NULL, TRC_CELL_REAL, get_measure_value, NULL, TRC_AFTER },
    { "doubt", NULL, TRC_CELL_TEXT, get_doubt },
    { "runs_needed", NULL, TRC_CELL_INTEGER, get_runs_needed },
    { "before_p95", NULL, TRC_CELL_INTEGER, get_p95, NULL, TRC_BEFORE },
    { "after_p95", NULL, TRC_CELL_INTEGER, get_p95, NULL, TRC_AFTER },
    { "before_total", NULL, TRC_CELL_INTEGER, get_total, NULL, TRC_BEFORE },
    { "after_total", NULL, TRC_CELL_INTEGER, get_total, NULL, TRC_AFTER },
  };
  TrcReport *report =
      trc_report_new (columns, G_N_ELEMENTS (columns), trc_comparison_ref (comparison),
                      (GDestroyNotify) trc_comparison_unref);

  for (guint i = 0; i < comparison->changes->len; i++)
    g_ptr_array_add (report->lines, &g_array_index (comparison->changes, TrcChange, i));
  return report;
}
