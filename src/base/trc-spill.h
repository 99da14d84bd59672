/* A heap in a file without a name. The kernel keeps in memory as much of it as there is room for,
 * and counts none of it against the process. Any thread may use it, and nothing here calls
 * malloc(). */

#pragma once

#include <glib.h>

#include "base/trc-workers.h"

/* Eight classes of size for each doubling, up to 64 GiB. */
#define TRC_SPILL_MAX_SIZE (G_GUINT64_CONSTANT (1) << 36)
#define TRC_SPILL_N_CLASSES 256

typedef struct _TrcSpillBlock TrcSpillBlock;

typedef struct
{
  _Atomic (char *) start;   /* NULL until the first block is asked for. */
  atomic_size_t capacity;   /* Of the mapping, which reaches far beyond the end of the file. */
  atomic_bool is_in_memory; /* Its folder is on a tmpfs. */

  TrcLock lock;
  int fd;
  gsize top;    /* All below has been handed out. */
  gsize backed; /* All below has been given room on the disk. */
  gsize n_idle; /* The bytes of large blocks that are free and still have that room. */
  TrcSpillBlock *free_blocks[TRC_SPILL_N_CLASSES];
} TrcSpill;

#define TRC_SPILL_INIT                          \
  {                                             \
    .lock = PTHREAD_MUTEX_INITIALIZER, .fd = -1 \
  }

/* Returns NULL if the disk has no room. @alignment is a power of two. If @is_zeroed is not NULL,
 * it is set to whether the block holds only zeros. */
gpointer trc_spill_alloc (TrcSpill *self, gsize size, gsize alignment, gboolean *is_zeroed);
void trc_spill_free (TrcSpill *self, gpointer memory);

/* How much may be used of a block, which is at least what was asked for. */
gsize trc_spill_get_size (gconstpointer memory);

static inline gboolean
trc_spill_holds (TrcSpill *self, gconstpointer memory)
{
  gsize capacity = self->capacity;

  return (guintptr) memory - (guintptr) self->start < capacity;
}
