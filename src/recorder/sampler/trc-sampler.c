#include "recorder/sampler/trc-sampler-private.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "base/trc-workers.h"
#include "capture/trc-capture-ending.h"
#include "capture/trc-capture-writer.h"
#include "recorder/sampler/trc-holder-private.h"
#include "recorder/sampler/trc-unwinder-private.h"
#include "recorder/sampler/trc-watcher-private.h"

/* A build can start thousands of programs that cannot be sampled. */
#define MAX_REMARKS 10

#ifdef __x86_64__
#define CAN_UNWIND TRUE
#else
#define CAN_UNWIND FALSE
#endif

struct _TrcSampler
{
  TraceryCaptureWriter *writer;
  TrcProcessMonitor *monitor;
  gboolean is_child;
  gboolean is_wanted;
  TrcSampleSource source;
  GPtrArray *remarks;
  gboolean has_stacks;

  TrcWatcher *watcher;
  TrcObservationQueue *watched;
  TrcObservationQueue *unwound;
  TrcNamer *namer;
  pthread_t watching;
  pthread_t unwinding;
  gboolean has_threads;
  atomic_bool is_stopping;

  /* Each is its thread's until that has ended. */
  guint64 n_lost;
  guint64 n_cut;
};

/* The state of the thread that unwinds. */
typedef struct
{
  TrcSampler *sampler;
  TrcUnwinder *unwinder;
  TrcHolderGuesser *guesser;
  GHashTable *blocked_stacks; /* By tid. */
  GQueue unguessed;           /* Waits, until enough is known of what followed them. */
} Unwinding;

/* Takes @reason over. */
static void
add_remark (TrcSampler *self, gint64 time_ns, char *reason)
{
  if (self->remarks->len < MAX_REMARKS)
    {
      tracery_capture_writer_add_metadata (self->writer, time_ns, TRC_REMARK_UNSAMPLED, reason);
      /* Translators: %s is the reason. */
      g_ptr_array_add (self->remarks, g_strdup_printf (_ ("Stacks were not sampled: %s"), reason));
    }

  g_free (reason);
}

/* Returns the reason if running threads will have no stacks. */
static char *
open_source (TrcSampler *self, TrcSampling sampling)
{
  if (!self->is_wanted)
    return sampling == TRC_SAMPLING_NONE ? NULL
                                         : g_strdup (_ ("Tracery can do so only on x86-64."));

  if (sampling == TRC_SAMPLING_AUTO)
    self->source.perf = trc_perf_new ();
  self->source.uses_ptrace = sampling == TRC_SAMPLING_PTRACE;
  if (self->source.perf != NULL || self->source.uses_ptrace)
    return NULL;

  if (!self->is_child)
    return g_strdup (
        _ ("without perf, a program that is already running shows only where it waits. Let Tracery "
           "start it, or allow perf with “sysctl kernel.perf_event_paranoid=2”."));

  self->source.timer = trc_timer_new ();
  if (self->source.timer != NULL)
    return NULL;

  /* Translators: a file, and the reason. */
  return g_strdup_printf (
      _ ("“%s” could not be used, so the capture shows only where threads wait: %s."),
      TRC_PRELOAD_NAME, g_strerror (errno));
}

static const char *
get_method (const TrcSampler *self)
{
  if (self->source.perf != NULL)
    return "perf";
  if (self->source.timer != NULL)
    return "timer";
  return self->source.uses_ptrace ? "ptrace" : "waits only";
}

TrcSampler *
trc_sampler_new (TrcSampling sampling, gboolean is_child, TraceryCaptureWriter *writer)
{
  TrcSampler *self = g_new0 (TrcSampler, 1);
  char *reason;

  self->writer = writer;
  self->is_child = is_child;
  self->is_wanted = CAN_UNWIND && sampling != TRC_SAMPLING_NONE;
  self->remarks = g_ptr_array_new_with_free_func (g_free);
  self->watched = trc_observation_queue_new ();
  self->unwound = trc_observation_queue_new ();

  reason = open_source (self, sampling);
  if (reason != NULL)
    add_remark (self, trc_observation_read_clock (), reason);
  if (self->is_wanted)
    tracery_capture_writer_add_metadata (writer, trc_observation_read_clock (), TRC_REMARK_SAMPLER,
                                         get_method (self));
  return self;
}

