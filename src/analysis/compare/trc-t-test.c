#include "analysis/compare/trc-t-test.h"

#include <math.h>

/* For whole degrees of freedom, the distribution is a finite series in the cosine of an angle. */
double
trc_get_t_tail (double t, guint dof)
{
  double angle = atan (t / sqrt (dof));
  double cosine = cos (angle);
  double term = dof % 2 ? cosine : 1, sum = 0, inside;

  for (guint power = dof % 2; power + 2 <= dof; power += 2)
    {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }

  inside = dof % 2 ? (angle + sin (angle) * sum) / G_PI_2 : sin (angle) * sum;
  return CLAMP ((1 - inside) / 2, 0, 1);
}
