#include "base/trc-memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

gpointer
trc_prefer_huge_pages (gpointer block, gsize size)
{
  gsize lead = -(guintptr) block % HUGE_PAGE_SIZE;

  if (size >= 2 * HUGE_PAGE_SIZE)
    madvise ((char *) block + lead, (size - lead) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);

  return block;
}

void
trc_give_back_pages (gpointer start, gsize size)
{
  gsize page_size = (gsize) getpagesize (), lead = -(guintptr) start % page_size;

  if (size >= lead + page_size)
    madvise ((char *) start + lead, (size - lead) / page_size * page_size, MADV_DONTNEED);
}

GArray *
trc_new_large_list (guint length)
{
  GArray *list = g_array_sized_new (FALSE, FALSE, sizeof (guint32), length);

  trc_prefer_huge_pages (list->data, sizeof (guint32) * length);
  return g_array_set_size (list, length);
}
