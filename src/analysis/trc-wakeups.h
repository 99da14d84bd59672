/* Wake-ups as steps from one mark to another, for walking along them. The cost of each function is
 * bounded, so the main thread may call them. */

#pragma once

#include "model/trc-waker.h"

/* The state that @mark is, or the run that it shows if it is a slice of a CPU. */
gboolean trc_find_own_state (const TrcModel *model, const TrcMark *mark, TrcMark *state);

/* Where @waker, that of @state, is on the timeline: the state of its thread, or its interrupt. For
 * a thread that was preempted, it is the run that this cut off. May be TRC_MARK_NONE. */
TrcMarkId trc_find_waker_mark (const TrcModel *model, const TrcMark *state, const TrcWaker *waker);

/* Lists as TrcMark the waits for a CPU that @run began by waking their threads. Of a long run it
 * searches only the start, and then clears @is_complete. */
GArray *trc_list_woken (const TrcModel *model, const TrcMark *run, gboolean *is_complete);
