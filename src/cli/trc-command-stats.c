#include "analysis/statistics/trc-statistics-report.h"
#include "cli/trc-report-printer.h"

static char *by;
static gboolean of_counters;
static gboolean of_requests;

static gboolean
check_options (void)
{
  if (of_counters && of_requests)
    trc_complain ("%s", _ ("Choose either --counters or --requests"));

  return !(of_counters && of_requests);
}

static TrcExitStatus
print_counters (const TrcRequest *request)
{
  g_autoptr (TrcReport) report = NULL;

  if (by != NULL)
    {
      trc_complain ("%s", _ ("--by groups marks, so it cannot go with --counters"));
      return TRC_EXIT_USAGE;
    }

  report =
      trc_report_counters (trc_document_get_model (request->document),
                           trc_list_counter_statistics (request->model, &request->selection, NULL));
  trc_request_print_report (request, report);
  return TRC_EXIT_DONE;
}

static void
print_statistics (const TrcRequest *request, TrcStatistics *statistics)
{
  g_autoptr (TrcReport) report = trc_report_statistics (statistics);

  trc_request_print_report (request, report);
}

static TrcExitStatus
run (const TrcRequest *request)
{
  /* People get the states of threads in a table of their own; scripts expect one list. */
  gboolean is_split = !request->json && !request->csv && !of_requests;
  g_autoptr (TrcStatistics) work = NULL;
  g_autoptr (TrcStatistics) states = NULL;
  guint n_states;

  if (of_counters)
    return print_counters (request);

  work = trc_request_count_marks (request, by,
                                  of_requests ? TRC_COUNT_REQUESTS
                                  : is_split  ? TRC_COUNT_WORK
                                              : TRC_COUNT_BOTH);
  states = is_split ? trc_request_count_marks (request, by, TRC_COUNT_STATES) : NULL;
  n_states = is_split ? states->n_marks : 0;

  if (!trc_check_field (by, work->n_marks + n_states,
                        work->n_without_field + (is_split ? states->n_without_field : 0)))
    return TRC_EXIT_USAGE;

  if (work->n_marks > 0 || n_states == 0)
    print_statistics (request, work);

  if (n_states > 0)
    {
      printf ("%s%s\n", work->n_marks > 0 ? "\n" : "", _ ("Thread states:"));
      print_statistics (request, states);
    }

  trc_complain_of_open_marks (work->n_open);
  if (is_split && trc_has_requests (request->model))
    trc_complain ("%s", _ ("D-Bus calls and other requests are left out; --requests sums them up"));

  if (work->n_summaries > 0)
    trc_complain (ngettext ("%'u mark that only sums up others is left out",
                            "%'u marks that only sum up others are left out", work->n_summaries),
                  work->n_summaries);

  return TRC_EXIT_DONE;
}

static const GOptionEntry options[] = {
  { "by", 0, 0, G_OPTION_ARG_FILENAME, &by,
    /* Translators: do not translate the quoted words. */
    N_ ("Group by a key of the filter, such as “process”, or by an event’s field"), N_ ("KEY") },
  { "counters", 0, 0, G_OPTION_ARG_NONE, &of_counters,
    N_ ("Print the least, mean and greatest value of each counter"), NULL },
  { "requests", 0, 0, G_OPTION_ARG_NONE, &of_requests,
    N_ ("Sum up the latency of D-Bus calls and other requests"), NULL },
  { NULL },
};

const TrcCommand trc_stats_command = { .name = "stats",
                                       .summary = N_ ("Sum up the marks of each name"),
                                       .run = run,
                                       .options = options,
                                       .check_options = check_options,
                                       .also_filters_events = &of_requests,
                                       .filtered = TRC_FILTER_MARKS | TRC_FILTER_SAMPLES };
