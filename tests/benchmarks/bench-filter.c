/* Times filters and sorts beside the load of the same trace. It takes a trace, or makes one of ten
 * million marks. */

#include <stdio.h>
#include <time.h>

#include "analysis/filter/trc-filter.h"
#include "analysis/trc-listing.h"
#include "base/trc-sort.h"
#include "support/trc-workload.h"

#define N_RUNS 5

static const struct
{
  const char *title;
  const char *filter;
  TrcOrder order;
} tasks[] = {
  { "load" },
  { "filter on name and duration", "name:layout dur>1ms" },
  { "filter on a bare word", "layout" },
  { "sort by time", NULL, TRC_ORDER_TIME },
  { "sort by duration", NULL, TRC_ORDER_DURATION },
};

/* A filter is applied as the window does it: to marks, events and samples, with a zoom index. */
static void
perform (const TrcModel *model, const char *text, TrcOrder order)
{
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = text != NULL ? trc_filter_parse (text, &mistake, NULL) : NULL;
  g_autoptr (TrcMatches) matches = NULL;

  if (text == NULL)
    {
      g_array_unref (trc_list_marks (model, TRC_SELECT_ALL, (TrcSortOrder){ order, TRUE }, NULL));
      return;
    }

  matches = trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, &mistake, NULL);
  trc_matches_add_lanes (matches, model, NULL);
}

static double
get_median_ms (const gint64 *times_us)
{
  return (double) trc_select_percentile (times_us, N_RUNS, 50) / 1000;
}

static void
compare (const char *path)
{
  gint64 wall_us[G_N_ELEMENTS (tasks)][N_RUNS], cpu_us[G_N_ELEMENTS (tasks)][N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (TrcDocument) document = NULL;

      for (gsize i = 0; i < G_N_ELEMENTS (tasks); i++)
        {
          gint64 begin_us = g_get_monotonic_time ();
          clock_t begin = clock ();

          if (i == 0)
            document = trc_test_load (path, NULL);
          else
            perform (trc_document_get_model (document), tasks[i].filter, tasks[i].order);

          wall_us[i][run] = g_get_monotonic_time () - begin_us;
          cpu_us[i][run] = (clock () - begin) * G_USEC_PER_SEC / CLOCKS_PER_SEC;
        }

      if (run == 0)
        printf ("%u marks\n", trc_document_get_model (document)->n_marks);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (tasks); i++)
    printf ("%-30s %7.1f ms, %.2f of the load; CPU %7.1f ms\n", tasks[i].title,
            get_median_ms (wall_us[i]), get_median_ms (wall_us[i]) / get_median_ms (wall_us[0]),
            get_median_ms (cpu_us[i]));
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    compare (argv[i]);
  if (argc == 1)
    compare (trc_workload_save (1, 10000000));

  return 0;
}
