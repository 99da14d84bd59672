/* Stands in for malloc(), as glibc provides for. GLib aborts when an allocation fails, and much of
 * what grows with a trace is in its arrays and tables, or inside SQLite and the decompressors. Only
 * here can all of that be moved to a file, or a shortage be met before it is fatal.
 *
 * It is linked into the two programs, and not into libtracery or under a sanitizer, which have
 * the heap of another. */

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "base/trc-heap-private.h"

#define EXPORTED __attribute__ ((used, visibility ("default")))

/* The next in line need not be glibc's: it may be that of a heap profiler. */
static void
find_system (void)
{
  static gboolean is_searching;

  /* Old versions of dlsym() allocate, and can do without. */
  if (is_searching)
    return;

  is_searching = TRUE;
  trc_system_heap =
      (TrcSystemHeap){ dlsym (RTLD_NEXT, "malloc"),  dlsym (RTLD_NEXT, "calloc"),
                       dlsym (RTLD_NEXT, "realloc"), dlsym (RTLD_NEXT, "memalign"),
                       dlsym (RTLD_NEXT, "free"),    dlsym (RTLD_NEXT, "malloc_usable_size") };
}

/* The first allocation comes before any thread, and before any constructor of ours. */
static inline gboolean
has_system (void)
{
  if (G_UNLIKELY (trc_system_heap.malloc == NULL))
    find_system ();

  return trc_system_heap.malloc != NULL;
}

EXPORTED void *
malloc (size_t size)
{
  void *memory;

  if (!has_system ())
    return NULL;

  memory = trc_heap_is_within_budget (size) ? trc_system_heap.malloc (size) : NULL;
  return G_LIKELY (memory != NULL) ? memory : trc_heap_alloc_past_budget (size, 0, FALSE);
}

EXPORTED void *
calloc (size_t nmemb, size_t size)
{
  void *memory;

  if (!has_system () || !g_size_checked_mul (&size, nmemb, size))
    {
      errno = ENOMEM;
      return NULL;
    }

  memory = trc_heap_is_within_budget (size) ? trc_system_heap.calloc (1, size) : NULL;
  return G_LIKELY (memory != NULL) ? memory : trc_heap_alloc_past_budget (size, 0, TRUE);
}

/* GSlice takes its pages from here. */
EXPORTED int
posix_memalign (void **memptr, size_t alignment, size_t size)
{
  void *memory;

  if (alignment < sizeof (void *) || (alignment & (alignment - 1)) != 0 || !has_system ())
    return EINVAL;

  memory = trc_heap_is_within_budget (size) ? trc_system_heap.memalign (alignment, size) : NULL;
  if (memory == NULL)
    memory = trc_heap_alloc_past_budget (size, alignment, FALSE);
  if (memory == NULL)
    return ENOMEM;

  *memptr = memory;
  return 0;
}

EXPORTED void
free (void *ptr)
{
  if (G_UNLIKELY (trc_spill_holds (&trc_heap_spill, ptr)))
    trc_heap_free_spilled (ptr);
  else if (ptr != NULL && has_system ())
    trc_system_heap.free (ptr);
}

EXPORTED size_t
malloc_usable_size (void *ptr)
{
  if (trc_spill_holds (&trc_heap_spill, ptr))
    return trc_spill_get_size (ptr);

  return has_system () ? trc_system_heap.get_size (ptr) : 0;
}

EXPORTED void *
realloc (void *ptr, size_t size)
{
  gboolean is_spilled = trc_spill_holds (&trc_heap_spill, ptr);
  size_t old_size;
  void *memory;

  if (ptr == NULL)
    return malloc (size);

  old_size = malloc_usable_size (ptr);
  if (!is_spilled && (size <= old_size || trc_heap_is_within_budget (size)))
    {
      memory = trc_system_heap.realloc (ptr, size);
      if (memory != NULL || size == 0)
        return memory;
    }
  else if (size <= old_size && size > old_size / 2)
    return ptr;

  memory = malloc (MAX (size, 1));
  if (memory != NULL)
    {
      memcpy (memory, ptr, MIN (size, old_size));
      free (ptr);
    }

  return memory;
}
