/* Many small allocations that end together. */

#pragma once

#include <glib.h>

/* Starts zeroed. Not for sharing between threads. */
typedef struct
{
  GSList *blocks; /* The newest first. */
  gsize used;
  gsize capacity;
} TrcArena;

/* Returns zeroed memory, aligned to 8 bytes. */
gpointer trc_arena_alloc (TrcArena *self, gsize size);

/* Ends all allocations, and keeps the largest block for the next ones. */
void trc_arena_reset (TrcArena *self);
void trc_arena_clear (TrcArena *self);
