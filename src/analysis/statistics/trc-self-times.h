/* The self times of many marks at once. Over all time, each agrees with trc_measure_self_time(),
 * which would take quadratic time over a deep or tangled stack. */

#pragma once

#include <gio/gio.h>

#include "base/trc-time.h"

/* @times are the marks of one stack of lanes, by start and then by depth. Only time in @range
 * counts, but what lies inside what goes by the whole marks. Takes O(n) where marks nest, and O(n
 * log n) however they overlap. If cancelled, @self_ns is left undefined. */
void trc_measure_self_times (const TrcRange *times,
                             guint n_marks,
                             TrcRange range,
                             gint64 *self_ns,
                             GCancellable *cancellable);
