/* One pass splits the items into buckets by the leading bits of their keys. Each bucket is then
 * sorted by the other bits on its own, mostly inside the cache. */

#include "base/trc-parallel-sort.h"

#include "base/trc-memory.h"
#include "base/trc-workers.h"

#define N_PARTS 16

/* Keys are split as floats are, by their size and then their first digits, since durations crowd
 * together at the low end of their range. */
#define LEADING_BITS 6
#define N_BUCKETS ((33 - LEADING_BITS) << LEADING_BITS)

#define DIGIT_BITS 9
#define N_DIGITS (1u << DIGIT_BITS)

typedef struct
{
  guint32 key;
  guint32 item;
} Pair;

typedef struct
{
  guint32 *items;
  guint32 *keys;
  gsize n_items;
  Pair *pairs;
  gsize next[N_PARTS][N_BUCKETS];
  gsize starts[N_BUCKETS + 1];
} Sort;

static inline guint
find_bucket (guint32 key)
{
  guint n_other_bits = g_bit_storage (key | 1u << LEADING_BITS) - LEADING_BITS - 1;

  return (n_other_bits << LEADING_BITS) + (key >> n_other_bits);
}

static void
count_part (guint part, gpointer user_data)
{
  Sort *sort = user_data;
  gsize end = sort->n_items * (part + 1) / N_PARTS;

  for (gsize i = sort->n_items * part / N_PARTS; i < end; i++)
    sort->next[part][find_bucket (sort->keys[i])]++;
}

static void
split_part (guint part, gpointer user_data)
{
  Sort *sort = user_data;
  gsize end = sort->n_items * (part + 1) / N_PARTS;

  for (gsize i = sort->n_items * part / N_PARTS; i < end; i++)
    sort->pairs[sort->next[part][find_bucket (sort->keys[i])]++] =
        (Pair){ sort->keys[i], sort->items[i] };
}

static void
distribute (const Pair *pairs, gsize n_pairs, guint shift, Pair *out)
{
  gsize next[N_DIGITS + 1] = { 0 };

  for (gsize i = 0; i < n_pairs; i++)
    next[(pairs[i].key >> shift) % N_DIGITS + 1]++;
  for (guint digit = 1; digit < N_DIGITS; digit++)
    next[digit] += next[digit - 1];
  for (gsize i = 0; i < n_pairs; i++)
    out[next[(pairs[i].key >> shift) % N_DIGITS]++] = pairs[i];
}

static void
sort_bucket (guint bucket, gpointer user_data)
{
  Sort *sort = user_data;
  gsize first = sort->starts[bucket], n_pairs = sort->starts[bucket + 1] - first;
  guint n_other_bits = MAX (bucket >> LEADING_BITS, 1) - 1;
  g_autofree Pair *scratch = n_other_bits > 0 ? g_new0 (Pair, n_pairs) : NULL;
  Pair *pairs = sort->pairs + first, *spare = scratch;

  for (guint shift = 0; shift < n_other_bits && n_pairs > 1; shift += DIGIT_BITS)
    {
      Pair *sorted = spare;

      distribute (pairs, n_pairs, shift, sorted);
      spare = pairs;
      pairs = sorted;
    }

  for (gsize i = 0; i < n_pairs; i++)
    {
      sort->keys[first + i] = pairs[i].key;
      sort->items[first + i] = pairs[i].item;
    }
}

void
trc_sort_in_parallel (guint32 *items, guint32 *keys, gsize n_items, GCancellable *cancellable)
{
  g_autofree Sort *sort = g_new0 (Sort, 1);
  g_autofree Pair *pairs = trc_new_large (Pair, n_items + 1);
  gsize total = 0;

  sort->items = items;
  sort->keys = keys;
  sort->n_items = n_items;
  sort->pairs = pairs;
  trc_run_jobs (N_PARTS, count_part, sort, cancellable);

  for (guint bucket = 0; bucket < N_BUCKETS; bucket++)
    {
      for (guint part = 0; part < N_PARTS; part++)
        {
          gsize count = sort->next[part][bucket];

          sort->next[part][bucket] = total;
          total += count;
        }
      sort->starts[bucket + 1] = total;
    }

  trc_run_jobs (N_PARTS, split_part, sort, cancellable);
  trc_run_jobs (N_BUCKETS, sort_bucket, sort, cancellable);
}
