#include "ir/trc-field.h"

gboolean
trc_field_has_children (const TrcField *self)
{
  return self != NULL && self->type >= TRC_FIELD_STRUCTURE && self->type <= TRC_FIELD_VARIANT;
}

gboolean
trc_field_is_number (const TrcField *self)
{
  return self != NULL && (self->type == TRC_FIELD_SIGNED || self->type == TRC_FIELD_UNSIGNED ||
                          self->type == TRC_FIELD_REAL);
}

double
trc_field_get_real (const TrcField *self)
{
  return self->type == TRC_FIELD_REAL     ? self->real
         : self->type == TRC_FIELD_SIGNED ? (double) self->signed_value
                                          : (double) self->unsigned_value;
}

const TrcField *
trc_field_get_child (const TrcField *self, guint index)
{
  return trc_field_has_children (self) && index < self->length ? &self->children[index] : NULL;
}

const TrcField *
trc_field_unwrap (const TrcField *self)
{
  while (self != NULL && (self->type == TRC_FIELD_OPTION || self->type == TRC_FIELD_VARIANT))
    self = trc_field_get_child (self, 0);

  return self;
}

/* Most names differ at once, before a call to strncmp() would have paid off. */
static inline gboolean
is_called (const TrcField *member, const char *name, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (member->name[i] != name[i])
      return FALSE;

  return member->name[length] == '\0';
}

static const TrcField *
get_member (const TrcField *self, const char *name, gsize length)
{
  if (self == NULL || self->type != TRC_FIELD_STRUCTURE)
    return NULL;

  for (guint i = 0; i < self->length; i++)
    {
      const TrcField *member = &self->children[i];

      if (is_called (member, name, length))
        return trc_field_unwrap (member);
    }

  return NULL;
}

const TrcField *
trc_field_get_member (const TrcField *self, const char *name)
{
  if (self == NULL || self->type != TRC_FIELD_STRUCTURE)
    return NULL;

  for (const TrcField *member = self->children;
       self->length > 0 && member < self->children + self->length; member++)
    if (*member->name == *name && strcmp (member->name, name) == 0)
      return trc_field_unwrap (member);

  return NULL;
}

static const TrcField *
get_element (const TrcField *self, const char *digits, gsize length)
{
  guint64 index = g_ascii_strtoull (digits, NULL, 10);

  if (length == 0 || strspn (digits, "0123456789") != length || index >= self->length)
    return NULL;

  return trc_field_unwrap (&self->children[index]);
}

const TrcField *
trc_field_find (const TrcField *self, const char *path)
{
  while (self != NULL && *path != '\0')
    {
      gsize length = (gsize) (strchrnul (path, '.') - path);

      self = self->type == TRC_FIELD_ARRAY ? get_element (self, path, length)
                                           : get_member (self, path, length);
      path += length + (path[length] == '.');
    }

  return self;
}

const char *
trc_field_get_string (const TrcField *self, const char *fallback)
{
  return self != NULL && self->type == TRC_FIELD_STRING ? self->string : fallback;
}

gint64
trc_field_get_integer (const TrcField *self, gint64 fallback)
{
  if (self != NULL && (self->type == TRC_FIELD_SIGNED || self->type == TRC_FIELD_UNSIGNED))
    return self->signed_value;

  return fallback;
}

static TrcField *
add_children (TrcField *self, TrcArena *arena, guint length)
{
  self->length = length;
  self->children = trc_arena_alloc (arena, length * sizeof (TrcField));
  return self->children;
}

static void
init_member (TrcField *self, TrcArena *arena, const TrcFieldClass *parent, guint index)
{
  const TrcMemberClass *member = &g_array_index (parent->members, TrcMemberClass, index);

  trc_field_init (self, arena, member->field_class);
  self->name = member->name;
}

void
trc_field_init (TrcField *self, TrcArena *arena, const TrcFieldClass *field_class)
{
  *self = (TrcField){ .field_class = field_class, .type = field_class->type };

  if (self->type == TRC_FIELD_DYNAMIC)
    self->type = TRC_FIELD_NULL;
  else if (self->type == TRC_FIELD_STRING)
    self->string = "";
  else if (self->type == TRC_FIELD_STRUCTURE)
    {
      add_children (self, arena, field_class->members->len);
      for (guint i = 0; i < self->length; i++)
        init_member (&self->children[i], arena, field_class, i);
    }
}

static void
expect_type (TrcField *self, TrcFieldType type)
{
  if (self->field_class->type == TRC_FIELD_DYNAMIC)
    self->type = type;

  g_assert (self->type == type);
}

void
trc_field_set_boolean (TrcField *self, gboolean value)
{
  expect_type (self, TRC_FIELD_BOOLEAN);
  self->boolean = value;
}

void
trc_field_set_unsigned (TrcField *self, guint64 value)
{
  if (self->type != TRC_FIELD_BIT_ARRAY)
    expect_type (self, TRC_FIELD_UNSIGNED);
  self->unsigned_value = value;
}

void
trc_field_set_signed (TrcField *self, gint64 value)
{
  expect_type (self, TRC_FIELD_SIGNED);
  self->signed_value = value;
}

void
trc_field_set_real (TrcField *self, double value)
{
  expect_type (self, TRC_FIELD_REAL);
  self->real = value;
}

void
trc_field_set_string (TrcField *self, TrcArena *arena, const char *text, gsize length)
{
  g_autofree char *mended =
      g_utf8_validate_len (text, length, NULL) ? NULL : g_utf8_make_valid (text, (gssize) length);
  const char *valid = mended != NULL ? mended : text;

  expect_type (self, TRC_FIELD_STRING);
  self->length = (guint32) (mended != NULL ? strlen (mended) : length);
  self->string = memcpy (trc_arena_alloc (arena, (gsize) self->length + 1), valid, self->length);
}

void
trc_field_set_blob (TrcField *self, const guint8 *data, gsize length)
{
  expect_type (self, TRC_FIELD_BLOB);
  self->length = (guint32) length;
  self->blob = data;
}

TrcField *
trc_field_set_elements (TrcField *self, TrcArena *arena, guint length)
{
  const TrcFieldClass *element = self->field_class->element;

  if (self->type != TRC_FIELD_OPTION)
    expect_type (self, TRC_FIELD_ARRAY);

  add_children (self, arena, length);
  for (guint i = 0; i < length; i++)
    trc_field_init (&self->children[i], arena, element != NULL ? element : self->field_class);

  return self->children;
}

TrcField *
trc_field_set_members (TrcField *self, TrcArena *arena, guint length)
{
  g_assert (self->field_class->type == TRC_FIELD_DYNAMIC);

  trc_field_set_elements (self, arena, length);
  self->type = TRC_FIELD_STRUCTURE;
  return self->children;
}

TrcField *
trc_field_select_option (TrcField *self, TrcArena *arena, guint index)
{
  g_assert (self->type == TRC_FIELD_VARIANT && index < self->field_class->members->len);

  init_member (add_children (self, arena, 1), arena, self->field_class, index);
  return self->children;
}
