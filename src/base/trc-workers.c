/* Helper threads take jobs from whoever has some. They stay between calls, since a pass runs
 * thousands of rounds that are each shorter than starting a thread, or even waking one. */

#include "base/trc-workers.h"

#include <sched.h>

#define MAX_THREADS 16

/* How long a thread looks for work before it sleeps, and how long a helper sleeps before it ends.
 */
#define SPIN_US 500
#define IDLE_S 2

typedef struct _Queue
{
  atomic_uint next;
  guint n_jobs;
  TrcJobFunc func;
  gpointer user_data;
  GCancellable *cancellable;

  atomic_uint n_helpers;
  struct _Queue *older;
} Queue;

static struct
{
  TrcLock lock;
  pthread_cond_t has_work;
  pthread_cond_t has_left;
  Queue *queues;
  guint n_helpers;
  atomic_uint n_offers; /* Ever. */
} pool = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER };

static gboolean
has_jobs (Queue *queue)
{
  return queue->next < queue->n_jobs && !g_cancellable_is_cancelled (queue->cancellable);
}

static void
work (Queue *queue)
{
  for (guint index; has_jobs (queue) && (index = queue->next++) < queue->n_jobs;)
    queue->func (index, queue->user_data);
}

static void
spin_while_equal (const atomic_uint *number, guint value)
{
  gint64 end_us = g_get_monotonic_time () + SPIN_US;

  while (*number == value && g_get_monotonic_time () < end_us)
    sched_yield ();
}

/* Returns NULL once there has long been none. */
static Queue *
join_queue (void)
{
  TRC_HOLD (&pool.lock);
  struct timespec end;

  clock_gettime (CLOCK_REALTIME, &end);
  end.tv_sec += IDLE_S;

  for (;;)
    {
      guint n_offers = pool.n_offers;

      for (Queue *queue = pool.queues; queue != NULL; queue = queue->older)
        if (has_jobs (queue))
          {
            queue->n_helpers++;
            return queue;
          }

      pthread_mutex_unlock (&pool.lock);
      spin_while_equal (&pool.n_offers, n_offers);
      pthread_mutex_lock (&pool.lock);

      if (pool.n_offers == n_offers &&
          pthread_cond_timedwait (&pool.has_work, &pool.lock, &end) != 0 &&
          pool.n_offers == n_offers)
        {
          pool.n_helpers--;
          return NULL;
        }
    }
}

static void
leave_queue (Queue *queue)
{
  TRC_HOLD (&pool.lock);

  queue->n_helpers--;
  pthread_cond_broadcast (&pool.has_left);
}

static void *
help (void *data)
{
  g_autofree cpu_set_t *allowed = data;

  sched_setaffinity (0, sizeof *allowed, allowed);
  for (Queue *queue; (queue = join_queue ()) != NULL; leave_queue (queue))
    work (queue);

  return NULL;
}

/* It starts on another CPU. The kernel may leave it beside its busy parent for a tenth of a second.
 */
static gboolean
start_helper (void)
{
  cpu_set_t *allowed = g_new0 (cpu_set_t, 1), others;
  pthread_attr_t attributes;
  pthread_t thread;
  gboolean has_started;

  sched_getaffinity (0, sizeof *allowed, allowed);
  others = *allowed;
  CPU_CLR (sched_getcpu (), &others);

  pthread_attr_init (&attributes);
  pthread_attr_setdetachstate (&attributes, PTHREAD_CREATE_DETACHED);
  if (CPU_COUNT (&others) > 0)
    pthread_attr_setaffinity_np (&attributes, sizeof others, &others);
  has_started = pthread_create (&thread, &attributes, help, allowed) == 0;
  pthread_attr_destroy (&attributes);

  if (!has_started)
    g_free (allowed);
  return has_started;
}

/* A program that uses libtracery may fork, and its child has no helpers. */
static void
forget_helpers (void)
{
  memset (&pool, 0, sizeof pool);
  trc_lock_init (&pool.lock);
  pthread_cond_init (&pool.has_work, NULL);
  pthread_cond_init (&pool.has_left, NULL);
}

static void
offer (Queue *queue)
{
  TRC_HOLD (&pool.lock);
  static guint n_cores;

  if (n_cores == 0)
    {
      n_cores = MIN (g_get_num_processors (), MAX_THREADS);
      pthread_atfork (NULL, NULL, forget_helpers);
    }

  queue->older = pool.queues;
  pool.queues = queue;
  pool.n_offers++;
  pthread_cond_broadcast (&pool.has_work);

  /* The caller works too, so a thread that cannot be started only costs time. */
  while (pool.n_helpers + 1 < MIN (queue->n_jobs, n_cores) && start_helper ())
    pool.n_helpers++;
}

static void
withdraw (Queue *queue)
{
  TRC_HOLD (&pool.lock);
  Queue **link = &pool.queues;

  while (*link != queue)
    link = &(*link)->older;
  *link = queue->older;

  while (queue->n_helpers > 0)
    pthread_cond_wait (&pool.has_left, &pool.lock);
}

void
trc_run_jobs (guint n_jobs, TrcJobFunc func, gpointer user_data, GCancellable *cancellable)
{
  Queue queue = { 0, n_jobs, func, user_data, cancellable };

  if (n_jobs < 2)
    {
      work (&queue);
      return;
    }

  offer (&queue);
  work (&queue);
  spin_while_equal (&queue.n_helpers, 1);
  withdraw (&queue);
}
