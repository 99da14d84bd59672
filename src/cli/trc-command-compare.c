#include <math.h>

#include "analysis/compare/trc-comparison-report.h"
#include "cli/trc-report-printer.h"

static char *by;
static char *limit_text;
static double limit = INFINITY;

static gboolean
parse_limit_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  char *unit;

  limit = g_ascii_strtod (text, &unit) / 100;
  if (unit == text || !g_str_equal (unit + strspn (unit, " "), "%") || !isfinite (limit) ||
      limit < 0)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   /* Translators: keep the decimal point. */
                   _ ("“%s” is no limit; write a percentage, such as 10%% or 2.5%%"), text);
      return FALSE;
    }

  g_free (limit_text);
  limit_text = g_strdup (text);
  return TRUE;
}

static TrcExitStatus
check_limit (const TrcComparison *comparison)
{
  TrcExitStatus status = TRC_EXIT_DONE;
  guint n_shared = 0, n_unjudged = 0;

  for (guint i = 0; i < comparison->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (comparison->changes, TrcChange, i);

      n_shared += change->sides[TRC_BEFORE] != NULL && change->sides[TRC_AFTER] != NULL;
      n_unjudged += change->has_too_few ? 1 : 0;

      if (change->verdict == TRC_VERDICT_SLOWER && change->ratio > 1 + limit)
        {
          g_autofree char *title = trc_change_dup_title (change);
          g_autofree char *ratio = trc_change_describe_ratio (change);

          /* Translators: a name, its change such as "+12%", and the limit. */
          trc_complain (_ ("%s is slower (%s), and --fail-above is %s"), title, ratio, limit_text);
          status = TRC_EXIT_OVER_LIMIT;
        }
    }

  if (n_shared == 0)
    {
      trc_complain ("%s", _ ("The traces have no marks in common to check the limit against"));
      return TRC_EXIT_FAILED;
    }

  if (n_unjudged > 0)
    trc_complain (ngettext ("%'u of %'u names has too few marks to check the limit against",
                            "%'u of %'u names have too few marks to check the limit against",
                            n_unjudged),
                  n_unjudged, n_shared);

  return status;
}

static TrcFrames *
find_frames (const TrcRequest *request)
{
  return trc_is_by_name (by) && request->matches == NULL
             ? trc_frames_analyse (trc_document_get_model (request->document),
                                   (TrcFrameOptions){ 0 }, NULL)
             : NULL;
}

static TrcExitStatus
run (const TrcRequest *requests)
{
  g_autoptr (TrcStatistics) before =
      trc_request_count_marks (&requests[TRC_BEFORE], by, TRC_COUNT_WORK);
  g_autoptr (TrcStatistics) after =
      trc_request_count_marks (&requests[TRC_AFTER], by, TRC_COUNT_WORK);
  g_autoptr (TrcFrames) frames_before = find_frames (&requests[TRC_BEFORE]);
  g_autoptr (TrcFrames) frames_after = find_frames (&requests[TRC_AFTER]);
  const TrcComparand sides[] = { { before, frames_before, requests[TRC_BEFORE].range },
                                 { after, frames_after, requests[TRC_AFTER].range } };
  g_autoptr (TrcComparison) comparison = NULL;
  g_autoptr (TrcReport) report = NULL;

  if (!trc_check_field (by, (guint64) before->n_marks + after->n_marks,
                        (guint64) before->n_without_field + after->n_without_field))
    return TRC_EXIT_USAGE;

  comparison = trc_comparison_new (sides, MIN (limit, TRC_LEAST_CHANGE), NULL);
  report = trc_report_comparison (comparison);
  trc_request_print_report (requests, report);

  if (!requests->json && !requests->csv && comparison->changes->len > 0)
    {
      g_autofree char *summary = trc_comparison_describe (comparison);

      printf ("\n%s\n", summary);
    }

  return limit_text != NULL ? check_limit (comparison) : TRC_EXIT_DONE;
}

static const GOptionEntry options[] = {
  { "by", 0, 0, G_OPTION_ARG_FILENAME, &by,
    /* Translators: do not translate the quoted words. */
    N_ ("Group by “group”, “message” or an event’s field, instead of by name"), N_ ("FIELD") },
  { "fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_limit_cb,
    N_ ("Exit with 3 if anything is significantly slower by more than this, such as 10%"),
    N_ ("PERCENTAGE") },
  { NULL },
};

const TrcCommand trc_compare_command = {
  .name = "compare",
  .summary = N_ ("Say what became slower or faster between two traces"),
  .run = run,
  .options = options,
  .usage = N_ ("BEFORE AFTER"),
  .n_traces = 2,
  .filtered = TRC_FILTER_MARKS,
};
