#include "base/trc-sort.h"

#include "base/trc-memory.h"

#define DIGIT_BITS 11
#define N_DIGITS (1 << DIGIT_BITS)
#define INSERTION_LIMIT 96
#define FEW_VALUES 24
#define MAX_TEXT_BYTES 256
#define CANCEL_INTERVAL 65536

static void
sort_by_insertion (guint32 *items, guint64 *keys, gsize n_items)
{
  for (gsize i = 1; i < n_items; i++)
    {
      guint32 item = items[i];
      guint64 key = keys[i];
      gsize at = i;

      for (; at > 0 && keys[at - 1] > key; at--)
        {
          items[at] = items[at - 1];
          keys[at] = keys[at - 1];
        }
      items[at] = item;
      keys[at] = key;
    }
}

static void
distribute (const guint32 *items,
            const guint64 *keys,
            gsize n_items,
            guint shift,
            guint32 *items_out,
            guint64 *keys_out)
{
  gsize next[N_DIGITS] = { 0 };
  gsize total = 0;

  for (gsize i = 0; i < n_items; i++)
    next[(keys[i] >> shift) % N_DIGITS]++;

  for (gsize digit = 0; digit < N_DIGITS; digit++)
    {
      gsize count = next[digit];

      next[digit] = total;
      total += count;
    }

  for (gsize i = 0; i < n_items; i++)
    {
      gsize at = next[(keys[i] >> shift) % N_DIGITS]++;

      items_out[at] = items[i];
      keys_out[at] = keys[i];
    }
}

/* Sorts @items and @keys together, least significant digit first. */
static void
sort_pairs (guint32 *items, guint64 *keys, gsize n_items, GCancellable *cancellable)
{
  g_autofree guint32 *spare_items = NULL;
  g_autofree guint64 *spare_keys = NULL;
  gboolean sorted = TRUE;
  gboolean in_spare = FALSE;
  guint64 varying = 0;

  if (n_items <= INSERTION_LIMIT)
    {
      sort_by_insertion (items, keys, n_items);
      return;
    }

  for (gsize i = 1; i < n_items; i++)
    {
      varying |= keys[i] ^ keys[0];
      sorted &= keys[i - 1] <= keys[i];
    }
  if (sorted)
    return;

  spare_items = trc_new_large (guint32, n_items);
  spare_keys = trc_new_large (guint64, n_items);

  for (guint shift = 0; shift < 64 && !g_cancellable_is_cancelled (cancellable);
       shift += DIGIT_BITS)
    {
      if ((varying >> shift) % N_DIGITS == 0)
        continue;

      if (in_spare)
        distribute (spare_items, spare_keys, n_items, shift, items, keys);
      else
        distribute (items, keys, n_items, shift, spare_items, spare_keys);
      in_spare = !in_spare;
    }

  if (in_spare)
    {
      memcpy (items, spare_items, n_items * sizeof *items);
      memcpy (keys, spare_keys, n_items * sizeof *keys);
    }
}

/* Returns the keys in their sorted order, or NULL if cancelled. */
static guint64 *
sort_and_list_keys (guint32 *items,
                    gsize n_items,
                    TrcKeyFunc get_key,
                    gpointer user_data,
                    GCancellable *cancellable)
{
  g_autofree guint64 *keys = trc_new_large (guint64, n_items);

  for (gsize i = 0; i < n_items; i++)
    {
      if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable))
        return NULL;
      keys[i] = get_key (items[i], user_data);
    }

  sort_pairs (items, keys, n_items, cancellable);
  return g_steal_pointer (&keys);
}

void
trc_sort_by_key (guint32 *items,
                 gsize n_items,
                 TrcKeyFunc get_key,
                 gpointer user_data,
                 GCancellable *cancellable)
{
  g_free (sort_and_list_keys (items, n_items, get_key, user_data, cancellable));
}

typedef struct
{
  TrcTextFunc get_text;
  gpointer user_data;
  gsize offset;
} TextSlice;

static guint64
get_slice_key (guint32 item, gpointer user_data)
{
  const TextSlice *slice = user_data;
  const char *text = slice->get_text (item, slice->user_data);
  guint64 key = 0;

  text += strnlen (text, slice->offset);
  for (gsize i = 0; i < sizeof key; i++)
    key = key << 8 | (*text != '\0' ? (guchar) g_ascii_tolower (*text++) : 0);

  return key;
}

