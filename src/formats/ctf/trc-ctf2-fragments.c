/* The top level of CTF 2 metadata: a sequence of JSON objects, called fragments. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf2-private.h"

static void
read_uuid (TrcCtf2Parser *self, const TrcJsonNode *uuid)
{
  const TrcJsonNode *item = uuid->first;
  guint length = 0;
  guint64 byte;

  for (; item != NULL && length < TRC_CTF_UUID_SIZE && trc_json_node_to_unsigned (item, &byte) &&
         byte <= G_MAXUINT8;
       item = item->next)
    self->layout->uuid[length++] = (guint8) byte;

  self->layout->has_uuid = TRUE;
  if (item != NULL || length < TRC_CTF_UUID_SIZE)
    trc_ctf2_refuse (self, uuid);
}

static void
read_preamble (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  const TrcJsonNode *uuid = trc_ctf2_get (self, node, "uuid", TRC_JSON_ARRAY);
  const TrcJsonNode *extensions = trc_ctf2_get (self, node, "extensions", TRC_JSON_OBJECT);

  if (trc_ctf2_require_unsigned (self, node, "version") != 2)
    trc_parse_fail (&self->layout->input, node->offset, _ ("The version of CTF is not 2"));
  if (uuid != NULL)
    read_uuid (self, uuid);

  /* An extension may change how anything is decoded. */
  for (const TrcJsonNode *space = extensions != NULL ? extensions->first : NULL; space != NULL;
       space = space->next)
    if (space->first != NULL)
      trc_parse_fail (&self->layout->input, space->offset,
                      _ ("The trace needs an extension of CTF from “%s”"), space->key);

  trc_ctf2_read_attributes (self, node, &self->layout->trace_class->base.attributes);
}

static void
read_alias (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  const char *name = trc_ctf2_require_string (self, node, "name");
  const TrcJsonNode *field_class = trc_ctf2_require (self, node, "field-class");
  const TrcCtfType *type = trc_ctf2_read_type (self, field_class);

  if (type == NULL)
    return;

  if (field_class->string == NULL)
    trc_ctf2_read_attributes (self, node, &type->field_class->attributes);
  g_hash_table_insert (self->aliases, g_strdup (name), (gpointer) type);
  trc_trace_class_name_field_class (self->layout->trace_class, name,
                                    trc_field_class_ref (type->field_class));
}

static const TrcCtfType *
read_scope (TrcCtf2Parser *self, const TrcJsonNode *node, const char *key)
{
  return trc_ctf2_read_type (self, trc_json_node_get (node, key));
}

/* Joins the namespace, name and uid of @node. Returns NULL if it has no uid. */
static const char *
read_identity (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  const char *uid = trc_ctf2_get_string (self, node, "uid", NULL);
  g_autofree char *joined = g_strjoin ("/", trc_ctf2_get_string (self, node, "namespace", ""),
                                       trc_ctf2_get_string (self, node, "name", ""), uid, NULL);

  return uid != NULL ? trc_ctf_layout_keep (self->layout, joined, -1) : NULL;
}

static void
read_trace (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  const TrcJsonNode *environment = trc_ctf2_get (self, node, "environment", TRC_JSON_OBJECT);
  TrcCtfLayout *layout = self->layout;

  layout->identity = read_identity (self, node);
  layout->packet_header = read_scope (self, node, "packet-header-field-class");
  trc_ctf2_read_attributes (self, node, &layout->trace_class->base.attributes);

  for (const TrcJsonNode *entry = environment != NULL ? environment->first : NULL; entry != NULL;
       entry = entry->next)
    trc_ctf2_copy_property (self, entry, &layout->environment);
}

static const char *
read_origin (TrcCtf2Parser *self, const TrcJsonNode *clock)
{
  const TrcJsonNode *origin = trc_json_node_get (clock, "origin");

  /* Clocks with one uid are the same clock, even if nobody knows its origin. */
  if (origin == NULL)
    return trc_ctf2_get_string (self, clock, "uid", NULL);
  if (origin->value.kind == TRC_JSON_OBJECT)
    return read_identity (self, origin);

  return g_strcmp0 (origin->string, TRC_UNIX_EPOCH) == 0 ? origin->string
                                                         : trc_ctf2_refuse (self, origin);
}

static void
read_clock (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  static const char *const details[] = { "description", "uid", "precision", "accuracy" };
  const TrcJsonNode *offset = trc_ctf2_get (self, node, "offset-from-origin", TRC_JSON_OBJECT);
  const TrcJsonNode *seconds = trc_json_node_get (offset, "seconds");
  const char *id = trc_ctf2_require_string (self, node, "id");
  TrcClockClass model = {
    .name = (char *) trc_ctf2_get_string (self, node, "name", id),
    .origin = (char *) read_origin (self, node),
    .frequency_hz = trc_ctf2_require_unsigned (self, node, "frequency"),
    .offset_cycles = trc_ctf2_get_unsigned (self, offset, "cycles", 0),
  };
  TrcClockClass *clock;

  if (seconds != NULL && !trc_json_node_to_signed (seconds, &model.offset_s))
    trc_ctf2_refuse (self, seconds);

  clock = trc_ctf_layout_add_clock (self->layout, node->offset, id, &model);
  if (clock == NULL)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (details); i++)
    trc_ctf2_copy_property (self, trc_json_node_get (node, details[i]), &clock->attributes);
  trc_ctf2_read_attributes (self, node, &clock->attributes);
}

