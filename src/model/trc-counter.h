/* A counter is a series of samples in time order, with its zoom index. Like a lane, it is made of
 * counted pages that never change. */

#pragma once

#include "ir/trc-store.h"

/* An integer stays one, since a double would spoil those beyond 2^53. */
typedef struct
{
  gint64 time_ns;
  union
  {
    gint64 integer;
    double real;
  };
  TrcEventId event;
  gboolean is_real;
} TrcCounterSample;

static inline double
trc_counter_sample_get_value (const TrcCounterSample *self)
{
  return self->is_real ? self->real : (double) self->integer;
}

/* One sample, or several neighbours summed up. Values that are not finite are left out of @least
 * and @greatest, which are NaN if no other remains. */
typedef struct
{
  TrcRange time;
  double least;
  double greatest;
  double last;
} TrcSampleCluster;

typedef void (*TrcSampleClusterFunc) (const TrcSampleCluster *cluster, gpointer user_data);

typedef struct _TrcCounterPage TrcCounterPage;

typedef struct
{
  char *category;
  char *name;
  char *unit;        /* May be NULL. */
  char *description; /* May be NULL. */
  TrcCounterPage **pages;
  guint length;
  TrcSampleCluster whole;
  gint64 id; /* Tells namesakes apart. */
} TrcCounter;

/* An empty @unit or @description counts as none. */
TrcCounter *
trc_counter_new (const char *category, const char *name, const char *unit, const char *description);
void trc_counter_free (TrcCounter *self);

/* Adds a page of at most TRC_PAGE_LENGTH samples, which must follow those of the counter in time.
 * Only the last page may be short. */
void trc_counter_add_page (TrcCounter *self, const TrcCounterSample *samples, guint n_samples);

/* Fills an empty counter with the samples of @earlier and with @samples, which are in time order
 * and go after their equals. The pages before the first of them are shared. */
void trc_counter_splice (TrcCounter *self,
                         const TrcCounter *earlier,
                         const TrcCounterSample *samples,
                         guint n_samples);

const TrcCounterSample *trc_counter_get_sample (const TrcCounter *self, guint index);

/* Finds the first sample after @time_ns, in O(log n). Returns the length if there is none. */
guint trc_counter_find_after (const TrcCounter *self, gint64 time_ns);

/* Like trc_lane_walk(). No sample is passed over, so a spike shows at every zoom. */
void trc_counter_walk (const TrcCounter *self,
                       TrcRange range,
                       gint64 resolution_ns,
                       TrcSampleClusterFunc func,
                       gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCounter, trc_counter_free)
