#include "ir/trc-field-class.h"

static void
clear_member (gpointer data)
{
  TrcMemberClass *member = data;

  g_free (member->name);
  trc_field_class_unref (member->field_class);
}

static void
clear_mapping (gpointer data)
{
  g_free (((TrcMapping *) data)->label);
}

static void
finalize (gpointer data)
{
  TrcFieldClass *self = data;

  g_clear_pointer (&self->mappings, g_array_unref);
  g_clear_pointer (&self->members, g_array_unref);
  g_clear_pointer (&self->element, trc_field_class_unref);
  trc_attributes_clear (&self->attributes);
}

TrcFieldClass *
trc_field_class_new (TrcFieldType type)
{
  TrcFieldClass *self = g_atomic_rc_box_new0 (TrcFieldClass);

  self->type = type;
  self->n_bits = 64;
  self->base = 10;

  if (type == TRC_FIELD_STRUCTURE || type == TRC_FIELD_VARIANT)
    {
      self->members = g_array_new (FALSE, FALSE, sizeof (TrcMemberClass));
      g_array_set_clear_func (self->members, clear_member);
    }

  return self;
}

TrcFieldClass *
trc_field_class_new_container (TrcFieldType type, TrcFieldClass *element)
{
  TrcFieldClass *self;

  g_return_val_if_fail (type == TRC_FIELD_ARRAY || type == TRC_FIELD_OPTION, NULL);

  self = trc_field_class_new (type);
  self->element = element;
  return self;
}

TrcFieldClass *
trc_field_class_new_integer (gboolean is_signed, guint n_bits, guint base)
{
  TrcFieldClass *self = trc_field_class_new (is_signed ? TRC_FIELD_SIGNED : TRC_FIELD_UNSIGNED);

  self->n_bits = n_bits;
  self->base = base;
  return self;
}

TrcFieldClass *
trc_field_class_ref (TrcFieldClass *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_field_class_unref (TrcFieldClass *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

void
trc_field_class_add_member (TrcFieldClass *self, const char *name, TrcFieldClass *member)
{
  g_return_if_fail (!trc_field_class_is_frozen (self));
  g_return_if_fail (self->members != NULL);

  g_array_append_vals (self->members, &(TrcMemberClass){ g_strdup (name), member }, 1);
}

void
trc_field_class_add_mapping (TrcFieldClass *self, const char *label, guint64 low, guint64 high)
{
  g_return_if_fail (!trc_field_class_is_frozen (self));
  g_return_if_fail (self->type >= TRC_FIELD_BIT_ARRAY && self->type <= TRC_FIELD_SIGNED);

  if (self->mappings == NULL)
    {
      self->mappings = g_array_new (FALSE, FALSE, sizeof (TrcMapping));
      g_array_set_clear_func (self->mappings, clear_mapping);
    }
  g_array_append_vals (self->mappings, &(TrcMapping){ g_strdup (label), low, high }, 1);
}

static int
compare_labels (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gboolean
applies (const TrcFieldClass *self, const TrcMapping *mapping, guint64 value)
{
  if (self->type == TRC_FIELD_BIT_ARRAY)
    return mapping->low < 64 &&
           (value & G_MAXUINT64 >> (63 - MIN (mapping->high, 63))) >> mapping->low != 0;

  /* Distances wrap around, which makes one test serve signed and unsigned ranges. */
  return value - mapping->low <= mapping->high - mapping->low;
}

GPtrArray *
trc_field_class_list_labels (const TrcFieldClass *self, guint64 value)
{
  GPtrArray *labels = g_ptr_array_new ();
  guint n_kept = 0;

  for (guint i = 0; self->mappings != NULL && i < self->mappings->len; i++)
    {
      const TrcMapping *mapping = &g_array_index (self->mappings, TrcMapping, i);

      if (applies (self, mapping, value))
        g_ptr_array_add (labels, mapping->label);
    }

  g_ptr_array_sort (labels, compare_labels);
  for (guint i = 0; i < labels->len; i++)
    if (n_kept == 0 || !g_str_equal (labels->pdata[i], labels->pdata[n_kept - 1]))
      labels->pdata[n_kept++] = labels->pdata[i];

  g_ptr_array_set_size (labels, (int) n_kept);
  return labels;
}

const char *
trc_field_class_get_unit (const TrcFieldClass *self)
{
  GVariant *unit = trc_attributes_lookup (&self->attributes, "unit");

  return unit != NULL && g_variant_is_of_type (unit, G_VARIANT_TYPE_STRING)
             ? g_variant_get_string (unit, NULL)
             : NULL;
}

double
trc_field_class_get_multiplier (const TrcFieldClass *self)
{
  GVariant *multiplier = trc_attributes_lookup (&self->attributes, "multiplier");

  return multiplier != NULL && g_variant_is_of_type (multiplier, G_VARIANT_TYPE_DOUBLE)
             ? g_variant_get_double (multiplier)
             : 1;
}

void
trc_field_class_freeze (TrcFieldClass *self)
{
  if (self == NULL || trc_field_class_is_frozen (self))
    return;

  self->attributes.frozen = TRUE;
  trc_field_class_freeze (self->element);
  for (guint i = 0; self->members != NULL && i < self->members->len; i++)
    trc_field_class_freeze (g_array_index (self->members, TrcMemberClass, i).field_class);
}

gboolean
trc_field_class_is_frozen (const TrcFieldClass *self)
{
  return self->attributes.frozen;
}
