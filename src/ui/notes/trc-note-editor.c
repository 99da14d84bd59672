#include "ui/notes/trc-note-editor.h"

#include <glib/gi18n.h>

#include "ui/trc-feedback.h"

struct _TrcNoteEditor
{
  GtkPopover parent_instance;

  GtkLabel *time_label;
  GtkEditable *entry;
  GtkWidget *delete_button;

  TrcSession *session;
  TrcNote *note;    /* NULL once it is dealt with. */
  char *first_text; /* Of the entry. */
};

G_DEFINE_FINAL_TYPE (TrcNoteEditor, trc_note_editor, GTK_TYPE_POPOVER)

char *
trc_describe_note_time (TrcSession *session, TrcRange time)
{
  g_autofree char *start = trc_session_format_time (session, time.begin_ns, TRC_NS_PER_US);
  g_autofree char *duration = trc_format_duration (trc_range_get_length (time));

  return trc_range_get_length (time) > 0 ? g_strdup_printf (_ ("%s at %s"), duration, start)
                                         : g_steal_pointer (&start);
}

static void
undo_cb (TrcNotes *notes, GObject *toast)
{
  const TrcNote *note = g_object_get_data (toast, "note");

  trc_notes_set_text (notes, note, note->text);
}

void
trc_delete_note (GtkWidget *widget, TrcNotes *notes, const TrcNote *note)
{
  AdwToast *toast = trc_show_toast (widget, _ ("Note deleted"), _ ("_Undo"));

  g_object_set_data_full (G_OBJECT (toast), "note", trc_note_ref (note),
                          (GDestroyNotify) trc_note_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), notes, G_CONNECT_SWAPPED);
  trc_notes_set_text (notes, note, "");
}

static char *
dup_text (TrcNoteEditor *self)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
}

static void
cancel (TrcNoteEditor *self)
{
  g_clear_pointer (&self->note, trc_note_unref);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
delete_cb (TrcNoteEditor *self)
{
  if (self->note != NULL && *self->note->text != '\0')
    trc_delete_note (GTK_WIDGET (self), trc_session_get_notes (self->session), self->note);
  cancel (self);
}

static void
save_cb (TrcNoteEditor *self)
{
  g_autofree char *text = dup_text (self);

  if (self->note != NULL && *text != '\0')
    trc_notes_set_text (trc_session_get_notes (self->session), self->note, text);

  (*text != '\0' ? cancel : delete_cb) (self);
}

static gboolean
key_pressed_cb (TrcNoteEditor *self, guint key)
{
  if (key == GDK_KEY_Escape)
    cancel (self);

  return key == GDK_KEY_Escape;
}

/* This comes for a click elsewhere, and also when the tab or window closes. */
static void
trc_note_editor_unmap (GtkWidget *widget)
{
  TrcNoteEditor *self = TRC_NOTE_EDITOR (widget);
  g_autoptr (TrcNote) note = g_steal_pointer (&self->note);
  g_autofree char *text = dup_text (self);

  if (note != NULL && *text != '\0' && !g_str_equal (text, self->first_text))
    trc_notes_set_text (trc_session_get_notes (self->session), note, text);

  GTK_WIDGET_CLASS (trc_note_editor_parent_class)->unmap (widget);
}

static void
trc_note_editor_finalize (GObject *object)
{
  TrcNoteEditor *self = TRC_NOTE_EDITOR (object);

  g_clear_pointer (&self->note, trc_note_unref);
  g_object_unref (self->session);
  g_free (self->first_text);

  G_OBJECT_CLASS (trc_note_editor_parent_class)->finalize (object);
}

static void
trc_note_editor_class_init (TrcNoteEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_note_editor_finalize;
  widget_class->unmap = trc_note_editor_unmap;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/notes/trc-note-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcNoteEditor, time_label);
  gtk_widget_class_bind_template_child (widget_class, TrcNoteEditor, entry);
  gtk_widget_class_bind_template_child (widget_class, TrcNoteEditor, delete_button);
  gtk_widget_class_bind_template_callback (widget_class, save_cb);
  gtk_widget_class_bind_template_callback (widget_class, delete_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
trc_note_editor_init (TrcNoteEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_note_editor_new (TrcSession *session)
{
  TrcNoteEditor *self = g_object_new (TRC_TYPE_NOTE_EDITOR, NULL);

  self->session = g_object_ref (session);
  return GTK_WIDGET (self);
}

void
trc_note_editor_open (TrcNoteEditor *self, const TrcPlacedNote *placed)
{
  const TrcMark *mark = trc_session_get_mark (self->session);
  gboolean is_new = *placed->note->text == '\0';
  gboolean is_on_mark = is_new && mark != NULL && trc_range_equal (mark->time, placed->time);
  g_autofree char *time = trc_describe_note_time (self->session, placed->time);

  g_clear_pointer (&self->note, trc_note_unref);
  self->note = trc_note_ref (placed->note);

  gtk_label_set_text (self->time_label, time);
  gtk_editable_set_text (self->entry,
                         is_on_mark ? mark->signature->name->text : placed->note->text);
  gtk_widget_set_visible (self->delete_button, !is_new);
  g_free (self->first_text);
  self->first_text = dup_text (self);

  gtk_popover_popup (GTK_POPOVER (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}
