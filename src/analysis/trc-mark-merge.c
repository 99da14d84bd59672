/* Time is cut into slices that hold about equally many marks. A slice takes one run from each lane,
 * and is small enough to be sorted inside the cache. */

#include "analysis/trc-mark-merge.h"

#include "base/trc-memory.h"
#include "base/trc-sort.h"

#define SLICE_LENGTH 16384u
#define SAMPLES_PER_SLICE 4u

/* A slice searches every lane, so with many lanes it must hold more marks. */
#define MARKS_PER_LANE 16u

typedef struct
{
  guint first; /* Where it starts in the list, if every mark before it is kept. */
  guint length;
} Slice;

typedef struct
{
  const TrcModel *model;
  const TrcMatches *matches;
  TrcMarkKeyFunc get_key;
  gconstpointer user_data;

  TrcRun *runs; /* By lane. */
  GArray *cuts; /* gint64: the last time of each slice. */
  Slice *slices;
  guint32 *numbers;
  guint32 *keys;
} Merge;

typedef struct
{
  guint64 begin_key;
  guint32 number;
  guint32 key;
} Entry;

static const TrcLane *
get_lane (const TrcModel *model, guint index)
{
  const TrcLaneEntry *entry = &g_array_index (model->lanes, TrcLaneEntry, index);

  return &entry->row->lanes[entry->depth];
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static GArray *
choose_cuts (const Merge *self)
{
  const TrcModel *model = self->model;
  gsize step = MAX (SLICE_LENGTH, (gsize) model->lanes->len * MARKS_PER_LANE) / SAMPLES_PER_SLICE;
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (gint64));
  GArray *cuts = g_array_new (FALSE, FALSE, sizeof (gint64));
  gsize skipped = 0;

  for (guint i = 0; i < model->lanes->len; i++)
    {
      gsize index = self->runs[i].first + skipped;

      for (; index < self->runs[i].end; index += step)
        {
          TrcMarkId id = trc_lane_get_mark (get_lane (model, i), (guint) index);

          g_array_append_vals (samples,
                               &(gint64){ trc_marks_get_time (&model->marks, id).begin_ns }, 1);
        }
      skipped = index - self->runs[i].end;
    }

  g_array_sort (samples, compare_times);
  for (guint i = SAMPLES_PER_SLICE; i < samples->len; i += SAMPLES_PER_SLICE)
    g_array_append_val (cuts, g_array_index (samples, gint64, i));

  return g_array_append_vals (cuts, &(gint64){ TRC_TIME_LIMIT }, 1);
}

static guint
find_cut (const Merge *self, guint lane, guint cut)
{
  guint index = trc_lane_find_after (get_lane (self->model, lane), &self->model->marks,
                                     g_array_index (self->cuts, gint64, cut));

  return CLAMP (index, self->runs[lane].first, self->runs[lane].end);
}

static guint
gather (const Merge *self, guint lane, TrcRun run, Entry *entries)
{
  const TrcMarks *marks = &self->model->marks;
  const TrcLane *source = get_lane (self->model, lane);
  guint first_number = g_array_index (self->model->lanes, TrcLaneEntry, lane).first_number;
  guint n_entries = 0;

  /* The ids come first, so that the store can be read ahead. */
  for (guint index = run.first; index < run.end; index++)
    if (trc_matches_has_mark (self->matches, first_number + index))
      entries[n_entries++] = (Entry){ 0, first_number + index, trc_lane_get_mark (source, index) };

  for (guint i = 0; i < n_entries; i++)
    {
      TrcMarkId id = entries[i].key;
      TrcRange time = trc_marks_get_time (marks, id);

      if (i + TRC_LOOK_AHEAD < n_entries &&
          (entries[i + TRC_LOOK_AHEAD].key & TRC_MARK_DERIVED) == 0)
        trc_store_prefetch (marks->store, entries[i + TRC_LOOK_AHEAD].key);

      entries[i].begin_key = trc_key_from_signed (time.begin_ns);
      entries[i].key = self->get_key != NULL ? self->get_key (id, time, self->user_data) : 0;
    }

  return n_entries;
}

