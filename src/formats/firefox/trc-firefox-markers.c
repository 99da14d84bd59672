/* Markers: instants, intervals, and the starts and ends of intervals. */

#include <glib/gi18n.h>

#include "base/trc-table.h"
#include "formats/firefox/trc-firefox-private.h"
#include "formats/kit/trc-json-fields.h"
#include "formats/kit/trc-members.h"

#define MAX_FIELDS 256
#define MAX_VALUES 100000
#define MAX_STRING ((gsize) 1 << 20)

/* The profiler's own numbers. */
typedef enum
{
  INSTANT,
  INTERVAL,
  START,
  END,
  N_PHASES
} Phase;

/* The columns. Old versions have one time, and say the rest in the data. */
enum
{
  NAME,
  START_TIME,
  END_TIME,
  PHASE,
  CATEGORY,
  DATA,
  TIME,
};

/* The fields of the data. The first of those from LABEL on that it has is the marker's message. */
enum
{
  TYPE,
  DATA_INTERVAL,
  DATA_START_TIME,
  DATA_END_TIME,
  STATUS,
  LABEL,
  N_FIELDS = LABEL + 6,
};

static const char *const field_names[N_FIELDS + 1] = {
  "type",      "interval", "startTime", "endTime",  "status",   "name",
  "eventType", "URI",      "text",      "filename", "prefName",
};

/* A role variant is a phase, and these added. Any label is a field, or N_FIELDS for none. */
#define IS_ASYNC N_PHASES
#define LABEL_UNIT (2 * N_PHASES)

typedef struct
{
  guint64 locator;
  TrcJsonValue data;
  const GArray *strings;
  const TrcJsonValue *category; /* May be NULL. */
} Marker;

GArray *
trc_firefox_new_marker_list (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Marker));
}

void
trc_firefox_set_marker_roles (TrcFirefoxSource *self, TrcRoleTable *roles)
{
  static const TrcRoleType types[N_PHASES] = { TRC_ROLE_SPAN, TRC_ROLE_SPAN, TRC_ROLE_BEGIN,
                                               TRC_ROLE_END };

  for (guint variant = 0; variant < (N_FIELDS - LABEL + 1) * LABEL_UNIT; variant++)
    {
      const char *label = field_names[LABEL + variant / LABEL_UNIT];

      trc_role_table_set (roles, trc_source_get_class (&self->parent, TRC_FIREFOX_MARKER), variant,
                          &(TrcRole){ types[variant % N_PHASES], .message_path = label,
                                      .is_async = variant % LABEL_UNIT >= IS_ASYNC,
                                      .message_is_label = label != NULL });
    }
}

static gpointer
make_field_key (TrcJsonValue type, TrcJsonValue key)
{
  return GSIZE_TO_POINTER (
      trc_key_add_text (trc_key_add_text (0, type.text, type.length), key.text, key.length));
}

void
trc_firefox_read_marker_schemas (TrcFirefoxSource *self, TrcJsonValue schemas)
{
  TrcJsonValue schema, members[3], field;

  for (TrcJsonReader list = trc_json_enter_kind (schemas, TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &schema);)
    {
      trc_json_pick (schema, (const char *const[]){ "name", "fields", "data", NULL }, members);
      members[0].length = MIN (members[0].length, TRC_STACK_TREE_MAX_NAME);

      for (TrcJsonReader fields = trc_json_enter_kind (
               members[members[1].kind == TRC_JSON_ARRAY ? 1 : 2], TRC_JSON_ARRAY);
           trc_json_next_part (&fields, NULL, &field);)
        {
          TrcJsonValue format = trc_json_get_part (field, "format");

          if (trc_json_is (&format, "unique-string") || trc_json_is (&format, "flow-id") ||
              trc_json_is (&format, "terminating-flow-id"))
            g_hash_table_add (self->string_fields,
                              make_field_key (members[0], trc_json_get_part (field, "key")));
        }
    }
}

/* Gives the row of an old version the cells of a new one, and returns its phase. */
static Phase
upgrade_row (TrcJsonValue *cells, const TrcJsonValue *fields)
{
  cells[START_TIME] = cells[END_TIME] = cells[TIME];
  if (trc_json_is (&fields[DATA_INTERVAL], "start"))
    return START;
  if (trc_json_is (&fields[DATA_INTERVAL], "end"))
    return END;
  if (trc_json_is_missing (fields[DATA_START_TIME]) || trc_json_is_missing (fields[DATA_END_TIME]))
    return INSTANT;

  cells[START_TIME] = fields[DATA_START_TIME];
  cells[END_TIME] = fields[DATA_END_TIME];
  return INTERVAL;
}

static gint64
read_time (const TrcFirefoxScope *self, TrcJsonValue time)
{
  return trc_firefox_read_time (self, time, TRC_JSON_NOTHING, &(gint64){ 0 });
}

/* Returns its phase. One that cannot be read gets no time, and is only listed. */
static Phase
read_times (const TrcFirefoxScope *self,
            TrcJsonValue *cells,
            const TrcJsonValue *fields,
            TrcRange *time)
{
  gint64 phase = cells[TIME].kind != TRC_JSON_ABSENT ? upgrade_row (cells, fields)
                                                     : trc_json_to_integer (cells[PHASE], -1);

  time->begin_ns = read_time (self, cells[phase == END ? END_TIME : START_TIME]);
  time->end_ns = phase == INTERVAL ? read_time (self, cells[END_TIME]) : time->begin_ns;
  if (phase >= 0 && phase < N_PHASES && time->begin_ns != TRC_TIME_NONE &&
      time->end_ns != TRC_TIME_NONE)
    {
      time->end_ns = MAX (time->end_ns, time->begin_ns);
      return (Phase) phase;
    }

  trc_problems_add (self->reader->intake->problems, self->reader->source->parent.trace->name,
                    _ ("A time is no number or out of range; its event is only listed"),
                    trc_firefox_locate (self, cells[NAME]), 0);
  *time = (TrcRange){ TRC_TIME_NONE, TRC_TIME_NONE };
  return INSTANT;
}

