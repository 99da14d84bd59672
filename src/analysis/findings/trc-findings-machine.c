/* How busy the CPUs and GPUs were, and the longest waits that a scheduler saw. */

#include <glib/gi18n.h>

#include "analysis/findings/trc-findings-private.h"
#include "analysis/findings/trc-mark-survey.h"
#include "analysis/statistics/trc-busy.h"
#include "analysis/trc-mark-facts.h"

#define MAX_GPUS 2
#define MAX_GPU_MARKS 4000000u
#define IDLE_SHARE 0.1

/* A shorter wait is what a scheduler does all the time. */
#define MIN_WAIT_NS TRC_NS_PER_MS
#define MIN_WAIT_SHARE 0.001

/* On an idle machine, a wait must have this share of the range or this length. */
#define MIN_IDLE_WAIT_SHARE 0.01
#define MIN_IDLE_WAIT_NS (50 * TRC_NS_PER_MS)

#define MAX_STATES 4000000u

static gboolean
is_gpu_stream (const TrcRow *row)
{
  return row->type == TRC_ROW_MARKS && row->process->command_line != NULL &&
         strstr (row->process->command_line, "GPU") != NULL &&
         g_ascii_strncasecmp (trc_row_get_name (row), "stream", strlen ("stream")) == 0;
}

/* Returns whether @process is a GPU that could be measured. */
static gboolean
add_gpu (TrcInquiry *self, const TrcProcess *process)
{
  g_autoptr (GPtrArray) streams = g_ptr_array_new ();
  g_autoptr (TrcRowSet) rows = NULL;
  g_autoptr (TrcBusy) busy = NULL;
  TrcRange range = trc_inquiry_get_range (self);
  gint64 length_ns = trc_range_get_length (range), idle_ns;
  guint64 n_marks = 0;
  const char *share, *gap;
  TrcFinding *finding;

  for (guint i = 0; i < process->rows->len; i++)
    if (is_gpu_stream (process->rows->pdata[i]) &&
        trc_selection_has_row (&self->selection, process->rows->pdata[i]))
      {
        g_ptr_array_add (streams, process->rows->pdata[i]);
        n_marks += ((const TrcRow *) process->rows->pdata[i])->length;
      }

  if (n_marks == 0 || n_marks > MAX_GPU_MARKS || length_ns == 0)
    return FALSE;

  rows = trc_row_set_new (self->model, (const TrcRow *const *) streams->pdata, streams->len);
  busy = trc_busy_new (self->model, &(TrcSelection){ range, NULL, rows }, self->cancellable);
  if (busy == NULL || busy->together.n_gaps == 0)
    return FALSE;

  idle_ns = length_ns - busy->together.busy_ns;
  share = trc_inquiry_format_share (self, (double) idle_ns, (double) length_ns);
  gap = trc_inquiry_format_duration (self, trc_range_get_length (busy->together.gaps[0]));
  if (idle_ns > length_ns / 2 &&
      trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME, _ ("The GPU was %s idle"), share))
    finding = trc_inquiry_add (self, TRC_FINDING_GPU, NULL, idle_ns,
                               _ ("The longest gap in its work was %s."), gap);
  else
    finding = trc_inquiry_add (self, TRC_FINDING_GPU, NULL, idle_ns,
                               /* Translators: a percentage, and a duration. */
                               _ ("The GPU was idle for %s of the time; the longest gap was %s."),
                               share, gap);

  finding->time = busy->together.gaps[0];
  finding->row = streams->pdata[0];
  finding->where = trc_process_dup_program (process);
  return TRUE;
}

/* A filter would make all that it leaves out look idle, here and for CPUs. */
void
trc_inquire_into_gpus (TrcInquiry *self)
{
  guint n_gpus = 0;

  for (guint i = 0;
       i < self->model->processes->len && n_gpus < MAX_GPUS && self->selection.matches == NULL; i++)
    n_gpus += (guint) add_gpu (self, self->model->processes->pdata[i]);
}

/* Adds up at most @allowance states, and scales them. */
static double
measure_running (const TrcInquiry *self, const TrcThread *thread, TrcRange range, guint allowance)
{
  const TrcModel *model = self->model;
  TrcRun run = trc_selection_find_marks (&(TrcSelection){ range }, model, thread->states, 0);
  guint stride = run.end > run.first ? (run.end - run.first) / allowance | 1 : 1;
  double running_ns = 0;

  if (trc_range_equal (range, model->time))
    return (double) thread->running_ns;

  self->result->is_estimate |= stride > 1;
  for (guint i = run.first; i < run.end; i += stride)
    {
      TrcMarkId id = trc_lane_get_mark (&thread->states->lanes[0], i);

      if (trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, id)) ==
          TRC_THREAD_RUNNING)
        running_ns += (double) trc_measure_time_in (trc_marks_get_time (&model->marks, id), range);
    }

  return running_ns * stride;
}

