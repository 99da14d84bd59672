#include "formats/kit/trc-tracepoints.h"

#define MAX_NAME_LENGTH 200

/* The record of a kernel's ring buffer or of perf is never longer. */
#define MAX_RECORD_SIZE G_MAXUINT16

static void
clear_field (gpointer field)
{
  g_free (((TrcRawField *) field)->name);
}

static void
free_tracepoint (gpointer data)
{
  TrcTracepoint *self = data;

  g_array_unref (self->fields);
  g_free (self->system);
  g_free (self->name);
  g_free (self);
}

TrcTracepoints *
trc_tracepoints_new (gboolean is_big_endian, guint long_size)
{
  TrcTracepoints *self = g_new (TrcTracepoints, 1);

  *self = (TrcTracepoints){ g_hash_table_new_full (NULL, NULL, NULL, free_tracepoint),
                            is_big_endian, long_size == 4 ? 4 : 8 };
  return self;
}

void
trc_tracepoints_free (TrcTracepoints *self)
{
  g_hash_table_unref (self->by_id);
  g_free (self);
}

static char *
dup_name (TrcChars text)
{
  return g_utf8_make_valid (text.begin, (gssize) MIN (trc_chars_length (text), MAX_NAME_LENGTH));
}

/* "KEY:NUMBER;" */
static gboolean
take_property (TrcChars *line, const char *key, guint *value)
{
  gint64 number;

  *line = trc_chars_trim (*line);
  if (!trc_chars_take (line, key) || !trc_chars_take_number (line, &number) ||
      number > MAX_RECORD_SIZE)
    return FALSE;

  *value = (guint) number;
  return trc_chars_take (line, ";");
}