GStrv
trc_sampler_extend_environment (const TrcSampler *self, GStrv environment)
{
  return self->source.timer != NULL ? trc_timer_extend_environment (self->source.timer, environment)
                                    : environment;
}

static void *
watch_cb (void *data)
{
  TrcSampler *self = data;

  while (!self->is_stopping)
    g_usleep (trc_watcher_look (self->watcher) / TRC_NS_PER_US);

  self->n_lost = trc_watcher_finish (self->watcher);
  return NULL;
}

static void
guess_holders (Unwinding *self, gint64 known_ns)
{
  TrcObservation *wait;

  while ((wait = g_queue_peek_head (&self->unguessed)) != NULL &&
         wait->end_ns < known_ns - TRC_GUESS_DELAY_NS)
    {
      wait->holder = trc_holder_guesser_guess (self->guesser, wait);
      trc_observation_queue_push (self->sampler->unwound, g_queue_pop_head (&self->unguessed));
    }

  trc_holder_guesser_prune (self->guesser, known_ns - 2 * TRC_GUESS_DELAY_NS);
}

/* Returns whether @news goes on into the capture. */
static gboolean
unwind (Unwinding *self, TrcObservation *news)
{
  gpointer tid = GINT_TO_POINTER (news->tid);

  if (news->snapshot != NULL)
    self->sampler->n_cut += !trc_unwinder_unwind (self->unwinder, news);

  switch (news->type)
    {
    case TRC_OBSERVED_BLOCK:
      g_hash_table_insert (self->blocked_stacks, tid, g_bytes_ref (news->stack));
      trc_holder_guesser_note (self->guesser, news);
      return FALSE;
    case TRC_OBSERVED_WAIT:
      news->stack = g_bytes_ref (g_hash_table_lookup (self->blocked_stacks, tid));
      G_GNUC_FALLTHROUGH;
    case TRC_OBSERVED_SAMPLE:
      trc_holder_guesser_note (self->guesser, news);
      return TRUE;
    case TRC_OBSERVED_THREAD_END:
      g_hash_table_remove (self->blocked_stacks, tid);
      trc_holder_guesser_note (self->guesser, news);
      return FALSE;
    case TRC_OBSERVED_FORK:
    case TRC_OBSERVED_MAP:
    case TRC_OBSERVED_MAP_LIST:
    case TRC_OBSERVED_PROCESS_END:
      trc_unwinder_update_maps (self->unwinder, news);
      return FALSE;
    case TRC_OBSERVED_TIME:
    case TRC_OBSERVED_END:
      guess_holders (self, news->time_ns);
      return FALSE;
    default:
      return TRUE;
    }
}

static void *
unwind_cb (void *data)
{
  TrcSampler *sampler = data;
  Unwinding self = { sampler, trc_unwinder_new (sampler->unwound, sampler->namer),
                     trc_holder_guesser_new (),
                     g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref) };
  GQueue taken = G_QUEUE_INIT;

  for (gboolean has_ended = FALSE; !has_ended;)
    {
      TrcObservation *news;

      if (taken.length == 0)
        trc_observation_queue_take (sampler->watched, &taken, TRUE);

      news = g_queue_pop_head (&taken);
      has_ended = news->type == TRC_OBSERVED_END;
      if (!unwind (&self, news))
        trc_observation_free (news);
      else if (news->type == TRC_OBSERVED_WAIT && news->needs_guess)
        g_queue_push_tail (&self.unguessed, news);
      else
        trc_observation_queue_push (sampler->unwound, news);
    }

  g_hash_table_unref (self.blocked_stacks);
  trc_holder_guesser_free (self.guesser);
  trc_unwinder_free (self.unwinder);
  return NULL;
}

static void
end_unwinding (TrcSampler *self)
{
  trc_observation_queue_push (self->watched,
                              trc_observation_new (TRC_OBSERVED_END, 0, 0, G_MAXINT64));
  pthread_join (self->unwinding, NULL);
}

void
trc_sampler_start (TrcSampler *self, GPid pid, TrcProcessMonitor *monitor)
{
  int code;

  if (!self->is_wanted)
    return;

  self->watcher = trc_watcher_new (pid, self->is_child, self->source, self->watched);
  self->monitor = monitor;
  self->namer = trc_namer_new ();

  code = pthread_create (&self->unwinding, NULL, unwind_cb, self);
  if (code == 0 && (code = pthread_create (&self->watching, NULL, watch_cb, self)) != 0)
    end_unwinding (self);

  self->has_threads = code == 0;
  if (code != 0)
    add_remark (self, trc_observation_read_clock (), g_strdup (g_strerror (code)));
}

