#include "config.h"

#include "ui/trc-settings.h"

enum
{
  PROP_0,
  PROP_WINDOW_WIDTH,
  PROP_WINDOW_HEIGHT,
  PROP_WINDOW_MAXIMIZED,
  PROP_SHOW_INSPECTOR,
  PROP_SHOW_PAGES,
  PROP_TIME_ORIGIN,
  N_PROPS
};

struct _TrcSettings
{
  GObject parent_instance;

  GValue values[N_PROPS];
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (TrcSettings, trc_settings, G_TYPE_OBJECT)

static void
trc_settings_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_copy (&TRC_SETTINGS (object)->values[id], value);
}

static void
trc_settings_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GValue *kept = &TRC_SETTINGS (object)->values[id];

  if (g_param_values_cmp (pspec, value, kept) == 0)
    return;

  g_value_copy (value, kept);
  g_object_notify_by_pspec (object, pspec);
}

static void
trc_settings_class_init (TrcSettingsClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = trc_settings_get_property;
  object_class->set_property = trc_settings_set_property;

  properties[PROP_WINDOW_WIDTH] =
      g_param_spec_int ("window-width", NULL, NULL, 1, G_MAXINT16, 1280, flags);
  properties[PROP_WINDOW_HEIGHT] =
      g_param_spec_int ("window-height", NULL, NULL, 1, G_MAXINT16, 820, flags);
  properties[PROP_WINDOW_MAXIMIZED] =
      g_param_spec_boolean ("window-maximized", NULL, NULL, FALSE, flags);
  properties[PROP_SHOW_INSPECTOR] =
      g_param_spec_boolean ("show-inspector", NULL, NULL, TRUE, flags);
  properties[PROP_SHOW_PAGES] = g_param_spec_boolean ("show-pages", NULL, NULL, TRUE, flags);
  properties[PROP_TIME_ORIGIN] = g_param_spec_string ("time-origin", NULL, NULL, "start", flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
trc_settings_init (TrcSettings *self)
{
  for (int id = PROP_0 + 1; id < N_PROPS; id++)
    g_param_value_set_default (properties[id],
                               g_value_init (&self->values[id], properties[id]->value_type));
}

TrcSettings *
trc_settings_get (void)
{
  static TrcSettings *settings;

  if (settings == NULL)
    settings = g_object_new (TRC_TYPE_SETTINGS, NULL);

  return settings;
}

void
trc_settings_bind_to_store (void)
{
  TrcSettings *self = trc_settings_get ();
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APPLICATION_ID, TRUE) : NULL;
  g_autoptr (GSettings) store = schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;

  for (int id = PROP_0 + 1; store != NULL && id < N_PROPS; id++)
    g_settings_bind (store, properties[id]->name, self, properties[id]->name,
                     G_SETTINGS_BIND_DEFAULT);
}

gboolean
trc_settings_shows_clock_times (void)
{
  return g_str_equal (g_value_get_string (&trc_settings_get ()->values[PROP_TIME_ORIGIN]), "clock");
}

void
trc_settings_watch_times (GCallback func, gpointer object)
{
  g_signal_connect_object (trc_settings_get (), "notify::time-origin", func, object,
                           G_CONNECT_SWAPPED);
}
