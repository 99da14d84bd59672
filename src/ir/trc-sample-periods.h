/* How long a sample stands for, where its trace does not say. */

#pragma once

#include "ir/trc-profile.h"

/* Gives each of @groups, which are those of @samples, the usual gap between samples of its kind on
 * one thread, if it counts samples and has no period yet. The stack of a mark is no timer's sample,
 * and gets none. */
void trc_measure_sample_periods (const TrcStore *store,
                                 const TrcRoleTable *roles,
                                 const TrcStackSamples *samples,
                                 TrcSampleGroup *groups);
