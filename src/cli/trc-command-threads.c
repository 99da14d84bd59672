#include "analysis/trc-thread-times.h"
#include "cli/trc-command.h"

#define FIRST_TIME_COLUMN 4

static const TrcTextColumn columns[] = {
  { N_ ("PID"), TRUE, "pid" },           { N_ ("TID"), TRUE, "tid" },
  { N_ ("Process"), FALSE, "process" },  { N_ ("Name"), FALSE, "name" },
  { N_ ("Running"), TRUE, "running" },   { N_ ("Waiting for CPU"), TRUE, "runnable" },
  { N_ ("Sleeping"), TRUE, "sleeping" }, { N_ ("Blocked"), TRUE, "blocked" },
  { N_ ("Unknown"), TRUE, "unknown" },
};

static const TrcThreadState column_states[TRC_N_THREAD_STATES] = {
  TRC_THREAD_RUNNING, TRC_THREAD_RUNNABLE, TRC_THREAD_SLEEPING,
  TRC_THREAD_BLOCKED, TRC_THREAD_UNKNOWN,
};

static void
print_json (const GArray *list)
{
  g_auto (TrcJson) json = { 0 };

  for (guint i = 0; i < list->len; i++)
    {
      const TrcThreadTimes *times = &g_array_index (list, TrcThreadTimes, i);
      const TrcThread *thread = times->thread;
      g_autofree char *process = trc_process_dup_name (thread->process);

      trc_json_begin_object (&json, NULL);
      trc_json_add_id (&json, "pid", thread->process->pid);
      trc_json_add_id (&json, "tid", thread->tid);
      trc_json_add_string (&json, "process", process);
      trc_json_add_string (&json, "name", thread->name);
      for (guint k = 0; k < TRC_N_THREAD_STATES; k++)
        trc_json_add_optional (&json, columns[FIRST_TIME_COLUMN + k].key,
                               times->times_ns[column_states[k]]);
      trc_json_end_object (&json);
    }
}

static void
print_table (const TrcRequest *request, const GArray *list)
{
  g_autoptr (TrcTextTable) table = trc_request_new_table (request, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < list->len; i++)
    {
      const TrcThreadTimes *times = &g_array_index (list, TrcThreadTimes, i);
      const TrcThread *thread = times->thread;

      trc_text_table_add_id (table, thread->process->pid);
      trc_text_table_add_id (table, thread->tid);
      trc_text_table_take (table, trc_process_dup_name (thread->process));
      trc_text_table_add (table, thread->name != NULL ? thread->name : "");
      for (guint k = 0; k < TRC_N_THREAD_STATES; k++)
        trc_text_table_add_duration (table, times->times_ns[column_states[k]]);
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (GArray) list = trc_list_thread_times (request->model, &request->selection, NULL);

  if (request->json)
    print_json (list);
  else
    print_table (request, list);

  return TRC_EXIT_DONE;
}

const TrcCommand trc_threads_command = { .name = "threads",
                                         .summary =
                                             N_ ("List the threads, with their time in each state"),
                                         .run = run };
