/* The notes of a session's traces, on its time axis. Each is stored with one file or folder and by
 * its clock, so it keeps its place whatever that is merged with, and at any offset.
 *
 * Signals:
 *  - changed
 *  - edit (const TrcPlacedNote *): the user is to be asked for the text of a note. */

#pragma once

#include "document/stored/trc-note.h"
#include "ui/stored/trc-shelf.h"
#include "ui/trc-session.h"

typedef struct
{
  TrcNote *note; /* Its text is empty while it is new. */
  TrcRange time;
} TrcPlacedNote;

#define TRC_TYPE_NOTES (trc_notes_get_type ())

G_DECLARE_FINAL_TYPE (TrcNotes, trc_notes, TRC, NOTES, GObject)

/* It lasts as long as @session. */
TrcNotes *trc_session_get_notes (TrcSession *session);

/* Begins a note on the range or mark that was selected last, or else at the pointer. */
void trc_session_add_note (TrcSession *session);

/* Shows the time of a note, and selects it if it is a range. */
void trc_session_show_note (TrcSession *session, TrcRange time);

/* TrcPlacedNote, by time. It is replaced, never changed. */
GArray *trc_notes_get_all (TrcNotes *self);

/* TrcShelf, for each part of the document. */
GPtrArray *trc_notes_get_shelves (TrcNotes *self);

/* Asks for the text of a new note. @trace is the one that it is about, or NULL if not known. */
void trc_notes_begin (TrcNotes *self, TrcRange time, const TrcTrace *trace);
void trc_notes_edit (TrcNotes *self, const TrcPlacedNote *placed);

/* Stores @note with another text, or removes it if that is empty. */
void trc_notes_set_text (TrcNotes *self, const TrcNote *note, const char *text);

typedef struct
{
  guint n_added;
  guint n_known;
  guint n_foreign;
  const char *foreign_name; /* Of a trace that is not open here. It belongs to the note. */
} TrcImport;

/* Adds those of a set of TrcNote that are for these traces. */
TrcImport trc_notes_import (TrcNotes *self, GTree *notes);
GBytes *trc_notes_export (TrcNotes *self);
