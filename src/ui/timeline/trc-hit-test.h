/* What lies under a point of a timeline. */

#pragma once

#include "ui/timeline/trc-viewport.h"

typedef struct
{
  const TrcBand *band; /* NULL below the last one. */
  gboolean in_gutter;
  gboolean is_in_loss; /* The tracer lost events at that time. */
  gboolean has_mark;
  TrcMark mark;
  const TrcFlameChart *chart; /* NULL unless a call is hit. */
  TrcCall call;
  const TrcCounterSample *sample; /* The counter's value at that time, or NULL. */
  gboolean has_frame;
  guint frame; /* Its index in the band's source. */
} TrcHit;

/* A mark or call is also hit from a few pixels away, and one that the filter keeps is preferred.
 * The result lasts as long as a pointer to a band does. */
TrcHit trc_hit_test (TrcViewport *viewport, double x, double y);
