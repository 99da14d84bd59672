/* Turns a layout into bands, each in its own place. TrcBands owns the list, and adds scrolling. */

#pragma once

#include "ui/timeline/trc-bands.h"

#define TRC_NO_BAND G_MAXUINT

typedef struct
{
  /* What it is made from. */
  TrcLayout *layout;
  const TrcOutline *outline;
  const TrcFrames *frames; /* These two may be NULL. */
  const TrcFrameSource *chosen_source;
  gboolean frames_are_folded;
  int lane_height;

  GArray *bands;
  guint *bands_by_item; /* It must have room for the capacity of the outline. */
  double height;
  guint n_hidden;
  guint n_pinned;
  double pinned_height;
  guint chosen_frames; /* These two are indexes of bands, or TRC_NO_BAND. */
  guint last_heading;
} TrcBandList;

void trc_band_list_fill (TrcBandList *self);
