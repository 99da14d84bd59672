#include "formats/ctf/trc-ctf-own.h"

#include "ir/trc-file-sink.h"

#define ROLE_SCHEME "tracery:role?"
#define LINK_SIZE 9

/* Written traces hold these words, so they never change. */
static const char *const role_names[] = {
  [TRC_ROLE_NONE] = "none",
  [TRC_ROLE_SPAN] = "span",
  [TRC_ROLE_BEGIN] = "begin",
  [TRC_ROLE_END] = "end",
  [TRC_ROLE_UNFINISHED] = "unfinished",
  [TRC_ROLE_COUNTER] = "counter",
  [TRC_ROLE_LOG] = "log",
  [TRC_ROLE_STACK_SAMPLE] = "stack",
  [TRC_ROLE_OCCURRENCE] = "occurrence",
  [TRC_ROLE_PROCESS_NAME] = "process",
};

typedef struct
{
  TrcSignatureKey key;
  const TrcSignature *signature; /* The last that was made of the key. */
  gboolean has_time;
} Definition;

struct _TrcCtfOwnReader
{
  TrcCatalog *catalog;
  const TrcStream *stream;
  GArray *definitions;
  const guint8 *at;
  const guint8 *end;
  gboolean has_failed;
};

char *
trc_ctf_own_escape_name (const char *name)
{
  GString *text = g_string_new (*name == '\0' ? TRC_CTF_OWN_ESCAPE "00" : "");

  for (const char *at = name; *at != '\0'; at++)
    if ((!g_ascii_isalnum (*at) && *at != '_') || g_str_has_prefix (at, TRC_CTF_OWN_ESCAPE) ||
        (at == name && g_str_has_prefix (at, TRC_CTF_OWN_PREFIX)))
      g_string_append_printf (text, TRC_CTF_OWN_ESCAPE "%02x", (guchar) *at);
    else
      g_string_append_c (text, *at);

  return g_string_free (text, FALSE);
}

char *
trc_ctf_own_unescape_name (const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gsize skip = strlen (TRC_CTF_OWN_ESCAPE);

  for (const char *at = name; *at != '\0'; at++)
    if (g_str_has_prefix (at, TRC_CTF_OWN_ESCAPE) && g_ascii_isxdigit (at[skip]) &&
        g_ascii_isxdigit (at[skip + 1]))
      {
        g_string_append_c (text, (char) (g_ascii_xdigit_value (at[skip]) * 16 +
                                         g_ascii_xdigit_value (at[skip + 1])));
        at += skip + 1;
      }
    else
      g_string_append_c (text, *at);

  return g_utf8_make_valid (text->str, -1);
}

static void
append_path (GString *uri, const char *key, const char *path)
{
  if (path == NULL)
    return;

  g_string_append_printf (uri, "&%s=", key);
  g_string_append_uri_escaped (uri, path, NULL, FALSE);
}

char *
trc_ctf_own_describe_role (const TrcRole *role, gboolean is_generic)
{
  GString *uri = g_string_new (ROLE_SCHEME);

  g_string_append_printf (uri, "type=%s&kind=%s%s%s%s%s", role_names[role->type],
                          trc_mark_kind_words[role->mark_kind], role->is_async ? "&async=1" : "",
                          role->message_is_label ? "&label=1" : "", is_generic ? "&generic=1" : "",
                          role->is_settled ? "&settled=1" : "");
  append_path (uri, "message", role->message_path);
  append_path (uri, "value", role->value_path);
  append_path (uri, "stack", role->stack_path);
  append_path (uri, "weight", role->weight_path);
  append_path (uri, "unit", role->stack_path != NULL ? trc_sample_unit_words[role->unit] : NULL);
  return g_string_free (uri, FALSE);
}

static guint
find_word (const char *const *words, guint n_words, const char *word)
{
  for (guint i = 0; i < n_words; i++)
    if (g_strcmp0 (words[i], word) == 0)
      return i;

  return 0;
}

static const char *
keep_path (TrcCtfLayout *layout, const char *path)
{
  return path != NULL ? trc_ctf_layout_keep (layout, path, -1) : NULL;
}

static const char *
get_text (const TrcAttributes *attributes, const char *name)
{
  GVariant *value = trc_attributes_lookup (attributes, name);

  return value != NULL && g_variant_is_of_type (value, G_VARIANT_TYPE_STRING)
             ? g_variant_get_string (value, NULL)
             : "";
}

