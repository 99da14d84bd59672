/* What the application remembers, as properties: "window-width", "window-height",
 * "window-maximized", "show-inspector", "show-pages" and "time-origin". They are the keys of its
 * GSettings schema, which a program that is run from its build folder must be able to do without.
 */

#pragma once

#include <gio/gio.h>

#define TRC_TYPE_SETTINGS (trc_settings_get_type ())

G_DECLARE_FINAL_TYPE (TrcSettings, trc_settings, TRC, SETTINGS, GObject)

TrcSettings *trc_settings_get (void);

/* Takes the stored values, and stores all later changes. Until then it has the defaults. */
void trc_settings_bind_to_store (void);

/* Whether times are shown as the trace's clock has them, and not from its start. */
gboolean trc_settings_shows_clock_times (void);

/* Calls @func with @object whenever that changes, for as long as @object lives. */
void trc_settings_watch_times (GCallback func, gpointer object);
