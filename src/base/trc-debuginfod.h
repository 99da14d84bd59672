/* Downloads debug files from the debuginfod servers in DEBUGINFOD_URLS. Nothing else in Tracery
 * uses the network, and this is only for when the user asks. */

#pragma once

#include <gio/gio.h>

/* The servers for people, without passwords. Returns NULL if none is set. */
char *trc_debuginfod_dup_servers (void);

/* Puts the debug file of @build_id where trc-debug-files.h finds it, and also the program unless
 * that is at @path. It blocks. Fails with G_IO_ERROR_NOT_FOUND if no server has the debug file. */
gboolean trc_debuginfod_download (const char *build_id,
                                  const char *path,
                                  GCancellable *cancellable,
                                  GError **error);
