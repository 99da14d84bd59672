/* The list of functions, with the callers and the callees of the chosen one. Activating one of
 * those chooses it. The view emits "activated" when a line of the list itself is. */

#pragma once

#include <adwaita.h>

#include "analysis/calls/trc-functions.h"

#define TRC_TYPE_FUNCTIONS_VIEW (trc_functions_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcFunctionsView, trc_functions_view, TRC, FUNCTIONS_VIEW, GtkBox)

/* @functions is from trc_report_functions(), or NULL. */
void trc_functions_view_show (TrcFunctionsView *self, TrcReport *functions, gboolean keeps_place);

/* The choice also holds for lists that are shown later. @name may be NULL. */
void trc_functions_view_choose (TrcFunctionsView *self, const char *name);

/* Returns NULL while no function is shown. */
const char *trc_functions_view_get_chosen (TrcFunctionsView *self);

/* Puts the callers and callees below the list, instead of beside it. */
void trc_functions_view_set_narrow (TrcFunctionsView *self, gboolean is_narrow);
