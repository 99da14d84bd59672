/* The one way in which files are mapped.
 *
 * A file may be truncated while it is open, as when someone records again to the same name. The
 * lost part then reads as zeros instead of raising SIGBUS, so code that reads a mapping for a
 * second time must check its bounds again. */

#pragma once

#include <gio/gio.h>

/* Maps the first @size bytes of @fd, which the caller may then close. */
GBytes *trc_mapping_new (int fd, gsize size, GError **error);

/* The same from @offset, which is a multiple of the page size. */
GBytes *trc_mapping_new_at (int fd, goffset offset, gsize size, GError **error);

/* FALSE once the process has so many that what can do without one of its own should. */
gboolean trc_mapping_has_room (void);

/* Whether a read has found the file behind @bytes, a mapping or a slice of one, truncated. */
gboolean trc_mapping_is_stale (GBytes *bytes);

/* Maps the pages of a range in one go, which is cheaper than a fault for every few. */
void trc_mapping_prefetch (GBytes *bytes, gsize offset, gsize length);
