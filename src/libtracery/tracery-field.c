#include "ir/trc-field-text.h"
#include "libtracery/tracery-private.h"

G_DEFINE_ENUM_TYPE (TraceryFieldKind,
                    tracery_field_kind,
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_NULL, "null"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_BOOLEAN, "boolean"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_UNSIGNED, "unsigned"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_SIGNED, "signed"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_REAL, "real"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_STRING, "string"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_BLOB, "blob"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_STRUCTURE, "structure"),
                    G_DEFINE_ENUM_VALUE (TRACERY_FIELD_KIND_ARRAY, "array"))

/**
 * TraceryField:
 *
 * A value in an event, or a structure or array of them.
 */
struct _TraceryField
{
  GObject parent_instance;
  TraceryEvent *event;
  const char *name;
  TrcField value;
};

static void
tracery_field_clear (TraceryField *self)
{
  g_clear_object (&self->event);
}

G_DEFINE_FINAL_TYPE (TraceryField, tracery_field, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryField, tracery_field)

TraceryField *
trc_wrap_field (TraceryEvent *event, const TrcField *field)
{
  TraceryField *self;

  if (field == NULL)
    return NULL;

  self = g_object_new (TRACERY_TYPE_FIELD, NULL);
  self->event = g_object_ref (event);
  self->name = field->name;
  if (trc_field_unwrap (field) != NULL)
    self->value = *trc_field_unwrap (field);
  return self;
}

/**
 * tracery_field_get_name:
 * @self: a field
 *
 * Returns: (nullable): its name in its structure; %NULL for a scope or an element of an array
 */
const char *
tracery_field_get_name (TraceryField *self)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self), NULL);

  return self->name;
}

/**
 * tracery_field_get_kind:
 * @self: a field
 *
 * Returns: what it holds
 */
TraceryFieldKind
tracery_field_get_kind (TraceryField *self)
{
  static const TraceryFieldKind kinds[TRC_FIELD_DYNAMIC + 1] = {
    [TRC_FIELD_BOOLEAN] = TRACERY_FIELD_KIND_BOOLEAN,
    [TRC_FIELD_BIT_ARRAY] = TRACERY_FIELD_KIND_UNSIGNED,
    [TRC_FIELD_UNSIGNED] = TRACERY_FIELD_KIND_UNSIGNED,
    [TRC_FIELD_SIGNED] = TRACERY_FIELD_KIND_SIGNED,
    [TRC_FIELD_REAL] = TRACERY_FIELD_KIND_REAL,
    [TRC_FIELD_STRING] = TRACERY_FIELD_KIND_STRING,
    [TRC_FIELD_BLOB] = TRACERY_FIELD_KIND_BLOB,
    [TRC_FIELD_STRUCTURE] = TRACERY_FIELD_KIND_STRUCTURE,
    [TRC_FIELD_ARRAY] = TRACERY_FIELD_KIND_ARRAY,
  };

  g_return_val_if_fail (TRACERY_IS_FIELD (self), TRACERY_FIELD_KIND_NULL);

  return kinds[self->value.type];
}

static gboolean
is_integer (TraceryField *self)
{
  TraceryFieldKind kind = tracery_field_get_kind (self);

  return kind == TRACERY_FIELD_KIND_UNSIGNED || kind == TRACERY_FIELD_KIND_SIGNED;
}

/**
 * tracery_field_get_n_children:
 * @self: a field
 *
 * Returns: the number of members of a structure or elements of an array; else 0
 */
guint
tracery_field_get_n_children (TraceryField *self)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self), 0);

  return trc_field_has_children (&self->value) ? self->value.length : 0;
}

/**
 * tracery_field_dup_child:
 * @self: a field
 * @index: counted from 0
 *
 * Returns: (transfer full) (nullable): that member or element, or %NULL past the last
 */
TraceryField *
tracery_field_dup_child (TraceryField *self, guint index)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self), NULL);

  return trc_wrap_field (self->event, trc_field_get_child (&self->value, index));
}

/**
 * tracery_field_dup_member:
 * @self: a field
 * @name: the name of a member
 *
 * Returns: (transfer full) (nullable): that member, if @self is a structure that has it
 */
TraceryField *
tracery_field_dup_member (TraceryField *self, const char *name)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self) && name != NULL, NULL);

  for (guint i = 0; i < tracery_field_get_n_children (self); i++)
    if (g_strcmp0 (self->value.children[i].name, name) == 0)
      return tracery_field_dup_child (self, i);

  return NULL;
}

/**
 * tracery_field_get_signed:
 * @self: a field
 *
 * Returns: the 64 bits of an integer or a boolean, as signed; else 0
 */
gint64
tracery_field_get_signed (TraceryField *self)
{
  return (gint64) tracery_field_get_unsigned (self);
}

/**
 * tracery_field_get_unsigned:
 * @self: a field
 *
 * Returns: the 64 bits of an integer or a boolean, as unsigned; else 0
 */
guint64
tracery_field_get_unsigned (TraceryField *self)
{
  if (tracery_field_get_kind (self) == TRACERY_FIELD_KIND_BOOLEAN)
    return self->value.boolean != FALSE;

  return is_integer (self) ? self->value.unsigned_value : 0;
}

/**
 * tracery_field_get_real:
 * @self: a field
 *
 * Returns: the value of a number of any kind; else 0
 */
double
tracery_field_get_real (TraceryField *self)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self), 0);

  return trc_field_is_number (&self->value) ? trc_field_get_real (&self->value)
                                            : (double) tracery_field_get_unsigned (self);
}

/**
 * tracery_field_get_blob:
 * @self: a field
 * @length: (out): how many bytes there are
 *
 * Returns: (array length=length) (transfer none): the bytes of a blob; else none
 */
const guint8 *
tracery_field_get_blob (TraceryField *self, gsize *length)
{
  gboolean has_bytes =
      tracery_field_get_kind (self) == TRACERY_FIELD_KIND_BLOB && self->value.length > 0;

  *length = has_bytes ? self->value.length : 0;
  return has_bytes ? self->value.blob : (const guint8 *) "";
}

/**
 * tracery_field_dup_labels:
 * @self: a field
 *
 * Returns: (transfer full): the names of an enumeration's value, or of the flags that are set
 */
char **
tracery_field_dup_labels (TraceryField *self)
{
  g_autoptr (GPtrArray) labels =
      is_integer (self)
          ? trc_field_class_list_labels (self->value.field_class, self->value.unsigned_value)
          : g_ptr_array_new ();

  g_ptr_array_add (labels, NULL);
  return g_strdupv ((char **) labels->pdata);
}

/**
 * tracery_field_dup_text:
 * @self: a field
 *
 * Returns: (transfer full): a string as it is; for any other kind, a line for people
 */
char *
tracery_field_dup_text (TraceryField *self)
{
  g_return_val_if_fail (TRACERY_IS_FIELD (self), NULL);

  if (self->value.type == TRC_FIELD_STRING)
    return g_strdup (self->value.string);

  return trc_field_to_line (self->value.field_class != NULL ? &self->value : NULL, G_MAXINT);
}
