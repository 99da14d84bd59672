/* The steps that derive a model, in order. */

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "model/derive/trc-counter-set.h"
#include "model/derive/trc-flows.h"
#include "model/derive/trc-reused-ids.h"
#include "model/derive/trc-row-order.h"
#include "model/derive/trc-started-program.h"
#include "model/derive/trc-strays.h"
#include "model/rules/trc-rule-engine.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-mark-messages.h"

static TrcModel *
new_empty_model (TrcStore *store, TrcRoleTable *roles, TrcRules *rules)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  model->marks =
      (TrcMarks){ trc_store_ref (store), g_array_new (FALSE, FALSE, sizeof (TrcDerivedMark)) };
  model->roles = trc_role_table_ref (roles);
  model->profile = trc_profile_new (store, roles);
  model->rules = rules != NULL ? trc_rules_ref (rules) : trc_rules_new ("", NULL);
  model->problems = trc_problems_new ();
  model->losses = g_array_new (FALSE, FALSE, sizeof (TrcRange));
  model->stray_ends = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  model->flows = g_array_new (FALSE, FALSE, sizeof (TrcFlow));
  model->messages = trc_mark_messages_new ();
  model->processes = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_process_free);
  model->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_thread_free);
  model->rows = g_ptr_array_new ();
  model->lanes = g_array_new (FALSE, FALSE, sizeof (TrcLaneEntry));
  model->process_names = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  return model;
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  return (((const TrcRange *) a)->begin_ns > ((const TrcRange *) b)->begin_ns) -
         (((const TrcRange *) a)->begin_ns < ((const TrcRange *) b)->begin_ns);
}

static void
merge_losses (const GArray *messages, GArray *ranges)
{
  guint n_kept = 0;

  for (guint i = 0; i < messages->len; i++)
    {
      const TrcMessage *loss = &g_array_index (messages, TrcMessage, i);

      if (loss->time_ns != TRC_TIME_NONE)
        g_array_append_vals (ranges,
                             &(TrcRange){ loss->time_ns, loss->time_ns + loss->duration_ns }, 1);
    }

  g_array_sort (ranges, compare_ranges);

  for (guint i = 0; i < ranges->len; i++)
    {
      TrcRange *all = (TrcRange *) ranges->data;

      if (n_kept > 0 && all[i].begin_ns <= all[n_kept - 1].end_ns)
        all[n_kept - 1].end_ns = MAX (all[n_kept - 1].end_ns, all[i].end_ns);
      else
        all[n_kept++] = all[i];
    }

  g_array_set_size (ranges, n_kept);
}

static void
set_times (TrcModel *model)
{
  TrcBody body;

  model->trace_times = trc_event_summary_list_times (model->events, model->problems);
  body = trc_exclude_strays (model->events, model->trace_times, model->problems);
  model->time = body.believed;
  model->main_time = body.main;
  model->marks.end_ns = model->time.end_ns;
  merge_losses (model->marks.store->losses, model->losses);
}

/* Derived marks add signatures to the catalog. Only a new store, of the same events, lists them. */
static void
take_in_new_signatures (TrcModel *model)
{
  g_autoptr (GPtrArray) no_segments = g_ptr_array_new ();
  g_autoptr (TrcStore) old = model->marks.store;

  model->marks.store = trc_store_new (old, old->catalog, old->sources, no_segments, NULL);
}

static void
report_stray_ends (TrcModel *model)
{
  const GArray *events = model->stray_ends;

  for (guint i = 0; i < events->len; i++)
    trc_report_at_event (
        model->problems, model->marks.store, g_array_index (events, TrcEventId, i),
        (TrcProblem){ .description = _ ("A span ends that did not begin in the trace"),
                      .count = 1,
                      .is_notice = TRUE,
                      .is_minor = TRUE });
}

/* A process that is named twice, as after an exec, keeps its last name. */
static void
name_processes (TrcModel *model, const TrcModel *earlier, TrcProcessTable *processes)
{
  g_autoptr (GArray) added = trc_event_summary_list_new (model->events, TRC_ROLE_PROCESS_NAME);
  GArray *events = model->process_names;
  g_auto (TrcEvent) buffer = { 0 };

  if (earlier != NULL)
    g_array_append_vals (events, earlier->process_names->data, earlier->process_names->len);
  g_array_append_vals (events, added->data, added->len);

  trc_process_table_name_all (processes);
  for (guint i = 0; i < events->len; i++)
    {
      TrcEventId event = g_array_index (events, TrcEventId, i);

      trc_process_table_rename (processes,
                                trc_store_get_signature (model->marks.store, event)->track,
                                trc_model_read_message (model, event, &buffer));
    }
}

static int
compare_threads (gconstpointer data_a, gconstpointer data_b)
{
  const TrcThread *a = *(TrcThread *const *) data_a, *b = *(TrcThread *const *) data_b;

  if (a->tid != b->tid)
    return a->tid < b->tid ? -1 : 1;

  return compare_ranges (&a->life, &b->life);
}

