#include "model/trc-lane.h"

#include "model/trc-lane-writer.h"

struct _TrcLanePage
{
  guint length;
  TrcPyramid pyramid;
  const char *covering_name; /* See trc_lane_cover_only(); or NULL. */
  TrcMarkId *ids;
  TrcCluster summaries[];
};

/* The top three levels of a full page. From afar they are all that is read, and reaching thousands
 * of pages for them would cost more than drawing. So a lane has copies side by side, for all its
 * pages but the last, after the room for its pointers to pages. */
#define CROWN_LEVEL (TRC_MAX_LEVELS - 3)
#define CROWN_SIZE (1 + TRC_FAN_OUT + TRC_FAN_OUT * TRC_FAN_OUT)
#define CROWNS_AHEAD 3

typedef struct
{
  TrcCluster summaries[CROWN_SIZE];
} Crown;

typedef struct
{
  const TrcMarks *marks;
  TrcRange range;
  gint64 resolution_ns;
  TrcClusterFunc func;
  gpointer user_data;

  /* Where it is. */
  const TrcLanePage *page;
  const Crown *crown; /* NULL in the last page. */
  TrcPyramid pyramid;
} Walk;

static guint
count_pages (const TrcLane *self)
{
  return (self->length + TRC_PAGE_LENGTH - 1) / TRC_PAGE_LENGTH;
}

static const TrcCluster *
get_top (const TrcLanePage *page)
{
  return &page->summaries[trc_pyramid_get_size (&page->pyramid) - 1];
}

/* A power of two. */
static guint
get_capacity (guint n_pages)
{
  return n_pages > 1 ? 1u << g_bit_storage (n_pages - 1) : n_pages;
}

static Crown *
get_crowns (TrcLanePage **pages, guint n_pages)
{
  return (Crown *) (pages + get_capacity (n_pages));
}

/* Takes over @page. Its summaries may be filled later, but before another is pushed. */
static void
push_page (TrcLane *self, TrcLanePage *page)
{
  guint n_pages = count_pages (self), capacity = get_capacity (n_pages + 1);

  if (capacity > get_capacity (n_pages))
    self->pages =
        g_realloc (self->pages, capacity * sizeof (gpointer) + (capacity - 1) * sizeof (Crown));

  if (n_pages > 0)
    {
      Crown *crowns = get_crowns (self->pages, n_pages + 1);

      if (capacity > get_capacity (n_pages))
        memmove (crowns, get_crowns (self->pages, n_pages), (n_pages - 1) * sizeof (Crown));
      memcpy (&crowns[n_pages - 1], get_top (self->pages[n_pages - 1]) + 1 - CROWN_SIZE,
              sizeof (Crown));
    }

  self->pages[n_pages] = page;
  self->length += page->length;
}

static inline void
merge (TrcCluster *self, const TrcCluster *next)
{
  self->time.end_ns = next->time.end_ns;
  self->covered_ns += next->covered_ns;
  self->n_marks += next->n_marks;

  if (next->longest_ns > self->longest_ns)
    {
      self->longest_ns = next->longest_ns;
      self->longest = next->longest;
      self->longest_signature_id = next->longest_signature_id;
    }
}

/* Sums up marks from the start of @run for as long as they fit into @resolution_ns, and at least
 * one. The loop has no branch that depends on a duration, since those cannot be predicted. */
static inline TrcCluster
sum_marks (const TrcLanePage *page, const TrcMarks *marks, TrcRun run, gint64 resolution_ns)
{
  TrcRange time = trc_marks_get_time (marks, page->ids[run.first]);
  gint64 covered_ns = trc_range_get_length (time);
  gint64 longest_ns = covered_ns;
  guint longest = run.first;
  guint i = run.first + 1;

  for (; i < run.end; i++)
    {
      TrcRange next = trc_marks_get_time (marks, page->ids[i]);
      gint64 duration_ns = trc_range_get_length (next);

      if (next.end_ns - time.begin_ns > resolution_ns)
        break;

      time.end_ns = next.end_ns;
      covered_ns += duration_ns;
      longest = duration_ns > longest_ns ? i : longest;
      longest_ns = MAX (longest_ns, duration_ns);
    }

  return (TrcCluster){ time,
                       covered_ns,
                       longest_ns,
                       page->ids[longest],
                       trc_marks_get_signature_id (marks, page->ids[longest]),
                       i - run.first };
}

