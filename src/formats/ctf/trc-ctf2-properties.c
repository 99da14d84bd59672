/* Checked access to the properties of CTF 2's JSON objects. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf2-private.h"

gpointer
trc_ctf2_refuse (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  if (node->key == NULL)
    return trc_parse_fail (&self->layout->input, node->offset,
                           _ ("This value is not allowed here"));

  return trc_parse_fail (&self->layout->input, node->offset, _ ("“%s” cannot have this value"),
                         node->key);
}

const TrcJsonNode *
trc_ctf2_get (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key, TrcJsonKind kind)
{
  const TrcJsonNode *node = trc_json_node_get (object, key);

  return node == NULL || node->value.kind == kind ? node : trc_ctf2_refuse (self, node);
}

const TrcJsonNode *
trc_ctf2_require (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key)
{
  const TrcJsonNode *node = trc_json_node_get (object, key);

  if (node == NULL)
    trc_parse_fail (&self->layout->input, object->offset, _ ("“%s” is missing"), key);

  return node;
}

const char *
trc_ctf2_get_string (TrcCtf2Parser *self,
                     const TrcJsonNode *object,
                     const char *key,
                     const char *fallback)
{
  const TrcJsonNode *node = trc_ctf2_get (self, object, key, TRC_JSON_STRING);

  return node != NULL ? node->string : fallback;
}

guint64
trc_ctf2_get_unsigned (TrcCtf2Parser *self,
                       const TrcJsonNode *object,
                       const char *key,
                       guint64 fallback)
{
  const TrcJsonNode *node = trc_json_node_get (object, key);
  guint64 value;

  if (node == NULL)
    return fallback;
  if (trc_json_node_to_unsigned (node, &value))
    return value;

  trc_ctf2_refuse (self, node);
  return fallback;
}

const char *
trc_ctf2_require_string (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key)
{
  trc_ctf2_require (self, object, key);
  return trc_ctf2_get_string (self, object, key, "");
}

guint64
trc_ctf2_require_unsigned (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key)
{
  trc_ctf2_require (self, object, key);
  return trc_ctf2_get_unsigned (self, object, key, 0);
}

static guint64
count_descendants (const TrcJsonNode *node)
{
  guint64 count = 0;

  for (const TrcJsonNode *child = node->first; child != NULL; child = child->next)
    count += 1 + count_descendants (child);

  return count;
}

void
trc_ctf2_copy_property (TrcCtf2Parser *self, const TrcJsonNode *property, TrcAttributes *attributes)
{
  if (property == NULL)
    return;

  trc_ctf_layout_count_parts (self->layout, property->offset, count_descendants (property));
  if (self->layout->input.error == NULL)
    trc_ctf_layout_set_attribute (self->layout, property->offset, attributes, property->key,
                                  trc_json_node_to_variant (property));
}

static void
read_attribute (TrcCtf2Parser *self, const TrcJsonNode *node, TrcAttributes *attributes)
{
  gboolean is_multiplier = g_str_equal (node->key, "multiplier");

  /* Those who scale a value rely on the types of these two. */
  if ((is_multiplier && node->value.kind != TRC_JSON_NUMBER) ||
      (g_str_equal (node->key, "unit") && node->string == NULL))
    return;

  if (is_multiplier)
    trc_ctf_layout_set_attribute (self->layout, node->offset, attributes, node->key,
                                  g_variant_new_double (trc_json_node_get_real (node)));
  else
    trc_ctf2_copy_property (self, node, attributes);
}

void
trc_ctf2_read_attributes (TrcCtf2Parser *self, const TrcJsonNode *object, TrcAttributes *attributes)
{
  const TrcJsonNode *spaces = trc_ctf2_get (self, object, "attributes", TRC_JSON_OBJECT);

  for (const TrcJsonNode *space = spaces != NULL ? spaces->first : NULL; space != NULL;
       space = space->next)
    {
      if (space->value.kind != TRC_JSON_OBJECT)
        read_attribute (self, space, attributes);
      else
        for (const TrcJsonNode *member = space->first; member != NULL; member = member->next)
          read_attribute (self, member, attributes);
    }
}
