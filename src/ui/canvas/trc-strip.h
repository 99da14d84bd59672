/* The columns of a lane, each with a colour and one of a few heights.
 *
 * A node for each column would be tens of thousands of nodes, and a full picture of each lane
 * megabytes a frame. So it is drawn in tiers: a picture one pixel high and stretched, for each
 * height that is in use. */

#pragma once

#include "ui/canvas/trc-raster.h"

/* From the lowest column to the highest. */
typedef enum
{
  TRC_LEVEL_NONE,
  TRC_LEVEL_HAIRLINE,
  TRC_LEVEL_LINE,
  TRC_LEVEL_QUARTER,
  TRC_LEVEL_HALF,
  TRC_LEVEL_MOST,
  TRC_LEVEL_FULL,
} TrcLevel;

/* Columns are filled this many at a time, which is one step for most clusters of marks. */
#define TRC_STRIP_STRIDE 8

typedef struct
{
  int n_columns;
  int first_used;
  int end_used;
  guint levels;     /* A bit for each that is in use. */
  gint32 columns[]; /* 0xLLRRGGBB, with the level in place of alpha. */
} TrcStrip;

/* Free it with g_free(). */
TrcStrip *trc_strip_new (int n_columns);

/* The level that is nearest to @share of the full height. The least share still shows. */
static inline TrcLevel
trc_level_for_share (float share)
{
  return (TrcLevel) (TRC_LEVEL_HAIRLINE + (share > 0.02f) + (share > 0.17f) + (share > 0.35f) +
                     (share > 0.57f) + (share > 0.82f));
}

/* Paints from @left to @right, and at least one column. Calls must come from left to right. Where
 * two share a column, the higher stays. @pixel is opaque. */
static inline void
trc_strip_add (TrcStrip *self, double left, double right, TrcLevel level, guint32 pixel)
{
  gint32 column = (gint32) (level << 24 | (pixel & 0xffffff));
  int first, end;

  if (right < 0 || left >= self->n_columns)
    return;

  first = (int) MAX (left, 0);
  end = MAX ((int) MIN (right, self->n_columns), first + 1);
  self->levels |= 1u << level;
  self->first_used = MIN (self->first_used, first);

  for (; first < MIN (self->end_used, end); first++)
    self->columns[first] = MAX (self->columns[first], column);
  if (first == end)
    return;

  for (; first < end; first += TRC_STRIP_STRIDE)
    for (int i = 0; i < TRC_STRIP_STRIDE; i++)
      self->columns[first + i] = column;
  memset (self->columns + end, 0, TRC_STRIP_STRIDE * sizeof column);
  self->end_used = end;
}

/* Draws all columns in @box, whose height is that of a full one, and empties the strip. */
void trc_strip_draw (TrcStrip *self, GtkSnapshot *snapshot, graphene_rect_t box, float alpha);
