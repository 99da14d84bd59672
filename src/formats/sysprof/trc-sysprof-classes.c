/* Sysprof's frame types as IR classes. trc-sysprof-decode.c fills the members in this order. */

#include "formats/kit/trc-classes.h"
#include "formats/sysprof/trc-sysprof-dbus.h"
#include "formats/sysprof/trc-sysprof-private.h"

#define MAX_MEMBERS 11

typedef const char *Members[2 * MAX_MEMBERS + 1];

static const struct
{
  const char *name;
  Members payload;
  TrcRole role;
  const char *track_name;
} frame_types[TRC_SYSPROF_N_CLASSES] = {
  [0] = { "unknown", { "data", "blob" } },
  [TRC_CAPTURE_TIMESTAMP] = { "timestamp", { "previous_index", "optional offset" } },
  [TRC_CAPTURE_SAMPLE] = { "sample",
                           { "tid", "int", "stack", "stack" },
                           { TRC_ROLE_STACK_SAMPLE, .stack_path = "stack" },
                           "Stack samples" },
  [TRC_CAPTURE_MAP] = { "map",
                        { "path", "text", "start", "address", "end", "address", "offset", "address",
                          "inode", "uint", "build_id", "text" },
                        { .symbols = TRC_SYMBOLS_MAPPING } },
  [TRC_CAPTURE_PROCESS] = { "process",
                            { "command_line", "text" },
                            { TRC_ROLE_PROCESS_NAME, .message_path = "command_line" } },
  [TRC_CAPTURE_FORK] = { "fork", { "child_pid", "int" } },
  [TRC_CAPTURE_EXIT] = { "exit" },
  [TRC_CAPTURE_JITMAP] = { "jitmap", { "symbols", "symbols" }, { .symbols = TRC_SYMBOLS_NAMES } },
  [TRC_CAPTURE_COUNTER_DEFINE] = { "counter_define", { "counters", "counters" } },
  [TRC_CAPTURE_COUNTER_SET] = { "counter_set",
                                { "samples", "samples" },
                                { TRC_ROLE_COUNTER, .value_path = "samples" } },
  [TRC_CAPTURE_MARK] = { "mark",
                         { "name", "text", "group", "text", "duration", "int", "message", "text" },
                         { TRC_ROLE_SPAN, .message_path = "message" } },
  [TRC_CAPTURE_METADATA] = { "metadata", { "id", "text", "text", "text" } },
  [TRC_CAPTURE_LOG] = { "log",
                        { "severity", "severity", "domain", "text", "message", "text" },
                        { TRC_ROLE_LOG, .message_path = "message" },
                        "Logs" },
  [TRC_CAPTURE_FILE_CHUNK] = { "file_chunk",
                               { "path", "text", "is_last", "bool", "data", "blob" },
                               { .symbols = TRC_SYMBOLS_FILE } },
  [TRC_CAPTURE_ALLOCATION] = { "allocation",
                               { "address", "address", "size", "int", "tid", "int", "stack",
                                 "stack" },
                               { TRC_ROLE_OCCURRENCE, .stack_path = "stack", .weight_path = "size",
                                 .unit = TRC_UNIT_BYTES },
                               "Allocations" },
  [TRC_CAPTURE_OVERLAY] = { "overlay",
                            { "layer", "uint", "source", "text", "destination", "text" } },
  [TRC_CAPTURE_TRACE] = { "trace",
                          { "entering", "bool", "tid", "int", "stack", "stack" },
                          { TRC_ROLE_OCCURRENCE },
                          "Function calls" },
  [TRC_CAPTURE_DBUS_MESSAGE] = { "dbus_message",
                                 { "bus", "bus", "too_large", "bool", "body", "text", "header",
                                   "optional D-Bus header", "data", "blob" },
                                 { TRC_ROLE_OCCURRENCE, .message_path = "body" },
                                 "D-Bus messages" },
  [TRC_SYSPROF_THREAD_SAMPLE] = { "sample",
                                  { "tid", "int", "stack", "stack", "period_ns", "int" },
                                  { TRC_ROLE_STACK_SAMPLE, .stack_path = "stack" } },
  [TRC_SYSPROF_STATE] = { "state", { NULL }, { TRC_ROLE_SPAN, TRC_MARK_SCHEDULER } },
  [TRC_SYSPROF_WAIT] = { "wait",
                         { "blocked_ns", "int", "syscall", "text", "is_idle", "bool", "holder_pid",
                           "int", "holder_tid", "int", "holder_is_guess", "bool", "stack",
                           "stack" },
                         { TRC_ROLE_OCCURRENCE, .message_path = "syscall", .stack_path = "stack",
                           .weight_path = "blocked_ns", .unit = TRC_UNIT_BLOCKED } },
};

#define FIRST_SEVERITY_BIT 2

static const char *const severities[] = {
  "error", "critical", "warning", "message", "info", "debug"
};

