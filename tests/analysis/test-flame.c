#include "analysis/calls/trc-flame.h"
#include "analysis/filter/trc-filter.h"
#include "analysis/trc-listing.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define PERF_CONTEXT_KERNEL ((guint64) -128)
#define PERF_CONTEXT_USER ((guint64) -512)

static char *
dup_path (const TrcFlame *flame, guint index)
{
  GString *path = g_string_new (flame->nodes[index].name);

  for (index = flame->nodes[index].parent; index != 0; index = flame->nodes[index].parent)
    g_string_prepend (g_string_prepend_c (path, '/'), flame->nodes[index].name);

  return g_string_free (path, FALSE);
}

/* Each stack that has a weight of its own. */
static char *
describe (TrcFlame *flame)
{
  GString *text = g_string_new (NULL);

  for (guint i = 1; i < flame->n_nodes; i++)
    {
      g_autofree char *path = dup_path (flame, i);

      if (flame->nodes[i].self != 0)
        g_string_append_printf (text, "%s%s %" G_GINT64_FORMAT, text->len > 0 ? "; " : "", path,
                                flame->nodes[i].self);
    }

  trc_flame_unref (flame);
  return g_string_free (text, FALSE);
}

static gboolean
contains (const TrcMark *outer, const TrcMark *inner)
{
  return outer->row == inner->row && outer->time.begin_ns <= inner->time.begin_ns &&
         outer->time.end_ns >= inner->time.end_ns;
}

/* @marks are by start, the outer first. Returns -1 for none. */
static int
find_parent (const GArray *marks, int index)
{
  int parent = index - 1;

  while (parent >= 0 && !contains (&g_array_index (marks, TrcMark, parent),
                                   &g_array_index (marks, TrcMark, index)))
    parent--;

  return parent;
}

/* The self time of each stack, a microsecond at a time. */
static GHashTable *
add_up_by_brute_force (const TrcModel *model,
                       const TrcSelection *selection,
                       TrcFlameOptions options)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, selection, TRC_BY_TIME, NULL);
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (TrcMark));
  GHashTable *weights = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree int *parents = g_new (int, numbers->len);

  for (guint i = 0; i < numbers->len; i++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));

      if (!mark.is_open && trc_range_get_length (mark.time) > 0)
        g_array_append_val (marks, mark);
    }

  for (int i = 0; i < (int) marks->len; i++)
    parents[i] = find_parent (marks, i);

  for (int i = 0; i < (int) marks->len; i++)
    {
      const TrcMark *mark = &g_array_index (marks, TrcMark, i);
      g_autoptr (GString) path = g_string_new (mark->signature->name->text);
      gsize self_ns = 0;

      for (int k = parents[i]; k >= 0; k = parents[k])
        {
          g_string_insert (path, options.is_bottom_up ? -1 : 0, "/");
          g_string_insert (path, options.is_bottom_up ? -1 : 0,
                           g_array_index (marks, TrcMark, k).signature->name->text);
        }

      for (gint64 at = MAX (mark->time.begin_ns, selection->range.begin_ns);
           at < MIN (mark->time.end_ns, selection->range.end_ns); at += US)
        {
          gboolean is_own = TRUE;

          for (int k = i + 1; k < (int) marks->len; k++)
            is_own &= parents[k] != i || at < g_array_index (marks, TrcMark, k).time.begin_ns ||
                      at >= g_array_index (marks, TrcMark, k).time.end_ns;
          self_ns += is_own ? US : 0;
        }

      if (self_ns > 0)
        g_hash_table_insert (weights, g_strdup (path->str),
                             GSIZE_TO_POINTER (self_ns + GPOINTER_TO_SIZE (g_hash_table_lookup (
                                                             weights, path->str))));
    }

  return weights;
}

static void
assert_laid_out (const TrcFlame *flame, guint index)
{
  const TrcFlameNode *node = &flame->nodes[index];
  gint64 offset = node->offset, previous = G_MAXINT64;

  for (guint i = index + 1; i < node->end; i = flame->nodes[i].end)
    {
      assert_int_equal (flame->nodes[i].parent, index);
      assert_int_equal (flame->nodes[i].depth, node->depth + 1);
      assert_int_equal (flame->nodes[i].offset, offset);
      assert_true (flame->nodes[i].total <= previous);
      previous = flame->nodes[i].total;
      offset += previous;
    }

  assert_int_equal (offset + node->self, node->offset + node->total);
}

