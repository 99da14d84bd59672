#include "analysis/trc-listing-csv.h"
#include "cli/trc-command.h"
#include "cli/trc-json-lines.h"

#define MAX_FIELD_CHARS 400

static void
add_scope (TrcJson *json, const char *key, const TrcField *scope)
{
  if (scope != NULL)
    {
      trc_json_add_field (json, key, scope);
      return;
    }

  trc_json_begin_object (json, key);
  trc_json_end_object (json);
}

static void
add_event (TrcJson *json, const TrcModel *model, TrcEventId id, TrcEvent *event)
{
  trc_store_read_event (model->marks.store, id, event);

  trc_json_begin_object (json, NULL);
  trc_json_add_optional (json, "ts", event->clock.time_ns);
  if (event->signature->stream->stream_class->clock_class != NULL)
    trc_json_add_unsigned (json, "cycles", event->clock.cycles);
  else
    trc_json_add_null (json, "cycles");
  trc_json_add_string (json, "name", trc_signature_get_event_name (event->signature));
  add_scope (json, "common_context", event->scopes[TRC_SCOPE_COMMON_CONTEXT]);
  add_scope (json, "specific_context", event->scopes[TRC_SCOPE_SPECIFIC_CONTEXT]);
  add_scope (json, "payload", event->scopes[TRC_SCOPE_PAYLOAD]);
  trc_json_end_object (json);
}

static void
add_events (TrcJson *json,
            const TrcModel *model,
            const TrcEventId *ids,
            guint n_ids,
            TrcEvent *buffer)
{
  for (guint i = 0; i < n_ids; i++)
    {
      add_event (json, model, ids[i], buffer);
      g_string_append_c (json->line, '\n');
    }
}

static void
print_table (const TrcRequest *request, const GArray *events)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Time"), TRUE }, { N_ ("PID"), TRUE }, { N_ ("Event"), FALSE }, { N_ ("Fields"), FALSE }
  };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < events->len; i++)
    {
      char *fields = trc_summarise_event (request->model, g_array_index (events, TrcEventId, i),
                                          MAX_FIELD_CHARS, &event);

      trc_request_add_time (request, table, event.clock.time_ns);
      trc_text_table_add_id (table, event.signature->track->pid);
      trc_text_table_add (table, trc_signature_get_event_name (event.signature) != NULL
                                     ? trc_signature_get_event_name (event.signature)
                                     : "");
      trc_text_table_take (table, fields);
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (GArray) events =
      trc_list_events (request->model, &request->selection, TRC_BY_TIME, NULL);

  if (request->json)
    trc_print_json_lines (request->model, events, add_events);
  else if (request->csv)
    {
      g_autoptr (TrcCsv) csv = trc_csv_new_for_stdout ();

      trc_csv_add_events (csv, request->model, events, NULL);
    }
  else
    print_table (request, events);

  return TRC_EXIT_DONE;
}

const TrcCommand trc_events_command = { .name = "events",
                                        .summary = N_ ("List every event with its fields"),
                                        .run = run,
                                        .filtered = TRC_FILTER_EVENTS };