void
trc_ctf_own_read_role (TrcCtfLayout *layout, TrcEventClass *event_class, TrcRole *role)
{
  const char *uri = get_text (&event_class->base.attributes, "emf-uri");
  g_autoptr (GHashTable) values =
      layout->is_own && g_str_has_prefix (uri, ROLE_SCHEME)
          ? g_uri_parse_params (uri + strlen (ROLE_SCHEME), -1, "&", G_URI_PARAMS_NONE, NULL)
          : NULL;

  if (values == NULL)
    return;

  *role = (TrcRole){
    .type = find_word (role_names, G_N_ELEMENTS (role_names), g_hash_table_lookup (values, "type")),
    .mark_kind =
        find_word (trc_mark_kind_words, TRC_N_MARK_KINDS, g_hash_table_lookup (values, "kind")),
    .message_path = keep_path (layout, g_hash_table_lookup (values, "message")),
    .value_path = keep_path (layout, g_hash_table_lookup (values, "value")),
    .stack_path = keep_path (layout, g_hash_table_lookup (values, "stack")),
    .weight_path = keep_path (layout, g_hash_table_lookup (values, "weight")),
    .unit =
        find_word (trc_sample_unit_words, TRC_N_SAMPLE_UNITS, g_hash_table_lookup (values, "unit")),
    .message_is_label = g_hash_table_contains (values, "label"),
    .is_settled = g_hash_table_contains (values, "settled"),
  };

  /* Some written traces have the stack of a sample as its value. */
  if (role->type == TRC_ROLE_STACK_SAMPLE && role->stack_path == NULL)
    role->stack_path = role->value_path;
  role->is_async = g_hash_table_contains (values, "async") && role->type >= TRC_ROLE_SPAN &&
                   role->type <= TRC_ROLE_UNFINISHED;
  event_class->is_generic = g_hash_table_contains (values, "generic");
}

void
trc_ctf_own_describe_trace (const TrcCtfLayout *layout, TrcTrace *trace, TrcProblems *problems)
{
  g_autoptr (GVariant) tasks =
      g_variant_parse (G_VARIANT_TYPE (TRC_CTF_OWN_TASKS_TYPE),
                       get_text (&layout->own_entries, TRC_CTF_OWN_TASKS_KEY), NULL, NULL, NULL);
  GVariant *begin = trc_attributes_lookup (&layout->own_entries, TRC_CTF_OWN_BEGIN_KEY);
  GVariant *base = trc_attributes_lookup (&layout->own_entries, TRC_CTF_OWN_BASE_TIME_KEY);
  const char *symbols = get_text (&layout->own_entries, TRC_CTF_OWN_SYMBOLS_KEY);

  if (*symbols != '\0')
    trace->symbols = g_strdup (symbols);
  if (trc_attributes_lookup (&layout->own_entries, TRC_CTF_OWN_DAMAGED_KEY) != NULL)
    trc_report_damaged_original (problems, trace);
  if (base != NULL && g_variant_is_of_type (base, G_VARIANT_TYPE_INT64))
    trc_trace_set_base_time (trace, g_variant_get_int64 (base));
  if (begin != NULL && g_variant_is_of_type (begin, G_VARIANT_TYPE_INT64) &&
      trc_time_is_valid (g_variant_get_int64 (begin)))
    trace->capture_begin_ns = g_variant_get_int64 (begin);

  for (gsize i = 0; tasks != NULL && i < g_variant_n_children (tasks); i++)
    {
      g_autofree char *name = NULL;
      TrcTask stated, *task;

      g_variant_get_child (tasks, i, "(xxsxx)", &stated.pid, &stated.tid, &name, &stated.rank,
                           &stated.owner_pid);
      task = trc_tasks_ensure (trace->tasks, stated.pid, stated.tid);
      task->rank = stated.rank;
      task->owner_pid = stated.owner_pid;
      trc_task_set_name (task, name, strlen (name));
    }
}