/* Its summaries are still to be filled. */
static TrcLanePage *
append_page (TrcLane *self, const TrcMarkId *ids, guint n_ids)
{
  TrcPyramid pyramid = trc_pyramid_plan (n_ids);
  guint n_summaries = trc_pyramid_get_size (&pyramid);
  TrcLanePage *page;

  g_assert (n_ids > 0 && n_ids <= TRC_PAGE_LENGTH && self->length % TRC_PAGE_LENGTH == 0);

  page = g_atomic_rc_box_alloc (sizeof *page + n_summaries * sizeof (TrcCluster) +
                                n_ids * sizeof *ids);
  page->length = n_ids;
  page->pyramid = pyramid;
  page->covering_name = NULL;
  page->ids = memcpy (page->summaries + n_summaries, ids, n_ids * sizeof *ids);

  push_page (self, page);
  return page;
}

static void
sum_upper_levels (TrcLanePage *page)
{
  const TrcPyramid *pyramid = &page->pyramid;

  for (guint level = 1; level < pyramid->n_levels; level++)
    for (guint node = pyramid->level_starts[level]; node < pyramid->level_starts[level + 1]; node++)
      {
        TrcRun children = trc_pyramid_get_children (pyramid, level, node, page->length);

        page->summaries[node] = page->summaries[children.first];
        for (guint child = children.first + 1; child < children.end; child++)
          merge (&page->summaries[node], &page->summaries[child]);
      }
}

void
trc_lane_add_page (TrcLane *self, const TrcMarks *marks, const TrcMarkId *ids, guint n_ids)
{
  TrcLanePage *page = append_page (self, ids, n_ids);

  for (guint block = 0; block < page->pyramid.level_starts[1]; block++)
    {
      TrcRun run = trc_pyramid_get_children (&page->pyramid, 0, block, n_ids);

      for (guint i = run.first; i < run.end; i++)
        trc_marks_look_ahead (marks, ids, i, n_ids);
      page->summaries[block] = sum_marks (page, marks, run, G_MAXINT64);
    }

  sum_upper_levels (page);
}

void
trc_lane_add_summed_page (TrcLane *self,
                          const TrcMarks *marks,
                          const TrcMarkId *ids,
                          guint n_ids,
                          const TrcCluster *blocks)
{
  TrcLanePage *page = append_page (self, ids, n_ids);

  for (guint block = 0; block < page->pyramid.level_starts[1]; block++)
    {
      page->summaries[block] = blocks[block];
      page->summaries[block].longest_signature_id =
          trc_marks_get_signature_id (marks, blocks[block].longest);
    }

  sum_upper_levels (page);
}

static gint64
sum_covering (const TrcLanePage *page, const TrcMarks *marks, TrcRun run)
{
  gint64 covered_ns = 0;

  for (guint i = run.first; i < run.end; i++)
    if (g_str_equal (trc_marks_get_signature (marks, page->ids[i])->name->text,
                     page->covering_name))
      covered_ns += trc_range_get_length (trc_marks_get_time (marks, page->ids[i]));

  return covered_ns;
}

void
trc_lane_cover_only (TrcLane *self, const TrcMarks *marks, const char *name)
{
  guint n_pages = count_pages (self);

  for (guint i = 0; i < n_pages; i++)
    {
      TrcLanePage *page = self->pages[i];

      if (page->covering_name != NULL)
        continue;

      page->covering_name = name;
      for (guint block = 0; block < page->pyramid.level_starts[1]; block++)
        {
          TrcRun run = trc_pyramid_get_children (&page->pyramid, 0, block, page->length);

          for (guint k = run.first; k < run.end; k++)
            trc_marks_look_ahead (marks, page->ids, k, page->length);
          page->summaries[block].covered_ns = sum_covering (page, marks, run);
        }

      sum_upper_levels (page);
      if (i + 1 < n_pages)
        memcpy (&get_crowns (self->pages, n_pages)[i], get_top (page) + 1 - CROWN_SIZE,
                sizeof (Crown));
    }
}