static gboolean
has_states (const TrcThread *thread)
{
  return thread->states != NULL && thread->states->n_lanes > 0;
}

static guint
count_cpus (const TrcModel *model)
{
  g_autoptr (GHashTable) cpus = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_MARKS && row->thread == NULL && row->cpu != TRC_CPU_NONE)
        g_hash_table_add (cpus, GUINT_TO_POINTER (row->process->machine << 16 | (guint) row->cpu));
    }

  return g_hash_table_size (cpus);
}

static void
add_busiest (TrcInquiry *self, const TrcThread *thread, double running_ns)
{
  g_autofree char *program = trc_process_dup_program (thread->process);
  const char *name = program != NULL ? program : thread->name != NULL ? thread->name : "?";
  TrcRange range = trc_inquiry_get_range (self);
  TrcFinding *finding = trc_inquiry_add (
      self, TRC_FINDING_CPU, name, (gint64) running_ns,
      trc_process_is_profiler (thread->process)
          /* Translators: in both, a program, a duration and a percentage. */
          ? _ ("The busiest thread was the tracer’s own: %s ran for %s, %s of the time.")
          : _ ("A thread of %s ran for %s, %s of the time."),
      trc_inquiry_shorten (self, name), trc_inquiry_format_duration (self, (gint64) running_ns),
      trc_inquiry_format_share (self, running_ns, (double) trc_range_get_length (range)));

  finding->time = (TrcRange){ MAX (range.begin_ns, thread->life.begin_ns),
                              MIN (range.end_ns, thread->life.end_ns) };
  finding->row = thread->states;
  finding->where = trc_row_dup_thread_words (thread->states);
}

void
trc_inquire_into_cpus (TrcInquiry *self)
{
  const GPtrArray *threads = self->model->threads;
  TrcRange range = trc_inquiry_get_range (self);
  guint n_cpus = count_cpus (self->model);
  double all_ns = 0, most_ns[2] = { 0 }, length_ns = (double) trc_range_get_length (range);
  const TrcThread *busiest[2] = { NULL }; /* Of programs, and of profilers. */
  const char *share;

  if (n_cpus == 0 || trc_selection_is_filtered (&self->selection))
    return;

  for (guint i = 0; i < threads->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const TrcThread *thread = threads->pdata[i];
      double running_ns = has_states (thread) ? measure_running (self, thread, range,
                                                                 MAX_STATES / threads->len + 64)
                                              : 0;
      int kind =
          running_ns > MIN (most_ns[0], most_ns[1]) && trc_process_is_profiler (thread->process);

      all_ns += running_ns;
      if (running_ns > most_ns[kind])
        {
          most_ns[kind] = running_ns;
          busiest[kind] = thread;
        }
    }

  if (all_ns == 0)
    return;

  share = trc_inquiry_format_share (self, all_ns, n_cpus * length_ns);
  if (MAX (most_ns[0], most_ns[1]) < IDLE_SHARE * length_ns &&
      all_ns < IDLE_SHARE * n_cpus * length_ns)
    {
      TrcFinding *finding = trc_inquiry_add (
          self, TRC_FINDING_CPU, NULL, (gint64) MIN (all_ns, (double) TRC_TIME_LIMIT),
          _ ("The CPUs were %s busy, and no thread kept even one of them busy."), share);

      finding->time = range;
      self->is_idle = trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME, "%s",
                                                  _ ("The machine was mostly idle"));
      return;
    }

  trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME, _ ("The CPUs were %s busy"), share);
  if (busiest[1] != NULL && most_ns[1] > most_ns[0])
    add_busiest (self, busiest[1], most_ns[1]);
  if (busiest[0] != NULL)
    add_busiest (self, busiest[0], most_ns[0]);
}

typedef struct
{
  TrcInquiry *inquiry;
  const TrcRow *row;
  TrcLongest longest[TRC_N_THREAD_STATES];
} WaitSearch;

/* Sleep is the longest state of nearly every stretch, so the walk is as fine as the shortest wait.
 */
static void
offer_state_cb (const TrcCluster *cluster, gpointer user_data)
{
  WaitSearch *search = user_data;
  const TrcInquiry *self = search->inquiry;
  TrcThreadState state = trc_model_get_state (self->model, cluster->longest_signature_id);
  gint64 length_ns;

  /* The kernel's own threads idle in an uninterruptible sleep, and have no marks. */
  if (state != TRC_THREAD_RUNNABLE &&
      (state != TRC_THREAD_BLOCKED || search->row->thread->rows->len == 1))
    return;

  length_ns = trc_measure_time_in (trc_marks_get_time (&self->model->marks, cluster->longest),
                                   self->selection.range);
  if (length_ns > search->longest[state].time_ns &&
      !trc_marks_is_open (&self->model->marks, cluster->longest) &&
      trc_selection_matches_id (&self->selection, self->model, cluster->longest))
    search->longest[state] = (TrcLongest){ cluster->longest, length_ns };
}

