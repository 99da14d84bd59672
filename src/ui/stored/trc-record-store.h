/* A file of records in the user's data directory, as the main thread sees it.
 *
 * A change shows at once and is saved on a worker. The application does not quit before that has
 * ended. Changes that could not be saved are kept, and tried again with the next.
 *
 * Signals, both without arguments:
 *  - changed: the records have been changed, or read from the file.
 *  - trouble-changed: see trc_record_store_describe_trouble(). */

#pragma once

#include "document/stored/trc-records.h"
#include "ir/trc-problems.h"

#define TRC_TYPE_RECORD_STORE (trc_record_store_get_type ())

G_DECLARE_FINAL_TYPE (TrcRecordStore, trc_record_store, TRC, RECORD_STORE, GObject)

/* Untranslated sentences, each with %s for the cause. */
typedef struct
{
  const char *damaged;
  const char *unread;
  const char *unsaved;
} TrcRecordStoreWording;

/* Whether the user's changes have reached the file. */
typedef enum
{
  TRC_SAVE_DONE,
  TRC_SAVE_RUNNING,
  TRC_SAVE_FAILED,
} TrcSaveState;

/* Returns the path of @name in Tracery's data directory. */
char *trc_record_store_dup_path (const char *name);

/* Returns a reference to the one record store for @name, a path below Tracery's data directory, and
 * starts to read it. @kind and @wording must be static. */
TrcRecordStore *trc_record_store_open (const TrcRecordKind *kind,
                                       const char *name,
                                       const TrcRecordStoreWording *wording);

/* From now on no record store writes, not even to put a damaged file aside. */
void trc_record_store_forbid_writing (void);

/* Whether the first attempt to read the file has ended. */
gboolean trc_record_store_is_read (TrcRecordStore *self);

/* Whether its file is of a newer version, so that nothing can be saved. */
gboolean trc_record_store_is_newer (TrcRecordStore *self);

const TrcRecordKind *trc_record_store_get_kind (TrcRecordStore *self);

/* Returns the records, with all committed changes. The set lasts until the main loop runs again. */
GTree *trc_record_store_get_records (TrcRecordStore *self);

/* These take effect together, with trc_record_store_commit(), which also tries a failed save again.
 * An amendment is a change that the user did not make, so a failure to save it is not reported. */
void trc_record_store_put (TrcRecordStore *self, gconstpointer record);
void trc_record_store_amend (TrcRecordStore *self, gconstpointer record);
void trc_record_store_remove (TrcRecordStore *self, gconstpointer record);
void trc_record_store_commit (TrcRecordStore *self);

TrcSaveState trc_record_store_get_save_state (TrcRecordStore *self);

/* Says that the unsaved changes have been exported. Saving them is still tried, but they no longer
 * count as failed, so closing does not ask about them. */
void trc_record_store_mark_rescued (TrcRecordStore *self);

/* Why the last read or write failed, or NULL. */
const char *trc_record_store_get_failure (TrcRecordStore *self);

/* Adds the damage that was found, and why the last read or write failed. */
void trc_record_store_describe_trouble (TrcRecordStore *self, TrcProblems *problems);
