/* The list of keys. Unlike GtkShortcutsWindow, it fits a narrow screen. */

#pragma once

#include <adwaita.h>

void trc_show_shortcuts (GtkWindow *parent);

/* @keys are accelerators, with a space between them. */
typedef void (*TrcShortcutFunc) (const char *title, const char *keys, gpointer user_data);

/* Visits the lines of that window. */
void trc_foreach_shortcut (TrcShortcutFunc func, gpointer user_data);
