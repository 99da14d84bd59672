/* Chooses a lane for each mark of a row.
 *
 * A mark goes into the first free lane below all the marks that contain it. So nested marks make a
 * flame chart, marks that merely overlap lie in lanes of their own, and none is dropped. A mark
 * costs O(log lanes). */

#pragma once

#include "base/trc-time.h"

typedef struct _TrcLanePacker TrcLanePacker;

TrcLanePacker *trc_lane_packer_new (void);
void trc_lane_packer_free (TrcLanePacker *self);

/* Marks must come by beginning, the longer first. The result is at most one past the last lane so
 * far. */
guint trc_lane_packer_place (TrcLanePacker *self, TrcRange time);

/* The same, but takes the first free lane, whatever is around it. */
guint trc_lane_packer_place_apart (TrcLanePacker *self, TrcRange time);

/* Adds a lane whose last mark ends at @end_ns, to carry on from an earlier packing. */
void trc_lane_packer_add_lane (TrcLanePacker *self, gint64 end_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcLanePacker, trc_lane_packer_free)
