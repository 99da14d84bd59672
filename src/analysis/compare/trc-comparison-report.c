#include "analysis/compare/trc-comparison-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-text.h"

static const char *const verdicts[] = {
  /* Translators: a verdict on the marks of one name in two traces. */
  [TRC_VERDICT_SLOWER] = N_ ("slower"), [TRC_VERDICT_FASTER] = N_ ("faster"),
  [TRC_VERDICT_NEW] = N_ ("new"),       [TRC_VERDICT_GONE] = N_ ("gone"),
  [TRC_VERDICT_SAME] = N_ ("same"),
};

char *
trc_change_dup_title (const TrcChange *self)
{
  /* Translators: %s is where frames come from, such as the name of a program. */
  return self->is_of_frames ? g_strdup_printf (_ ("Frames of %s"), self->name)
                            : g_strdup (trc_get_line_title (self->name));
}

char *
trc_change_describe_ratio (const TrcChange *self)
{
  const char *sign = self->ratio > 1 ? "+" : self->ratio < 1 ? "−" : "";

  if (!isfinite (self->ratio))
    return g_strdup ("–");
  if (self->ratio >= 10)
    return g_strdup_printf ("%.0f×", self->ratio);

  return g_strdup_printf ("%s%.1f%%", sign, 100 * fabs (self->ratio - 1));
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
  guint n_unjudged = 0;

  for (guint i = 0; i < self->changes->len; i++)
    n_unjudged += g_array_index (self->changes, TrcChange, i).has_too_few ? 1 : 0;

  for (TrcVerdict verdict = 0; verdict <= TRC_VERDICT_SAME; verdict++)
    {
      guint count = self->n_by_verdict[verdict] - (verdict == TRC_VERDICT_SAME ? n_unjudged : 0);
      g_autofree char *part = count_verdicts (verdict, count);

      if (count > 0)
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", part);
    }

  if (n_unjudged > 0)
    g_string_append_printf (
        g_string_append (text, text->len > 0 ? ", " : ""),
        ngettext ("%'u with too few marks to tell", "%'u with too few marks to tell", n_unjudged),
        n_unjudged);

  return g_string_free (text, FALSE);
}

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
get_median (gconstpointer line, int side)
{
  return (TrcCell){ .integer = trc_change_get_median (line, side) };
}

static char *
describe_median (gconstpointer line, int side)
{
  return trc_format_figure (trc_change_get_median (line, side));
}

static TrcCell
get_ratio (gconstpointer line, int detail)
{
  return (TrcCell){ .real = ((const TrcChange *) line)->ratio };
}

static char *
describe_ratio (gconstpointer line, int detail)
{
  return trc_change_describe_ratio (line);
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
                      /* Translators: too few marks for a verdict. */
                      self->has_too_few ? _ ("too few") : _ (verdicts[self->verdict]), NULL);
}

static TrcCell
get_count (gconstpointer line, int side)
{
  return (TrcCell){ .integer = trc_change_get_count (line, side) };
}

static char *
describe_count (gconstpointer line, int side)
{
  return trc_format_count (trc_change_get_count (line, side));
}

static TrcCell
get_type (gconstpointer line, int detail)
{
  return (TrcCell){ .text = ((const TrcChange *) line)->is_of_frames ? "frames" : "marks" };
}

TrcReport *
trc_report_comparison (TrcComparison *comparison)
{
  static const TrcReportColumn columns[] = {
    { "name", N_ ("Name"), TRC_CELL_TEXT, get_name, describe_name, .is_name = TRUE },
    { "before", N_ ("Before"), TRC_CELL_INTEGER, get_median, describe_median, TRC_BEFORE },
    { "after", N_ ("After"), TRC_CELL_INTEGER, get_median, describe_median, TRC_AFTER },
    /* Translators: a noun; by how much a duration changed. */
    { "change", N_ ("Change"), TRC_CELL_REAL, get_ratio, describe_ratio },
    { "verdict", N_ ("Verdict"), TRC_CELL_TEXT, get_verdict, describe_verdict },
    { "before_count", N_ ("Count Before"), TRC_CELL_INTEGER, get_count, describe_count,
      TRC_BEFORE },
    { "after_count", N_ ("Count After"), TRC_CELL_INTEGER, get_count, describe_count, TRC_AFTER },
    { "type", NULL, TRC_CELL_TEXT, get_type },
  };
  TrcReport *report =
      trc_report_new (columns, G_N_ELEMENTS (columns), trc_comparison_ref (comparison),
                      (GDestroyNotify) trc_comparison_unref);

  for (guint i = 0; i < comparison->changes->len; i++)
    g_ptr_array_add (report->lines, &g_array_index (comparison->changes, TrcChange, i));
  return report;
}
