/* The calls of the selected frame, else of the selected range, else of the whole trace: as a flame
 * graph, a call tree or a list of functions. The function that is chosen in one stays chosen in the
 * others. Its "summary" property says what the page holds. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_CALLS_PAGE (trc_calls_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcCallsPage, trc_calls_page, TRC, CALLS_PAGE, TrcPage)

/* Of a selected frame and a selected range, it follows the later. */
GtkWidget *trc_calls_page_new (TrcSession *session);

/* Chooses the last function of @stack, which begins with the outermost and may be empty. @weight is
 * as for trc_weight_parse(); the page keeps its own if the trace has no such weight. */
void trc_calls_page_show_stack (TrcCallsPage *self, const char *weight, const char *const *stack);
