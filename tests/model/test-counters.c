#include <math.h>

#include "model/trc-pyramid.h"
#include "support/trc-script.h"

typedef struct
{
  const TrcCounter *counter;
  gint64 resolution_ns;
  guint next;
} Check;

/* Times are all different here, so a cluster's times say which samples it holds. */
static void
check_cluster (const TrcSampleCluster *cluster, gpointer user_data)
{
  Check *check = user_data;
  guint first = trc_counter_find_after (check->counter, cluster->time.begin_ns - 1);
  double least = NAN, greatest = NAN, last = NAN;

  assert_true (check->next == G_MAXUINT || check->next == first);
  assert_true (trc_range_get_length (cluster->time) <= check->resolution_ns);

  for (check->next = first;
       check->next < trc_counter_find_after (check->counter, cluster->time.end_ns); check->next++)
    {
      last = trc_counter_get_sample (check->counter, check->next)->real;
      least = fmin (least, last);
      greatest = fmax (greatest, last);
    }

  assert_memory_equal (((double[]){ cluster->least, cluster->greatest, cluster->last }),
                       ((double[]){ least, greatest, last }), 3 * sizeof (double));
}

static void
test_zoom_index_agrees_with_brute_force (void **state)
{
  g_autoptr (TrcCounter) counter = trc_counter_new ("", "load", NULL, NULL);
  g_autofree TrcCounterSample *samples = g_new (TrcCounterSample, TRC_PAGE_LENGTH);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  int time_ns = 0;

  for (guint page = 0; page < 3; page++)
    {
      for (guint i = 0; i < TRC_PAGE_LENGTH; i++)
        {
          time_ns += g_rand_int_range (rand, 1, 40);
          samples[i] = (TrcCounterSample){
            time_ns, .real = i % 97 == 0 ? NAN : g_rand_double_range (rand, -5, 5), .is_real = TRUE
          };
        }
      trc_counter_add_page (counter, samples, page < 2 ? TRC_PAGE_LENGTH : 333);
    }

  for (guint round = 0; round < 44; round++)
    {
      Check check = { counter, ((gint64) 1 << round / 2) - 1, G_MAXUINT };
      gint64 begin_ns = g_rand_int_range (rand, 0, (int) counter->whole.time.end_ns - 100);
      TrcRange range = { begin_ns, begin_ns + g_rand_int_range (rand, 100, 400000) };

      trc_counter_walk (counter, range, check.resolution_ns, check_cluster, &check);
      assert_in_range (check.next, trc_counter_find_after (counter, range.end_ns), counter->length);
    }
}

static void
test_a_plain_number_is_a_sample_of_its_signature (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  const TrcCounter *counter;

  script.locator = 40;
  trc_script_add (&script, TRC_ROLE_COUNTER, "heap", 20, 0);
  trc_script_add (&script, TRC_ROLE_COUNTER, "heap", 10, 0);
  model = trc_script_derive (&script);
  counter = ((const TrcRow *) model->rows->pdata[0])->counter;

  assert_int_equal (model->n_samples, 2);
  assert_string_equal (counter->name, "heap");
  assert_int_equal (trc_counter_get_sample (counter, 0)->integer, 41);
  assert_true (counter->whole.least == 40 && counter->whole.greatest == 41 &&
               counter->whole.last == 40);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_zoom_index_agrees_with_brute_force),
    cmocka_unit_test (test_a_plain_number_is_a_sample_of_its_signature),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
