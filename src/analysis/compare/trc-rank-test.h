/* The Mann-Whitney test, which assumes nothing about the shape of the distributions. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  /* The chance, both ways, of ranks this uneven if the samples came from one distribution. */
  double p;
  gboolean second_is_larger;
} TrcRankTest;

/* Neither sample may be empty, and no value negative. Ties share their ranks. For small samples a
 * small @p is exact. If cancelled, the result is undefined. */
TrcRankTest trc_test_ranks (const gint64 *first,
                            guint n_first,
                            const gint64 *second,
                            guint n_second,
                            GCancellable *cancellable);

/* The smallest p that samples of these sizes can give if they have no ties. */
double trc_get_least_p (guint n_first, guint n_second);
