#include "ui/export/trc-running-export.h"

#include "document/trc-unpack.h"

struct _TrcRunningExport
{
  GObject parent_instance;

  GtkWidget *toasts; /* Weak. */
  char *name;
  gboolean has_succeeded;
};

static guint ended_signal;
static GList *running;

G_DEFINE_FINAL_TYPE (TrcRunningExport, trc_running_export, G_TYPE_OBJECT)

static void
trc_running_export_finalize (GObject *object)
{
  TrcRunningExport *self = TRC_RUNNING_EXPORT (object);

  g_clear_weak_pointer (&self->toasts);
  g_free (self->name);

  G_OBJECT_CLASS (trc_running_export_parent_class)->finalize (object);
}

static void
trc_running_export_class_init (TrcRunningExportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_running_export_finalize;
  ended_signal = g_signal_new ("ended", TRC_TYPE_RUNNING_EXPORT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
trc_running_export_init (TrcRunningExport *self)
{
}

TrcRunningExport *
trc_running_export_begin (GtkWidget *widget, GFile *file)
{
  TrcRunningExport *self = g_object_new (TRC_TYPE_RUNNING_EXPORT, NULL);

  g_set_weak_pointer (&self->toasts, gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));
  self->name = trc_dup_display_name (file);
  running = g_list_append (running, self);
  return self;
}

void
trc_running_export_succeed (TrcRunningExport *self)
{
  self->has_succeeded = TRUE;
}

void
trc_running_export_end (TrcRunningExport *self)
{
  running = g_list_remove (running, self);
  g_signal_emit (self, ended_signal, 0);
  g_object_unref (self);
}

gboolean
trc_running_export_has_succeeded (TrcRunningExport *self)
{
  return self->has_succeeded;
}

const char *
trc_running_export_get_name (TrcRunningExport *self)
{
  return self->name;
}

GPtrArray *
trc_running_export_list (AdwToastOverlay *toasts)
{
  GPtrArray *found = g_ptr_array_new ();

  for (const GList *link = running; link != NULL; link = link->next)
    if (((TrcRunningExport *) link->data)->toasts == GTK_WIDGET (toasts))
      g_ptr_array_add (found, link->data);

  return found;
}
