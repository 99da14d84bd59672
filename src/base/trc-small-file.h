/* Reads a file that people wrote or picked, which may be anything: a trace, or a device. */

#pragma once

#include <gio/gio.h>

/* Returns the bytes with a NUL after them. Fails with G_IO_ERROR_MESSAGE_TOO_LARGE, and a message
 * that names the limit, as soon as it has read more than @limit_mib. */
char *trc_read_small_file (GFile *file,
                           guint limit_mib,
                           gsize *length,
                           GCancellable *cancellable,
                           GError **error);