static void
read_stream (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  TrcCtfDeclaration *stream =
      trc_ctf_layout_declare (self->layout, self->layout->streams, node->offset);
  const TrcJsonNode *clock_id =
      trc_ctf2_get (self, node, "default-clock-class-id", TRC_JSON_STRING);

  if (clock_id != NULL)
    {
      stream->clock = g_hash_table_lookup (self->layout->clocks, clock_id->string);
      if (stream->clock == NULL)
        trc_parse_fail (&self->layout->input, clock_id->offset,
                        _ ("The clock “%s” is not declared"), clock_id->string);
    }

  stream->id = trc_ctf2_get_unsigned (self, node, "id", 0);
  stream->scopes[TRC_SCOPE_PACKET_CONTEXT] = read_scope (self, node, "packet-context-field-class");
  stream->scopes[TRC_SCOPE_EVENT_HEADER] =
      read_scope (self, node, "event-record-header-field-class");
  stream->scopes[TRC_SCOPE_COMMON_CONTEXT] =
      read_scope (self, node, "event-record-common-context-field-class");
  trc_ctf2_copy_property (self, trc_json_node_get (node, "name"), &stream->attributes);
  trc_ctf2_read_attributes (self, node, &stream->attributes);
}

static int
find_log_level (const TrcAttributes *attributes)
{
  static const char *const names[] = {
    "emergency",    "alert",      "critical",       "error",         "warning",
    "notice",       "info",       "debug:system",   "debug:program", "debug:process",
    "debug:module", "debug:unit", "debug:function", "debug:line",    "debug",
  };
  GVariant *level = trc_attributes_lookup (attributes, "log-level");

  if (level != NULL && g_variant_is_of_type (level, G_VARIANT_TYPE_STRING))
    for (int i = 0; i < (int) G_N_ELEMENTS (names); i++)
      if (g_str_equal (names[i], g_variant_get_string (level, NULL)))
        return i;

  return TRC_LOG_LEVEL_NONE;
}

static void
read_event (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  TrcCtfDeclaration *event =
      trc_ctf_layout_declare (self->layout, self->layout->events, node->offset);
  const char *name = trc_ctf2_get_string (self, node, "name", NULL);

  trc_ctf_layout_check_name (self->layout, node->offset, name);
  event->name = name != NULL ? trc_ctf_layout_keep (self->layout, name, -1) : NULL;
  event->id = trc_ctf2_get_unsigned (self, node, "id", 0);
  event->stream_id = trc_ctf2_get_unsigned (self, node, "data-stream-class-id", 0);
  event->has_stream_id = TRUE;
  event->scopes[TRC_SCOPE_SPECIFIC_CONTEXT] =
      read_scope (self, node, "specific-context-field-class");
  event->scopes[TRC_SCOPE_PAYLOAD] = read_scope (self, node, "payload-field-class");
  trc_ctf2_read_attributes (self, node, &event->attributes);
  event->log_level = find_log_level (&event->attributes);
}

static void
read_fragment (TrcCtf2Parser *self, const TrcJsonNode *node, gboolean is_first)
{
  static const struct
  {
    const char *type;
    void (*read) (TrcCtf2Parser *self, const TrcJsonNode *node);
  } fragments[] = {
    { "preamble", read_preamble },        { "field-class-alias", read_alias },
    { "trace-class", read_trace },        { "clock-class", read_clock },
    { "data-stream-class", read_stream }, { "event-record-class", read_event },
  };
  const char *type = trc_ctf2_require_string (self, node, "type");

  if (is_first != g_str_equal (type, "preamble"))
    trc_parse_fail (&self->layout->input, node->offset,
                    _ ("The preamble must come first, and only once"));

  for (gsize i = 0; i < G_N_ELEMENTS (fragments); i++)
    if (g_str_equal (fragments[i].type, type))
      {
        fragments[i].read (self, node);
        return;
      }

  /* Translators: a fragment is a part of CTF 2 metadata. */
  trc_parse_fail (&self->layout->input, node->offset, _ ("“%s” is not a type of fragment"), type);
}

void
trc_ctf_layout_parse_json (TrcCtfLayout *self)
{
  g_autoptr (GHashTable) aliases = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  TrcCtf2Parser parser = { self, aliases };
  TrcJsonReader reader = { self->input.text, self->input.text + self->input.length };
  TrcArena arena = { 0 };
  guint n_fragments = 0;

  for (char next;
       next = trc_json_peek (&reader), reader.at < reader.end && self->input.error == NULL;)
    {
      const TrcJsonNode *node = NULL;

      if (next == TRC_CTF_RECORD_SEPARATOR)
        reader.at++;
      else
        node = trc_json_tree_read (&reader, &self->input, &arena);

      if (node != NULL)
        read_fragment (&parser, node, n_fragments++ == 0);
      trc_arena_reset (&arena);
    }

  if (n_fragments == 0)
    trc_parse_fail (&self->input, self->input.length,
                    _ ("The preamble must come first, and only once"));
  trc_arena_clear (&arena);
}
