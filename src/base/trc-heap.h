/* Where the two programs get their memory. Within the budget, half of what the process may use,
 * that is the system's heap. Past it, new blocks lie in a file. See trc-malloc.c for how every
 * allocation comes here. */

#pragma once

#include <glib.h>

/* Memory is running out, and the file can take no more. It is called on any thread and inside
 * malloc(), so it may neither allocate nor lock. If @is_stuck, the block cannot be had, and it may
 * wait and return TRUE to have that tried again. */
typedef gboolean (*TrcShortageFunc) (gboolean is_stuck);

/* Until this is called, the heap is the system's alone. */
void trc_heap_start (TrcShortageFunc func);

/* FALSE in a program that has the heap of another, such as a user of libtracery. */
gboolean trc_heap_can_spill (void);

const char *trc_get_shortage_message (void);
