/* A popover for the text of one note. What is typed is kept however it closes, except by Escape. */

#pragma once

#include <gtk/gtk.h>

#include "ui/notes/trc-notes.h"

#define TRC_TYPE_NOTE_EDITOR (trc_note_editor_get_type ())

G_DECLARE_FINAL_TYPE (TrcNoteEditor, trc_note_editor, TRC, NOTE_EDITOR, GtkPopover)

GtkWidget *trc_note_editor_new (TrcSession *session);
void trc_note_editor_open (TrcNoteEditor *self, const TrcPlacedNote *placed);

/* Deletes @note, with a toast over @widget to undo that. */
void trc_delete_note (GtkWidget *widget, TrcNotes *notes, const TrcNote *note);

/* Such as "16.7 ms at 1.200 s". */
char *trc_describe_note_time (TrcSession *session, TrcRange time);
