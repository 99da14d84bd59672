/* The timeline from top to bottom: the pinned rows, the sources of frames, the raised rows, and
 * each heading with its rows. Each part of a thread is a band of its own. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "ui/layout/trc-layout.h"

/* Above and below the lanes of a row. */
#define TRC_BAND_PADDING 3

/* What a heading is higher than a lane. */
#define TRC_HEADING_PADDING 8

typedef enum
{
  TRC_BAND_HEADING,
  TRC_BAND_LANES,
  TRC_BAND_CHART, /* Lanes of sampled calls. */
  TRC_BAND_COUNTER,
  TRC_BAND_FRAMES,
  TRC_BAND_RAISED,      /* The heading over the raised rows of one process. */
  TRC_BAND_EMPTY_ROWS,  /* It stands for neighbours that have nothing in view. */
  TRC_BAND_HIDDEN_ROWS, /* The last, if any are hidden. */
} TrcBandType;

typedef struct
{
  TrcBandType type;
  TrcItem *item;                /* Of a row, or the heading of a process. */
  const TrcRow *row;            /* Of lanes, a chart or a counter. */
  const TrcFrameSource *source; /* Of frames. */
  TrcItem *section;             /* The heading that raised or empty rows belong to. */
  guint n_rows;                 /* Under a heading, or empty. A thread counts once. */
  guint n_hidden;
  guint can_fold : 1; /* These two are the same for all parts of a thread. */
  guint is_folded : 1;
  guint is_joined : 1; /* To the band above, which is a part of the same thread. */
  guint is_stuck : 1;  /* It stays in sight over the others. Its @y follows the scrolling. */
  guint heading;       /* Private. */
  guint n_lanes;       /* The lanes that show. */
  int lane_height;
  int padding;   /* Above its lanes. */
  double y;      /* From the top of all bands. */
  double home_y; /* Where it is unless it is stuck. */
  double height;
} TrcBand;

typedef struct _TrcBands TrcBands;

/* @layout must outlast the bands. */
TrcBands *trc_bands_new (TrcLayout *layout);
void trc_bands_free (TrcBands *self);

/* These four may move the bands, which invalidates all pointers to them. */
void trc_bands_lay_out (TrcBands *self);
void trc_bands_set_frames (TrcBands *self, const TrcFrames *frames, const TrcFrameSource *chosen);
void trc_bands_set_lane_height (TrcBands *self, int lane_height);
void trc_bands_toggle (TrcBands *self, const TrcBand *band);

/* The pinned rows, the chosen frames and the heading of the rows in sight stick to the top of the
 * page, unless they would leave too little of it. */
void trc_bands_set_page (TrcBands *self, double scroll, double height);
double trc_bands_get_stuck_height (const TrcBands *self);

/* What that height is while @band is the first below them. */
double trc_bands_get_height_over (const TrcBands *self, const TrcBand *band);

double trc_bands_get_height (const TrcBands *self);

/* These return NULL where there is no band. */
const TrcBand *trc_bands_find_at (const TrcBands *self, double y);
const TrcBand *trc_bands_find_item (const TrcBands *self, const TrcItem *item);
const TrcBand *trc_bands_find_row (const TrcBands *self, const TrcRow *row);
const TrcBand *trc_bands_find_source (const TrcBands *self, const TrcFrameSource *source);
const TrcBand *trc_bands_step (const TrcBands *self, const TrcBand *band, int step);

/* The stuck band after @band, or the first for NULL. */
const TrcBand *trc_bands_step_stuck (const TrcBands *self, const TrcBand *band);

/* The first and the last of the bands that are one row with @band. */
const TrcBand *trc_bands_get_first_part (const TrcBands *self, const TrcBand *band);
const TrcBand *trc_bands_get_last_part (const TrcBands *self, const TrcBand *band);

/* All lanes of a row of states lie on its one line. */
double trc_bands_get_lane_y (const TrcBands *self, const TrcBand *band, guint depth);

/* The lane of a band of lanes that is nearest to @y. */
guint trc_bands_get_lane_at (const TrcBands *self, const TrcBand *band, double y);
