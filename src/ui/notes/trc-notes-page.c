#include "ui/notes/trc-notes-page.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/notes/trc-note-editor.h"
#include "ui/trc-settings.h"

#define MAX_CHARS 1000
#define TIME_CHARS 22

struct _TrcNotesPage
{
  TrcPage parent_instance;

  GtkStack *stack;
  GtkNoSelection *selection;
  GtkWidget *export_button;

  TrcSession *session;
  TrcNotes *notes;
  GArray *shown; /* TrcPlacedNote. */
};

G_DEFINE_FINAL_TYPE (TrcNotesPage, trc_notes_page, TRC_TYPE_PAGE)

static const TrcPlacedNote *
get_note (TrcNotesPage *self, guint position)
{
  return &g_array_index (self->shown, TrcPlacedNote, position);
}

/* Each save reads the notes back, and that should not cost the list its place. */
static gboolean
shows_the_same (TrcNotesPage *self, const GArray *all)
{
  if (self->shown == NULL || self->shown->len != all->len)
    return FALSE;

  for (guint i = 0; i < all->len; i++)
    if (trc_note_kind.compare (get_note (self, i)->note, g_array_index (all, TrcPlacedNote, i).note,
                               NULL) != 0)
      return FALSE;

  return TRUE;
}

static void
fill (TrcNotesPage *self)
{
  GArray *all = trc_notes_get_all (self->notes);
  g_autoptr (GtkStringList) texts = gtk_string_list_new (NULL);

  if (self->stack == NULL)
    return;

  gtk_no_selection_set_model (self->selection, NULL);
  g_clear_pointer (&self->shown, g_array_unref);
  self->shown = g_array_ref (all);

  for (guint i = 0; i < all->len; i++)
    gtk_string_list_take (texts, trc_text_to_line (get_note (self, i)->note->text, MAX_CHARS));

  gtk_no_selection_set_model (self->selection, G_LIST_MODEL (texts));
  gtk_stack_set_visible_child_name (self->stack, all->len > 0 ? "list" : "empty");
  gtk_widget_set_visible (self->export_button, all->len > 0);
  trc_page_take_summary (TRC_PAGE (self),
                         g_strdup_printf (ngettext ("%'u note", "%'u notes", all->len), all->len));
}

static void
changed_cb (TrcNotesPage *self)
{
  if (!shows_the_same (self, trc_notes_get_all (self->notes)))
    fill (self);
}

static void
activate_cb (TrcNotesPage *self, guint position)
{
  trc_session_show_note (self->session, get_note (self, position)->time);
}

static void
edit_cb (GtkWidget *widget, const char *name, GVariant *position)
{
  TrcNotesPage *self = TRC_NOTES_PAGE (widget);

  trc_notes_edit (self->notes, get_note (self, g_variant_get_uint32 (position)));
}

static void
delete_cb (GtkWidget *widget, const char *name, GVariant *position)
{
  TrcNotesPage *self = TRC_NOTES_PAGE (widget);

  trc_delete_note (widget, self->notes, get_note (self, g_variant_get_uint32 (position))->note);
}

static GtkWidget *
new_button (const char *icon_name, const char *tooltip, const char *action, guint position)
{
  return g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "tooltip-text", tooltip,
                       "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, "action-target",
                       g_variant_new_uint32 (position), "action-name", action, NULL);
}

static void
bind_cb (TrcNotesPage *self, GtkListItem *item)
{
  guint position = gtk_list_item_get_position (item);
  const TrcPlacedNote *placed = get_note (self, position);
  g_autofree char *time = trc_describe_note_time (self->session, placed->time);
  const char *text = gtk_string_object_get_string (gtk_list_item_get_item (item));
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", time, "xalign", 0.0, "width-chars",
                                     TIME_CHARS, "css-classes",
                                     (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                     "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text", text, NULL));
  gtk_box_append (box,
                  new_button ("document-edit-symbolic", _ ("Edit Note"), "notes.edit", position));
  gtk_box_append (box,
                  new_button ("user-trash-symbolic", _ ("Delete Note"), "notes.delete", position));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
trc_notes_page_dispose (GObject *object)
{
  TRC_NOTES_PAGE (object)->stack = NULL;

  G_OBJECT_CLASS (trc_notes_page_parent_class)->dispose (object);
}

static void
trc_notes_page_finalize (GObject *object)
{
  g_array_unref (TRC_NOTES_PAGE (object)->shown);
  g_object_unref (TRC_NOTES_PAGE (object)->session);

  G_OBJECT_CLASS (trc_notes_page_parent_class)->finalize (object);
}

static void
trc_notes_page_class_init (TrcNotesPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_notes_page_dispose;
  object_class->finalize = trc_notes_page_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/notes/trc-notes-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcNotesPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcNotesPage, selection);
  gtk_widget_class_bind_template_child (widget_class, TrcNotesPage, export_button);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_install_action (widget_class, "notes.edit", "u", edit_cb);
  gtk_widget_class_install_action (widget_class, "notes.delete", "u", delete_cb);
  gtk_widget_class_set_css_name (widget_class, "notespage");
}

static void
trc_notes_page_init (TrcNotesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_notes_page_new (TrcSession *session)
{
  TrcNotesPage *self = g_object_new (TRC_TYPE_NOTES_PAGE, NULL);

  self->session = g_object_ref (session);
  self->notes = trc_session_get_notes (session);
  g_signal_connect_object (self->notes, "changed", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  trc_settings_watch_times (G_CALLBACK (fill), self);
  fill (self);
  return GTK_WIDGET (self);
}
