/* Loads files into one document: unpacks them, recognises them, reads them and derives the model.
 */

#pragma once

#include "document/trc-document.h"

#define TRC_TYPE_LOADER (trc_loader_get_type ())

G_DECLARE_FINAL_TYPE (TrcLoader, trc_loader, TRC, LOADER, GObject)

TrcLoader *trc_loader_new (GFile *const *files, guint n_files);

/* Starts from the files, offsets and rules of @document. If only the rules are then changed,
 * loading derives a new model from the same events, and parses nothing. */
TrcLoader *trc_loader_new_from_document (TrcDocument *document);

void trc_loader_add_file (TrcLoader *self, GFile *file);
void trc_loader_set_offset (TrcLoader *self, guint file_index, gint64 offset_ns);
void trc_loader_set_rules (TrcLoader *self, TrcRules *rules);

/* Gives the document a follower if it can have one: if it is one local file without an offset, not
 * packed, whose format can resume. An unfinished tail is then no damage while the file grows. */
void trc_loader_allow_following (TrcLoader *self);

/* For a capture that has only just begun: loading first waits until the file has its header. */
void trc_loader_await_header (TrcLoader *self);

/* Returns a loader of about the first @size bytes of the first file, whose document is partial; or
 * NULL if nothing is to be read. That loader fails unless the file can be read twice, and is so
 * much larger that its start is worth showing. */
TrcLoader *trc_loader_new_for_start (TrcLoader *self, gsize size);

/* A name for people, for the files together. */
char *trc_loader_dup_title (TrcLoader *self);

/* To be polled while a load runs. */
TrcProgress *trc_loader_get_progress (TrcLoader *self);

/* Fails only if a file cannot be read or holds no trace; the message then begins with its name.
 * Damage is in the document's problems. */
TrcDocument *trc_loader_load (TrcLoader *self, GCancellable *cancellable, GError **error);

/* The same, on a worker. */
void trc_loader_load_async (TrcLoader *self,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
TrcDocument *trc_loader_load_finish (TrcLoader *self, GAsyncResult *result, GError **error);
