/* The model has several rows for a thread: its states, its marks, its samples and its events. The
 * window shows them as the parts of one row. */

#pragma once

#include "ui/layout/trc-outline.h"

/* Links the parts of each thread under @heading, and gathers them where the first of them is. */
void trc_join_thread_parts (TrcItem *heading);

/* The first part of the main thread under @heading, or NULL. */
TrcItem *trc_find_main_thread (const TrcItem *heading);

/* Moves all parts of the thread of @item, which must be together in @rows, to @position. */
void trc_move_thread_parts (GPtrArray *rows, const TrcItem *item, guint position);

/* Where those parts are in @rows. */
TrcRun trc_find_thread_parts (const GPtrArray *rows, const TrcItem *item);