/* Sorts by eight bytes of text, and what they leave tied by the next eight. */
static void
sort_by_slice (guint32 *items, gsize n_items, TextSlice slice, GCancellable *cancellable)
{
  g_autofree guint64 *keys =
      sort_and_list_keys (items, n_items, get_slice_key, &slice, cancellable);

  slice.offset += sizeof *keys;
  if (keys == NULL || slice.offset >= MAX_TEXT_BYTES)
    return;

  for (gsize first = 0, end = 0; first < n_items; first = end)
    {
      gboolean text_goes_on = (keys[first] & 0xff) != 0;

      while (end < n_items && keys[end] == keys[first])
        end++;
      if (end - first > 1 && text_goes_on)
        sort_by_slice (items + first, end - first, slice, cancellable);
    }
}

void
trc_sort_by_text (guint32 *items,
                  gsize n_items,
                  TrcTextFunc get_text,
                  gpointer user_data,
                  GCancellable *cancellable)
{
  sort_by_slice (items, n_items, (TextSlice){ get_text, user_data, 0 }, cancellable);
}

/* For a few values, sorting a copy is quicker than counting digits. */
static void
select_among_few (const gint64 *values,
                  gsize n_values,
                  const gsize *ranks,
                  gint64 *found,
                  guint n_ranks)
{
  guint32 unused[FEW_VALUES] = { 0 };
  guint64 keys[FEW_VALUES];

  memcpy (keys, values, n_values * sizeof *values);
  sort_by_insertion (unused, keys, n_values);
  for (guint i = 0; i < n_ranks; i++)
    found[i] = (gint64) keys[ranks[i]];
}

/* Counts the values by their leading digit, and goes on with each group that holds some of the
 * ascending @ranks, which it changes. */
static void
select_ranks (const gint64 *values, gsize n_values, gsize *ranks, gint64 *found, guint n_ranks)
{
  gint64 least = values[0], greatest = values[0];
  gsize counts[256] = { 0 };
  gsize n_below = 0;
  guint shift = 0;

  for (gsize i = 1; i < n_values; i++)
    {
      least = MIN (least, values[i]);
      greatest = MAX (greatest, values[i]);
    }

  while (n_ranks > 0 && (least == greatest || ranks[n_ranks - 1] + 1 == n_values))
    found[--n_ranks] = greatest;
  for (; n_ranks > 0 && *ranks == 0; n_ranks--, ranks++)
    *found++ = least;
  if (n_ranks == 0)
    return;

  while ((greatest - least) >> shift >= (gint64) G_N_ELEMENTS (counts))
    shift++;
  for (gsize i = 0; i < n_values; i++)
    counts[(values[i] - least) >> shift]++;

  for (guint digit = 0, n_here; n_ranks > 0; n_below += counts[digit++])
    {
      g_autofree gint64 *group = NULL;
      gsize n_kept = 0;

      for (n_here = 0; n_here < n_ranks && ranks[n_here] < n_below + counts[digit]; n_here++)
        ranks[n_here] -= n_below;
      if (n_here == 0)
        continue;

      group = trc_new_large (gint64, counts[digit] + 1);
      for (gsize i = 0; i < n_values; i++)
        {
          group[n_kept] = values[i];
          n_kept += (values[i] - least) >> shift == digit;
        }

      select_ranks (group, n_kept, ranks, found, n_here);
      ranks += n_here;
      found += n_here;
      n_ranks -= n_here;
    }
}

void
trc_select_percentiles (const gint64 *values,
                        gsize n_values,
                        const guint *percents,
                        gint64 *found,
                        guint n_percents)
{
  gsize ranks[TRC_MAX_PERCENTILES];

  g_assert (n_values > 0 && n_percents <= TRC_MAX_PERCENTILES);

  for (guint i = 0; i < n_percents; i++)
    ranks[i] = MAX ((n_values * percents[i] + 99) / 100, 1) - 1;

  if (n_values <= FEW_VALUES)
    select_among_few (values, n_values, ranks, found, n_percents);
  else
    select_ranks (values, n_values, ranks, found, n_percents);
}

gint64
trc_select_percentile (const gint64 *values, gsize n_values, guint percent)
{
  gint64 found = 0;

  g_return_val_if_fail (n_values > 0 && percent > 0 && percent <= 100, 0);

  trc_select_percentiles (values, n_values, &percent, &found, 1);
  return found;
}

void
trc_reverse (guint32 *items, gsize n_items)
{
  for (gsize i = 0; i < n_items / 2; i++)
    {
      guint32 item = items[i];

      items[i] = items[n_items - 1 - i];
      items[n_items - 1 - i] = item;
    }
}