static gboolean
is_number_size (guint64 size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

/* For an array that does not state its length. What is not known is read as bytes. */
static guint
measure_type (const TrcTracepoints *self, TrcChars type)
{
  static const struct
  {
    const char *word;
    guint size;
  } types[] = { { "long long", 8 }, { "64", 8 },    { "32", 4 },   { "16", 2 },
                { "int8", 1 },      { "short", 2 }, { "long", 0 }, { "int", 4 } };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (trc_chars_find (type, types[i].word) != NULL)
      return types[i].size > 0 ? types[i].size : self->long_size;

  return 1;
}

/* "TYPE NAME", "TYPE NAME[LENGTH]" or "__data_loc TYPE[] NAME" */
static gboolean
parse_declaration (const TrcTracepoints *self, TrcChars type, TrcRawField *field)
{
  const char *bracket =
      trc_chars_take_back (&type, "]") ? memchr (type.begin, '[', trc_chars_length (type)) : NULL;
  TrcChars bound = { bracket != NULL ? bracket + 1 : type.end, type.end }, name;
  gint64 length;

  type.end = name.end = bracket != NULL ? bracket : type.end;
  while (type.end > type.begin && (g_ascii_isalnum (type.end[-1]) || type.end[-1] == '_'))
    type.end--;
  name.begin = type.end;

  field->place = trc_chars_take (&type, "__data_loc ")  ? TRC_RAW_DATA_LOC
                 : trc_chars_take (&type, "__rel_loc ") ? TRC_RAW_REL_LOC
                 : field->size == 0                     ? TRC_RAW_REST
                                                        : TRC_RAW_FIXED;
  if (trc_chars_is_empty (name) || (field->place >= TRC_RAW_DATA_LOC && field->size != 4))
    return FALSE;

  field->is_pointer = trc_chars_find (type, "*") != NULL;
  if (trc_chars_take_number (&bound, &length) && trc_chars_is_empty (bound) && length > 0 &&
      field->size % length == 0 && is_number_size (field->size / (guint64) length))
    field->element_size = field->size / (guint) length;
  else if (bracket != NULL || field->place != TRC_RAW_FIXED || !is_number_size (field->size))
    field->element_size = field->is_pointer ? self->long_size : measure_type (self, type);

  field->is_text = field->element_size == 1 && trc_chars_find (type, "char") != NULL &&
                   trc_chars_find (type, "unsigned") == NULL;
  field->is_common = trc_chars_starts_with (name, "common_");
  field->name = dup_name (name);
  return TRUE;
}

/* "DECLARATION; offset:8; size:4; signed:1;" The oldest kernels leave out the sign. */
static gboolean
add_field (const TrcTracepoints *self, TrcChars line, GArray *fields)
{
  TrcChars declaration = trc_chars_trim (trc_chars_take_until (&line, ";"));
  TrcRawField field = { NULL };
  guint sign = 0;

  if (fields->len == TRC_MAX_TRACEPOINT_FIELDS ||
      !take_property (&line, "offset:", &field.offset) ||
      !take_property (&line, "size:", &field.size) ||
      !parse_declaration (self, declaration, &field))
    return FALSE;

  take_property (&line, "signed:", &sign);
  field.is_signed = sign != 0;
  g_array_append_val (fields, field);
  return TRUE;
}

static void
add_format (TrcTracepoints *self, TrcChars system, TrcChars text)
{
  TrcTracepoint *tracepoint = g_new0 (TrcTracepoint, 1);
  gboolean is_sound = g_hash_table_size (self->by_id) < TRC_MAX_TRACEPOINTS;
  gint64 id = -1;

  tracepoint->system = dup_name (system);
  tracepoint->fields = g_array_new (FALSE, FALSE, sizeof (TrcRawField));
  g_array_set_clear_func (tracepoint->fields, clear_field);
  while (is_sound && !trc_chars_is_empty (text) && !trc_chars_starts_with (text, "print fmt:"))
    {
      TrcChars line = trc_chars_trim (trc_chars_take_line (&text));

      if (tracepoint->name == NULL && trc_chars_take (&line, "name: "))
        tracepoint->name = dup_name (line);
      else if (trc_chars_take (&line, "ID: "))
        is_sound = trc_chars_take_number (&line, &id);
      else if (trc_chars_take (&line, "field:") || trc_chars_take (&line, "field special:"))
        is_sound = add_field (self, line, tracepoint->fields);
    }

  tracepoint->id = (guint) id;
  if (!is_sound || tracepoint->name == NULL || id < 0 || id > G_MAXINT32)
    self->n_left_out++;
  else if (trc_tracepoints_lookup (self, tracepoint->id) == NULL)
    {
      g_hash_table_insert (self->by_id, GUINT_TO_POINTER (tracepoint->id), tracepoint);
      return;
    }

  free_tracepoint (tracepoint);
}

void
trc_tracepoints_read_formats (TrcTracepoints *self, TrcCursor *cursor, TrcChars system)
{
  for (guint32 count = trc_cursor_take_u32 (cursor); count > 0 && !cursor->has_overrun; count--)
    add_format (self, system, trc_cursor_take (cursor, trc_cursor_take_u64 (cursor)));
}

void
trc_tracepoints_read_systems (TrcTracepoints *self, TrcCursor *cursor)
{
  for (guint32 count = trc_cursor_take_u32 (cursor); count > 0 && !cursor->has_overrun; count--)
    trc_tracepoints_read_formats (self, cursor, trc_cursor_take_string (cursor));
}

const TrcTracepoint *
trc_tracepoints_lookup (const TrcTracepoints *self, guint64 id)
{
  return id <= G_MAXINT32 ? g_hash_table_lookup (self->by_id, GUINT_TO_POINTER (id)) : NULL;
}

const TrcRawField *
trc_tracepoint_find_field (const TrcTracepoint *self, const char *name)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (g_str_equal (g_array_index (self->fields, TrcRawField, i).name, name))
      return &g_array_index (self->fields, TrcRawField, i);

  return NULL;
}

gboolean
trc_raw_field_read_bytes (const TrcRawField *self, TrcCursor record, TrcChars *bytes)
{
  TrcCursor at = record;

  if (self == NULL)
    return FALSE;

  trc_cursor_take (&at, self->offset);
  if (self->place >= TRC_RAW_DATA_LOC)
    {
      guint32 location = trc_cursor_take_u32 (&at);

      if (self->place == TRC_RAW_DATA_LOC)
        at.rest = record.rest;
      trc_cursor_take (&at, location & G_MAXUINT16);
      *bytes = trc_cursor_take (&at, location >> 16);
    }
  else
    *bytes = self->place == TRC_RAW_REST ? at.rest : trc_cursor_take (&at, self->size);

  return !at.has_overrun;
}

