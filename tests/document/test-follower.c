#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "document/trc-follower.h"
#include "model/trc-pyramid.h"
#include "support/trc-growth.h"

#define HEADER_SIZE 256
#define N_SEEDS 18

static guint
pick (GRand *rand, guint n_choices)
{
  return (guint) g_rand_int_range (rand, 0, (gint32) n_choices);
}

/* Spans are written when they end and may reach far back; samples come out of order, before their
 * counter is defined, and from processes that define none. */
static void
add_random_frame (TrcSyscap *capture, GRand *rand, gint64 now_ns, guint variety)
{
  static const char *const names[] = { "frame", "layout", "open", "shut" };
  static const char *const groups[] = { "app", "io", "gpu" };
  gint64 back_ns = pick (rand, pick (rand, 50) == 0 ? 5000 : 12);
  guint kind = pick (rand, 100);

  capture->pid = 7 + (gint32) pick (rand, variety);
  capture->group = groups[pick (rand, variety)];

  if (kind < 60)
    trc_syscap_add_mark (capture, now_ns - back_ns, pick (rand, 4) > 0 ? back_ns : 0,
                         names[pick (rand, 4)], "");
  else if (kind < 95)
    trc_syscap_set_counter (capture, now_ns - back_ns, 1 + pick (rand, variety), pick (rand, 1000));
  else if (kind < 97)
    trc_syscap_add_log (capture, now_ns - back_ns, 16, "logged");
  else if (kind < 98)
    trc_syscap_add_process (capture, now_ns, names[pick (rand, 4)]);
  else
    trc_syscap_define_counter (capture, now_ns, 1 + pick (rand, variety), names[pick (rand, 4)],
                               FALSE);
}

static void
assert_like_fresh_load (TrcDocument *grown, const TrcGrowth *growth, TrcRules *rules)
{
  g_autoptr (TrcDocument) fresh = trc_growth_load (growth, rules);

  trc_assert_same_model (trc_document_get_model (grown), trc_document_get_model (fresh));
}

static void
grow_at_random (guint32 seed, guint n_frames, guint variety, TrcRules *rules)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, seed % 2 == 1);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "random.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = trc_growth_load (&growth, rules);

  for (gint64 i = 0, now_ns = 1000; i < n_frames; i++, now_ns += pick (rand, 8))
    add_random_frame (&capture, rand, now_ns, variety);

  while (growth.size < capture.bytes->len)
    {
      trc_growth_write (&growth, &capture,
                        growth.size + 1 +
                            pick (rand, pick (rand, 2) ? 300 : capture.bytes->len / 8));
      trc_growth_update (&document);
      assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
      if (n_frames < TRC_PAGE_LENGTH || growth.size == capture.bytes->len)
        assert_like_fresh_load (document, &growth, rules);
    }
}

static void
test_any_steps_give_what_a_fresh_load_does (void **state)
{
  for (guint32 seed = 1; seed <= N_SEEDS; seed++)
    grow_at_random (seed, 500, 1 + seed % 3, NULL);
}

static void
test_steps_across_pages_and_chunks (void **state)
{
  grow_at_random (1, 6 * TRC_PAGE_LENGTH, 1, NULL);
}

static void
test_steps_with_rules (void **state)
{
  g_autoptr (TrcRules) rules = trc_rules_new ("[span door]\nbegin=open\nend=shut\n", NULL);

  assert_non_null (rules);
  for (guint32 seed = 1; seed <= 6; seed++)
    grow_at_random (seed, 300, 2, rules);
}

static void
add_frames (TrcSyscap *capture, gint64 first, gint64 count)
{
  if (first == 0)
    trc_syscap_define_counter (capture, 0, 1, "load", FALSE);

  for (gint64 i = first; i < first + count; i++)
    {
      trc_syscap_add_mark (capture, i * 10 + 1, 5, "layout", "");
      trc_syscap_add_mark (capture, i * 10, 9, "frame", "");
      trc_syscap_set_counter (capture, i * 10, 1, (guint64) i);
    }
}

static guint
count_unshared (gconstpointer earlier, gconstpointer later, guint n_earlier, guint n_later)
{
  guint count = n_later;

  for (guint i = 0; i < n_earlier; i++)
    count -= ((gpointer const *) earlier)[i] == ((gpointer const *) later)[i];

  return count;
}

static guint
count_pages (guint length)
{
  return (length + TRC_PAGE_LENGTH - 1) / TRC_PAGE_LENGTH;
}

/* How many chunks and pages it takes to add 100 frames to @n_frames. */
static guint
count_work (gint64 n_frames)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "steady.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcModel) earlier = NULL;
  const TrcRow *old_row, *row;
  const TrcModel *model;
  guint count;

  add_frames (&capture, 0, n_frames);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  document = trc_growth_load (&growth, NULL);
  earlier = trc_model_ref (trc_document_get_model (document));

  add_frames (&capture, n_frames, 100);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  trc_growth_update (&document);
  model = trc_document_get_model (document);
  assert_int_equal (model->n_marks, 2 * (n_frames + 100));

  count = count_unshared (earlier->marks.store->chunk_owners->pdata,
                          model->marks.store->chunk_owners->pdata, earlier->marks.store->n_chunks,
                          model->marks.store->n_chunks);

  old_row = earlier->rows->pdata[0];
  row = model->rows->pdata[0];
  for (guint i = 0; i < row->n_lanes; i++)
    count +=
        count_unshared (old_row->lanes[i].pages, row->lanes[i].pages,
                        count_pages (old_row->lanes[i].length), count_pages (row->lanes[i].length));

  old_row = earlier->rows->pdata[1];
  row = model->rows->pdata[1];
  return count + count_unshared (old_row->counter->pages, row->counter->pages,
                                 count_pages (old_row->counter->length),
                                 count_pages (row->counter->length));
}

