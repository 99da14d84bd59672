/* How many lanes of a row a stretch of time needs. */

#pragma once

#include "analysis/trc-matches.h"
#include "ui/layout/trc-outline.h"

/* For a row of marks or events. @matches may be NULL. It takes O(lanes × log n). */
TrcFit
trc_fit_lanes (const TrcModel *model, const TrcMatches *matches, const TrcRow *row, TrcRange view);

/* For a row of stack samples whose chart is not built. It needs all of its lanes or none. */
TrcFit trc_fit_samples (const TrcModel *model, const TrcRow *row, TrcRange view);

TrcFit trc_fit_chart (const TrcFlameChart *chart, TrcRange view);
