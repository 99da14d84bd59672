#include "model/trc-counter.h"

#include <math.h>

#include "model/trc-pyramid.h"

struct _TrcCounterPage
{
  guint length;
  TrcPyramid pyramid;
  TrcCounterSample *samples;
  TrcSampleCluster summaries[];
};

typedef struct
{
  TrcRange range;
  gint64 resolution_ns;
  TrcSampleClusterFunc func;
  gpointer user_data;
} Walk;

static guint
count_pages (const TrcCounter *self)
{
  return (self->length + TRC_PAGE_LENGTH - 1) / TRC_PAGE_LENGTH;
}

static char *
dup_unless_empty (const char *text)
{
  return text != NULL && *text != '\0' ? g_strdup (text) : NULL;
}

TrcCounter *
trc_counter_new (const char *category, const char *name, const char *unit, const char *description)
{
  TrcCounter *self = g_new0 (TrcCounter, 1);

  self->category = g_strdup (category);
  self->name = g_strdup (name);
  self->unit = dup_unless_empty (unit);
  self->description = dup_unless_empty (description);
  return self;
}

void
trc_counter_free (TrcCounter *self)
{
  for (guint i = 0; i < count_pages (self); i++)
    g_atomic_rc_box_release (self->pages[i]);
  g_free (self->pages);
  g_free (self->category);
  g_free (self->name);
  g_free (self->unit);
  g_free (self->description);
  g_free (self);
}

static inline void
merge (TrcSampleCluster *self, const TrcSampleCluster *next)
{
  self->time.end_ns = next->time.end_ns;
  self->least = next->least < self->least || isnan (self->least) ? next->least : self->least;
  self->greatest =
      next->greatest > self->greatest || isnan (self->greatest) ? next->greatest : self->greatest;
  self->last = next->last;
}

/* Height 0 is the samples themselves; a height above is the level of summaries one lower. */
static inline TrcSampleCluster
get_node (const TrcCounterPage *page, guint height, guint node)
{
  const TrcCounterSample *sample;
  double value;

  if (height > 0)
    return page->summaries[node];

  sample = &page->samples[node];
  value = isfinite (trc_counter_sample_get_value (sample)) ? trc_counter_sample_get_value (sample)
                                                           : NAN;
  return (TrcSampleCluster){ { sample->time_ns, sample->time_ns }, value, value, value };
}

/* Takes nodes off the start of @run for as long as they fit into @resolution_ns, and at least one.
 */
static inline TrcSampleCluster
take_nodes (const TrcCounterPage *page, guint height, TrcRun *run, gint64 resolution_ns)
{
  TrcSampleCluster cluster = get_node (page, height, run->first++);

  for (; run->first < run->end; run->first++)
    {
      TrcSampleCluster next = get_node (page, height, run->first);

      if (next.time.end_ns - cluster.time.begin_ns > resolution_ns)
        break;
      merge (&cluster, &next);
    }

  return cluster;
}

static void
append_page (TrcCounter *self, TrcCounterPage *page)
{
  const TrcSampleCluster *top = &page->summaries[trc_pyramid_get_size (&page->pyramid) - 1];
  guint n_pages = count_pages (self);

  if (n_pages == 0)
    self->whole = *top;
  else
    merge (&self->whole, top);

  self->pages = g_renew (TrcCounterPage *, self->pages, n_pages + 1);
  self->pages[n_pages] = page;
  self->length += page->length;
}

