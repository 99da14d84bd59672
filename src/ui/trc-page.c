#include "ui/trc-page.h"

typedef struct
{
  char *summary;
  gboolean is_current;
} TrcPagePrivate;

enum
{
  PROP_0,
  PROP_SUMMARY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TrcPage, trc_page, ADW_TYPE_BIN)

static TrcPagePrivate *
get_private (gpointer self)
{
  return trc_page_get_instance_private (TRC_PAGE (self));
}

static void
trc_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (trc_page_parent_class)->map (widget);

  if (!get_private (widget)->is_current && TRC_PAGE_GET_CLASS (widget)->update != NULL)
    TRC_PAGE_GET_CLASS (widget)->update (TRC_PAGE (widget));
}

static void
trc_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, get_private (object)->summary);
}

static void
trc_page_finalize (GObject *object)
{
  g_free (get_private (object)->summary);

  G_OBJECT_CLASS (trc_page_parent_class)->finalize (object);
}

static void
trc_page_class_init (TrcPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = trc_page_get_property;
  object_class->finalize = trc_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = trc_page_map;

  properties[PROP_SUMMARY] =
      g_param_spec_string ("summary", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
trc_page_init (TrcPage *self)
{
}

void
trc_page_take_summary (TrcPage *self, char *summary)
{
  g_free (get_private (self)->summary);
  get_private (self)->summary = summary;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SUMMARY]);
}

gboolean
trc_page_begin_update (TrcPage *self)
{
  return get_private (self)->is_current = gtk_widget_get_mapped (GTK_WIDGET (self));
}

void
trc_page_set_outdated (TrcPage *self)
{
  get_private (self)->is_current = FALSE;
}
