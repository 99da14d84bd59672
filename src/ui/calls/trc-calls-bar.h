/* The choices of the Calls page: its view, its weight and its direction. It emits "changed" when
 * the user makes one. */

#pragma once

#include <adwaita.h>

#include "analysis/calls/trc-sample-types.h"

typedef enum
{
  TRC_CALLS_FLAME_GRAPH,
  TRC_CALLS_TREE,
  TRC_CALLS_FUNCTIONS,
} TrcCallsView;

#define TRC_N_CALLS_VIEWS (TRC_CALLS_FUNCTIONS + 1)

#define TRC_TYPE_CALLS_BAR (trc_calls_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcCallsBar, trc_calls_bar, TRC, CALLS_BAR, AdwBin)

/* A column beside the page, or a row above it. */
void trc_calls_bar_set_orientation (TrcCallsBar *self, GtkOrientation orientation);

/* @weights is from trc_find_weights(). The choice stays if it is among them. */
void trc_calls_bar_offer_weights (TrcCallsBar *self, guint weights);

/* Takes over @types, which must last. Unless it is empty, they are offered in place of the weights.
 */
void trc_calls_bar_offer_sample_types (TrcCallsBar *self, GArray *types);

/* Returns NULL if weights are offered. */
const TrcSampleType *trc_calls_bar_get_sample_type (TrcCallsBar *self);

/* Gives TRC_WEIGHT_CPU another name, which must last. */
void trc_calls_bar_set_cpu_title (TrcCallsBar *self, const char *title);

TrcWeight trc_calls_bar_get_weight (TrcCallsBar *self);

/* Does nothing if @weight is not offered. */
void trc_calls_bar_set_weight (TrcCallsBar *self, TrcWeight weight);

TrcCallsView trc_calls_bar_get_view (TrcCallsBar *self);
void trc_calls_bar_set_view (TrcCallsBar *self, TrcCallsView view);

gboolean trc_calls_bar_is_bottom_up (TrcCallsBar *self);

/* Offers to look at one frame alone, and chooses that. With a NULL @title there is none. */
void trc_calls_bar_offer_frame (TrcCallsBar *self, const char *title);
gboolean trc_calls_bar_is_of_frame (TrcCallsBar *self);
