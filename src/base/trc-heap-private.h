/* What trc-malloc.c needs of the heap. */

#pragma once

#include "base/trc-heap.h"
#include "base/trc-spill.h"

/* So much may a thread ask for before that is counted. */
#define TRC_HEAP_UNCOUNTED ((gsize) 64 << 10)

typedef struct
{
  void *(*malloc) (size_t size);
  void *(*calloc) (size_t length, size_t size);
  void *(*realloc) (void *memory, size_t size);
  void *(*memalign) (size_t alignment, size_t size);
  void (*free) (void *memory);
  size_t (*get_size) (void *memory);
} TrcSystemHeap;

extern TrcSystemHeap trc_system_heap;
extern TrcSpill trc_heap_spill;

/* Blocks of this size and more are past the budget. */
extern atomic_size_t trc_heap_threshold;

/* Notes that @n_bytes have been asked for, of which the last @size are still to be allocated.
 * Returns whether those are within the budget. */
gboolean trc_heap_count (gsize n_bytes, gsize size);

static inline gboolean
trc_heap_is_within_budget (gsize size)
{
  static _Thread_local gsize n_uncounted;
  gsize n_bytes = n_uncounted + size;

  n_uncounted = n_bytes > TRC_HEAP_UNCOUNTED ? 0 : n_bytes;
  return G_UNLIKELY (n_bytes > TRC_HEAP_UNCOUNTED)
             ? trc_heap_count (n_bytes, size)
             : size < atomic_load_explicit (&trc_heap_threshold, memory_order_relaxed);
}

/* Also for a block that the system has refused. @alignment may be 0. */
gpointer trc_heap_alloc_past_budget (gsize size, gsize alignment, gboolean is_zeroed);
void trc_heap_free_spilled (gpointer memory);