static void
test_the_graph_agrees_with_brute_force (void **state)
{
  for (guint32 seed = 0; seed < 60; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new ("[");
      g_autoptr (TrcDocument) document = NULL;
      g_autoptr (TrcFilter) filter = trc_filter_parse ("not name=b", &(TrcFilterPlace){ 0 }, NULL);
      g_autoptr (TrcMatches) matches = NULL;
      g_autoptr (GHashTable) expected = NULL;
      g_autoptr (TrcFlame) flame = NULL;
      TrcSelection selection = { seed % 3 == 0 ? TRC_RANGE_ALL : (TrcRange){ 30 * US, 90 * US } };
      TrcFlameOptions options = { .is_bottom_up = seed % 2 == 1 };
      const TrcModel *model;

      for (int i = 0; i < 80; i++)
        g_string_append_printf (
            text, "{'ph':'X','name':'%c','tid':%d,'ts':%d,'dur':%d},",
            'a' + g_rand_int_range (random, 0, 4), i % 2, g_rand_int_range (random, 0, 100),
            g_rand_int_range (random, -1, 1 << g_rand_int_range (random, 1, 7)));

      document = trc_json_trace_load (text->str);
      model = trc_document_get_model (document);
      selection.matches = matches =
          seed % 5 == 0 ? trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, NULL, NULL)
                        : NULL;
      expected = add_up_by_brute_force (model, &selection, options);
      flame = trc_flame_new (model, &selection, options, NULL, NULL);
      assert_true (g_hash_table_size (expected) > 5);

      for (guint i = 0; i < flame->n_nodes; i++)
        {
          g_autofree char *path = dup_path (flame, i);

          assert_int_equal (flame->nodes[i].self,
                            GPOINTER_TO_SIZE (g_hash_table_lookup (expected, path)));
          g_hash_table_remove (expected, path);
          assert_laid_out (flame, i);
        }

      assert_int_equal (g_hash_table_size (expected), 0);
    }
}

static void
assert_flame (const char *text, const char *expected)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);

  assert_made_string (describe (trc_flame_new (trc_document_get_model (document), TRC_SELECT_ALL,
                                               (TrcFlameOptions){ 0 }, NULL, NULL)),
                      expected);
}

#define ASYNC                                                                                      \
  "{'ph':'b','name':'fetch','id':1,'ts':0},{'ph':'e','id':1,'ts':9},{'ph':'b','name':'fetch','id'" \
  ":2,'ts':1},{'ph':'e','id':2,'ts':2}"

static void
test_summaries_stay_out_and_async_spans_count_only_alone (void **state)
{
  assert_flame ("[{'ph':'X','name':'Total "
                "a','tid':2,'ts':0,'dur':4},{'ph':'X','name':'a','tid':1,'ts':0,'dur':4}," ASYNC
                "]",
                "a 4000");
  assert_flame ("[" ASYNC "]", "fetch 10000");
}

static void
test_a_main_loop_and_its_toolkit_are_one_thread (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *text = NULL;

  capture.group = "GLib";
  trc_syscap_add_mark (&capture, 0, 100, "g_main_context_iterate", "");
  trc_syscap_add_mark (&capture, 100, 100, "g_main_context_iterate", "");
  capture.group = "GTK";
  trc_syscap_add_mark (&capture, 10, 30, "Frameclock cycle", "");
  trc_syscap_add_mark (&capture, 40, 150, "frameclock frozen", "");
  capture.group = "worker";
  trc_syscap_add_mark (&capture, 50, 7, "decode", "");
  document = trc_syscap_load (&capture);

  text = describe (trc_flame_new (trc_document_get_model (document), TRC_SELECT_ALL,
                                  (TrcFlameOptions){ TRC_WEIGHT_MARKS }, NULL, NULL));
  assert_string_equal (
      text, "g_main_context_iterate 170; g_main_context_iterate/Frameclock cycle 30; decode 7");
}

static void
test_deep_stacks_turned_over_are_cut_short_and_keep_their_weight (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcFlame) flame = NULL;

  for (int i = 0; i < 3000; i++)
    g_string_append_printf (text, "{'ph':'X','name':'f%d','ts':%d,'dur':%d},", i, i,
                            2 * (3000 - i));

  document = trc_json_trace_load (text->str);
  flame = trc_flame_new (trc_document_get_model (document), TRC_SELECT_ALL,
                         (TrcFlameOptions){ .is_bottom_up = TRUE }, NULL, NULL);
  assert_true (flame->is_truncated);
  assert_int_equal (flame->nodes[0].total, 6000 * US);
}

