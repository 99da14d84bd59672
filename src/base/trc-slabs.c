#include "base/trc-slabs.h"

#include "base/trc-memory.h"

/* Smaller traces get a slab for each block, so that they waste nothing. */
#define FIRST_TOTAL ((gsize) 8 << 20)
#define MAX_SLAB_SIZE ((gsize) 32 << 20)

gpointer
trc_slabs_alloc (TrcSlabs *self, gsize size, gpointer *slab)
{
  TRC_HOLD (&self->lock);

  size = (size + 7) & ~(gsize) 7;
  if (self->slab == NULL || size > self->size - self->used)
    {
      g_clear_pointer (&self->slab, g_atomic_rc_box_release);
      self->size = MAX (size, self->total < FIRST_TOTAL ? 0 : MIN (self->total, MAX_SLAB_SIZE));
      self->slab = trc_prefer_huge_pages (g_atomic_rc_box_alloc (self->size), self->size);
      self->used = 0;
    }

  *slab = g_atomic_rc_box_acquire (self->slab);
  self->used += size;
  self->total += size;
  return (char *) self->slab + self->used - size;
}

void
trc_slabs_clear (TrcSlabs *self)
{
  if (self->slab != NULL)
    trc_give_back_pages ((char *) self->slab + self->used, self->size - self->used);

  g_clear_pointer (&self->slab, g_atomic_rc_box_release);
  trc_lock_clear (&self->lock);
}
