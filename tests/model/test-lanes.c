/* Lanes and their zoom index, against brute force on seeded random rows. */

#include "model/trc-pyramid.h"
#include "support/trc-script.h"

static TrcModel *
new_random_model (GRand *rand, guint n_marks, int spread, int longest)
{
  g_auto (TrcScript) script = trc_script_new ();

  for (guint i = 0; i < n_marks; i++)
    {
      int duration = g_rand_int_range (rand, 0, 5) == 0
                         ? 0
                         : g_rand_int_range (rand, 0, longest) >> g_rand_int_range (rand, 0, 4);

      trc_script_add (&script, TRC_ROLE_SPAN, i % 3 ? "a" : "b",
                      g_rand_int_range (rand, -spread, spread), duration);
    }

  return trc_script_derive (&script);
}

static gboolean
comes_first (const TrcMark *a, const TrcMark *b)
{
  if (a->time.begin_ns != b->time.begin_ns)
    return a->time.begin_ns < b->time.begin_ns;

  return a->time.end_ns != b->time.end_ns ? a->time.end_ns > b->time.end_ns : a->event < b->event;
}

static guint
find_depth_by_brute_force (const TrcModel *model, const TrcMark *mark)
{
  g_autofree gboolean *is_busy = g_new0 (gboolean, model->n_marks + 1);
  guint depth = 0;

  for (guint i = 0; i < model->n_marks; i++)
    {
      TrcMark other = trc_model_get_mark (model, i);

      if (!comes_first (&other, mark) || other.time.end_ns <= mark->time.begin_ns)
        continue;

      is_busy[other.depth] = TRUE;
      if (other.time.end_ns >= mark->time.end_ns)
        depth = MAX (depth, other.depth + 1);
    }

  while (is_busy[depth])
    depth++;
  return depth;
}

static void
test_each_mark_takes_the_first_free_lane_below_its_containers (void **state)
{
  guint most_lanes = 0;

  for (guint seed = 0; seed < 40; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (TrcModel) model = new_random_model (rand, 10 + 10 * seed, 30 << seed % 6, 200);

      assert_int_equal (model->n_marks, 10 + 10 * seed);
      most_lanes = MAX (most_lanes, model->lanes->len);

      for (guint i = 0; i < model->n_marks; i++)
        {
          TrcMark mark = trc_model_get_mark (model, i), found;

          assert_int_equal (mark.depth, find_depth_by_brute_force (model, &mark));
          assert_int_equal (trc_model_get_mark_number (model, &mark), i);
          assert_true (trc_model_find_mark (model, mark.event, &found));
          assert_int_equal (found.id, mark.id);
        }
    }

  assert_true (most_lanes > 64);
}

static TrcRange
get_time (const TrcModel *model, const TrcLane *lane, guint index)
{
  return trc_marks_get_time (&model->marks, trc_lane_get_mark (lane, index));
}

static void
collect (const TrcCluster *cluster, gpointer clusters)
{
  g_array_append_vals (clusters, cluster, 1);
}

static GArray *
walk (const TrcModel *model, const TrcLane *lane, TrcRange range, gint64 resolution_ns)
{
  GArray *clusters = g_array_new (FALSE, FALSE, sizeof (TrcCluster));

  trc_lane_walk (lane, &model->marks, range, resolution_ns, collect, clusters);
  return clusters;
}

static void
check_cluster (const TrcModel *model, const TrcLane *lane, guint first, const TrcCluster *cluster)
{
  guint longest = first;
  gint64 covered_ns = 0;

  for (guint i = first; i < first + cluster->n_marks; i++)
    {
      covered_ns += trc_range_get_length (get_time (model, lane, i));
      if (trc_range_get_length (get_time (model, lane, i)) >
          trc_range_get_length (get_time (model, lane, longest)))
        longest = i;
    }

  assert_int_equal (cluster->time.begin_ns, get_time (model, lane, first).begin_ns);
  assert_int_equal (cluster->time.end_ns,
                    get_time (model, lane, first + cluster->n_marks - 1).end_ns);
  assert_int_equal (cluster->covered_ns, covered_ns);
  assert_int_equal (cluster->longest, trc_lane_get_mark (lane, longest));
  assert_int_equal (cluster->longest_ns, trc_range_get_length (get_time (model, lane, longest)));
  assert_int_equal (cluster->longest_signature_id,
                    trc_marks_get_signature_id (&model->marks, cluster->longest));
}

