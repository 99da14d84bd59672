/* Makes a lane mark by mark. It sums them up as they come, while their times are at hand. */

#pragma once

#include "model/trc-lane.h"
#include "model/trc-pyramid.h"

/* Makes @covered_ns of the lane's clusters count only the marks called @name, a static string. A
 * lane of states is covered throughout, and this lets it tell how long its thread ran. It changes
 * only pages that are new, so call it before the lane is shared. */
void trc_lane_cover_only (TrcLane *self, const TrcMarks *marks, const char *name);

/* Starts zeroed. */
typedef struct
{
  TrcLane lane;

  /* What is not yet in a page. */
  TrcMarkId *ids;
  TrcCluster *blocks;
  guint length;
  guint capacity;
} TrcLaneWriter;

static inline void
trc_lane_writer_flush (TrcLaneWriter *self, const TrcMarks *marks)
{
  if (self->length > 0)
    trc_lane_add_summed_page (&self->lane, marks, self->ids, self->length, self->blocks);
  self->length = 0;
}

static inline void
trc_lane_writer_begin_block (TrcLaneWriter *self, const TrcMarks *marks, gint64 begin_ns)
{
  if (self->length == TRC_PAGE_LENGTH)
    trc_lane_writer_flush (self, marks);

  if (self->length == self->capacity)
    {
      self->capacity = MAX (TRC_BLOCK_LENGTH, 2 * self->capacity);
      self->ids = g_renew (TrcMarkId, self->ids, self->capacity);
      self->blocks = g_renew (TrcCluster, self->blocks, self->capacity / TRC_BLOCK_LENGTH);
    }

  self->blocks[self->length / TRC_BLOCK_LENGTH] =
      (TrcCluster){ .time.begin_ns = begin_ns, .longest_ns = -1 };
}

static inline void
trc_lane_writer_add (TrcLaneWriter *self, const TrcMarks *marks, TrcMarkId id, TrcRange time)
{
  gint64 duration_ns = trc_range_get_length (time);
  TrcCluster *block;

  if (G_UNLIKELY (self->length % TRC_BLOCK_LENGTH == 0))
    trc_lane_writer_begin_block (self, marks, time.begin_ns);

  block = &self->blocks[self->length / TRC_BLOCK_LENGTH];
  block->time.end_ns = time.end_ns;
  block->covered_ns += duration_ns;
  block->n_marks++;

  /* Without a branch, since durations cannot be predicted. */
  block->longest ^= (block->longest ^ id) & -(guint32) (duration_ns > block->longest_ns);
  block->longest_ns = MAX (block->longest_ns, duration_ns);

  self->ids[self->length++] = id;
}

/* Hands over the lane, and ends the writer. */
static inline TrcLane
trc_lane_writer_finish (TrcLaneWriter *self, const TrcMarks *marks)
{
  trc_lane_writer_flush (self, marks);
  g_free (self->ids);
  g_free (self->blocks);
  return self->lane;
}