static void
add_map (TrcSyscap *capture,
         guint64 begin,
         guint64 end,
         guint64 offset,
         guint64 inode,
         const char *path)
{
  trc_syscap_add_frame (capture, 3, 0, 56 + strlen (path) + 2);
  trc_syscap_put (capture, 24, 8, begin);
  trc_syscap_put (capture, 32, 8, end);
  trc_syscap_put (capture, 40, 8, offset);
  trc_syscap_put (capture, 48, 8, inode);
  trc_syscap_put_text (capture, 56, path);
  trc_syscap_put (capture, 56 + strlen (path) + 1, 1, 0);
}

static char *
describe_samples (TrcSyscap *capture, TrcRange range)
{
  g_autoptr (TrcDocument) document = trc_syscap_load (capture);
  const TrcModel *model = trc_document_get_model (document);

  return describe (trc_flame_new (model, &(TrcSelection){ range },
                                  (TrcFlameOptions){ TRC_WEIGHT_SAMPLES }, NULL, NULL));
}

static void
test_samples_are_named_by_the_symbols_in_the_capture (void **state)
{
  static const char kernel[] = "ffffffff81000000 T schedule\nffffffff81000100 t idle\t[cpu]\n";
  /* Addresses, pid and the name's offset; an empty record; and "main". */
  const guint64 own[9] = {
    GUINT64_TO_LE (0x1000), GUINT64_TO_LE (0x2000),
    GUINT64_TO_LE (7 | (guint64) 64 << 32), [8] = GUINT64_TO_LE (0x6e69616d)
  };
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_process (&capture, 0, "/bin/app");
  add_map (&capture, 0x9000, 0xa000, 0, 0, "/missing/libm.so");
  trc_syscap_add_sample (
      &capture, 1,
      (guint64[]){ PERF_CONTEXT_KERNEL, 0xffffffff81000104, PERF_CONTEXT_USER, 0x1010 }, 4);
  trc_syscap_add_sample (&capture, 2, (guint64[]){ 0xe000000000000001, 0x1020 }, 2);
  trc_syscap_add_sample (&capture, 3, (guint64[]){ 0xe000000000000001, 0x1030 }, 2);
  trc_syscap_add_sample (&capture, 4, (guint64[]){ 0x9004, 0x2000 }, 2);

  trc_syscap_add_frame (&capture, 7, 0, 48);
  trc_syscap_put (&capture, 24, 4, 1);
  trc_syscap_put (&capture, 28, 8, 0xe000000000000001);
  trc_syscap_put_text (&capture, 36, "script");

  trc_syscap_add_file (&capture, "/proc/kallsyms", kernel, strlen (kernel));
  trc_syscap_add_file (&capture, "__symbols__", own, sizeof own);

  assert_made_string (describe_samples (&capture, TRC_RANGE_ALL),
                      "app/main/script 2; app/main/idle 1; app/[unknown]/libm.so+0x4 1");
  assert_made_string (describe_samples (&capture, (TrcRange){ 3, 3 }), "app/main/script 1");
}

static void
test_the_command_prints_each_box_after_its_parent (void **state)
{
  const char *path = trc_json_trace_save (
      "[{'ph':'X','name':'a','ts':0,'dur':4},{'ph':'X','name':'b','ts':1,'dur':3}]");
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "flame", "--json", "--bottom-up", path, NULL);

  assert_string_equal (outcome.out,
                       "{\"depth\":0,\"name\":\"b\",\"count\":1,\"total\":3000,\"self\":0}\n"
                       "{\"depth\":1,\"name\":\"a\",\"count\":1,\"total\":3000,\"self\":3000}\n"
                       "{\"depth\":0,\"name\":\"a\",\"count\":1,\"total\":1000,\"self\":1000}\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_graph_agrees_with_brute_force),
    cmocka_unit_test (test_summaries_stay_out_and_async_spans_count_only_alone),
    cmocka_unit_test (test_a_main_loop_and_its_toolkit_are_one_thread),
    cmocka_unit_test (test_deep_stacks_turned_over_are_cut_short_and_keep_their_weight),
    cmocka_unit_test (test_samples_are_named_by_the_symbols_in_the_capture),
    cmocka_unit_test (test_the_command_prints_each_box_after_its_parent),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
