/* The notes of a session's traces, on its time axis. Each is stored with one file or folder and by
 * its clock, so it keeps its place whatever that is merged with, and at any offset.
 *
 * Signals:
 *  - changed
 *  - edit (const TrcPlacedNote *): the user is to be asked for the text of a note. */

#pragma once

#include "ui/notes/trc-note-store.h"
#include "ui/trc-session.h"

typedef struct
{
  TrcNote *note; /* Its text is empty while it is new. */
  TrcRange time;
} TrcPlacedNote;

#define TRC_TYPE_NOTES (trc_notes_get_type ())

G_DECLARE_FINAL_TYPE (TrcNotes, trc_notes, TRC, NOTES, GObject)

/* For @session itself, which owns the result. Others call trc_session_get_notes(). */
TrcNotes *trc_notes_new (TrcSession *session);

/* Begins a note on the range or mark that was selected last, or else at the pointer. */
void trc_session_add_note (TrcSession *session);

/* Shows the time of a note, and selects it if it is a range. */
void trc_session_show_note (TrcSession *session, TrcRange time);

/* TrcPlacedNote, by time. It is replaced, never changed. */
GArray *trc_notes_get_all (TrcNotes *self);

TrcNoteStore *trc_notes_get_store (TrcNotes *self);

/* Asks for the text of a new note. @trace is the one that it is about, or NULL if not known. */
void trc_notes_begin (TrcNotes *self, TrcRange time, const TrcTrace *trace);
void trc_notes_edit (TrcNotes *self, const TrcPlacedNote *placed);

/* Stores @note with another text, or removes it if that is empty. */
void trc_notes_set_text (TrcNotes *self, const TrcNote *note, const char *text);

GBytes *trc_notes_export (TrcNotes *self);