static void
index_threads (TrcModel *model)
{
  model->threads_by_tid = g_ptr_array_sized_new (model->threads->len);
  g_ptr_array_extend (model->threads_by_tid, model->threads, NULL, NULL);
  g_ptr_array_sort (model->threads_by_tid, compare_threads);
}

/* The jobs that run side by side. That of the counters is the only one that adds rows. */
enum
{
  JOB_COUNTERS,
  JOB_FLOWS,
  JOB_FIRST_ROW,
};

typedef struct
{
  TrcModel *model;
  TrcCounterSet *counters;
  TrcRowBuilder *rows;
  TrcProgress *progress;
  GCancellable *cancellable;
} Jobs;

static void
run_job (guint index, gpointer user_data)
{
  const Jobs *jobs = user_data;
  TrcModel *model = jobs->model;

  if (index == JOB_COUNTERS)
    {
      trc_progress_advance (jobs->progress, trc_counter_set_add_events (
                                                jobs->counters, model->events, jobs->cancellable));
      model->n_samples += trc_counter_set_finish (jobs->counters);
    }
  else if (index == JOB_FLOWS)
    trc_flows_join (model->flows, model->marks.store, jobs->cancellable);
  else
    trc_progress_advance (jobs->progress, trc_row_builder_fill (jobs->rows, index - JOB_FIRST_ROW,
                                                                jobs->cancellable));
}

static void
fill_rows (Jobs jobs, const TrcModel *earlier)
{
  TRC_MARK_BLOCK ("Fill rows");

  if (earlier != NULL)
    {
      trc_counter_set_continue (jobs.counters, earlier->rows);
      jobs.model->n_samples = earlier->n_samples;
    }

  trc_run_jobs (JOB_FIRST_ROW + trc_row_builder_get_length (jobs.rows), run_job, &jobs,
                jobs.cancellable);
}

/* Returns NULL if cancelled, or if there is an @earlier and the new events need the rule engine. */
static TrcModel *
build (const TrcModel *earlier,
       TrcStore *store,
       TrcRoleTable *roles,
       TrcRules *rules,
       TrcProgress *progress,
       GCancellable *cancellable)
{
  g_autoptr (TrcModel) model = new_empty_model (store, roles, rules);
  g_autoptr (TrcThreadTable) threads = trc_thread_table_new ();
  g_autoptr (TrcProcessTable) processes =
      trc_process_table_new (threads, model->processes, model->threads);
  g_autoptr (TrcCounterSet) counters = trc_counter_set_new (processes);
  g_autoptr (TrcBindings) bindings = NULL;
  g_autoptr (TrcRowBuilder) rows = NULL;
  g_autofree guint8 *is_replaced = NULL;

  model->schedule = trc_schedule_new (threads);
  trc_progress_begin_stage (progress, TRC_STAGE_INDEXING, store->n_events);
  model->events = trc_event_summary_new (earlier != NULL ? earlier->events : NULL, store, roles);
  set_times (model);

  bindings = trc_bindings_new (model->rules, model->events);
  model->uses_rule_engine = !trc_bindings_is_empty (bindings);
  if (model->uses_rule_engine && earlier != NULL)
    return NULL;

  trc_run_rule_engine (bindings, model, threads, counters, cancellable);
  is_replaced = trc_bindings_list_replaced (bindings);
  g_clear_pointer (&bindings, trc_bindings_free);
  trc_split_reused_ids (&model->marks, is_replaced, model->events, roles, threads);
  report_stray_ends (model);
  if (model->uses_rule_engine)
    take_in_new_signatures (model);

  rows = trc_row_builder_new (model, earlier, is_replaced, threads, processes, cancellable);
  fill_rows ((Jobs){ model, counters, rows, progress, cancellable }, earlier);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  name_processes (model, earlier, processes);
  trc_name_started_programs (model);
  trc_order_rows (model);
  index_threads (model);
  trc_schedule_finish (model->schedule, model);
  trc_flows_attach (model, rows, cancellable);
  trc_progress_advance (progress, store->n_events);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&model);
}

TrcModel *
trc_model_derive (TrcStore *store,
                  TrcRoleTable *roles,
                  TrcRules *rules,
                  TrcProgress *progress,
                  GCancellable *cancellable)
{
  return build (NULL, store, roles, rules, progress, cancellable);
}

TrcModel *
trc_model_extend (const TrcModel *earlier,
                  TrcStore *store,
                  TrcProgress *progress,
                  GCancellable *cancellable)
{
  TrcModel *model = earlier->uses_rule_engine ? NULL
                                              : build (earlier, store, earlier->roles,
                                                       earlier->rules, progress, cancellable);

  if (model != NULL || g_cancellable_is_cancelled (cancellable))
    return model;

  return build (NULL, store, earlier->roles, earlier->rules, progress, cancellable);
}
