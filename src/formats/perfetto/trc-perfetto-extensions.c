#include "formats/perfetto/trc-perfetto-extensions.h"

#include "formats/perfetto/trc-perfetto-limits.h"

#define TRACK_EVENT_TYPE ".perfetto.protos.TrackEvent"

#define MAX_NAME_LENGTH 256

/* Of protobuf's descriptor.proto. */
enum
{
  FILES_FILE = 1,

  FILE_PACKAGE = 2,
  MESSAGE_FIELD = 2,
  ENUM_VALUE = 2,
  ANY_NAME = 1,

  VALUE_NUMBER = 2,

  FIELD_EXTENDEE = 2,
  FIELD_NUMBER = 3,
  FIELD_LABEL = 4,
  FIELD_TYPE = 5,
  FIELD_TYPE_NAME = 6,

  LABEL_REPEATED = 3,
};

/* The numbers of the fields under which something declares these. */
typedef struct
{
  guint32 message;
  guint32 enumeration;
  guint32 extension;
} Scope;

static const Scope file_scope = { 4, 5, 7 };
static const Scope message_scope = { 3, 4, 6 };

/* By a field's type. The others are left raw. */
static const struct
{
  TrcValueKind kind;
  gboolean repeats_raw; /* Packed, it is not what its kind is read from. */
} types[] = {
  [1] = { TRC_VALUE_REAL },           [2] = { TRC_VALUE_REAL, TRUE },
  [3] = { TRC_VALUE_SIGNED },         [4] = { TRC_VALUE_UNSIGNED },
  [5] = { TRC_VALUE_INT32 },          [6] = { TRC_VALUE_UNSIGNED, TRUE },
  [7] = { TRC_VALUE_UNSIGNED, TRUE }, [8] = { TRC_VALUE_BOOLEAN },
  [9] = { TRC_VALUE_TEXT },           [11] = { TRC_VALUE_MESSAGE },
  [13] = { TRC_VALUE_UNSIGNED },      [14] = { TRC_VALUE_LABEL },
  [15] = { TRC_VALUE_INT32, TRUE },   [17] = { TRC_VALUE_ZIGZAG },
  [18] = { TRC_VALUE_ZIGZAG },
};

/* A member whose type may be declared later. */
typedef struct
{
  TrcSchemaMember *member;
  const char *type_name;
} Reference;

typedef struct
{
  TrcArena *arena;
  GString *path; /* The full name of what is being read. */
  GHashTable *schemas;
  GArray *references;
  TrcSchemaMember *arguments;
  guint n_arguments;
  gboolean is_cut_short;
} Reader;

static const char *
copy_text (Reader *self, TrcWire text)
{
  g_autofree char *valid =
      g_utf8_make_valid (trc_wire_get_text (text), (gssize) trc_wire_get_length (text));

  return memcpy (trc_arena_alloc (self->arena, strlen (valid) + 1), valid, strlen (valid) + 1);
}

static TrcWire
get_name (TrcWire descriptor, guint32 number)
{
  return trc_wire_clip (trc_wire_find (descriptor, number).bytes, MAX_NAME_LENGTH);
}

static void
read_field (Reader *self, TrcSchemaMember *member, TrcWire descriptor)
{
  guint64 type = trc_wire_find (descriptor, FIELD_TYPE).value;

  member->number = (guint32) trc_wire_find (descriptor, FIELD_NUMBER).value;
  member->name = copy_text (self, get_name (descriptor, ANY_NAME));
  member->is_repeated = trc_wire_find (descriptor, FIELD_LABEL).value == LABEL_REPEATED;
  if (type < G_N_ELEMENTS (types) && !(member->is_repeated && types[type].repeats_raw))
    member->kind = types[type].kind;

  g_array_append_vals (
      self->references,
      &(Reference){ member, copy_text (self, get_name (descriptor, FIELD_TYPE_NAME)) }, 1);
}

static void
add_argument (Reader *self, TrcWire descriptor)
{
  if (trc_wire_find (descriptor, FIELD_NUMBER).value < TRC_FIRST_EXTENSION)
    return;

  if (self->n_arguments < TRC_MAX_SCHEMA_MEMBERS)
    read_field (self, &self->arguments[self->n_arguments++], descriptor);
  else
    self->is_cut_short = TRUE;
}

