#include "ui/frames/trc-frame-settings.h"

#include "analysis/frames/trc-frame-text.h"

struct _TrcFrameSettings
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkEditable *entry;
  GtkLabel *note_label;
  GtkWidget *estimate_button;
  GtkWidget *find_button;

  TrcFrameFocus *focus;
};

G_DEFINE_FINAL_TYPE (TrcFrameSettings, trc_frame_settings, ADW_TYPE_BIN)

static void
set_note (TrcFrameSettings *self, const char *text, gboolean is_error)
{
  gtk_label_set_text (self->note_label, text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->note_label),
                              (const char *[]){ is_error ? "error" : "dim-label", NULL });
}

static void
refresh (TrcFrameSettings *self)
{
  const TrcFrameSource *source = trc_frame_focus_get_source (self->focus);
  g_autofree char *budget = source != NULL ? trc_frame_source_describe_budget (source) : NULL;

  if (source == NULL)
    return;

  gtk_menu_button_set_label (self->button, budget);
  set_note (self, trc_frame_source_describe_budget_origin (source), FALSE);
  gtk_widget_set_visible (self->estimate_button,
                          trc_frame_focus_get_options (self->focus).budget_ns != 0);
  gtk_widget_set_visible (self->find_button,
                          trc_frame_focus_get_options (self->focus).mark != NULL);
}

static void
entry_activated_cb (TrcFrameSettings *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  g_autoptr (GError) error = NULL;
  gint64 budget_ns;

  /* People type the decimal mark of their language. */
  if (!trc_budget_parse (g_strdelimit (text, ",", '.'), &budget_ns, &error))
    {
      set_note (self, error->message, TRUE);
      return;
    }

  gtk_menu_button_popdown (self->button);
  trc_frame_focus_choose_budget (self->focus, budget_ns);
}

static void
popover_shown_cb (TrcFrameSettings *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
estimate_clicked_cb (TrcFrameSettings *self)
{
  gtk_menu_button_popdown (self->button);
  gtk_editable_set_text (self->entry, "");
  trc_frame_focus_choose_budget (self->focus, 0);
}

static void
find_clicked_cb (TrcFrameSettings *self)
{
  gtk_menu_button_popdown (self->button);
  trc_frame_focus_choose_mark (self->focus, NULL);
}

static void
trc_frame_settings_dispose (GObject *object)
{
  g_clear_object (&TRC_FRAME_SETTINGS (object)->focus);

  G_OBJECT_CLASS (trc_frame_settings_parent_class)->dispose (object);
}

static void
trc_frame_settings_class_init (TrcFrameSettingsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_frame_settings_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/frames/trc-frame-settings.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFrameSettings, button);
  gtk_widget_class_bind_template_child (widget_class, TrcFrameSettings, entry);
  gtk_widget_class_bind_template_child (widget_class, TrcFrameSettings, note_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFrameSettings, estimate_button);
  gtk_widget_class_bind_template_child (widget_class, TrcFrameSettings, find_button);
  gtk_widget_class_bind_template_callback (widget_class, entry_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, popover_shown_cb);
  gtk_widget_class_bind_template_callback (widget_class, estimate_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, find_clicked_cb);
}

static void
trc_frame_settings_init (TrcFrameSettings *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_frame_settings_new (TrcFrameFocus *focus)
{
  TrcFrameSettings *self = g_object_new (TRC_TYPE_FRAME_SETTINGS, NULL);

  self->focus = g_object_ref (focus);
  g_signal_connect_object (focus, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
