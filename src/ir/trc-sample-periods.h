/* How long a sample stands for, where its trace does not say. */

#pragma once

#include "ir/trc-profile.h"

/* Gives each of @samples that counts samples and has no duration yet the usual gap between those of
 * its kind on one thread. They must be in time order. The stack of a mark is no timer's sample, and
 * gets none. */
void trc_measure_sample_periods (const TrcStore *store,
                                 const TrcRoleTable *roles,
                                 TrcStackSample *samples,
                                 guint n_samples);
