#include "cli/trc-command.h"

typedef struct
{
  const TrcRequest *request;
  TrcTextTable *table;
} Printing;

static void
print_json (const TrcRow *row, const TrcCounterSample *sample, gpointer json)
{
  trc_json_begin_object (json, NULL);
  trc_json_add_signed (json, "ts", sample->time_ns);
  trc_json_add_string (json, "category", row->counter->category);
  trc_json_add_string (json, "name", row->counter->name);
  if (sample->is_real)
    trc_json_add_real (json, "value", sample->real);
  else
    trc_json_add_signed (json, "value", sample->integer);
  trc_json_add_id (json, "pid", row->process->pid);
  trc_json_end_object (json);
}

static void
print_row (const TrcRow *row, const TrcCounterSample *sample, gpointer user_data)
{
  const Printing *printing = user_data;
  TrcTextTable *table = printing->table;

  trc_request_add_time (printing->request, table, sample->time_ns);
  trc_text_table_add_id (table, row->process->pid);
  trc_text_table_add (table, row->counter->category);
  trc_text_table_add (table, row->counter->name);
  if (sample->is_real)
    trc_text_table_take_real (table, sample->real, g_strdup_printf ("%g", sample->real));
  else
    trc_text_table_take_integer (table, sample->integer,
                                 g_strdup_printf ("%" G_GINT64_FORMAT, sample->integer));
  trc_text_table_add (table, row->counter->unit != NULL ? row->counter->unit : "");
}

static TrcExitStatus
run (const TrcRequest *request)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Time"), TRUE, "ts" },
    { N_ ("PID"), TRUE, "pid" },
    { N_ ("Category"), FALSE, "category" },
    { N_ ("Name"), FALSE, "name" },
    { N_ ("Value"), TRUE, "value" },
    { N_ ("Unit"), FALSE, "unit" },
  };

  if (request->json)
    {
      g_auto (TrcJson) json = { 0 };

      trc_foreach_sample (request->model, &request->selection, print_json, &json);
    }
  else
    {
      g_autoptr (TrcTextTable) table =
          trc_request_new_table (request, columns, G_N_ELEMENTS (columns));

      trc_foreach_sample (request->model, &request->selection, print_row,
                          &(Printing){ request, table });
    }

  return TRC_EXIT_DONE;
}

const TrcCommand trc_counters_command = { .name = "counters",
                                          .summary = N_ ("List the samples of all counters"),
                                          .run = run,
                                          .filtered = TRC_FILTER_SAMPLES };
