#include "ui/trc-work.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/trc-self-marks.h"

#define WORKER_NICENESS 8
#define OWN_MAPPING_SIZE (64 << 10)
#define KEPT_FREE_SIZE (32 << 20)

typedef struct
{
  const TrcWork *work;
  GCancellable **slot;
  gpointer owner;
  gpointer data;
} Job;

static guint n_pending;

/* By default glibc keeps blocks of up to 32 MB, such as the pages of lanes, in a worker's arena. It
 * gives them back all at once under a lock, which the main thread needs to free a result. */
void
trc_work_init (void)
{
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_SIZE);
  mallopt (M_TRIM_THRESHOLD, KEPT_FREE_SIZE);
}

/* With all cores busy, the main thread would else wait its turn for tens of milliseconds. Linux
 * keeps this for each thread, and the helpers that it starts inherit it. */
static void
yield_to_main_thread (void)
{
  setpriority (PRIO_PROCESS, (id_t) gettid (),
               getpriority (PRIO_PROCESS, (id_t) getpid ()) + WORKER_NICENESS);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  Job *job = task_data;
  TRC_MARK_BLOCK (job->work->name);

  yield_to_main_thread ();
  if (!g_cancellable_is_cancelled (cancellable))
    job->work->run (job->data, cancellable);
  g_task_return_boolean (task, TRUE);
}

typedef struct
{
  gpointer data;
  GDestroyNotify free;
} Release;

static void
release_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  const Release *release = task_data;
  TRC_MARK_BLOCK ("Free");

  yield_to_main_thread ();
  release->free (release->data);
  g_task_return_boolean (task, TRUE);
}

void
trc_work_release (gpointer data, GDestroyNotify free_func)
{
  g_autoptr (GTask) task = NULL;

  if (data == NULL)
    return;

  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, g_memdup2 (&(Release){ data, free_func }, sizeof (Release)), g_free);
  g_task_run_in_thread (task, release_in_thread);
}

void
trc_work_release_object (gpointer object)
{
  trc_work_release (object, g_object_unref);
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Job *job = user_data;

  if (g_task_propagate_boolean (G_TASK (result), NULL))
    {
      TRC_MARK_BLOCK (job->work->name);

      g_clear_object (job->slot);
      job->work->finish (job->owner, job->data);
    }

  n_pending--;
  trc_work_release (job->data, job->work->free);
}

void
trc_work_start (const TrcWork *work, GCancellable **slot, gpointer owner, gpointer data)
{
  g_autoptr (GTask) task = NULL;
  Job *job = g_new (Job, 1);

  trc_work_cancel (slot);
  *slot = g_cancellable_new ();
  *job = (Job){ work, slot, owner, data };
  n_pending++;

  task = g_task_new (NULL, *slot, done_cb, job);
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run_in_thread);
}

void
trc_work_cancel (GCancellable **slot)
{
  g_cancellable_cancel (*slot);
  g_clear_object (slot);
}

static void
steps_ended_cb (gpointer data)
{
  n_pending--;
}

guint
trc_work_add_steps (GSourceFunc step, gpointer data)
{
  n_pending++;
  return g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, step, data, steps_ended_cb);
}

guint
trc_work_add_delayed (guint delay_ms, GSourceFunc func, gpointer data)
{
  n_pending++;
  return g_timeout_add_full (G_PRIORITY_DEFAULT, delay_ms, func, data, steps_ended_cb);
}

gboolean
trc_work_is_pending (void)
{
  return n_pending > 0;
}

void
trc_work_hold_application (void)
{
  if (g_application_get_default () != NULL)
    g_application_hold (g_application_get_default ());
}

void
trc_work_release_application (void)
{
  if (g_application_get_default () != NULL)
    g_application_release (g_application_get_default ());
}
