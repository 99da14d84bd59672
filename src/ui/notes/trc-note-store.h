/* The stored notes of a document's parts.
 *
 * A note is filed under the fingerprint that its trace had when the note was made, and stays there.
 * It belongs to every trace that begins with those bytes, so nothing has to be moved when a trace
 * grows. The files of earlier states are looked for on a worker.
 *
 * It emits "changed" when the notes or the record stores may have changed. */

#pragma once

#include "document/stored/trc-note.h"
#include "document/trc-document.h"
#include "ui/stored/trc-record-store.h"

#define TRC_TYPE_NOTE_STORE (trc_note_store_get_type ())

G_DECLARE_FINAL_TYPE (TrcNoteStore, trc_note_store, TRC, NOTE_STORE, GObject)

/* @parts is an array of TrcPart. */
TrcNoteStore *trc_note_store_new (GPtrArray *parts);

/* Takes a later state of the same parts. */
void trc_note_store_grow (TrcNoteStore *self, GPtrArray *parts);

/* Returns the set of TrcNote of one part. */
GTree *trc_note_store_list (TrcNoteStore *self, guint part);

/* Returns an array of TrcRecordStore, which grows as more files are found. */
GPtrArray *trc_note_store_get_record_stores (TrcNoteStore *self);

/* Returns a note without text on the present state of the part at @index. It is not stored. */
TrcNote *trc_note_store_new_note (TrcNoteStore *self, guint index, TrcRange time);

gboolean trc_note_store_has (TrcNoteStore *self, const TrcNote *note);

/* These take effect together, with trc_note_store_commit(). */
void trc_note_store_add (TrcNoteStore *self, const TrcNote *note);
void trc_note_store_remove (TrcNoteStore *self, const TrcNote *note);
void trc_note_store_commit (TrcNoteStore *self);