static void
write_stack (TrcSampler *self, const TrcObservation *news, TrcCaptureThread thread)
{
  gsize size;
  const guint64 *addresses = g_bytes_get_data (news->stack, &size);
  gsize depth = size / sizeof *addresses;

  self->has_stacks = TRUE;
  if (news->type == TRC_OBSERVED_SAMPLE)
    trc_capture_writer_add_thread_sample (self->writer, news->time_ns, news->cpu, thread,
                                          news->end_ns - news->time_ns, addresses, depth);
  else
    trc_capture_writer_add_wait (self->writer, thread, news->time_ns, news->end_ns,
                                 &(TrcCaptureWait){ .syscall = news->syscall,
                                                    .addresses = addresses,
                                                    .depth = depth,
                                                    .holder_pid = news->holder.pid,
                                                    .holder_tid = news->holder.tid,
                                                    .holder_is_guess = news->holder.is_guess });
}

static void
write_observation (TrcSampler *self, TrcObservation *news)
{
  TrcCaptureThread thread = { news->pid, news->tid, *news->name != '\0' ? news->name : NULL };
  const TrcMappedFile *map = &news->map;

  if (news->stack != NULL)
    write_stack (self, news, thread);
  else if (news->type == TRC_OBSERVED_STATE)
    trc_capture_writer_add_state (self->writer, thread, news->time_ns, news->end_ns, news->state);
  else if (news->type == TRC_OBSERVED_MAP)
    trc_capture_writer_add_map (self->writer, news->time_ns, news->pid, map->begin, map->end,
                                map->offset, map->inode, map->path, map->build_id);
  else if (news->type == TRC_OBSERVED_PROCESS)
    trc_process_monitor_suggest_name (self->monitor, news->pid, news->name, news->time_ns);
  else if (news->type == TRC_OBSERVED_UNSAMPLED)
    add_remark (self, news->time_ns, g_steal_pointer (&news->text));
}

void
trc_sampler_write (TrcSampler *self)
{
  GQueue taken;

  trc_observation_queue_take (self->unwound, &taken, FALSE);
  for (TrcObservation *news; (news = g_queue_pop_head (&taken)) != NULL;
       trc_observation_free (news))
    write_observation (self, news);

  if (self->namer != NULL)
    trc_namer_write (self->namer, self->writer, trc_observation_read_clock ());
}

/* Returns when watching ended. */
static gint64
stop (TrcSampler *self)
{
  gint64 end_ns;

  self->is_stopping = true;
  if (self->has_threads)
    pthread_join (self->watching, NULL);
  end_ns = trc_observation_read_clock ();

  g_clear_pointer (&self->watcher, trc_watcher_free);
  g_clear_pointer (&self->source.perf, trc_perf_free);
  g_clear_pointer (&self->source.timer, trc_timer_free);

  if (self->has_threads)
    end_unwinding (self);
  self->has_threads = FALSE;
  return end_ns;
}

static void
add_count (TrcSampler *self, const char *id, guint64 count, gint64 time_ns)
{
  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, count);

  if (count != 0)
    tracery_capture_writer_add_metadata (self->writer, time_ns, id, text);
}

gint64
trc_sampler_finish (TrcSampler *self)
{
  gint64 now_ns = stop (self);

  trc_sampler_write (self);
  if (self->namer != NULL)
    trc_namer_finish (self->namer, self->writer, now_ns);

  add_count (self, TRC_ENDING_LOST_SAMPLES, self->n_lost, now_ns);
  add_count (self, TRC_ENDING_CUT_STACKS, self->n_cut, now_ns);
  return now_ns;
}

void
trc_sampler_free (TrcSampler *self)
{
  stop (self);
  g_clear_pointer (&self->namer, trc_namer_free);
  trc_observation_queue_free (self->watched);
  trc_observation_queue_free (self->unwound);
  g_ptr_array_unref (self->remarks);
  g_free (self);
}

gboolean
trc_sampler_has_stacks (const TrcSampler *self)
{
  return self->has_stacks;
}

void
trc_sampler_list_remarks (const TrcSampler *self, GPtrArray *remarks)
{
  for (guint i = 0; i < self->remarks->len; i++)
    g_ptr_array_add (remarks, g_strdup (self->remarks->pdata[i]));
}
