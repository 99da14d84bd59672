#include "base/trc-sort.h"
#include "support/trc-test.h"

static guint64
get_key (guint32 item, gpointer keys)
{
  return ((guint64 *) keys)[item];
}

static const char *
get_text (guint32 item, gpointer texts)
{
  return ((GPtrArray *) texts)->pdata[item];
}

static guint32 *
new_identity (guint length)
{
  guint32 *items = g_new (guint32, length + 1);

  for (guint i = 0; i < length; i++)
    items[i] = i;
  return items;
}

static void
test_keys_sort_stably (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint length = 0; length < 20000; length = length * 2 + 1)
    {
      g_autofree guint64 *keys = g_new (guint64, length + 1);
      g_autofree guint32 *items = new_identity (length);

      for (guint i = 0; i < length; i++)
        keys[i] = trc_key_from_signed (g_rand_int_range (rand, -40, 40) *
                                       ((gint64) 1 << g_rand_int_range (rand, 0, 56)));

      trc_sort_by_key (items, length, get_key, keys, NULL);

      for (guint i = 1; i < length; i++)
        assert_true (keys[items[i - 1]] < keys[items[i]] ||
                     (keys[items[i - 1]] == keys[items[i]] && items[i - 1] < items[i]));
    }
}

static void
test_texts_sort_past_their_first_bytes (void **state)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autofree guint32 *items = new_identity (3000);

  for (guint i = 0; i < 3000; i++)
    g_ptr_array_add (
        texts, g_strdup_printf ("%.*s%d", g_rand_int_range (rand, 0, 24),
                                i % 2 ? "A long and common prefix" : "a LONG and common prefix",
                                g_rand_int_range (rand, 0, 30)));

  trc_sort_by_text (items, texts->len, get_text, texts, NULL);

  for (guint i = 1; i < texts->len; i++)
    {
      int order = g_ascii_strcasecmp (get_text (items[i - 1], texts), get_text (items[i], texts));

      assert_true (order < 0 || (order == 0 && items[i - 1] < items[i]));
    }
}

static void
test_percentiles_are_by_nearest_rank (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (guint length = 1; length < 3000; length = length * 3 + 1)
    {
      g_autofree gint64 *values = g_new (gint64, length);
      g_autofree guint32 *order = new_identity (length);

      for (guint i = 0; i < length; i++)
        values[i] = (gint64) g_rand_int_range (rand, 0, 50) << g_rand_int_range (rand, 0, 50);
      trc_sort_by_key (order, length, get_key, values, NULL);

      for (guint percent = 1, rank = 1; percent <= 100; percent++)
        {
          while (100 * rank < percent * length)
            rank++;
          assert_int_equal (trc_select_percentile (values, length, percent),
                            values[order[rank - 1]]);
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_keys_sort_stably),
    cmocka_unit_test (test_texts_sort_past_their_first_bytes),
    cmocka_unit_test (test_percentiles_are_by_nearest_rank),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
