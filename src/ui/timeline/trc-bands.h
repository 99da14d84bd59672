/* The timeline from top to bottom: a band for each frame source, process heading and row. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "ui/timeline/trc-first-screen.h"

/* Above and below the lanes of a row. */
#define TRC_BAND_PADDING 3

typedef enum
{
  TRC_BAND_HEADING,
  TRC_BAND_LANES,
  TRC_BAND_COUNTER,
  TRC_BAND_FRAMES,
} TrcBandType;

typedef struct
{
  TrcBandType type;
  const TrcProcess *process;    /* NULL for the heading of the frames. */
  const TrcRow *row;            /* Of lanes or a counter. */
  const TrcFrameSource *source; /* Of frames. */
  TrcSection section;           /* Of a heading. */
  guint n_rows;                 /* Under a heading. */
  gboolean can_fold;
  gboolean is_folded;
  guint n_lanes; /* Those that show. */
  double y;
  double height;
} TrcBand;

typedef struct _TrcBands TrcBands;

/* @model must outlast the bands. */
TrcBands *trc_bands_new (const TrcModel *model);
void trc_bands_free (TrcBands *self);

/* Each of these four may move the bands, and ends the pointers to them. */
void trc_bands_set_frames (TrcBands *self, const TrcFrames *frames);
void trc_bands_set_lane_height (TrcBands *self, int lane_height);
void trc_bands_toggle (TrcBands *self, const TrcBand *band);

/* Unfolds what hides a lane, and returns where its top is. */
double trc_bands_uncover (TrcBands *self, const TrcRow *row, guint depth);

double trc_bands_get_height (const TrcBands *self);

/* These return NULL where there is no band. */
const TrcBand *trc_bands_find_at (const TrcBands *self, double y);
const TrcBand *trc_bands_find_row (const TrcBands *self, const TrcRow *row);
const TrcBand *trc_bands_step (const TrcBands *self, const TrcBand *band, int step);

double trc_bands_get_lane_y (const TrcBands *self, const TrcBand *band, guint depth);

/* The lane of a band of lanes that is nearest to @y. */
guint trc_bands_get_lane_at (const TrcBands *self, const TrcBand *band, double y);
