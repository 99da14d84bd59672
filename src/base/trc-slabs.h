/* Room for many blocks that are made together and mostly end together, such as the chunks of a
 * store. They lie in slabs that are large enough for huge pages: see trc-memory.h. */

#pragma once

#include "base/trc-workers.h"

/* Any thread may take from it. */
typedef struct
{
  TrcLock lock;
  gpointer slab;
  gsize size;
  gsize used;
  gsize total; /* Of all its blocks. */
} TrcSlabs;

#define TRC_SLABS_INIT ((TrcSlabs){ PTHREAD_MUTEX_INITIALIZER })

/* Returns memory that is aligned to 8 bytes. It lasts until *@slab is released with
 * g_atomic_rc_box_release(). */
gpointer trc_slabs_alloc (TrcSlabs *self, gsize size, gpointer *slab);
void trc_slabs_clear (TrcSlabs *self);
