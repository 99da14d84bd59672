/* bench-path [N_EVENTS [FILE]] times loading a simulated scheduler's trace, of 10 million events
 * unless told otherwise, and the critical paths of spans of 100 ms in it. The trace is kept as
 * FILE. Without one, it also times a chain with a wake-up for every tenth event, each by another
 * thread.
 */

#include "analysis/path/trc-path.h"
#include "base/trc-sort.h"
#include "support/trc-simulator.h"
#include "support/trc-test.h"

#define N_SPANS 200
#define SPAN_NS (100 * MS)

static FILE *
create (const char *file)
{
  FILE *out = fopen (file, "w");

  if (out == NULL)
    g_error ("%s cannot be written", file);
  return out;
}

static TrcDocument *
close_and_load (FILE *out, const char *file)
{
  gint64 begin_us;
  TrcDocument *document;

  if (fclose (out) != 0)
    g_error ("%s cannot be written", file);

  begin_us = g_get_monotonic_time ();
  document = trc_test_load (file, NULL);
  printf ("%u events: load %.0f ms\n", trc_document_get_model (document)->marks.store->n_events,
          (double) (g_get_monotonic_time () - begin_us) / 1000);
  return document;
}

static void
time_spans (guint64 n_events, const char *file)
{
  FILE *out = create (file);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (TrcDocument) document = NULL;
  gint64 times_us[N_SPANS];
  guint n_steps = 0;
  TrcModel *model;
  TrcRange time;

  g_ptr_array_unref (
      trc_simulate (&(TrcSimulation){ 1, 8, 200, n_events, TRUE, .is_hectic = TRUE }, out, &time));
  document = close_and_load (out, file);
  model = trc_document_get_model (document);

  for (int i = 0; i < N_SPANS; i++)
    {
      const TrcThread *thread =
          model->threads->pdata[g_rand_int_range (rand, 0, (gint32) model->threads->len)];
      gint64 begin_ns =
          time.begin_ns +
          (gint64) (g_rand_double (rand) * (double) MAX (trc_range_get_length (time) - SPAN_NS, 0));
      gint64 begin_us = g_get_monotonic_time ();
      g_autoptr (TrcPath) path =
          trc_path_new (model, thread, (TrcRange){ begin_ns, begin_ns + SPAN_NS }, NULL);

      times_us[i] = g_get_monotonic_time () - begin_us;
      n_steps += path->steps->len;
    }

  printf ("Path of 100 ms, with its sums: %u steps, median %.2f ms, longest %.2f ms\n",
          n_steps / N_SPANS, (double) trc_select_percentile (times_us, N_SPANS, 50) / 1000,
          (double) trc_select_percentile (times_us, N_SPANS, 100) / 1000);
}

static void
time_chain (guint n_threads, const char *file)
{
  FILE *out = create (file);
  g_autoptr (TrcDocument) document = NULL;
  TrcModel *model;

  trc_simulate_chain (n_threads, out);
  document = close_and_load (out, file);
  model = trc_document_get_model (document);

  for (guint i = 0; i < model->threads->len; i++)
    if (((const TrcThread *) model->threads->pdata[i])->tid == TRC_SIMULATOR_FIRST_TID)
      {
        gint64 begin_us = g_get_monotonic_time ();
        g_autoptr (TrcPath) path =
            trc_path_new (model, model->threads->pdata[i], model->time, NULL);

        printf ("Chain of %u threads: %u steps, %.0f ms\n", path->threads->len, path->steps->len,
                (double) (g_get_monotonic_time () - begin_us) / 1000);
      }
}

int
main (int argc, char **argv)
{
  guint64 n_events = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 10000000;

  time_spans (n_events, argc > 2 ? argv[2] : trc_test_save ("scheduler.txt", "", 0));
  if (argc <= 2)
    time_chain ((guint) MAX (n_events / 10, 1), trc_test_save ("chain.txt", "", 0));

  return 0;
}
