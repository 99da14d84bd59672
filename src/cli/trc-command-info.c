#include "analysis/trc-first-view.h"
#include "cli/trc-command.h"

typedef struct
{
  TrcRange time;
  TrcRange view;
  guint events;
  guint64 marks;
  guint64 samples;
  guint flows;
  guint64 discarded_events;
} Totals;

static guint
count_in_row (const TrcRequest *request, const TrcRow *row)
{
  return trc_count_in_row (request->model, &request->selection, row);
}

static Totals
add_up (const TrcRequest *request)
{
  const TrcModel *model = request->model;
  Totals totals = {
    .time = model->time,
    .view = trc_choose_first_view (model),
    .events = trc_count_events (model, &request->selection),
    .discarded_events =
        trc_document_count_discarded_events (request->document, request->selection.range),
  };

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_MARKS)
        totals.marks += count_in_row (request, row);
      else if (row->type == TRC_ROW_COUNTER)
        totals.samples += count_in_row (request, row);
    }

  for (guint i = 0; i < model->flows->len; i++)
    totals.flows += trc_selection_has_flow (&request->selection, model,
                                            &g_array_index (model->flows, TrcFlow, i));

  return totals;
}

static void
print_json (const TrcRequest *request, const char *format, const Totals *totals)
{
  const TrcProblems *problems = trc_document_get_problems (request->document);
  const TrcModel *model = request->model;
  g_auto (TrcJson) json = { 0 };

  trc_json_begin_object (&json, NULL);
  trc_json_add_string (&json, "format", format);
  trc_json_add_optional (&json, "begin", totals->time.begin_ns);
  trc_json_add_optional (&json, "end", totals->time.end_ns);
  trc_json_add_unsigned (&json, "events", totals->events);
  trc_json_add_unsigned (&json, "marks", totals->marks);
  trc_json_add_unsigned (&json, "counter_samples", totals->samples);

  trc_json_add_unsigned (&json, "flows", totals->flows);
  trc_json_add_unsigned (&json, "discarded_events", totals->discarded_events);
  trc_json_add_optional (&json, "view_begin", totals->view.begin_ns);
  trc_json_add_optional (&json, "view_end", totals->view.end_ns);

  trc_json_begin_array (&json, "rows");
  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type != TRC_ROW_MARKS)
        continue;

      trc_json_begin_object (&json, NULL);
      trc_json_add_string (&json, "name", trc_row_get_name (row));
      trc_json_add_unsigned (&json, "marks", count_in_row (request, row));
      trc_json_add_id (&json, "pid", row->process->pid);
      trc_json_end_object (&json);
    }
  trc_json_end_array (&json);

  trc_json_begin_array (&json, "problems");
  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    {
      g_autofree char *text = trc_problem_to_string (trc_problems_get (problems, i));

      trc_json_add_string (&json, NULL, text);
    }
  trc_json_end_array (&json);
  trc_json_end_object (&json);
}

static void
print_csv (const char *format, const Totals *totals)
{
  g_autoptr (TrcCsv) csv = trc_csv_new_for_stdout ();

  trc_csv_add_headings (csv, "format", "begin", "end", "events", "marks", "counter_samples",
                        "flows", "discarded_events", NULL);
  trc_csv_add_text (csv, format);
  trc_csv_add_optional (csv, totals->time.begin_ns);
  trc_csv_add_optional (csv, totals->time.end_ns);
  trc_csv_add_unsigned (csv, totals->events);
  trc_csv_add_unsigned (csv, totals->marks);
  trc_csv_add_unsigned (csv, totals->samples);
  trc_csv_add_unsigned (csv, totals->flows);
  trc_csv_add_unsigned (csv, totals->discarded_events);
  trc_csv_end_row (csv);
}

static void
add_line (TrcTextTable *table, const char *title, char *value)
{
  trc_text_table_add (table, title);
  trc_text_table_take (table, value);
}

static void
print_totals (const TrcRequest *request, const char *format, const Totals *totals)
{
  static const TrcTextColumn columns[] = { { NULL, FALSE }, { NULL, FALSE } };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  add_line (table, _ ("Format"), g_strdup (format));
  if (trc_model_has_time (request->model))
    {
      /* Translators: a noun; the time at which something begins. */
      add_line (table, _ ("Start"), trc_format_time (totals->time.begin_ns, 1));
      add_line (table, _ ("Duration"), trc_format_duration (trc_range_get_length (totals->time)));
    }
  add_line (table, _ ("Events"), trc_format_count (totals->events));
  /* Translators: a mark is a named span or instant on the timeline. */
  add_line (table, _ ("Marks"), trc_format_count (totals->marks));
  add_line (table, _ ("Counter samples"), trc_format_count (totals->samples));
  if (totals->discarded_events > 0)
    add_line (table, _ ("Discarded events"), trc_format_count (totals->discarded_events));
}

static void
print_rows (const TrcRequest *request)
{
  static const TrcTextColumn columns[] = { { N_ ("Process"), FALSE },
                                           { N_ ("PID"), TRUE },
                                           /* Translators: a noun; the row that a mark is in. */
                                           { N_ ("Group"), FALSE },
                                           { N_ ("Marks"), TRUE } };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < request->model->rows->len; i++)
    {
      const TrcRow *row = request->model->rows->pdata[i];

      if (row->type != TRC_ROW_MARKS)
        continue;

      trc_text_table_take (table, trc_process_dup_name (row->process));
      trc_text_table_add_id (table, row->process->pid);
      trc_text_table_add (table, trc_row_get_name (row));
      trc_text_table_take (table, trc_format_count (count_in_row (request, row)));
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autofree char *format = trc_document_dup_format (request->document);
  Totals totals = add_up (request);

  if (request->json)
    {
      print_json (request, format, &totals);
      return TRC_EXIT_DONE;
    }

  if (request->csv)
    {
      print_csv (format, &totals);
      return TRC_EXIT_DONE;
    }

  print_totals (request, format, &totals);
  if (request->model->n_marks > 0)
    {
      putchar ('\n');
      print_rows (request);
    }

  return TRC_EXIT_DONE;
}

const TrcCommand trc_info_command = { .name = "info",
                                      .summary = N_ ("Say what a trace holds"),
                                      .run = run };
