#include "cli/trc-report-printer.h"
#include "ir/trc-profile.h"
#include "ir/trc-wait.h"

static void
add_wait (TrcJson *json, TrcWait wait)
{
  trc_json_add_string (json, "syscall", *wait.syscall != '\0' ? wait.syscall : NULL);
  if (wait.holder_tid == TRC_ID_NONE)
    {
      trc_json_add_null (json, "holder");
      return;
    }

  trc_json_begin_object (json, "holder");
  trc_json_add_id (json, "pid", wait.holder_pid);
  trc_json_add_id (json, "tid", wait.holder_tid);
  trc_json_add_boolean (json, "is_guess", wait.holder_is_guess);
  trc_json_end_object (json);
}

static void
print_json (TrcJson *json, const TrcStore *store, const TrcStackSample *sample)
{
  const TrcSignature *signature = trc_store_get_signature (store, sample->event);

  trc_json_begin_object (json, NULL);
  trc_json_add_optional (json, "ts", trc_store_get_time (store, sample->event));
  trc_json_add_id (json, "pid", signature->track->pid);
  trc_json_add_id (json, "tid", sample->tid);
  trc_json_add_string (json, "event", trc_signature_get_event_name (signature));
  trc_json_add_signed (json, "weight", sample->weight);
  trc_json_add_string (json, "unit", trc_sample_unit_words[sample->unit]);
  trc_json_add_optional (json, "dur",
                         sample->duration_ns > 0 ? sample->duration_ns : TRC_TIME_NONE);
  if (sample->unit == TRC_UNIT_BLOCKED)
    add_wait (json, trc_store_read_wait (store, sample->event));
  trc_json_add_call_site (json, "stack", sample->site);
  trc_json_end_object (json);
}

static void
print_row (const TrcRequest *request, TrcTextTable *table, const TrcStackSample *sample)
{
  const TrcStore *store = request->model->marks.store;
  const TrcSignature *signature = trc_store_get_signature (store, sample->event);
  const char *event = trc_signature_get_event_name (signature);
  g_autofree const char **functions = trc_call_site_list_functions (sample->site);

  trc_request_add_time (request, table, trc_store_get_time (store, sample->event));
  trc_text_table_add_id (table, signature->track->pid);
  trc_text_table_add_id (table, sample->tid);
  trc_text_table_add (table, event != NULL ? event : "");
  trc_text_table_add_count (table, (guint64) sample->weight);
  trc_text_table_add (table, trc_sample_unit_words[sample->unit]);
  trc_text_table_take (table, g_strjoinv (request->csv ? ";" : " → ", (char **) functions));
}

static TrcExitStatus
run (const TrcRequest *request)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Time"), TRUE, "ts" },       { N_ ("PID"), TRUE, "pid" },
    { N_ ("TID"), TRUE, "tid" },       { N_ ("Event"), FALSE, "event" },
    { N_ ("Weight"), TRUE, "weight" }, { N_ ("Unit"), FALSE, "unit" },
    { N_ ("Stack"), FALSE, "stack" },
  };
  const TrcStore *store = request->model->marks.store;
  const TrcStackSamples *all = trc_profile_load (request->model->profile, NULL, NULL);
  g_autoptr (TrcTextTable) table = NULL;
  g_auto (TrcJson) json = { 0 };

  if (all->length == 0)
    trc_complain_of_no_samples (TRC_UNIT_SAMPLES);
  trc_complain_of_stacks (all->is_truncated, all->lacks_symbols);

  if (!request->json)
    table = trc_request_new_table (request, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < all->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (all, i);

      if (!trc_selection_has_event (&request->selection, store, sample.event))
        continue;

      if (request->json)
        print_json (&json, store, &sample);
      else
        print_row (request, table, &sample);
    }

  return TRC_EXIT_DONE;
}

const TrcCommand trc_samples_command = { .name = "samples",
                                         .summary =
                                             N_ ("List the stack samples, waits and allocations"),
                                         .run = run,
                                         .filtered = TRC_FILTER_EVENTS };