void
trc_lane_splice (TrcLane *self,
                 const TrcLane *earlier,
                 guint n_kept,
                 const TrcMarks *marks,
                 const TrcMarkId *ids,
                 guint n_ids)
{
  g_autoptr (GArray) rest = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));
  guint n_shared =
      n_kept == earlier->length && n_ids == 0 ? count_pages (earlier) : n_kept / TRC_PAGE_LENGTH;

  for (guint i = 0; i < n_shared; i++)
    push_page (self, g_atomic_rc_box_acquire (earlier->pages[i]));

  if (self->length < n_kept)
    g_array_append_vals (rest, earlier->pages[count_pages (self)]->ids, n_kept - self->length);
  g_array_append_vals (rest, ids, n_ids);

  for (guint i = 0; i < rest->len; i += TRC_PAGE_LENGTH)
    trc_lane_add_page (self, marks, &g_array_index (rest, TrcMarkId, i),
                       MIN (rest->len - i, TRC_PAGE_LENGTH));
}

void
trc_lane_clear (TrcLane *self)
{
  for (guint i = 0; i < count_pages (self); i++)
    g_atomic_rc_box_release (self->pages[i]);
  g_free (self->pages);
  *self = (TrcLane){ 0 };
}

TrcMarkId
trc_lane_get_mark (const TrcLane *self, guint index)
{
  g_assert (index < self->length);

  return self->pages[index / TRC_PAGE_LENGTH]->ids[index % TRC_PAGE_LENGTH];
}

static inline gboolean
is_past (const TrcLane *self, const TrcMarks *marks, guint index, TrcRange limits)
{
  TrcRange time = trc_marks_get_time (marks, trc_lane_get_mark (self, index));

  return time.begin_ns > limits.begin_ns || time.end_ns > limits.end_ns;
}

/* Finds the first mark of @run that begins after the one limit or ends after the other. */
static guint
search (const TrcLane *self, const TrcMarks *marks, TrcRun run, TrcRange limits)
{
  while (run.first < run.end)
    {
      guint middle = run.first + (run.end - run.first) / 2;

      if (is_past (self, marks, middle, limits))
        run.end = middle;
      else
        run.first = middle + 1;
    }

  return run.first;
}

guint
trc_lane_find_first (const TrcLane *self, const TrcMarks *marks, gint64 time_ns)
{
  return search (self, marks, (TrcRun){ 0, self->length }, (TrcRange){ time_ns - 1, time_ns });
}

guint
trc_lane_find_first_near (const TrcLane *self, const TrcMarks *marks, gint64 time_ns, guint hint)
{
  TrcRange limits = { time_ns - 1, time_ns };
  TrcRun run = { MIN (hint, self->length), MIN (hint, self->length) };

  for (guint step = 1; run.first > 0 && is_past (self, marks, run.first - 1, limits); step *= 2)
    run = (TrcRun){ run.first - MIN (step, run.first), run.first - 1 };
  for (guint step = 1; run.end < self->length && !is_past (self, marks, run.end, limits); step *= 2)
    run = (TrcRun){ run.end + 1, run.end + MIN (step, self->length - run.end) };

  return search (self, marks, run, limits);
}

guint
trc_lane_find_after (const TrcLane *self, const TrcMarks *marks, gint64 time_ns)
{
  return search (self, marks, (TrcRun){ 0, self->length }, (TrcRange){ time_ns, G_MAXINT64 });
}

static inline gboolean
is_in_view (const Walk *walk, const TrcCluster *cluster)
{
  return cluster->time.end_ns >= walk->range.begin_ns &&
         cluster->time.begin_ns <= walk->range.end_ns;
}

static void
walk_marks (const Walk *walk, const TrcLanePage *page, TrcRun run)
{
  __builtin_prefetch (&page->ids[MIN (run.first + 4 * TRC_LOOK_AHEAD, page->length - 1)]);
  for (guint i = run.first; i < run.end; i++)
    trc_marks_look_ahead (walk->marks, page->ids, i, page->length);

  while (run.first < run.end)
    {
      TrcCluster cluster = sum_marks (page, walk->marks, run, walk->resolution_ns);

      if (G_UNLIKELY (page->covering_name != NULL))
        cluster.covered_ns =
            sum_covering (page, walk->marks, (TrcRun){ run.first, run.first + cluster.n_marks });
      if (is_in_view (walk, &cluster))
        walk->func (&cluster, walk->user_data);
      run.first += cluster.n_marks;
    }
}

/* A crowd of small marks may be twice as wide, which halves the cost where it is highest. */
static inline gboolean
is_small (const Walk *walk, const TrcCluster *cluster)
{
  return cluster->longest_ns <= walk->resolution_ns && trc_range_get_length (cluster->time) >>
                                                           (cluster->n_marks >= TRC_BLOCK_LENGTH) <=
                                                           walk->resolution_ns;
}