/* A request has one interval until it is sent, and another until it ends. Makes them one span. */
static Phase
join_request (const TrcFirefoxScope *self, TrcJsonValue status, guint64 link, TrcRange *time)
{
  if (trc_json_is (&status, "STATUS_START"))
    {
      g_hash_table_add (self->reader->requests, GSIZE_TO_POINTER (link));
      time->end_ns = time->begin_ns;
      return START;
    }

  if (!g_hash_table_remove (self->reader->requests, GSIZE_TO_POINTER (link)))
    return INTERVAL;

  time->begin_ns = time->end_ns;
  return END;
}

/* Requests, and the times when a thread is awake, are no work of its own. They get other rows. */
static void
send_marker (const TrcFirefoxScope *self, TrcJsonValue *cells, const char *awake_row)
{
  TrcSignatureKey key = trc_firefox_new_key (self, TRC_FIREFOX_MARKER);
  guint64 locator = trc_firefox_locate (self, cells[NAME]);
  TrcChars name = trc_firefox_get_string (self, cells[NAME]);
  TrcBatch *batch = &self->reader->batch;
  gboolean is_awake = trc_chars_equals (name, "Awake"), is_async;
  TrcJsonValue fields[N_FIELDS];
  guint label = LABEL;
  TrcRange time;
  guint64 link;
  Phase phase;

  trc_json_pick (cells[DATA], field_names, fields);
  while (label < N_FIELDS && trc_json_is_missing (fields[label]))
    label++;

  /* The name of what a page measures is in its data. */
  if (trc_json_is (&fields[TYPE], "UserTiming") && fields[LABEL].kind == TRC_JSON_STRING)
    {
      name = trc_firefox_get_text (self, fields[LABEL]);
      label = N_FIELDS;
    }

  if (!trc_chars_is_empty (name))
    {
      key.name = name.begin;
      key.name_length = trc_chars_length (name);
    }

  is_async = is_awake || trc_json_is (&fields[TYPE], "Network");
  if (is_async)
    {
      key.tid = TRC_ID_NONE;
      trc_signature_key_set_track (&key, is_awake ? awake_row : "Network");
    }

  link = is_async ? trc_key_add_text (
                        trc_key_add (trc_key_add (0, (guint64) self->pid), (guint64) self->tid),
                        key.name, key.name_length)
                  : 0;
  phase = read_times (self, cells, fields, &time);
  if (is_async && !is_awake && phase == INTERVAL)
    phase = join_request (self, fields[STATUS], link, &time);

  key.role_variant = phase + (is_async ? IS_ASYNC : 0) + (label - LABEL) * LABEL_UNIT;
  trc_batch_add_event (batch, trc_catalog_intern_signature (self->reader->intake->catalog, &key),
                       time.begin_ns, trc_range_get_length (time), locator);
  if (is_async)
    trc_batch_add_link (batch, TRC_LINK_TRACK, link);
}

void
trc_firefox_read_markers (const TrcFirefoxScope *self,
                          TrcJsonValue markers,
                          TrcJsonValue thread_name)
{
  static const char *const names[] = { "name",     "startTime", "endTime", "phase",
                                       "category", "data",      "time",    NULL };
  TrcChars name = trc_firefox_get_text (self, thread_name);
  g_autofree char *awake_row =
      g_strdup_printf ("%.*s awake", (int) trc_chars_length (name), name.begin);
  TrcFirefoxTable table;

  for (trc_firefox_table_init (&table, markers, names); trc_firefox_next_row (self, &table);)
    if (table.cells[NAME].kind != TRC_JSON_ABSENT)
      {
        Marker marker = { trc_firefox_locate (self, table.cells[NAME]), table.cells[DATA],
                          self->strings,
                          trc_firefox_look_up (self->categories, table.cells[CATEGORY]) };

        g_array_append_val (self->reader->source->markers, marker);
        send_marker (self, table.cells, awake_row);
      }
}

void
trc_firefox_decode_marker (const TrcFirefoxSource *self, guint64 locator, TrcEvent *event)
{
  const Marker *marker = TRC_FIND_LATEST (self->markers, Marker, locator);
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  TrcJsonDecoder decoder = { &event->arena, MAX_VALUES, MAX_STRING };
  TrcJsonValue type = trc_json_get_part (marker->data, "type"), key, value;
  gboolean has_category = FALSE;

  type.length = MIN (type.length, TRC_STACK_TREE_MAX_NAME);
  for (TrcJsonReader fields = trc_json_enter_kind (marker->data, TRC_JSON_OBJECT);
       payload.structure->length < MAX_FIELDS && trc_json_next_part (&fields, &key, &value);)
    {
      const TrcJsonValue *string =
          value.kind == TRC_JSON_WORD &&
                  g_hash_table_contains (self->string_fields, make_field_key (type, key))
              ? trc_firefox_look_up (marker->strings, value)
              : NULL;
      const char *name = trc_json_decode_key (&decoder, key, payload.structure->field_class);

      has_category |= g_str_equal (name, "category");
      trc_json_decode (&decoder, trc_members_add (&payload, name),
                       string != NULL ? *string : value);
    }

  if (marker->category != NULL && !has_category)
    trc_json_decode (&decoder, trc_members_add (&payload, "category"), *marker->category);
}