static void
check_walks (const TrcModel *model, const TrcLane *lane, TrcRange range, gint64 resolution_ns)
{
  g_autoptr (GArray) all = walk (model, lane, TRC_RANGE_ALL, resolution_ns);
  g_autoptr (GArray) part = walk (model, lane, range, resolution_ns);
  guint n_marks = 0, n_in_part = 0;

  for (guint i = 0; i < all->len; i++)
    {
      const TrcCluster *cluster = &g_array_index (all, TrcCluster, i);

      check_cluster (model, lane, n_marks, cluster);
      assert_true (cluster->n_marks == 1 || cluster->longest_ns <= resolution_ns);
      assert_true (cluster->n_marks == 1 ||
                   trc_range_get_length (cluster->time) / (cluster->n_marks < 16 ? 1 : 2) <=
                       resolution_ns);
      n_marks += cluster->n_marks;

      if (cluster->time.end_ns >= range.begin_ns && cluster->time.begin_ns <= range.end_ns)
        {
          assert_true (n_in_part < part->len);
          assert_int_equal (g_array_index (part, TrcCluster, n_in_part).longest, cluster->longest);
          assert_int_equal (g_array_index (part, TrcCluster, n_in_part++).n_marks,
                            cluster->n_marks);
        }
    }

  assert_int_equal (n_marks, lane->length);
  assert_int_equal (n_in_part, part->len);
  assert_true (all->len <= 8 * (trc_range_get_length (model->time) / (resolution_ns + 1) + 2));
}

static void
check_searches (const TrcModel *model, const TrcLane *lane, gint64 time_ns)
{
  guint first = 0, after = 0;

  for (guint i = 0; i < lane->length; i++)
    {
      TrcRange time = get_time (model, lane, i);

      assert_true (i == 0 || get_time (model, lane, i - 1).end_ns <= time.begin_ns);
      first += time.end_ns <= time_ns && time.begin_ns < time_ns;
      after += time.begin_ns <= time_ns;
    }

  assert_int_equal (trc_lane_find_first (lane, &model->marks, time_ns), first);
  for (guint hint = 0; hint <= lane->length; hint += 1 + lane->length / 9)
    assert_int_equal (trc_lane_find_first_near (lane, &model->marks, time_ns, hint), first);
  assert_int_equal (trc_lane_find_after (lane, &model->marks, time_ns), after);
}

static void
test_zoom_index_agrees_with_brute_force (void **state)
{
  static const guint sizes[] = { 1, 17, 70, 1100, 9 * TRC_PAGE_LENGTH };

  for (guint seed = 0; seed < G_N_ELEMENTS (sizes); seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      int spread = 30 * (int) sizes[seed];
      g_autoptr (TrcModel) model = new_random_model (rand, sizes[seed], spread, 60);
      const TrcRow *row = model->rows->pdata[0];

      for (guint round = 0; round < 48; round++)
        {
          const TrcLane *lane = &row->lanes[round % 2 ? 0 : round / 2 % row->n_lanes];
          gint64 begin_ns =
              get_time (model, lane, (guint) g_rand_int_range (rand, 0, (int) lane->length))
                  .end_ns +
              g_rand_int_range (rand, -1, 2);

          check_searches (model, lane, begin_ns);
          check_walks (model, lane,
                       (TrcRange){ begin_ns, begin_ns + g_rand_int_range (rand, 0, spread) },
                       ((gint64) 1 << round / 2) - 1);
        }
    }
}

static void
test_deep_nesting_and_wide_overlap_keep_every_mark (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;

  for (gint64 i = 10000; i-- > 0;)
    {
      script.track = "nested";
      trc_script_add (&script, TRC_ROLE_SPAN, "a", i, 2 * (10000 - i));
      script.track = "overlapping";
      trc_script_add (&script, TRC_ROLE_SPAN, "a", i, 20000);
    }

  model = trc_script_derive (&script);
  assert_int_equal (model->n_marks, 20000);
  for (guint i = 0; i < model->n_marks; i++)
    assert_int_equal (trc_model_get_mark (model, i).depth,
                      trc_model_get_mark (model, i).time.begin_ns);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_each_mark_takes_the_first_free_lane_below_its_containers),
    cmocka_unit_test (test_zoom_index_agrees_with_brute_force),
    cmocka_unit_test (test_deep_nesting_and_wide_overlap_keep_every_mark),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