/* Two crowds grow to that width only across a gap too narrow to be seen. */
static inline gboolean
can_merge (const Walk *walk, const TrcCluster *cluster, const TrcCluster *next)
{
  gint64 length_ns = next->time.end_ns - cluster->time.begin_ns;

  return length_ns >> 1 <= walk->resolution_ns &&
         (length_ns <= walk->resolution_ns ||
          (next->time.begin_ns - cluster->time.end_ns <= walk->resolution_ns / 4 &&
           MAX (cluster->longest_ns, next->longest_ns) <= walk->resolution_ns));
}

static void
walk_summaries (const Walk *walk, guint level, TrcRun run)
{
  guint size = trc_pyramid_get_size (&walk->pyramid);
  gboolean is_in_crown = walk->crown != NULL && level >= CROWN_LEVEL;
  const TrcCluster *next = is_in_crown ? &walk->crown->summaries[run.first + CROWN_SIZE - size]
                                       : &walk->page->summaries[run.first];
  const TrcCluster *end = next + (run.end - run.first);

  for (guint node = run.first; node < run.end && !is_in_crown; node++)
    __builtin_prefetch (&walk->page->summaries[MIN (node + TRC_LOOK_AHEAD, size - 1)]);

  while (next < end)
    {
      guint node = run.end - (guint) (end - next);
      TrcCluster cluster = *next++;

      while (next < end && can_merge (walk, &cluster, next))
        merge (&cluster, next++);

      if (!is_in_view (walk, &cluster))
        continue;

      if (is_small (walk, &cluster))
        walk->func (&cluster, walk->user_data);
      else if (level == 0)
        walk_marks (walk, walk->page,
                    trc_pyramid_get_children (&walk->pyramid, level, node, walk->page->length));
      else
        walk_summaries (walk, level - 1, trc_pyramid_get_children (&walk->pyramid, level, node, 0));
    }
}

/* Fetches the summaries of a later page, about as far down as this one is walked. */
G_ALWAYS_INLINE static inline void
look_ahead (const Walk *walk, const TrcCluster *top, const TrcLanePage *next)
{
  gint64 n_steps = trc_range_get_length (top->time) / 2 / MAX (walk->resolution_ns, 1);
  const guint16 *starts = walk->pyramid.level_starts;

  for (guint i = n_steps < TRC_FAN_OUT ? TRC_FAN_OUT * TRC_FAN_OUT : 0; i < CROWN_SIZE; i++)
    __builtin_prefetch (&walk->crown[CROWNS_AHEAD].summaries[i]);

  if (n_steps / TRC_FAN_OUT >= TRC_FAN_OUT)
    for (guint node = starts[CROWN_LEVEL - 1]; node < starts[CROWN_LEVEL]; node++)
      __builtin_prefetch (&next->summaries[node]);
}

void
trc_lane_walk (const TrcLane *self,
               const TrcMarks *marks,
               TrcRange range,
               gint64 resolution_ns,
               TrcClusterFunc func,
               gpointer user_data)
{
  Walk walk = { marks, range,     resolution_ns,
                func,  user_data, .pyramid = trc_pyramid_plan (TRC_PAGE_LENGTH) };
  guint n_pages = count_pages (self);
  const Crown *crowns = n_pages > 1 ? get_crowns (self->pages, n_pages) : NULL;
  guint first = TRC_COUNT_WHILE (i, MAX (n_pages, 1) - 1,
                                 crowns[i].summaries[CROWN_SIZE - 1].time.end_ns < range.begin_ns);

  for (guint i = first; i < n_pages; i++)
    {
      const TrcCluster *top;
      guint size;

      walk.page = self->pages[i];
      walk.crown = i + 1 < n_pages ? &crowns[i] : NULL;
      if (walk.crown == NULL)
        walk.pyramid = walk.page->pyramid;

      top = walk.crown != NULL ? &walk.crown->summaries[CROWN_SIZE - 1] : get_top (walk.page);
      if (!is_in_view (&walk, top))
        break;

      if (i + CROWNS_AHEAD + 1 < n_pages)
        look_ahead (&walk, top, self->pages[i + 1]);
      size = trc_pyramid_get_size (&walk.pyramid);
      walk_summaries (&walk, walk.pyramid.n_levels - 1u, (TrcRun){ size - 1, size });
    }
}