void
trc_ctf_own_name_streams (const TrcCtfLayout *layout, TrcTrace *trace)
{
  g_autoptr (GVariant) names =
      g_variant_parse (G_VARIANT_TYPE_STRING_ARRAY,
                       get_text (&layout->own_entries, TRC_CTF_OWN_FILES_KEY), NULL, NULL, NULL);

  for (guint i = 0; names != NULL && i < trace->streams->len; i++)
    {
      TrcStream *stream = trace->streams->pdata[i];
      g_autoptr (GVariant) name = stream->id / 2 < g_variant_n_children (names)
                                      ? g_variant_get_child_value (names, stream->id / 2)
                                      : NULL;

      if (name != NULL)
        trc_attributes_set (&stream->attributes, "file", name);
    }
}

gboolean
trc_ctf_own_has_signatures (const TrcCtfLayout *layout)
{
  return trc_attributes_lookup (&layout->own_entries, TRC_CTF_OWN_SIGNATURES_KEY) != NULL;
}

TrcCtfOwnReader *
trc_ctf_own_reader_new (TrcCatalog *catalog, const TrcStream *stream)
{
  TrcCtfOwnReader *self = g_new (TrcCtfOwnReader, 1);

  *self = (TrcCtfOwnReader){ catalog, stream, g_array_new (FALSE, FALSE, sizeof (Definition)) };
  return self;
}

void
trc_ctf_own_reader_free (TrcCtfOwnReader *self)
{
  g_array_unref (self->definitions);
  g_free (self);
}

void
trc_ctf_own_reader_begin_packet (TrcCtfOwnReader *self)
{
  g_array_set_size (self->definitions, 0);
}

static inline guint64
take_number (TrcCtfOwnReader *self, gsize size)
{
  guint64 value = 0;

  self->has_failed |= (gsize) (self->end - self->at) < size;
  if (self->has_failed)
    return 0;

  memcpy (&value, self->at, size);
  self->at += size;
  return GUINT64_FROM_LE (value);
}

static const char *
take_text (TrcCtfOwnReader *self, gsize *length)
{
  const char *text = (const char *) self->at;

  *length = strnlen (text, (gsize) (self->end - self->at));
  self->at += *length;
  take_number (self, 1);
  return text;
}

static void
take_definition (TrcCtfOwnReader *self)
{
  Definition definition = { { .stream = self->stream } };
  TrcSignatureKey *key = &definition.key;

  key->pid = (gint64) take_number (self, 8);
  key->tid = (gint64) take_number (self, 8);
  key->cpu = (gint32) take_number (self, 4);
  key->cpu = MAX (key->cpu, TRC_CPU_NONE);
  definition.has_time = take_number (self, 1) != 0;
  key->track_name = take_text (self, &key->track_name_length);
  key->name = take_text (self, &key->name_length);
  g_array_append_val (self->definitions, definition);
}

gboolean
trc_ctf_own_reader_send (TrcCtfOwnReader *self,
                         TrcEventClass *event_class,
                         const guint8 *bytes,
                         gsize size,
                         TrcMessage message,
                         TrcBatch *batch)
{
  Definition *definition;
  guint64 index, duration_ns, n_links;

  self->at = bytes;
  self->end = bytes + size;
  self->has_failed = FALSE;

  take_number (self, 4);
  if (self->stream->stream_class->clock_class != NULL)
    take_number (self, 8);

  index = take_number (self, 2);
  if (take_number (self, 1) != 0)
    take_definition (self);
  duration_ns = take_number (self, 1) != 0 ? take_number (self, 8) : 0;
  n_links = take_number (self, 2);

  if (self->has_failed || index >= self->definitions->len ||
      n_links * LINK_SIZE > (gsize) (self->end - self->at))
    return FALSE;

  definition = &g_array_index (self->definitions, Definition, index);
  if (!definition->has_time)
    message.time_ns = TRC_TIME_NONE;
  if (duration_ns >
      (message.time_ns != TRC_TIME_NONE ? (guint64) (TRC_TIME_LIMIT - message.time_ns) : 0))
    return FALSE;

  if (definition->key.event_class != event_class)
    {
      definition->key.event_class = event_class;
      definition->signature = trc_catalog_intern_signature (self->catalog, &definition->key);
    }

  message.signature = definition->signature;
  message.duration_ns = (gint64) duration_ns;
  trc_batch_add (batch, message);

  for (; n_links > 0; n_links--)
    {
      guint64 type = take_number (self, 1), key = take_number (self, 8);

      if (type <= TRC_LINK_LEAVES)
        trc_batch_add_link (batch, (TrcLinkType) type, key);
    }

  return TRUE;
}
