#include "analysis/trc-listing-csv.h"
#include "cli/trc-command.h"
#include "cli/trc-json-lines.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-waker.h"

static void
add_state (TrcJson *json, const TrcModel *model, const TrcMark *mark, TrcEvent *buffer)
{
  gint32 cpu = trc_get_state_cpu (model, mark->id);

  trc_json_add_optional (json, "cpu", cpu != TRC_CPU_NONE ? cpu : TRC_TIME_NONE);
  if (trc_model_get_state (model, mark->signature->id) == TRC_THREAD_RUNNABLE)
    trc_json_add_id (json, "waker", trc_model_find_waker_tid (model, mark, buffer));
}

static void
add_mark (TrcJson *json, const TrcModel *model, TrcMark mark, TrcEvent *buffer)
{
  trc_json_begin_object (json, NULL);
  trc_json_add_signed (json, "ts", mark.time.begin_ns);
  trc_json_add_optional (trc_json_add_key (json, "dur"), NULL,
                         mark.is_open ? TRC_TIME_NONE : trc_range_get_length (mark.time));
  trc_json_add_string (trc_json_add_key (json, "group"), NULL, trc_row_get_name (mark.row));
  trc_json_add_string (trc_json_add_key (json, "name"), NULL, mark.signature->name->text);
  trc_json_add_string (trc_json_add_key (json, "message"), NULL,
                       trc_model_read_mark_message (model, mark.id, buffer));
  trc_json_add_id (trc_json_add_key (json, "pid"), NULL, trc_model_get_mark_pid (model, &mark));
  trc_json_add_id (trc_json_add_key (json, "tid"), NULL, trc_model_get_mark_tid (model, &mark));
  trc_json_add_unsigned (trc_json_add_key (json, "depth"), NULL, mark.depth);
  trc_json_add_string (trc_json_add_key (json, "kind"), NULL,
                       trc_mark_kind_get_name (trc_model_get_kind (model, mark.signature)));
  if (trc_model_get_state (model, mark.signature->id) != TRC_THREAD_UNKNOWN)
    add_state (json, model, &mark, buffer);
  trc_json_end_object (json);
}

static void
add_marks (TrcJson *json,
           const TrcModel *model,
           const guint32 *numbers,
           guint n_marks,
           TrcEvent *buffer)
{
  TrcMark marks[TRC_JSON_LINES_AT_A_TIME];

  for (guint i = 0; i < n_marks; i++)
    marks[i] = trc_model_get_mark (model, numbers[i]);
  for (guint i = 0; i < n_marks; i++)
    trc_store_prefetch_fields (model->marks.store, marks[i].event, marks[i].event);

  for (guint i = 0; i < n_marks; i++)
    {
      add_mark (json, model, marks[i], buffer);
      g_string_append_c (json->line, '\n');
    }
}

static void
print_table (const TrcRequest *request, const GArray *numbers)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Time"), TRUE },   { N_ ("Duration"), TRUE }, { N_ ("PID"), TRUE },
    { N_ ("Group"), FALSE }, { N_ ("Name"), FALSE },    { N_ ("Message"), FALSE },
  };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));
  g_auto (TrcEvent) buffer = { 0 };

  for (guint i = 0; i < numbers->len; i++)
    {
      TrcMark mark = trc_model_get_mark (request->model, g_array_index (numbers, guint32, i));

      trc_request_add_time (request, table, mark.time.begin_ns);
      trc_text_table_take (table, trc_describe_duration (request->model, &mark));
      trc_text_table_add_id (table, trc_model_get_mark_pid (request->model, &mark));
      trc_text_table_add (table, trc_row_get_name (mark.row));
      trc_text_table_add (table, mark.signature->name->text);
      trc_text_table_add (table, trc_model_read_mark_message (request->model, mark.id, &buffer));
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (GArray) numbers =
      trc_list_marks (request->model, &request->selection, TRC_BY_TIME, NULL);

  if (request->json)
    trc_print_json_lines (request->model, numbers, add_marks);
  else if (request->csv)
    {
      g_autoptr (TrcCsv) csv = trc_csv_new_for_stdout ();

      trc_csv_add_marks (csv, request->model, numbers, NULL);
    }
  else
    print_table (request, numbers);

  return TRC_EXIT_DONE;
}

const TrcCommand trc_marks_command = { .name = "marks",
                                       .summary = N_ ("List the spans and instants"),
                                       .run = run,
                                       .filtered = TRC_FILTER_MARKS };