static TrcFieldClass *
ref_named (TrcTraceClass *trace_class, const char *name)
{
  return trc_field_class_ref (trc_trace_class_lookup_field_class (trace_class, name));
}

static void
name_container (TrcTraceClass *trace_class,
                const char *name,
                TrcFieldType type,
                TrcFieldClass *element)
{
  trc_trace_class_name_field_class (trace_class, name,
                                    trc_field_class_new_container (type, element));
}

static void
name_simple_classes (TrcTraceClass *trace_class)
{
  TrcFieldClass *severity = trc_field_class_new_integer (FALSE, 16, 10);
  TrcFieldClass *bus = trc_field_class_new_integer (FALSE, 2, 10);

  for (guint i = 0; i < G_N_ELEMENTS (severities); i++)
    trc_field_class_add_mapping (severity, severities[i], 1u << (FIRST_SEVERITY_BIT + i),
                                 1u << (FIRST_SEVERITY_BIT + i));
  for (guint i = 0; i < TRC_SYSPROF_N_BUSES; i++)
    trc_field_class_add_mapping (bus, trc_sysprof_bus_names[i], i, i);

  trc_trace_class_name_field_class (trace_class, "severity", severity);
  trc_trace_class_name_field_class (trace_class, "bus", bus);
  trc_trace_class_name_basic_classes (trace_class);
}

static void
name_container_classes (TrcTraceClass *trace_class)
{
  static const Members symbol = { "address", "address", "name", "text" };
  static const Members counter = { "name", "text", "value", "number",      "category",
                                   "text", "unit", "text",  "description", "text",
                                   "id",   "uint", "pid",   "int" };
  static const Members dbus_header = { "member",  "text",   "interface",    "text",        "path",
                                       "text",    "sender", "text",         "destination", "text",
                                       "serial",  "uint",   "reply_serial", "uint",        "type",
                                       "text",    "error",  "text",         "awaits",      "text",
                                       "answers", "text" };

  name_container (trace_class, "stack", TRC_FIELD_ARRAY, ref_named (trace_class, "address"));
  name_container (trace_class, "symbols", TRC_FIELD_ARRAY,
                  trc_trace_class_new_structure (trace_class, symbol));
  name_container (trace_class, "counters", TRC_FIELD_ARRAY,
                  trc_trace_class_new_structure (trace_class, counter));
  name_container (trace_class, "samples", TRC_FIELD_ARRAY,
                  trc_trace_class_new_structure (trace_class, counter));
  name_container (trace_class, "optional offset", TRC_FIELD_OPTION,
                  ref_named (trace_class, "uint"));
  name_container (trace_class, "optional D-Bus header", TRC_FIELD_OPTION,
                  trc_trace_class_new_structure (trace_class, dbus_header));
}

TrcTraceClass *
trc_sysprof_new_classes (void)
{
  static const Members header = { "offset", "uint", "length", "uint", "type", "uint" };
  static const Members context = { "pid", "int", "cpu", "int" };
  TrcTraceClass *trace_class = trc_trace_class_new_with_clock ("monotonic");
  TrcStreamClass *stream_class = trace_class->stream_classes->pdata[0];

  name_simple_classes (trace_class);
  name_container_classes (trace_class);
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_EVENT_HEADER,
                              trc_trace_class_new_structure (trace_class, header));
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_COMMON_CONTEXT,
                              trc_trace_class_new_structure (trace_class, context));

  for (guint type = 0; type < TRC_SYSPROF_N_CLASSES; type++)
    trc_event_class_set_scope (
        trc_stream_class_add_event_class (stream_class, type, frame_types[type].name,
                                          TRC_LOG_LEVEL_NONE),
        TRC_SCOPE_PAYLOAD, trc_trace_class_new_structure (trace_class, frame_types[type].payload));

  return trace_class;
}

void
trc_sysprof_set_roles (const TrcSysprofSource *self, TrcRoleTable *roles)
{
  for (guint type = 0; type < TRC_SYSPROF_N_CLASSES; type++)
    trc_role_table_set (roles, trc_source_get_class (&self->parent, type), 0,
                        &frame_types[type].role);

  trc_role_table_set (roles, trc_source_get_class (&self->parent, TRC_CAPTURE_MARK), 1,
                      &(TrcRole){ TRC_ROLE_UNFINISHED, .message_path = "message" });
}

const char *
trc_sysprof_get_track_name (guint class_index)
{
  const char *name = frame_types[class_index].track_name;

  return name != NULL ? name : "";
}

const char *
trc_sysprof_get_severity_name (guint severity)
{
  /* These are GLib's log levels, which may come with flags in the lowest bits. */
  int bit = g_bit_nth_lsf (severity, FIRST_SEVERITY_BIT - 1) - FIRST_SEVERITY_BIT;

  return bit >= 0 && bit < (int) G_N_ELEMENTS (severities) ? severities[bit] : "log";
}