static void
test_an_update_makes_only_the_last_chunk_and_pages (void **state)
{
  assert_int_equal (count_work (1000), 4);
  assert_int_equal (count_work (70000), 4);
}

static void
test_small_steps_share_one_chunk (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "small.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = trc_growth_load (&growth, NULL);

  for (int i = 0; i < 200; i++)
    {
      add_frames (&capture, i, 1);
      trc_growth_write (&growth, &capture, G_MAXSIZE);
      trc_growth_update (&document);
    }

  assert_int_equal (trc_document_get_model (document)->n_marks, 400);
  assert_int_equal (trc_document_get_model (document)->marks.store->n_chunks, 1);
}

static void
test_a_cut_tail_is_damage_only_while_nobody_writes (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "cut.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  add_frames (&capture, 0, 10);
  trc_growth_write (&growth, &capture, capture.bytes->len - 5);
  document = trc_growth_load (&growth, NULL);
  assert_true (trc_document_is_growing (document));
  assert_made_string (trc_test_describe_problems (document), "");

  trc_growth_end (&growth);
  trc_growth_update (&document);
  problems = trc_test_describe_problems (document);
  assert_false (trc_document_is_growing (document));
  assert_contains (problems, "cut off inside a frame");

  growth.fd = open (growth.path, O_WRONLY | O_APPEND | O_CLOEXEC);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  trc_growth_update (&document);
  assert_true (trc_document_is_growing (document));
  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (trc_document_get_model (document)->n_samples, 10);
}

static void
test_damage_in_a_growing_file_costs_what_it_does_in_a_load (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "damaged.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = trc_growth_load (&growth, NULL);
  g_autoptr (TrcDocument) fresh = NULL;
  g_autofree char *problems = NULL;

  add_frames (&capture, 0, 1000);
  memset (capture.bytes->data + 3000, 0xff, 700);
  while (growth.size < capture.bytes->len)
    {
      trc_growth_write (&growth, &capture, growth.size + 3333);
      trc_growth_update (&document);
    }

  assert_true (trc_document_get_model (document)->n_marks > 1900);

  trc_growth_end (&growth);
  while (trc_document_is_growing (document))
    {
      g_usleep (50 * G_TIME_SPAN_MILLISECOND);
      trc_growth_update (&document);
    }

  fresh = trc_test_load (growth.path, NULL);
  problems = trc_test_describe_problems (fresh);
  assert_contains (problems, "Damaged frames were skipped");
  assert_made_string (trc_test_describe_problems (document), problems);
  trc_assert_same_model (trc_document_get_model (document), trc_document_get_model (fresh));
}

static void
test_an_update_that_is_thrown_away_loses_nothing (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "skipped.syscap", HEADER_SIZE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 0, 1, "first", "");
  trc_syscap_set_counter (&capture, 0, 1, 5);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  document = trc_growth_load (&growth, NULL);

  add_frames (&capture, 0, 10);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  g_object_unref (trc_document_update (document, NULL, NULL));
  trc_growth_update (&document);

  assert_int_equal (trc_document_get_model (document)->n_samples, 11);
  assert_like_fresh_load (document, &growth, NULL);
}

static void
test_truncating_rewriting_or_replacing_ends_it (void **state)
{
  for (int way = 0; way < 3; way++)
    {
      g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
      g_auto (TrcSyscap) other = trc_syscap_new (1, FALSE);
      g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "gone.syscap", HEADER_SIZE);
      g_autoptr (TrcDocument) document = trc_growth_load (&growth, NULL);
      g_autoptr (GError) error = NULL;
      g_auto (TrcEvent) buffer = { 0 };

      add_frames (&capture, 0, 100);
      add_frames (&other, 0, 200);
      trc_growth_write (&growth, &capture, G_MAXSIZE);
      trc_growth_update (&document);

      if (way == 0)
        assert_int_equal (ftruncate (growth.fd, 0), 0);
      else if (way == 1)
        assert_int_equal (pwrite (growth.fd, other.bytes->data, other.bytes->len, 0),
                          other.bytes->len);
      else
        assert_int_equal (rename (trc_syscap_save (&capture, "other.syscap"), growth.path), 0);

      assert_null (trc_document_update (document, NULL, &error));
      assert_contains (error->message, "truncated or replaced");
      assert_string_equal (trc_model_read_message (trc_document_get_model (document), 299, &buffer),
                           "");
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_any_steps_give_what_a_fresh_load_does),
    cmocka_unit_test (test_steps_across_pages_and_chunks),
    cmocka_unit_test (test_steps_with_rules),
    cmocka_unit_test (test_an_update_makes_only_the_last_chunk_and_pages),
    cmocka_unit_test (test_small_steps_share_one_chunk),
    cmocka_unit_test (test_a_cut_tail_is_damage_only_while_nobody_writes),
    cmocka_unit_test (test_damage_in_a_growing_file_costs_what_it_does_in_a_load),
    cmocka_unit_test (test_an_update_that_is_thrown_away_loses_nothing),
    cmocka_unit_test (test_truncating_rewriting_or_replacing_ends_it),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
