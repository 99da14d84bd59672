#include "ir/trc-attributes.h"

static void
clear_attribute (gpointer data)
{
  TrcAttribute *attribute = data;

  g_free (attribute->name);
  g_variant_unref (attribute->value);
}

static TrcAttribute *
find (const TrcAttributes *self, const char *name)
{
  for (guint i = 0; i < trc_attributes_get_length (self); i++)
    {
      TrcAttribute *attribute = &g_array_index (self->entries, TrcAttribute, i);

      if (g_str_equal (attribute->name, name))
        return attribute;
    }

  return NULL;
}

void
trc_attributes_set (TrcAttributes *self, const char *name, GVariant *value)
{
  TrcAttribute *existing = find (self, name);
  TrcAttribute attribute;

  g_return_if_fail (!self->frozen);

  attribute = (TrcAttribute){ g_strdup (name), g_variant_ref_sink (value) };

  if (existing != NULL)
    {
      clear_attribute (existing);
      *existing = attribute;
      return;
    }

  if (self->entries == NULL)
    {
      self->entries = g_array_new (FALSE, FALSE, sizeof (TrcAttribute));
      g_array_set_clear_func (self->entries, clear_attribute);
    }
  g_array_append_val (self->entries, attribute);
}

void
trc_attributes_set_text (TrcAttributes *self, const char *name, const char *text, gsize length)
{
  trc_attributes_set (self, name,
                      g_variant_new_take_string (g_utf8_make_valid (text, (gssize) length)));
}

GVariant *
trc_attributes_lookup (const TrcAttributes *self, const char *name)
{
  const TrcAttribute *attribute = find (self, name);

  return attribute != NULL ? attribute->value : NULL;
}

guint
trc_attributes_get_length (const TrcAttributes *self)
{
  return self->entries != NULL ? self->entries->len : 0;
}

const TrcAttribute *
trc_attributes_get (const TrcAttributes *self, guint index)
{
  g_return_val_if_fail (index < trc_attributes_get_length (self), NULL);

  return &g_array_index (self->entries, TrcAttribute, index);
}

void
trc_attributes_clear (TrcAttributes *self)
{
  g_clear_pointer (&self->entries, g_array_unref);
}
