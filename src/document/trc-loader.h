/* Loads files into one document: unpacks them, recognises them, reads them and derives the model.
 */

#pragma once

#include "document/trc-document.h"

#define TRC_TYPE_LOADER (trc_loader_get_type ())

G_DECLARE_FINAL_TYPE (TrcLoader, trc_loader, TRC, LOADER, GObject)

TrcLoader *trc_loader_new (GFile *const *files, guint n_files);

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
