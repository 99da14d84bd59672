/* Events are counted in bands, by the power of two of their distance from the median. A gap that is
 * wider than the rest of the trace always falls between two bands, so nothing needs sorting. */

#include "model/derive/trc-outliers.h"

#define N_SAMPLES 1024
#define N_BANDS 64

#define MINUTE_NS (60 * TRC_NS_PER_S)
#define DAY_NS (MINUTE_NS * 60 * 24)
#define YEAR_NS (365 * DAY_NS)

/* In a trace with fewer events, any of them may be far from the others. */
#define MIN_CROWD 20

typedef enum
{
  EARLY,
  LATE,
  N_SIDES
} Side;

/* Distances are from the median, and positive on the side in question. */
typedef struct
{
  gint64 nearest_ns;  /* Of the begins and ends in it. */
  gint64 farthest_ns; /* The same. */
  guint n_events;     /* That reach this far and no further. The rest are counts among these. */
  guint n_reaching;   /* Spans whose other end is far nearer, or may be. */
  guint n_misplaced;  /* Their neighbour on their track says that they should be far nearer. */
  guint n_overrun;    /* Long spans, inside which another of the same name begins. */
  guint n_first;      /* Stamped with the earliest time of all. */
} Band;

typedef struct
{
  TrcRange last;   /* The time of its latest event in file order. */
  TrcRange begins; /* The earliest and latest begin of all its events. */
  gboolean is_seen;
  guint n_open; /* Spans that have begun and not ended. */
} History;

struct _TrcOutliers
{
  const TrcStore *store;
  const TrcRole *const *roles;
  History *by_track; /* These two are made when they are first needed. */
  History *by_signature;

  /* Of the trace that is being looked at. */
  GPtrArray *tracks; /* History. */
  TrcRange range;
  gint64 median_ns;
  Band bands[N_SIDES][N_BANDS];
};

/* What lies beyond a gap, beside what would be left. */
typedef struct
{
  Side side;
  Band beyond;
  TrcRange body;
  guint n_in_body;
  gint64 gap_ns;
} Split;

typedef gboolean (*SplitTest) (const TrcOutliers *self, const Split *split);

TrcOutliers *
trc_outliers_new (const TrcStore *store, const TrcRole *const *roles)
{
  TrcOutliers *self = g_new0 (TrcOutliers, 1);

  self->store = store;
  self->roles = roles;
  self->tracks = g_ptr_array_new ();
  return self;
}