void
trc_inquire_into_states (TrcInquiry *self)
{
  const GPtrArray *threads = self->model->threads;
  TrcRange range = trc_inquiry_get_range (self);
  gint64 least_ns =
      MAX (MIN_WAIT_NS, (gint64) (MIN_WAIT_SHARE * (double) trc_range_get_length (range)));
  WaitSearch search = { self };

  if (self->is_idle)
    least_ns = MAX (least_ns,
                    MIN (MIN_IDLE_WAIT_NS,
                         (gint64) (MIN_IDLE_WAIT_SHARE * (double) trc_range_get_length (range))));

  for (guint i = 0; i < threads->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const TrcThread *thread = threads->pdata[i];

      search.row = thread->states;
      if (has_states (thread) && trc_selection_has_row (&self->selection, thread->states) &&
          !trc_process_is_profiler (thread->process))
        trc_lane_walk (&thread->states->lanes[0], &self->model->marks, range, least_ns / 2,
                       offer_state_cb, &search);
    }

  for (int state = 0; state < TRC_N_THREAD_STATES; state++)
    if (search.longest[state].time_ns >= least_ns)
      trc_finding_set_mark (
          trc_inquiry_add (self, TRC_FINDING_WAIT, NULL, search.longest[state].time_ns,
                           state == TRC_THREAD_RUNNABLE ? _ ("The longest wait for a CPU was %s.")
                                                        : _ ("A thread was blocked for %s."),
                           trc_inquiry_format_duration (self, search.longest[state].time_ns)),
          self->model, search.longest[state].mark);
}

static gboolean
find_innermost (const TrcModel *model, const TrcThread *thread, gint64 time_ns, TrcMark *found)
{
  for (guint i = 0; i < thread->rows->len; i++)
    {
      const TrcRow *row = thread->rows->pdata[i];

      if (row->type != TRC_ROW_MARKS || row->kind != TRC_ROW_KIND_PLAIN || row->is_async)
        continue;

      for (guint depth = row->n_lanes; depth-- > 0;)
        if (trc_find_nearest (model, row, depth, time_ns, 0, found) &&
            trc_model_get_kind (model, found->signature) == TRC_MARK_PROGRAM)
          return TRUE;
    }

  return FALSE;
}

void
trc_inquire_into_marked_sleep (TrcInquiry *self, const TrcThread *thread, TrcRange launch)
{
  const TrcModel *model = self->model;
  TrcRange range = trc_inquiry_get_range (self);
  TrcRun run = has_states (thread)
                   ? trc_selection_find_marks (&self->selection, model, thread->states, 0)
                   : (TrcRun){ 0 };
  TrcLongest longest = { TRC_MARK_NONE,
                         (gint64) (IDLE_SHARE * (double) trc_range_get_length (range)) };
  const char *name, *length;
  TrcMark around, parent;
  TrcFinding *finding;

  for (guint i = run.first; i < MIN (run.end, run.first + MAX_STATES); i++)
    {
      TrcMarkId id = trc_lane_get_mark (&thread->states->lanes[0], i);
      TrcRange time = trc_marks_get_time (&model->marks, id);

      if (trc_measure_time_in (time, range) > longest.time_ns &&
          trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, id)) !=
              TRC_THREAD_RUNNING &&
          find_innermost (model, thread, time.begin_ns + trc_range_get_length (time) / 2,
                          &around) &&
          trc_selection_matches_id (&self->selection, model, around.id))
        longest = (TrcLongest){ around.id, trc_measure_time_in (time, range) };
    }

  if (longest.mark == TRC_MARK_NONE)
    return;

  around = trc_model_locate_mark (model, longest.mark);
  name = around.signature->name->text;
  length = trc_inquiry_format_duration (self, longest.time_ns);

  g_clear_pointer (&self->result->headline, g_free);
  trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME,
                              /* Translators: a headline; two durations, and a mark's name. */
                              _ ("Launch took %s, %s of it waiting in “%s”"),
                              trc_inquiry_format_duration (self, trc_range_get_length (launch)),
                              length, trc_inquiry_shorten (self, name));

  if (trc_find_parent (model, &around, &parent))
    {
      finding = trc_inquiry_add (self, TRC_FINDING_WAIT, name, longest.time_ns,
                                 /* Translators: a mark's name, and that of the mark around it. */
                                 _ ("The wait in “%s” was on the main thread, inside %s."),
                                 trc_inquiry_shorten (self, name),
                                 trc_inquiry_shorten (self, parent.signature->name->text));
      trc_finding_set_subject (finding, parent.signature->name->text);
    }
  else
    finding = trc_inquiry_add (self, TRC_FINDING_WAIT, name, longest.time_ns,
                               _ ("The wait in “%s” was on the main thread."),
                               trc_inquiry_shorten (self, name));

  trc_finding_set_mark (finding, model, longest.mark);
}
