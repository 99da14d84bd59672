/* Tells the user how something went. All texts are plain, and may hold text from a trace. */

#pragma once

#include <adwaita.h>

/* Shows a toast over the workspace that @widget is in, and returns it without a reference. It takes
 * the place of the toast that shows, so that the latest step is undone first. @button may be NULL.
 */
AdwToast *trc_show_toast (GtkWidget *widget, const char *text, const char *button);

/* @body need not be valid UTF-8. */
AdwMessageDialog *trc_show_alert (GtkWidget *widget, const char *heading, const char *body);

/* Returns the first widget of @type in @root, or NULL. */
gpointer trc_find_descendant (GtkWidget *root, GType type);
