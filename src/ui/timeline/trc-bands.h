/* The timeline from top to bottom: a band for each pinned row, frame source, heading and row. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "ui/layout/trc-layout.h"

/* Above and below the lanes of a row. */
#define TRC_BAND_PADDING 3

typedef enum
{
  TRC_BAND_HEADING,
  TRC_BAND_LANES,
  TRC_BAND_CHART, /* Lanes of sampled calls. */
  TRC_BAND_COUNTER,
  TRC_BAND_FRAMES,
  TRC_BAND_HIDDEN_ROWS, /* The last, if any are hidden. */
} TrcBandType;

typedef struct
{
  TrcBandType type;
  TrcItem *item;                /* Of a row, or the heading of a process. */
  const TrcRow *row;            /* Of lanes, a chart or a counter. */
  const TrcFrameSource *source; /* Of frames. */
  guint n_rows;                 /* Under a heading. */
  guint n_hidden;
  gboolean can_fold;
  gboolean is_folded;
  gboolean is_stuck; /* Pinned over the others. Its @y follows the scrolling. */
  guint n_lanes;     /* The lanes that show. */
  double y;          /* From the top of all bands. */
  double height;
} TrcBand;

typedef struct _TrcBands TrcBands;

/* @layout must outlast the bands. */
TrcBands *trc_bands_new (TrcLayout *layout);
void trc_bands_free (TrcBands *self);

/* These four may move the bands, which invalidates all pointers to them. */
void trc_bands_lay_out (TrcBands *self);
void trc_bands_set_frames (TrcBands *self, const TrcFrames *frames);
void trc_bands_set_lane_height (TrcBands *self, int lane_height);
void trc_bands_toggle (TrcBands *self, const TrcBand *band);

/* Pinned rows stick to the top of the page, unless they would leave too little of it. */
void trc_bands_set_page (TrcBands *self, double scroll, double height);
double trc_bands_get_stuck_height (const TrcBands *self);

double trc_bands_get_height (const TrcBands *self);

/* These return NULL where there is no band. */
const TrcBand *trc_bands_find_at (const TrcBands *self, double y);
const TrcBand *trc_bands_find_item (const TrcBands *self, const TrcItem *item);
const TrcBand *trc_bands_find_row (const TrcBands *self, const TrcRow *row);
const TrcBand *trc_bands_find_source (const TrcBands *self, const TrcFrameSource *source);
const TrcBand *trc_bands_step (const TrcBands *self, const TrcBand *band, int step);

double trc_bands_get_lane_y (const TrcBands *self, const TrcBand *band, guint depth);

/* The lane of a band of lanes that is nearest to @y. */
guint trc_bands_get_lane_at (const TrcBands *self, const TrcBand *band, double y);
