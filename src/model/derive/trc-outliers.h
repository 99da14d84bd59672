/* Finds the times that lie far from the rest of a trace: a zero, another clock's reading, a flipped
 * bit. They must be told from the other side of a long pause. docs/files.md has the rules. */

#pragma once

#include "ir/trc-role.h"
#include "ir/trc-store.h"

typedef struct
{
  TrcRange believed; /* Without the times that cannot be right. */
  TrcRange main;     /* Also without those that may be right, but are few and far off. */
} TrcBody;

typedef struct _TrcOutliers TrcOutliers;

/* @roles is by signature id. Both must outlast it. */
TrcOutliers *trc_outliers_new (const TrcStore *store, const TrcRole *const *roles);
void trc_outliers_free (TrcOutliers *self);

/* Looks at the times within @range in @chunks, an array of indexes (guint) in file order. It reads
 * all events only if a sample of them has a wide gap. Ask about each trace once. */
TrcBody trc_outliers_find_body (TrcOutliers *self, const GArray *chunks, TrcRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcOutliers, trc_outliers_free)