static gint64
take_integer (TrcCursor *cursor, guint size, gboolean is_signed)
{
  /* The usual sizes are spelled out, so that each is one load. */
  guint64 value = size == 4   ? trc_cursor_take_u32 (cursor)
                  : size == 8 ? trc_cursor_take_u64 (cursor)
                              : trc_cursor_take_number (cursor, size);
  guint64 sign = is_signed && size > 0 ? G_GUINT64_CONSTANT (1) << (8 * size - 1) : 0;

  return (gint64) ((value ^ sign) - sign);
}

gboolean
trc_raw_field_read_number (const TrcRawField *self, TrcCursor record, gint64 *number)
{
  if (!trc_raw_field_read_bytes (self, record, &record.rest) || self->element_size > 0)
    return FALSE;

  *number = take_integer (&record, self->size, self->is_signed);
  return TRUE;
}

static void
set_integer (const TrcRawField *self,
             TrcCursor *cursor,
             guint size,
             const TrcFieldClass *address,
             TrcField *field)
{
  gint64 value = take_integer (cursor, size, self->is_signed);

  if (self->is_pointer)
    *field = (TrcField){ address, field->name, TRC_FIELD_UNSIGNED };

  if (self->is_signed && !self->is_pointer)
    trc_field_set_signed (field, value);
  else
    trc_field_set_unsigned (field, (guint64) value);
}

static void
set_value (const TrcRawField *self,
           TrcCursor value,
           const TrcFieldClass *address,
           TrcArena *arena,
           TrcField *field)
{
  gsize size = trc_chars_length (value.rest);

  if (self->element_size == 0)
    set_integer (self, &value, self->size, address, field);
  else if (self->is_text)
    trc_field_set_string (field, arena, value.rest.begin, strnlen (value.rest.begin, size));
  else if (self->element_size == 1)
    trc_field_set_blob (field, (const guint8 *) value.rest.begin, size);
  else
    {
      TrcField *elements =
          trc_field_set_elements (field, arena, (guint) (size / self->element_size));

      for (guint i = 0; i < field->length; i++)
        set_integer (self, &value, self->element_size, address, &elements[i]);
    }
}

void
trc_raw_field_decode (const TrcRawField *self,
                      TrcCursor record,
                      const TrcFieldClass *address,
                      TrcArena *arena,
                      TrcField *field)
{
  if (trc_raw_field_read_bytes (self, record, &record.rest))
    set_value (self, record, address, arena, field);
}

void
trc_tracepoint_decode (const TrcTracepoint *self,
                       TrcCursor record,
                       gboolean are_common,
                       const TrcFieldClass *address,
                       const TrcMembers *members)
{
  for (guint i = 0; i < self->fields->len; i++)
    {
      const TrcRawField *raw = &g_array_index (self->fields, TrcRawField, i);

      if (raw->is_common == are_common)
        trc_raw_field_decode (raw, record, address, members->arena,
                              trc_members_add (members, raw->name));
    }
}

gboolean
trc_tracepoint_is_only_listed (const char *name)
{
  static const char *const names[] = {
    "cpu_frequency", "cpu_idle",     "sched_stat_runtime", "sched_wake_idle_without_ipi",
    "sched_wakeup",  "sched_waking", "sched_wakeup_new",   NULL,
  };

  return g_strv_contains (names, name);
}

gboolean
trc_tracepoint_is_of_cpu (const char *name)
{
  static const char *const names[] = {
    "sched_switch",        "irq_handler_entry",
    "irq_handler_exit",    "softirq_entry",
    "softirq_exit",        "timer_expire_entry",
    "timer_expire_exit",   "hrtimer_expire_entry",
    "hrtimer_expire_exit", NULL,
  };

  return g_strv_contains (names, name) || trc_tracepoint_is_only_listed (name);
}

const TrcSignature *
trc_scanner_intern_kernel_call (TrcScanner *scanner, TrcSignatureKey key)
{
  char row[sizeof "Calls on CPU -2147483648"];

  if (key.tid == TRC_ID_NONE)
    {
      g_snprintf (row, sizeof row, "Calls on CPU %d", key.cpu);
      trc_signature_key_set_track (&key, row);
    }

  key.cpu = TRC_CPU_NONE;
  return trc_scanner_intern (scanner, key);
}
