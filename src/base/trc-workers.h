/* All that worker threads use to synchronise. It is built on pthreads and C11 atomics, because
 * ThreadSanitizer cannot see GLib's locks. */

#pragma once

#include <gio/gio.h>
#include <pthread.h>
#include <stdatomic.h>

typedef pthread_mutex_t TrcLock;
typedef TrcLock TrcLocker;

static inline void
trc_lock_init (TrcLock *self)
{
  pthread_mutex_init (self, NULL);
}

static inline void
trc_lock_clear (TrcLock *self)
{
  pthread_mutex_destroy (self);
}

static inline TrcLocker *
trc_locker_new (TrcLock *lock)
{
  pthread_mutex_lock (lock);
  return lock;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcLocker, pthread_mutex_unlock)

/* A declaration that holds @lock until the end of the block. */
#define TRC_HOLD(lock) G_GNUC_UNUSED g_autoptr (TrcLocker) locker_ = trc_locker_new (lock)

typedef void (*TrcJobFunc) (guint index, gpointer user_data);

/* Calls @func once for each index below @n_jobs, on all cores, and returns when all have ended.
 * Jobs start in order, and may run jobs themselves. Once @cancellable, which may be NULL, is
 * cancelled, no more start. */
void trc_run_jobs (guint n_jobs, TrcJobFunc func, gpointer user_data, GCancellable *cancellable);

typedef enum
{
  TRC_STAGE_UNPACKING,
  TRC_STAGE_READING,
  TRC_STAGE_INDEXING,
} TrcStage;

/* How far a load has come. Workers write it and any thread may poll it. Starts zeroed. */
typedef struct
{
  atomic_int stage;
  atomic_uint_least64_t done;
  atomic_uint_least64_t total;
} TrcProgress;

void trc_progress_begin_stage (TrcProgress *self, TrcStage stage, guint64 total);
void trc_progress_advance (TrcProgress *self, guint64 amount);

/* Returns the share of the whole load that is done, from 0 to 1. */
double trc_progress_get_fraction (TrcProgress *self);
const char *trc_progress_get_label (TrcProgress *self);
