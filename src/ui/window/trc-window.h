/* A window: the start page, or a tab for each open trace. */

#pragma once

#include "ui/window/trc-tab.h"

#define TRC_TYPE_WINDOW (trc_window_get_type ())

G_DECLARE_FINAL_TYPE (TrcWindow, trc_window, TRC, WINDOW, AdwApplicationWindow)

TrcWindow *trc_window_new (GtkApplication *application);

/* Opens @files together in a new tab. @offsets is as for trc_tab_new(). */
TrcTab *trc_window_open (TrcWindow *self, GFile *const *files, guint n_files, TrcRange offsets);

/* The same for a loader that has been set up. @file, which may be NULL, goes into the recent files.
 */
TrcTab *trc_window_load (TrcWindow *self, TrcLoader *loader, GFile *file, TrcRange offsets);

/* Opens a capture that has only just begun. The file need not exist yet. */
TrcTab *trc_window_follow (TrcWindow *self, GFile *file);

/* These return NULL if there is none. */
TrcTab *trc_window_get_tab (TrcWindow *self);
TrcSession *trc_window_get_session (TrcWindow *self);

guint trc_window_get_n_tabs (TrcWindow *self);
TrcTab *trc_window_get_nth_tab (TrcWindow *self, guint index);

/* Whether any of its tabs is still loading. */
gboolean trc_window_is_loading (TrcWindow *self);
