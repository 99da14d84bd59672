/* The stretch of time that is on screen. Its beginning has a fraction of a nanosecond, so that
 * zooming and panning stay smooth down to single nanoseconds, at any distance from zero. */

#pragma once

#include "base/trc-time.h"

typedef struct
{
  gint64 begin_ns;
  double fraction_ns; /* From 0 to 1. */
  double length_ns;
} TrcView;

TrcView trc_view_from_range (TrcRange range);

/* The whole nanoseconds that cover @self. */
TrcRange trc_view_to_range (TrcView self);

/* Places are shares of the view: 0 at its beginning and 1 at its end. */
static inline double
trc_view_locate (const TrcView *self, gint64 time_ns)
{
  return ((double) (time_ns - self->begin_ns) - self->fraction_ns) / self->length_ns;
}

gint64 trc_view_get_time (TrcView self, double place);

/* Each of these keeps the result inside @bounds. */
TrcView trc_view_clamp (TrcView self, TrcRange bounds);
TrcView trc_view_pan (TrcView self, double share, TrcRange bounds);

/* A @factor above 1 zooms in. The time at @anchor stays where it is. */
TrcView trc_view_zoom (TrcView self, double factor, double anchor, TrcRange bounds);
