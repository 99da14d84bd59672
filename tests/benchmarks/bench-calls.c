/* Times a call tree beside the load of the same trace. It takes a trace, or makes one of ten
 * million stack samples. */

#include <stdio.h>
#include <time.h>

#include "analysis/calls/trc-functions.h"
#include "analysis/filter/trc-filter.h"
#include "base/trc-sort.h"
#include "support/trc-syscap.h"

#define N_RUNS 3
#define N_SAMPLES 10000000u
#define N_THREADS 8
#define N_FUNCTIONS 5000
#define N_STACKS 50000
#define MAX_DEPTH 24

enum
{
  LOAD,
  FIRST_TREE,
  LATER_TREE,
  FUNCTIONS,
  FILTER,
  N_TASKS
};

static const char *const titles[N_TASKS] = { "load", "first call tree", "each later tree",
                                             "list of functions", "filter on a function" };

/* Each stack is an earlier one with another end, as in a real tree. */
static GPtrArray *
make_stacks (GRand *random)
{
  GPtrArray *stacks = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (stacks, g_strdup ("main;run;iterate;dispatch"));
  while (stacks->len < N_STACKS)
    {
      const char *caller = stacks->pdata[g_rand_int_range (random, 0, (gint32) stacks->len)];
      g_auto (GStrv) names = g_strsplit (caller, ";", -1);

      if (g_strv_length (names) < MAX_DEPTH)
        g_ptr_array_add (stacks, g_strdup_printf ("%s;function_%d", caller,
                                                  g_rand_int_range (random, 0, N_FUNCTIONS)));
    }

  return stacks;
}

/* Each stack is written once, and later samples copy that frame. A few stacks have most samples. */
static const char *
save_workload (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) stacks = make_stacks (random);
  g_autofree guint *begins = g_new (guint, N_STACKS), *ends = g_new (guint, N_STACKS);

  for (guint i = 0; i < N_STACKS; i++)
    {
      capture.tid = 7 + (gint32) i % N_THREADS;
      trc_syscap_add_thread_sample (&capture, i * US, stacks->pdata[i]);
      begins[i] = capture.frame;
      ends[i] = capture.bytes->len;
    }

  for (guint i = N_STACKS; i < N_SAMPLES; i++)
    {
      double share = g_rand_double (random);
      guint stack = N_STACKS - 1 - (guint) (share * share * share * share * N_STACKS);

      capture.frame = capture.bytes->len;
      g_byte_array_set_size (capture.bytes, capture.frame + ends[stack] - begins[stack]);
      memcpy (capture.bytes->data + capture.frame, capture.bytes->data + begins[stack],
              ends[stack] - begins[stack]);
      trc_syscap_put (&capture, 8, 8, (guint64) (i * US));
    }

  return trc_syscap_save (&capture, "samples.syscap");
}

static void
perform (int task, const char *path, TrcDocument **document, TrcFlame **flame)
{
  const TrcModel *model = task != LOAD ? trc_document_get_model (*document) : NULL;
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse ("function_12", &mistake, NULL);

  if (task == LOAD)
    *document = trc_test_load (path, NULL);
  else if (task == FUNCTIONS)
    trc_functions_unref (trc_functions_new (*flame));
  else if (task == FILTER)
    trc_matches_unref (
        trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, &mistake, NULL));
  else
    {
      g_clear_pointer (flame, trc_flame_unref);
      *flame =
          trc_flame_new (model, TRC_SELECT_ALL, (TrcFlameOptions){ TRC_WEIGHT_CPU }, NULL, NULL);
    }
}

static double
get_median_ms (const gint64 *times_us)
{
  return (double) trc_select_percentile (times_us, N_RUNS, 50) / 1000;
}

static void
compare (const char *path)
{
  gint64 wall_us[N_TASKS][N_RUNS], cpu_us[N_TASKS][N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (TrcDocument) document = NULL;
      g_autoptr (TrcFlame) flame = NULL;

      for (int task = 0; task < N_TASKS; task++)
        {
          gint64 begin_us = g_get_monotonic_time ();
          clock_t begin = clock ();

          perform (task, path, &document, &flame);
          wall_us[task][run] = g_get_monotonic_time () - begin_us;
          cpu_us[task][run] = (clock () - begin) * G_USEC_PER_SEC / CLOCKS_PER_SEC;
        }

      if (run == 0)
        printf ("%u samples, %u nodes\n", flame->nodes[0].count, flame->n_nodes);
    }

  for (int task = 0; task < N_TASKS; task++)
    printf ("%-22s %7.1f ms, %.2f of the load; CPU %7.1f ms, %.2f\n", titles[task],
            get_median_ms (wall_us[task]),
            get_median_ms (wall_us[task]) / get_median_ms (wall_us[LOAD]),
            get_median_ms (cpu_us[task]),
            get_median_ms (cpu_us[task]) / get_median_ms (cpu_us[LOAD]));
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    compare (argv[i]);
  if (argc == 1)
    compare (save_workload ());

  return 0;
}