void
trc_counter_add_page (TrcCounter *self, const TrcCounterSample *samples, guint n_samples)
{
  TrcPyramid pyramid = trc_pyramid_plan (n_samples);
  guint n_summaries = trc_pyramid_get_size (&pyramid);
  TrcCounterPage *page;

  g_return_if_fail (n_samples > 0 && n_samples <= TRC_PAGE_LENGTH &&
                    self->length % TRC_PAGE_LENGTH == 0);

  page = g_atomic_rc_box_alloc (sizeof *page + n_summaries * sizeof (TrcSampleCluster) +
                                n_samples * sizeof *samples);
  page->length = n_samples;
  page->pyramid = pyramid;
  page->samples = memcpy (page->summaries + n_summaries, samples, n_samples * sizeof *samples);

  for (guint level = 0; level < pyramid.n_levels; level++)
    for (guint node = pyramid.level_starts[level]; node < pyramid.level_starts[level + 1]; node++)
      {
        TrcRun children = trc_pyramid_get_children (&pyramid, level, node, n_samples);

        page->summaries[node] = take_nodes (page, level, &children, G_MAXINT64);
      }

  append_page (self, page);
}

void
trc_counter_splice (TrcCounter *self,
                    const TrcCounter *earlier,
                    const TrcCounterSample *samples,
                    guint n_samples)
{
  guint n_shared = n_samples > 0
                       ? trc_counter_find_after (earlier, samples[0].time_ns) / TRC_PAGE_LENGTH
                       : count_pages (earlier);
  g_autoptr (GArray) rest = g_array_new (FALSE, FALSE, sizeof (TrcCounterSample));

  for (guint i = 0; i < n_shared; i++)
    append_page (self, g_atomic_rc_box_acquire (earlier->pages[i]));

  for (guint old = self->length, added = 0; old < earlier->length || added < n_samples;)
    {
      gboolean takes_old = added == n_samples || (old < earlier->length &&
                                                  trc_counter_get_sample (earlier, old)->time_ns <=
                                                      samples[added].time_ns);

      g_array_append_vals (
          rest, takes_old ? trc_counter_get_sample (earlier, old++) : &samples[added++], 1);
    }

  for (guint i = 0; i < rest->len; i += TRC_PAGE_LENGTH)
    trc_counter_add_page (self, &g_array_index (rest, TrcCounterSample, i),
                          MIN (rest->len - i, TRC_PAGE_LENGTH));
}

const TrcCounterSample *
trc_counter_get_sample (const TrcCounter *self, guint index)
{
  g_assert (index < self->length);

  return &self->pages[index / TRC_PAGE_LENGTH]->samples[index % TRC_PAGE_LENGTH];
}

guint
trc_counter_find_after (const TrcCounter *self, gint64 time_ns)
{
  return TRC_COUNT_WHILE (i, self->length, trc_counter_get_sample (self, i)->time_ns <= time_ns);
}

static void
walk_nodes (const Walk *walk, const TrcCounterPage *page, guint height, TrcRun run)
{
  while (run.first < run.end)
    {
      guint node = run.first;
      TrcSampleCluster cluster = take_nodes (page, height, &run, walk->resolution_ns);

      if (cluster.time.end_ns < walk->range.begin_ns || cluster.time.begin_ns > walk->range.end_ns)
        continue;

      if (trc_range_get_length (cluster.time) <= walk->resolution_ns)
        walk->func (&cluster, walk->user_data);
      else
        walk_nodes (walk, page, height - 1,
                    trc_pyramid_get_children (&page->pyramid, height - 1, node, page->length));
    }
}

void
trc_counter_walk (const TrcCounter *self,
                  TrcRange range,
                  gint64 resolution_ns,
                  TrcSampleClusterFunc func,
                  gpointer user_data)
{
  Walk walk = { range, resolution_ns, func, user_data };
  guint first = trc_counter_find_after (self, range.begin_ns - 1) / TRC_PAGE_LENGTH;

  g_return_if_fail (resolution_ns >= 0);

  for (guint i = first;
       i < count_pages (self) && self->pages[i]->samples[0].time_ns <= range.end_ns; i++)
    {
      const TrcPyramid *pyramid = &self->pages[i]->pyramid;
      guint size = trc_pyramid_get_size (pyramid);

      walk_nodes (&walk, self->pages[i], pyramid->n_levels, (TrcRun){ size - 1, size });
    }
}
