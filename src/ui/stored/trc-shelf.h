/* A file of records in the user's data directory, as the main thread sees it.
 *
 * A change shows at once and is saved on a worker. The application does not quit before that has
 * ended. Changes that could not be saved are kept, and tried again with the next.
 *
 * Signals, both without arguments:
 *  - changed: the records, also when they have been read.
 *  - trouble-changed: see trc_shelf_describe_trouble(). */

#pragma once

#include "document/stored/trc-records.h"
#include "ir/trc-problems.h"

#define TRC_TYPE_SHELF (trc_shelf_get_type ())

G_DECLARE_FINAL_TYPE (TrcShelf, trc_shelf, TRC, SHELF, GObject)

/* Untranslated sentences, each with %s for the cause. */
typedef struct
{
  const char *damaged;
  const char *unread;
  const char *unsaved;
} TrcShelfWording;

/* Of the user's changes. */
typedef enum
{
  TRC_SAVE_DONE,
  TRC_SAVE_RUNNING,
  TRC_SAVE_FAILED,
} TrcSaveState;

char *trc_shelf_dup_path (const char *name);

/* Returns a reference to the one shelf for @name, a path below Tracery's data directory, and starts
 * to read it. @kind and @wording must be static. */
TrcShelf *
trc_shelf_open (const TrcRecordKind *kind, const char *name, const TrcShelfWording *wording);

/* From now on no shelf writes, not even to put a damaged file aside. */
void trc_shelf_forbid_writing (void);

gboolean trc_shelf_is_read (TrcShelf *self);

/* Whether its file is of a newer version, so that nothing can be saved. */
gboolean trc_shelf_is_newer (TrcShelf *self);

const TrcRecordKind *trc_shelf_get_kind (TrcShelf *self);

/* The set lasts until the main loop runs again. */
GTree *trc_shelf_get_records (TrcShelf *self);

/* These take effect together, with trc_shelf_commit(), which also tries a failed save again. An
 * amendment is a change that the user did not make, so a failure to save it is not reported. */
void trc_shelf_put (TrcShelf *self, gconstpointer record);
void trc_shelf_amend (TrcShelf *self, gconstpointer record);
void trc_shelf_remove (TrcShelf *self, gconstpointer record);
void trc_shelf_commit (TrcShelf *self);

TrcSaveState trc_shelf_get_save_state (TrcShelf *self);

/* For changes that are safe in another file. They are still tried again, but no longer missed. */
void trc_shelf_mark_rescued (TrcShelf *self);

/* Why the last read or write failed, or NULL. */
const char *trc_shelf_get_failure (TrcShelf *self);

/* Adds the damage that was found, and why the last read or write failed. */
void trc_shelf_describe_trouble (TrcShelf *self, TrcProblems *problems);
