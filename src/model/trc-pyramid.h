/* The shape of the zoom index that lanes and counters share.
 *
 * Entries are kept in pages. A page has a summary for each block of 16 entries, then one for each
 * four summaries, and so on up to a single one. The levels lie one after another in one array. */

#pragma once

#include "base/trc-run.h"

#define TRC_BLOCK_LENGTH 16u
#define TRC_FAN_OUT 4u
#define TRC_MAX_LEVELS 6
#define TRC_PAGE_LENGTH 16384u /* What the top one of TRC_MAX_LEVELS covers. */

typedef struct
{
  guint16 n_levels;
  guint16 level_starts[TRC_MAX_LEVELS + 1];
} TrcPyramid;

static inline TrcPyramid
trc_pyramid_plan (guint n_entries)
{
  guint width = (n_entries + TRC_BLOCK_LENGTH - 1) / TRC_BLOCK_LENGTH;
  TrcPyramid self = { 1, { 0, (guint16) width } };

  for (; width > 1; self.n_levels++)
    {
      width = (width + TRC_FAN_OUT - 1) / TRC_FAN_OUT;
      self.level_starts[self.n_levels + 1] = (guint16) (self.level_starts[self.n_levels] + width);
    }

  return self;
}

/* The number of summaries. The last one is the top. */
static inline guint
trc_pyramid_get_size (const TrcPyramid *self)
{
  return self->level_starts[self->n_levels];
}

/* What the summary at @node, on @level, sums up: entries for level 0, else summaries. */
static inline TrcRun
trc_pyramid_get_children (const TrcPyramid *self, guint level, guint node, guint n_entries)
{
  guint position = node - self->level_starts[level];
  guint first;

  if (level == 0)
    return (TrcRun){ position * TRC_BLOCK_LENGTH,
                     MIN ((position + 1) * TRC_BLOCK_LENGTH, n_entries) };

  first = self->level_starts[level - 1] + position * TRC_FAN_OUT;
  return (TrcRun){ first, MIN (first + TRC_FAN_OUT, self->level_starts[level]) };
}
