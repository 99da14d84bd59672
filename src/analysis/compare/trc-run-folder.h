/* A folder in which each trace is one run. */

#pragma once

#include <gio/gio.h>

/* Lists as GFile, by name, all but hidden files and notes in Markdown. It does not look whether
 * they can be read, so that a run that is ruined is not passed over. Fails if there are none, with
 * a message that begins with the folder's name. */
GPtrArray *trc_list_runs (GFile *folder, GCancellable *cancellable, GError **error);