/* Of two that begin together, the one from the earlier run comes first. */
static void
merge_two (const Entry *a, const Entry *b, const Entry *end, Entry *out)
{
  const Entry *middle = b;

  while (a < middle && b < end)
    {
      gboolean takes_b = b->begin_key < a->begin_key;

      *out++ = *(takes_b ? b : a);
      b += takes_b;
      a += !takes_b;
    }

  memcpy (out, a < middle ? a : b, (gsize) (a < middle ? middle - a : end - b) * sizeof *out);
}

/* Merges the @n_runs runs between @bounds pair by pair, and returns the array that holds them. */
static const Entry *
merge_runs (Entry *entries, Entry *spare, const guint *bounds, guint n_runs)
{
  for (guint width = 1; width < n_runs; width *= 2)
    {
      Entry *merged = spare;

      for (guint i = 0; i < n_runs; i += 2 * width)
        merge_two (entries + bounds[i], entries + bounds[MIN (i + width, n_runs)],
                   entries + bounds[MIN (i + 2 * width, n_runs)], merged + bounds[i]);

      spare = entries;
      entries = merged;
    }

  return entries;
}

static void
merge_slice (guint index, gpointer user_data)
{
  const Merge *self = user_data;
  guint n_lanes = self->model->lanes->len, n_marks = 0, n_runs = 0;
  g_autofree TrcRun *runs = g_new (TrcRun, n_lanes);
  g_autofree guint *bounds = g_new0 (guint, n_lanes + 1);
  g_autofree Entry *entries = NULL;
  Slice *slice = &self->slices[index];
  const Entry *merged;

  for (guint i = 0; i < n_lanes; i++)
    {
      runs[i] = (TrcRun){ index > 0 ? find_cut (self, i, index - 1) : self->runs[i].first,
                          find_cut (self, i, index) };
      slice->first += runs[i].first - self->runs[i].first;
      n_marks += runs[i].end - runs[i].first;
    }

  entries = g_new0 (Entry, 2 * (gsize) n_marks + 1);
  for (guint i = 0; i < n_lanes; i++)
    {
      slice->length += gather (self, i, runs[i], entries + slice->length);
      if (slice->length > bounds[n_runs])
        bounds[++n_runs] = slice->length;
    }

  merged = merge_runs (entries, entries + n_marks, bounds, n_runs);
  for (guint i = 0; i < slice->length; i++)
    {
      self->numbers[slice->first + i] = merged[i].number;
      if (self->keys != NULL)
        self->keys[slice->first + i] = merged[i].key;
    }
}

GArray *
trc_merge_marks (const TrcModel *model,
                 const TrcSelection *selection,
                 TrcMarkKeyFunc get_key,
                 gconstpointer user_data,
                 guint32 **keys,
                 GCancellable *cancellable)
{
  Merge self = { model, selection->matches, get_key, user_data,
                 g_new0 (TrcRun, model->lanes->len + 1) };
  guint n_marks = 0, n_kept = 0;
  GArray *numbers;

  for (guint i = 0; i < model->lanes->len; i++)
    {
      const TrcLaneEntry *entry = &g_array_index (model->lanes, TrcLaneEntry, i);

      self.runs[i] = trc_selection_find_marks (selection, model, entry->row, entry->depth);
      n_marks += self.runs[i].end - self.runs[i].first;
    }

  numbers = trc_new_large_list (n_marks);
  self.numbers = (guint32 *) numbers->data;
  self.keys = get_key != NULL ? *keys = trc_new_large (guint32, n_marks) : NULL;
  self.cuts = choose_cuts (&self);
  self.slices = g_new0 (Slice, self.cuts->len);

  trc_run_jobs (self.cuts->len, merge_slice, &self, cancellable);

  /* Closes the gaps that a filter has left. */
  for (guint i = 0; i < self.cuts->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      gsize size = self.slices[i].length * sizeof (guint32);

      if (size > 0 && self.slices[i].first > n_kept)
        {
          memmove (self.numbers + n_kept, self.numbers + self.slices[i].first, size);
          if (self.keys != NULL)
            memmove (self.keys + n_kept, self.keys + self.slices[i].first, size);
        }
      n_kept += self.slices[i].length;
    }

  g_free (self.slices);
  g_array_unref (self.cuts);
  g_free (self.runs);
  return g_array_set_size (numbers, g_cancellable_is_cancelled (cancellable) ? 0 : n_kept);
}
