/* The start of a large trace, to be shown while the whole loads. Every format keeps what it can
 * read of a file that is cut off, so most need nothing for this. */

#pragma once

#include "ir/trc-source.h"

/* Like trc_unpack_file(), for about @size bytes. It fails for what cannot be read twice, such as a
 * pipe, and for what is so small that the whole will soon be there. */
GPtrArray *trc_unpack_start (GFile *file,
                             const char *name,
                             gsize size,
                             GCancellable *cancellable,
                             GError **error);
