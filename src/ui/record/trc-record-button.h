/* Records a program from the window. The button shows in the header bar while it does, and stops
 * it. */

#pragma once

#include <adwaita.h>

#define TRC_TYPE_RECORD_BUTTON (trc_record_button_get_type ())

G_DECLARE_FINAL_TYPE (TrcRecordButton, trc_record_button, TRC, RECORD_BUTTON, GtkButton)

/* Adds the action win.record to a window that holds such a button. */
void trc_record_class_add_actions (GtkWidgetClass *window_class);
