/* The IR does not say where an array has its length from, or a variant its selector. A CTF trace's
 * own layout does, and what can be said the same way again needs no member added for it. */

#include "formats/ctf/trc-ctf-sink-private.h"

/* A class that is used in two ways has no one bound. */
static void
set_bound (GHashTable *bounds, const TrcCtfType *type, const char *text)
{
  TrcCtfBound *bound = g_hash_table_lookup (bounds, type->field_class);

  if (bound == NULL)
    {
      bound = g_new (TrcCtfBound, 1);
      *bound = (TrcCtfBound){ g_strdup (text), type };
      g_hash_table_insert (bounds, type->field_class, bound);
    }
  else if (g_strcmp0 (bound->text, text) != 0)
    g_clear_pointer (&bound->text, g_free);
}

static gboolean
has_plain_options (const TrcCtfType *variant)
{
  for (guint i = 0; i < variant->members->len; i++)
    {
      const char *name = trc_ctf_type_get_member (variant, i)->name;
      g_autofree char *escaped = trc_ctf_own_escape_name (name);

      if (!g_str_equal (name, escaped) || !trc_tsdl_is_identifier (name))
        return FALSE;
    }

  return TRUE;
}

/* Names the member before the one at @index that @type refers to, or returns NULL. */
static char *
name_sibling (const TrcCtfType *structure, guint index, const TrcCtfType *type)
{
  const TrcCtfLocation *location = type->location;

  if (structure->kind != TRC_CTF_STRUCTURE || location == NULL || location->is_absolute ||
      location->n_names != 1)
    return NULL;

  while (index-- > 0)
    {
      const TrcCtfMember *sibling = trc_ctf_type_get_member (structure, index);
      const char *shown = trc_ctf_get_member (structure->field_class, index)->name;
      g_autofree char *escaped = NULL;

      if (g_strcmp0 (sibling->name, location->names[0]) != 0)
        continue;
      if (trc_ctf_is_packet_member (shown) ||
          (type->kind == TRC_CTF_ARRAY && sibling->type->field_class->type != TRC_FIELD_UNSIGNED))
        return NULL;

      escaped = trc_ctf_own_escape_name (shown);
      return g_strconcat ("_", escaped, NULL);
    }

  return NULL;
}

static void
bind_member (GHashTable *bounds, const TrcCtfLayout *layout, const TrcCtfType *parent, guint index)
{
  const TrcCtfType *type = trc_ctf_type_get_member (parent, index)->type;
  g_autofree char *selector = NULL;

  if (type->kind == TRC_CTF_VARIANT && layout->is_tsdl && has_plain_options (type))
    selector = name_sibling (parent, index, type);

  for (; type->kind == TRC_CTF_ARRAY; type = trc_ctf_type_get_member (type, 0)->type)
    {
      g_autofree char *length = type->location != NULL
                                    ? name_sibling (parent, index, type)
                                    : g_strdup_printf ("%" G_GUINT64_FORMAT, type->length);

      set_bound (bounds, type, length);
    }

  if (type->kind == TRC_CTF_VARIANT)
    set_bound (bounds, type, selector);
}

static void
free_bound (gpointer data)
{
  g_free (((TrcCtfBound *) data)->text);
  g_free (data);
}

GHashTable *
trc_ctf_find_bounds (const TrcCtfLayout *layout)
{
  GHashTable *bounds = g_hash_table_new_full (NULL, NULL, NULL, free_bound);

  for (guint i = 0; layout != NULL && !layout->is_own && i < layout->types->len; i++)
    {
      const TrcCtfType *type = layout->types->pdata[i];

      for (guint k = 0;
           type->kind != TRC_CTF_ARRAY && type->members != NULL && k < type->members->len; k++)
        bind_member (bounds, layout, type, k);
    }

  return bounds;
}

const TrcCtfBound *
trc_ctf_get_bound (const TrcTsdlWriter *self, const TrcFieldClass *field_class)
{
  const TrcCtfBound *bound = g_hash_table_lookup (self->bounds, field_class);

  return bound != NULL && bound->text != NULL ? bound : NULL;
}

gboolean
trc_ctf_is_packet_member (const char *name)
{
  static const char *const names[] = {
    "packet_size",   "content_size", "events_discarded", "packet_seq_num", "timestamp_begin",
    "timestamp_end", NULL,
  };

  return g_strv_contains (names, name);
}
