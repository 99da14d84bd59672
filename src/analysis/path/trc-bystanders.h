/* A trace without the flags of its events, which lacks some interrupts, credits a timer's wake-up
 * to whatever thread the timer came upon. This keeps a path from following such a bystander. */

#pragma once

#include "model/trc-waker.h"

/* It remembers what it has learnt of each thread, so it is for one worker. */
typedef struct _TrcBystanders TrcBystanders;

TrcBystanders *trc_bystanders_new (const TrcModel *model);
void trc_bystanders_free (TrcBystanders *self);

/* Like trc_model_find_waker() for a @sleep that was worked out from switches. A waker that may be a
 * bystander is a guess; or unknown, if interrupts are seen to wake that thread; or a timer, if the
 * thread slept for a time. */
TrcWaker trc_bystanders_find_waker (TrcBystanders *self, const TrcMark *sleep);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcBystanders, trc_bystanders_free)
