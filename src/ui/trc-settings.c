#include "config.h"

#include "ui/trc-settings.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

static GSettings *settings;

gboolean
trc_settings_open (gboolean in_memory)
{
  g_autoptr (GSettingsBackend) backend =
      in_memory ? g_memory_settings_backend_new () : g_settings_backend_get_default ();
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) installed =
      g_settings_schema_source_new_from_directory (SCHEMADIR, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APPLICATION_ID, TRUE) : NULL;

  /* GLib does not look under a prefix that is not in XDG_DATA_DIRS. */
  if (schema == NULL && installed != NULL)
    schema = g_settings_schema_source_lookup (installed, APPLICATION_ID, FALSE);
  if (schema == NULL)
    return FALSE;

  settings = g_settings_new_full (schema, backend, NULL);
  return TRUE;
}

GSettings *
trc_settings_get (void)
{
  g_assert (settings != NULL);

  return settings;
}

gboolean
trc_settings_shows_clock_times (void)
{
  g_autofree char *origin = g_settings_get_string (trc_settings_get (), "time-origin");

  return g_str_equal (origin, "clock");
}

void
trc_settings_watch_times (GCallback func, gpointer object)
{
  g_signal_connect_object (trc_settings_get (), "changed::time-origin", func, object,
                           G_CONNECT_SWAPPED);
}
