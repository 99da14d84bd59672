/* The application's GSettings. The keys are in data/app.tracery.Tracery.gschema.xml. */

#pragma once

#include <gio/gio.h>

/* Opens the user's settings, or with @in_memory, the defaults, whose changes are not stored. The
 * application calls it once, as it starts. Returns FALSE if the schema is not installed. */
gboolean trc_settings_open (gboolean in_memory);

GSettings *trc_settings_get (void);

/* Whether times are shown as the trace's clock has them, and not from its start. */
gboolean trc_settings_shows_clock_times (void);

/* Calls @func with @object whenever that changes, for as long as @object lives. */
void trc_settings_watch_times (GCallback func, gpointer object);
