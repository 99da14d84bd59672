/* Finds the thread that a blocked thread waits for: from its system call, else by breakpoints, and
 * else by a guess. */

#pragma once

#include "recorder/sampler/trc-observation-private.h"
#include "recorder/trc-proc-private.h"

/* Returns the word that @call waits on, or 0 if it is no such call. */
guint64 trc_call_get_futex (const TrcProcCall *call);

/* For a join, a pthread mutex, or the wait for a certain child. */
TrcHolder trc_holder_read (GPid pid, GPid tid, const TrcProcCall *call);

/* Counts which threads write to a futex. The one that ends the wait must. */
typedef struct _TrcFutexWatch TrcFutexWatch;

/* Watches all threads of @pid but @tid. Returns NULL if it cannot. */
TrcFutexWatch *trc_futex_watch_new (GPid pid, GPid tid, guint64 futex);
void trc_futex_watch_free (TrcFutexWatch *self);

/* The tids of those that have written. */
GArray *trc_futex_watch_list_writers (TrcFutexWatch *self);

/* Remembers the latest stacks of all threads. The guess is the thread that gave up a long-held
 * stack just as the wait ended. */
typedef struct _TrcHolderGuesser TrcHolderGuesser;

/* A guess needs to know this much of what came after the wait. */
#define TRC_GUESS_DELAY_NS (150 * TRC_NS_PER_MS)

TrcHolderGuesser *trc_holder_guesser_new (void);
void trc_holder_guesser_free (TrcHolderGuesser *self);

/* For a sample, block or wait that has its stack, and for the end of a thread. */
void trc_holder_guesser_note (TrcHolderGuesser *self, const TrcObservation *observation);

/* Forgets the threads that ended before @time_ns. */
void trc_holder_guesser_prune (TrcHolderGuesser *self, gint64 time_ns);

TrcHolder trc_holder_guesser_guess (TrcHolderGuesser *self, const TrcObservation *wait);
