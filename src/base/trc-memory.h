/* Arrays with an entry for each mark. */

#pragma once

#include <glib.h>

/* Asks for huge pages for a fresh @block, if it is large, and returns it. They are filled sooner,
 * and above all freed sooner: while the kernel takes back small ones, the main thread cannot
 * allocate, and that is 60 ms for 500 MB. */
gpointer trc_prefer_huge_pages (gpointer block, gsize size);

/* For a part of a block that will never be used, but that a huge page may have filled. */
void trc_give_back_pages (gpointer start, gsize size);

#define trc_new_large(type, length) \
  ((type *) trc_prefer_huge_pages (g_new (type, length), sizeof (type) * (length)))

/* A GArray of @length guint32, which have no values yet. */
GArray *trc_new_large_list (guint length);
