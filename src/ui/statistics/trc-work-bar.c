#include "ui/statistics/trc-work-bar.h"

#include <glib/gi18n.h>

/* Also how long work may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 200

struct _TrcWorkBar
{
  GtkBox parent_instance;

  GtkLabel *label;
  GtkProgressBar *bar;
  GtkButton *button;

  TrcProgress *progress;
  gboolean is_load;
  guint progress_source;
};

enum
{
  CANCELLED,
  RESTARTED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcWorkBar, trc_work_bar, GTK_TYPE_BOX)

static gboolean
show_progress_cb (gpointer user_data)
{
  TrcWorkBar *self = user_data;
  double done = (double) self->progress->done, total = (double) self->progress->total;

  if (self->is_load)
    gtk_label_set_text (self->label, trc_progress_get_label (self->progress));
  gtk_progress_bar_set_fraction (self->bar, self->is_load
                                                ? trc_progress_get_fraction (self->progress)
                                                : done / MAX (total, 1));
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  return G_SOURCE_CONTINUE;
}

static void
clicked_cb (TrcWorkBar *self)
{
  if (self->progress_source == 0)
    {
      g_signal_emit (self, signals[RESTARTED], 0);
      return;
    }

  g_clear_handle_id (&self->progress_source, g_source_remove);
  gtk_label_set_text (self->label, _ ("Cancelled"));
  gtk_button_set_label (self->button, _ ("Start Again"));
  g_signal_emit (self, signals[CANCELLED], 0);
}

static void
trc_work_bar_dispose (GObject *object)
{
  g_clear_handle_id (&TRC_WORK_BAR (object)->progress_source, g_source_remove);

  G_OBJECT_CLASS (trc_work_bar_parent_class)->dispose (object);
}

static void
trc_work_bar_class_init (TrcWorkBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_work_bar_dispose;

  signals[CANCELLED] = g_signal_new ("cancelled", TRC_TYPE_WORK_BAR, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
  signals[RESTARTED] = g_signal_new ("restarted", TRC_TYPE_WORK_BAR, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "workbar");
}

static void
trc_work_bar_init (TrcWorkBar *self)
{
  self->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->bar =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->button = g_object_new (GTK_TYPE_BUTTON, NULL);

  g_object_set (self, "spacing", 12, "visible", FALSE, "valign", GTK_ALIGN_END, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->bar));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->button));
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (clicked_cb), self);
}

void
trc_work_bar_begin (TrcWorkBar *self, const char *label, TrcProgress *progress)
{
  self->progress = progress;
  self->is_load = label == NULL;

  gtk_label_set_text (self->label, label != NULL ? label : trc_progress_get_label (progress));
  gtk_button_set_label (self->button, _ ("Cancel"));
  gtk_progress_bar_set_fraction (self->bar, 0);

  if (self->progress_source == 0)
    self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, self);
}

void
trc_work_bar_end (TrcWorkBar *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
