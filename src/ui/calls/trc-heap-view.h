/* Draws how much of the heap was in use all through the trace, with the selected range. A drag on
 * it selects a range, and a click drops that.
 *
 * It has one CSS node, named heap. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/calls/trc-heap.h"
#include "ui/trc-session.h"

#define TRC_TYPE_HEAP_VIEW (trc_heap_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcHeapView, trc_heap_view, TRC, HEAP_VIEW, GtkWidget)

void trc_heap_view_set_session (TrcHeapView *self, TrcSession *session);

/* Copies @curve. Without one, or with an empty one, the view is hidden. */
void trc_heap_view_show (TrcHeapView *self, const TrcHeapCurve *curve);
