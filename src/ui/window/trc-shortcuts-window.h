/* The list of keys. Unlike GtkShortcutsWindow, it fits a narrow screen. */

#pragma once

#include <adwaita.h>

void trc_show_shortcuts (GtkWindow *parent);