void
trc_outliers_free (TrcOutliers *self)
{
  g_ptr_array_unref (self->tracks);
  g_free (self->by_track);
  g_free (self->by_signature);
  g_free (self);
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

/* Outliers lie beyond a gap of a year, or of twice the body's length. The body reaches at least
 * from that gap to a little past the median. */
static gboolean
has_wide_gap (const gint64 *times_ns, guint n_times)
{
  guint low = 2 * (n_times - 1) / 5, high = n_times - 1 - low;

  for (guint i = 1; i < n_times; i++)
    {
      gint64 gap_ns = times_ns[i] - times_ns[i - 1];

      if (gap_ns > YEAR_NS || (i > high && gap_ns / 2 > times_ns[i - 1] - times_ns[low]) ||
          (i <= low && gap_ns / 2 > times_ns[high] - times_ns[i]))
        return TRUE;
    }

  return FALSE;
}

/* Sets the median, and returns whether there is a wide gap. The earliest time has no vote, since
 * most events of a trace may be stamped 0. */
static gboolean
take_sample (TrcOutliers *self, const GArray *chunks)
{
  gint64 times_ns[N_SAMPLES + 2] = { self->range.begin_ns, self->range.end_ns };
  guint n_events = 0, n_times = 2, slot = 0;

  for (guint i = 0; i < chunks->len; i++)
    n_events += self->store->chunks[g_array_index (chunks, guint, i)].length;

  for (guint i = 0; i < chunks->len; i++)
    {
      const TrcChunk *chunk = &self->store->chunks[g_array_index (chunks, guint, i)];

      for (; slot < chunk->length; slot += n_events / N_SAMPLES + 1)
        if (chunk->times_ns[slot] > self->range.begin_ns &&
            chunk->times_ns[slot] <= self->range.end_ns)
          times_ns[n_times++] = chunk->times_ns[slot];
      slot -= chunk->length;
    }

  qsort (times_ns, n_times, sizeof *times_ns, compare_times);
  self->median_ns = times_ns[(n_times - 1) / 2];
  return has_wide_gap (times_ns, n_times);
}

static inline gint64
get_distance (const TrcOutliers *self, Side side, gint64 time_ns)
{
  return side == LATE ? time_ns - self->median_ns : self->median_ns - time_ns;
}

static inline Band *
get_band (TrcOutliers *self, Side side, gint64 time_ns)
{
  guint64 distance_ns = (guint64) get_distance (self, side, time_ns);

  return &self->bands[side][distance_ns > 0 ? 64 - __builtin_clzll (distance_ns) : 0];
}

static inline gboolean
is_far_nearer (const TrcOutliers *self, Side side, gint64 time_ns, gint64 than_ns)
{
  return get_distance (self, side, time_ns) < get_distance (self, side, than_ns) / 2;
}

static inline void
add_point (TrcOutliers *self, gint64 time_ns)
{
  Side side = time_ns >= self->median_ns ? LATE : EARLY;
  Band *band = get_band (self, side, time_ns);

  band->nearest_ns = MIN (band->nearest_ns, get_distance (self, side, time_ns));
  band->farthest_ns = MAX (band->farthest_ns, get_distance (self, side, time_ns));
}

static void
count_event (TrcOutliers *self, TrcRange time, TrcRoleType role)
{
  add_point (self, time.begin_ns);
  add_point (self, time.end_ns);

  if (time.begin_ns < self->median_ns)
    {
      Band *band = get_band (self, EARLY, time.begin_ns);

      band->n_events++;
      band->n_reaching +=
          role == TRC_ROLE_BEGIN || is_far_nearer (self, EARLY, time.end_ns, time.begin_ns);
      band->n_first += time.begin_ns == self->range.begin_ns;
    }

  if (time.end_ns >= self->median_ns)
    {
      Band *band = get_band (self, LATE, time.end_ns);

      band->n_events++;
      band->n_reaching +=
          role == TRC_ROLE_END || is_far_nearer (self, LATE, time.begin_ns, time.end_ns);
    }
}

/* A track's events are written nearly in time order, and a pause is crossed only forwards. */
static void
compare_neighbours (TrcOutliers *self, TrcRange before, TrcRange after)
{
  if (before.begin_ns > self->median_ns &&
      is_far_nearer (self, LATE, after.end_ns, before.begin_ns))
    get_band (self, LATE, before.end_ns)->n_misplaced++;

  if (after.end_ns < self->median_ns && is_far_nearer (self, EARLY, before.begin_ns, after.end_ns))
    get_band (self, EARLY, after.begin_ns)->n_misplaced++;
}

static void
add_event (TrcOutliers *self, guint32 signature_id, TrcRange time)
{
  const TrcSignature *signature = self->store->signatures->pdata[signature_id];
  History *track = &self->by_track[signature->track->id],
          *namesake = &self->by_signature[signature_id];
  TrcRoleType role = self->roles[signature_id]->type;

  count_event (self, time, role);

  /* Some producers write both ends of an async span together, when it is over. */
  if (self->roles[signature_id]->is_async)
    return;

  if (track->is_seen)
    compare_neighbours (self, track->last, time);
  else
    {
      track->begins = (TrcRange){ time.begin_ns, time.begin_ns };
      g_ptr_array_add (self->tracks, track);
    }

  if (namesake->is_seen && namesake->last.end_ns > self->median_ns &&
      time.begin_ns > namesake->last.begin_ns &&
      is_far_nearer (self, LATE, time.end_ns, namesake->last.end_ns))
    get_band (self, LATE, namesake->last.end_ns)->n_overrun++;

  if (role == TRC_ROLE_BEGIN || role == TRC_ROLE_UNFINISHED)
    track->n_open++;
  else if (role == TRC_ROLE_END && track->n_open > 0)
    track->n_open--;

  *track = (History){ time,
                      { MIN (track->begins.begin_ns, time.begin_ns),
                        MAX (track->begins.end_ns, time.begin_ns) },
                      TRUE,
                      track->n_open };
  *namesake = (History){ time, .is_seen = TRUE };
}

static void
make_histories (TrcOutliers *self)
{
  const GPtrArray *signatures = self->store->signatures;
  gsize n_tracks = 1;

  for (guint i = 0; i < signatures->len; i++)
    n_tracks = MAX (n_tracks, (gsize) ((const TrcSignature *) signatures->pdata[i])->track->id + 1);

  self->by_track = g_new0 (History, n_tracks);
  self->by_signature = g_new0 (History, signatures->len);
}

static void
fill_bands (TrcOutliers *self, const GArray *chunks)
{
  if (self->by_track == NULL)
    make_histories (self);

  g_ptr_array_set_size (self->tracks, 0);
  for (int i = 0; i < N_BANDS; i++)
    self->bands[EARLY][i] = self->bands[LATE][i] = (Band){ G_MAXINT64, -1 };

  for (guint i = 0; i < chunks->len; i++)
    {
      const TrcChunk *chunk = &self->store->chunks[g_array_index (chunks, guint, i)];

      for (guint slot = 0; slot < chunk->length; slot++)
        {
          gint64 begin_ns = chunk->times_ns[slot];
          gint64 end_ns = begin_ns + trc_chunk_get_duration (chunk, slot);

          if (trc_range_contains (self->range, begin_ns))
            add_event (self, chunk->signature_ids[slot],
                       (TrcRange){ begin_ns, end_ns <= self->range.end_ns ? end_ns : begin_ns });
        }
    }
}

static Band
join_bands (Band a, Band b)
{
  return (Band){ MIN (a.nearest_ns, b.nearest_ns),
                 MAX (a.farthest_ns, b.farthest_ns),
                 a.n_events + b.n_events,
                 a.n_reaching + b.n_reaching,
                 a.n_misplaced + b.n_misplaced,
                 a.n_overrun + b.n_overrun,
                 a.n_first + b.n_first };
}

static Band
sum_bands (const Band *bands, int first, int end)
{
  Band sum = { G_MAXINT64, -1 };

  for (int i = first; i < end; i++)
    sum = join_bands (sum, bands[i]);

  return sum;
}

/* Whether the gap is more than @factor times as long as the body, and longer than @least_ns. */
static gboolean
is_wider (const Split *split, gint64 factor, gint64 least_ns)
{
  return split->gap_ns / factor > trc_range_get_length (split->body) && split->gap_ns > least_ns;
}

static gboolean
are_few (const Split *split)
{
  return split->beyond.n_events <= MAX (3, split->n_in_body / 200) &&
         split->beyond.n_events * 4 <= split->n_in_body;
}

/* A time that was never set is 0, or whatever an offset has made of 0. */
static gboolean
are_unset (const TrcOutliers *self, const Split *split)
{
  return split->beyond.n_first == split->beyond.n_events && split->n_in_body >= 4 &&
         (split->beyond.n_first > 1 || self->range.begin_ns == 0);
}

static gboolean
are_misplaced (const TrcOutliers *self, const Split *split)
{
  const Band *beyond = &split->beyond;

  if (are_unset (self, split))
    return beyond->n_misplaced > 0;

  return beyond->n_misplaced * 2 >= beyond->n_events && beyond->n_events * 10 <= split->n_in_body;
}

/* After a pause the same threads go on. What is on another clock has tracks of its own. */
static gboolean
share_a_track (const TrcOutliers *self, const Split *split)
{
  gint64 edge_ns = split->side == LATE ? split->body.end_ns : split->body.begin_ns - 1;

  for (guint i = 0; i < self->tracks->len; i++)
    {
      const History *track = self->tracks->pdata[i];

      if (track->begins.begin_ns <= edge_ns && track->begins.end_ns > edge_ns)
        return TRUE;
    }

  return FALSE;
}

static gboolean
has_open_span (const TrcOutliers *self)
{
  for (guint i = 0; i < self->tracks->len; i++)
    if (((const History *) self->tracks->pdata[i])->n_open > 0)
      return TRUE;

  return FALSE;
}

static gboolean
cannot_be_right (const TrcOutliers *self, const Split *split)
{
  gboolean is_apart = split->beyond.n_reaching == 0;
  guint64 n_set = split->beyond.n_events - (are_unset (self, split) ? split->beyond.n_first : 0);

  return (is_wider (split, 10, YEAR_NS) && n_set * 2 <= (guint64) split->n_in_body * 3) ||
         (is_wider (split, 10, TRC_NS_PER_S) && are_misplaced (self, split)) ||
         (is_wider (split, 1000, MINUTE_NS) && is_apart && are_unset (self, split)) ||
         (is_wider (split, 1000, MINUTE_NS) && are_few (split) &&
          split->beyond.n_overrun == split->beyond.n_events) ||
         (is_wider (split, 1000, DAY_NS) && are_few (split) && (is_apart || split->side == LATE));
}

static gboolean
is_far_off (const TrcOutliers *self, const Split *split)
{
  const Band *beyond = &split->beyond;
  gboolean is_crowd = split->n_in_body >= MIN_CROWD;

  /* A span that leads out of the body may be the very hang that the trace was made for. */
  gboolean is_apart = beyond->n_reaching <= beyond->n_overrun;

  if (is_wider (split, 1000, is_crowd ? 0 : MINUTE_NS))
    return are_few (split) || are_unset (self, split) || are_misplaced (self, split) ||
           (is_apart && beyond->n_events * 2 < split->n_in_body && !share_a_track (self, split));

  if (!is_crowd || !is_wider (split, 2, 0))
    return FALSE;

  return are_misplaced (self, split) || (is_apart && (are_few (split) || are_unset (self, split)) &&
                                         (split->side == EARLY || !has_open_span (self)));
}

static TrcRange
get_range (const TrcOutliers *self, const Band inside[N_SIDES])
{
  return (TrcRange){ self->median_ns - MAX (inside[EARLY].farthest_ns, 0),
                     self->median_ns + MAX (inside[LATE].farthest_ns, 0) };
}

/* Whether @test passes on each side on which keeping @kept bands of @n_bands leaves something out.
 */
static gboolean
may_keep (const TrcOutliers *self,
          const int n_bands[N_SIDES],
          const int kept[N_SIDES],
          SplitTest test)
{
  Band inside[] = { sum_bands (self->bands[EARLY], 0, kept[EARLY]),
                    sum_bands (self->bands[LATE], 0, kept[LATE]) };

  for (Side side = EARLY; side < N_SIDES; side++)
    {
      Band beyond = sum_bands (self->bands[side], kept[side], n_bands[side]);
      Split split = { side, beyond, get_range (self, inside),
                      inside[EARLY].n_events + inside[LATE].n_events,
                      beyond.nearest_ns - MAX (inside[side].farthest_ns, 0) };

      if (beyond.n_events > 0 && !test (self, &split))
        return FALSE;
    }

  return TRUE;
}

/* Whether keeping @kept bands is the same as keeping more. */
static gboolean
is_redundant (const Band *bands, int kept, int n_bands)
{
  return kept < n_bands && bands[kept].n_events == 0 && bands[kept].farthest_ns < 0;
}

/* Lowers @n_bands to the fewest that @test allows. Returns whether that changed them. */
static gboolean
peel (const TrcOutliers *self, int n_bands[N_SIDES], SplitTest test)
{
  int best[] = { n_bands[EARLY], n_bands[LATE] };

  for (int early = 1; early <= n_bands[EARLY]; early++)
    for (int late = 1; late <= n_bands[LATE] && early + late < best[EARLY] + best[LATE]; late++)
      if (!is_redundant (self->bands[EARLY], early, n_bands[EARLY]) &&
          !is_redundant (self->bands[LATE], late, n_bands[LATE]) &&
          may_keep (self, n_bands, (int[]){ early, late }, test))
        {
          best[EARLY] = early;
          best[LATE] = late;
        }

  if (memcmp (n_bands, best, sizeof best) == 0)
    return FALSE;

  memcpy (n_bands, best, sizeof best);
  return TRUE;
}

/* One outlier can hide another, so this peels until nothing more comes off. */
static TrcRange
narrow (const TrcOutliers *self, int n_bands[N_SIDES], SplitTest test)
{
  while (peel (self, n_bands, test))
    continue;

  return get_range (self, (Band[]){ sum_bands (self->bands[EARLY], 0, n_bands[EARLY]),
                                    sum_bands (self->bands[LATE], 0, n_bands[LATE]) });
}

TrcBody
trc_outliers_find_body (TrcOutliers *self, const GArray *chunks, TrcRange range)
{
  int n_bands[] = { N_BANDS, N_BANDS };
  TrcBody body = { range, range };

  self->range = range;
  if (!take_sample (self, chunks))
    return body;

  fill_bands (self, chunks);
  body.believed = narrow (self, n_bands, cannot_be_right);
  body.main = narrow (self, n_bands, is_far_off);
  return body;
}