static void
read_members (Reader *self, TrcWire descriptor, gboolean is_enumeration)
{
  guint32 number = is_enumeration ? ENUM_VALUE : MESSAGE_FIELD;
  guint count = trc_wire_count (descriptor, number), length = 0;
  guint capacity = MIN (count, TRC_MAX_SCHEMA_MEMBERS);
  TrcSchemaMember *schema = trc_arena_alloc (self->arena, (capacity + 1) * sizeof *schema);

  self->is_cut_short |= count > capacity;
  g_hash_table_insert (self->schemas, g_strdup (self->path->str), schema);

  for (TrcWireField field; length < capacity && trc_wire_next (&descriptor, &field);)
    {
      if (field.number != number)
        continue;

      if (is_enumeration)
        schema[length] =
            (TrcSchemaMember){ (guint32) trc_wire_find (field.bytes, VALUE_NUMBER).value,
                               copy_text (self, get_name (field.bytes, ANY_NAME)) };
      else
        read_field (self, &schema[length], field.bytes);

      if (schema[length++].kind == TRC_VALUE_MESSAGE &&
          g_str_equal (self->path->str, TRACK_EVENT_TYPE))
        add_argument (self, field.bytes);
    }
}

static void
extend_path (Reader *self, TrcWire name)
{
  g_string_append (self->path, trc_wire_is_empty (name) ? "" : ".");
  g_string_append_len (self->path, trc_wire_get_text (name), (gssize) trc_wire_get_length (name));
}

static void
read_declarations (Reader *self, TrcWire descriptor, Scope scope, guint nesting)
{
  gsize path_length = self->path->len;

  for (TrcWireField field; trc_wire_next (&descriptor, &field);)
    if (field.number == scope.extension &&
        trc_wire_is_text (get_name (field.bytes, FIELD_EXTENDEE), TRACK_EVENT_TYPE))
      add_argument (self, field.bytes);
    else if (field.number == scope.message || field.number == scope.enumeration)
      {
        if (nesting == TRC_MAX_SCHEMA_NESTING)
          {
            self->is_cut_short = TRUE;
            continue;
          }

        extend_path (self, get_name (field.bytes, ANY_NAME));
        read_members (self, field.bytes, field.number == scope.enumeration);
        if (field.number == scope.message)
          read_declarations (self, field.bytes, message_scope, nesting + 1);
        g_string_truncate (self->path, path_length);
      }
}

const TrcSchemaMember *
trc_perfetto_read_extensions (const GArray *descriptors, TrcArena *arena, gboolean *is_cut_short)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GHashTable) schemas = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) references = g_array_new (FALSE, FALSE, sizeof (Reference));
  Reader self = { arena, path, schemas, references };

  *is_cut_short = FALSE;
  if (descriptors->len == 0)
    return NULL;

  self.arguments = trc_arena_alloc (arena, (TRC_MAX_SCHEMA_MEMBERS + 1) * sizeof (TrcSchemaMember));

  for (guint i = 0; i < descriptors->len; i++)
    {
      TrcWire files = g_array_index (descriptors, TrcWire, i);

      for (TrcWireField file; trc_wire_next (&files, &file) && file.number == FILES_FILE;)
        {
          g_string_truncate (path, 0);
          extend_path (&self, get_name (file.bytes, FILE_PACKAGE));
          read_declarations (&self, file.bytes, file_scope, 0);
        }
    }

  for (guint i = 0; i < references->len; i++)
    {
      const Reference *reference = &g_array_index (references, Reference, i);

      reference->member->members = g_hash_table_lookup (schemas, reference->type_name);
    }

  *is_cut_short = self.is_cut_short;
  return self.arguments;
}

const TrcSchemaMember *
trc_perfetto_read_flat_type (TrcWire descriptor, TrcArena *arena)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GHashTable) schemas = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) references = g_array_new (FALSE, FALSE, sizeof (Reference));

  read_members (&(Reader){ arena, path, schemas, references }, descriptor, FALSE);
  return g_hash_table_lookup (schemas, "");
}
