/* The marks, events and counter samples of one model that a filter keeps. It never changes once it
 * is shared, and any thread that holds a reference may read it. Wherever one is taken, NULL keeps
 * everything. */

#pragma once

#include "model/trc-model.h"

typedef struct _TrcFilter TrcFilter;

typedef struct
{
  guint64 *marks;    /* A bit for each mark's number. */
  guint64 *events;   /* A bit for each TrcEventId. */
  guint64 **samples; /* By the index of a counter's row, a bit for each of its samples. */
  guint n_rows;

  TrcFilter *filter; /* The one that chose them, or NULL. */
  GArray **lanes;    /* NULL; or by row, a TrcLane of its matches for each depth. */
  guint *n_samples;  /* With the lanes: by the index of a counter's row, how many it keeps. */
} TrcMatches;

/* It keeps nothing, until its bits are set. */
TrcMatches *trc_matches_new (const TrcModel *model);

/* Both take NULL. */
TrcMatches *trc_matches_ref (const TrcMatches *self);
void trc_matches_unref (TrcMatches *self);

/* Gives the matches lanes of their own, with the zoom index that lets them be drawn in a time that
 * does not grow with the trace. If cancelled, @self is only fit to be released. */
void trc_matches_add_lanes (TrcMatches *self, const TrcModel *model, GCancellable *cancellable);

static inline const TrcLane *
trc_matches_get_lane (const TrcMatches *self, const TrcRow *row, guint depth)
{
  return self != NULL && self->lanes != NULL
             ? &g_array_index (self->lanes[row->index], TrcLane, depth)
             : &row->lanes[depth];
}

static inline guint
trc_matches_count_samples (const TrcMatches *self, const TrcRow *row)
{
  return self != NULL && self->n_samples != NULL ? self->n_samples[row->index]
                                                 : row->counter->length;
}

/* A clear bit for each TrcEventId of @store. */
static inline guint64 *
trc_event_bits_new (const TrcStore *store)
{
  return g_new0 (guint64, (gsize) store->n_chunks * (TRC_CHUNK_CAPACITY / 64) + 1);
}

static inline gboolean
trc_bits_get (const guint64 *bits, guint index)
{
  return (bits[index / 64] >> (index % 64) & 1) != 0;
}

static inline void
trc_bits_set (guint64 *bits, guint index)
{
  bits[index / 64] |= G_GUINT64_CONSTANT (1) << (index % 64);
}

static inline gboolean
trc_matches_has_mark (const TrcMatches *self, guint number)
{
  return self == NULL || trc_bits_get (self->marks, number);
}

static inline gboolean
trc_matches_has_event (const TrcMatches *self, TrcEventId event)
{
  return self == NULL || trc_bits_get (self->events, event);
}

static inline gboolean
trc_matches_has_sample (const TrcMatches *self, const TrcRow *row, guint index)
{
  return self == NULL || trc_bits_get (self->samples[row->index], index);
}

/* Like those of the model, but also for a row of events, whose instants have no numbers. */
TrcLaneEntry trc_model_get_lane_entry (const TrcModel *model, const TrcRow *row, guint depth);

static inline gboolean
trc_matches_has_in_lane (const TrcMatches *self,
                         const TrcModel *model,
                         const TrcLaneEntry *lane,
                         guint index)
{
  if (lane->row->type == TRC_ROW_MARKS)
    return trc_matches_has_mark (self, lane->first_number + index);

  return trc_matches_has_event (
      self, trc_marks_get_event (&model->marks,
                                 trc_lane_get_mark (&lane->row->lanes[lane->depth], index)));
}

/* Replaces @mark by a match of its lane within @reach_ns of @time_ns, unless it is longer than that
 * reach. Among marks too small to tell apart, the match is the one that is seen. */
void trc_matches_prefer (const TrcMatches *self,
                         const TrcModel *model,
                         gint64 time_ns,
                         gint64 reach_ns,
                         TrcMark *mark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcMatches, trc_matches_unref)
