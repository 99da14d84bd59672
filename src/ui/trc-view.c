#include "ui/trc-view.h"

#include <math.h>

#define MIN_LENGTH_NS 10.0

static TrcView
shift (TrcView self, double offset_ns)
{
  double total_ns = CLAMP (self.fraction_ns + offset_ns, -9e18, 9e18);

  return (TrcView){ trc_time_add (self.begin_ns, (gint64) floor (total_ns)),
                    total_ns - floor (total_ns), self.length_ns };
}

static double
clamp_length (double length_ns, TrcRange bounds)
{
  return MAX (MIN (length_ns, (double) trc_range_get_length (bounds)), MIN_LENGTH_NS);
}

TrcView
trc_view_from_range (TrcRange range)
{
  return (TrcView){ range.begin_ns, 0, MAX ((double) trc_range_get_length (range), MIN_LENGTH_NS) };
}

TrcRange
trc_view_to_range (TrcView self)
{
  TrcView end = shift (self, self.length_ns);

  return (TrcRange){ self.begin_ns, trc_time_add (end.begin_ns, end.fraction_ns > 0) };
}

gint64
trc_view_get_time (TrcView self, double place)
{
  return shift (self, place * self.length_ns + 0.5).begin_ns;
}

TrcView
trc_view_clamp (TrcView self, TrcRange bounds)
{
  double excess_ns;

  self.length_ns = clamp_length (self.length_ns, bounds);
  excess_ns = (double) (self.begin_ns - bounds.end_ns) + self.fraction_ns + self.length_ns;

  if (excess_ns > 0)
    self = shift ((TrcView){ bounds.end_ns, 0, self.length_ns }, -self.length_ns);
  if (self.begin_ns < bounds.begin_ns)
    self = (TrcView){ bounds.begin_ns, 0, self.length_ns };

  return self;
}

TrcView
trc_view_pan (TrcView self, double share, TrcRange bounds)
{
  return trc_view_clamp (shift (self, share * self.length_ns), bounds);
}

TrcView
trc_view_zoom (TrcView self, double factor, double anchor, TrcRange bounds)
{
  double length_ns = clamp_length (self.length_ns / factor, bounds);

  self = shift (self, anchor * (self.length_ns - length_ns));
  self.length_ns = length_ns;
  return trc_view_clamp (self, bounds);
}
