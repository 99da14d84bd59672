#include "base/trc-arena.h"

#define FIRST_BLOCK_SIZE 2048

gpointer
trc_arena_alloc (TrcArena *self, gsize size)
{
  size = (size + 7) & ~(gsize) 7;

  if (self->blocks == NULL || size > self->capacity - self->used)
    {
      self->capacity = MAX (MAX (size, FIRST_BLOCK_SIZE), 2 * self->capacity);
      self->blocks = g_slist_prepend (self->blocks, g_malloc (self->capacity));
      self->used = 0;
    }

  self->used += size;
  return memset ((char *) self->blocks->data + self->used - size, 0, size);
}

void
trc_arena_reset (TrcArena *self)
{
  if (self->blocks != NULL)
    g_clear_slist (&self->blocks->next, g_free);
  self->used = 0;
}

void
trc_arena_clear (TrcArena *self)
{
  g_slist_free_full (self->blocks, g_free);
  *self = (TrcArena){ 0 };
}
