/* CTF 2's field classes. The JSON tree bounds how deep this recurses. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf2-private.h"

/* Returns the index of the string @node among @names, or -1 after failing. */
static int
choose (TrcCtf2Parser *self, const TrcJsonNode *node, const char *const *names, int n_names)
{
  for (int i = 0; i < n_names && node->string != NULL; i++)
    if (g_str_equal (names[i], node->string))
      return i;

  trc_ctf2_refuse (self, node);
  return -1;
}

static gboolean
read_bound (const TrcJsonNode *node, guint64 *value, gboolean *is_negative)
{
  gint64 signed_value;

  *is_negative = !trc_json_node_to_unsigned (node, value);
  if (!*is_negative)
    return TRUE;
  if (!trc_json_node_to_signed (node, &signed_value))
    return FALSE;

  *value = (guint64) signed_value;
  return TRUE;
}

static gboolean
read_range (const TrcJsonNode *node, TrcCtfRange *range)
{
  const TrcJsonNode *low = node->value.kind == TRC_JSON_ARRAY ? node->first : NULL;
  gboolean low_is_negative, high_is_negative;

  return low != NULL && low->next != NULL && low->next->next == NULL &&
         read_bound (low, &range->low, &low_is_negative) &&
         read_bound (low->next, &range->high, &high_is_negative) &&
         (low_is_negative == high_is_negative ? range->low <= range->high : low_is_negative);
}

static const GArray *
read_ranges (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  GArray *ranges;

  if (node == NULL)
    return NULL;
  if (node->value.kind != TRC_JSON_ARRAY)
    return trc_ctf2_refuse (self, node);

  ranges = trc_ctf_layout_add_ranges (self->layout);
  for (const TrcJsonNode *item = node->first; item != NULL; item = item->next)
    {
      TrcCtfRange range;

      if (!read_range (item, &range))
        return trc_ctf2_refuse (self, item);
      trc_ctf_layout_count_parts (self->layout, item->offset, 1);
      g_array_append_val (ranges, range);
    }

  return ranges;
}

static void
read_mappings (TrcCtf2Parser *self, const TrcJsonNode *node, const char *key, TrcCtfType *type)
{
  const TrcJsonNode *labels = trc_ctf2_get (self, node, key, TRC_JSON_OBJECT);

  if (labels == NULL || type->kind == TRC_CTF_BYTES)
    return;

  for (const TrcJsonNode *label = labels->first; label != NULL; label = label->next)
    {
      const GArray *ranges = read_ranges (self, label);

      trc_ctf_layout_check_name (self->layout, label->offset, label->key);

      /* Each range has a copy of the label, so the size of the metadata does not bound them. */
      self->label_bytes += ranges != NULL ? (guint64) ranges->len * strlen (label->key) : 0;
      if (self->label_bytes > (guint64) TRC_CTF_MAX_METADATA_MIB << 20)
        ranges =
            trc_parse_fail (&self->layout->input, label->offset,
                            _ ("The labels of all ranges are larger than the limit of %'d MiB"),
                            TRC_CTF_MAX_METADATA_MIB);

      for (guint i = 0; ranges != NULL && i < ranges->len; i++)
        trc_field_class_add_mapping (type->field_class, label->key,
                                     g_array_index (ranges, TrcCtfRange, i).low,
                                     g_array_index (ranges, TrcCtfRange, i).high);
    }
}

static guint
read_roles (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  static const char *const names[] = {
    [TRC_CTF_MAGIC] = "packet-magic-number",
    [TRC_CTF_UUID] = "metadata-stream-uuid",
    [TRC_CTF_STREAM_CLASS_ID] = "data-stream-class-id",
    [TRC_CTF_STREAM_ID] = "data-stream-id",
    [TRC_CTF_TOTAL_LENGTH] = "packet-total-length",
    [TRC_CTF_CONTENT_LENGTH] = "packet-content-length",
    [TRC_CTF_END_TIMESTAMP] = "packet-end-default-clock-timestamp",
    [TRC_CTF_N_DISCARDED] = "discarded-event-record-counter-snapshot",
    [TRC_CTF_SEQUENCE_NUMBER] = "packet-sequence-number",
    [TRC_CTF_TIMESTAMP] = "default-clock-timestamp",
    [TRC_CTF_EVENT_CLASS_ID] = "event-record-class-id",
  };
  const TrcJsonNode *list = trc_ctf2_get (self, node, "roles", TRC_JSON_ARRAY);
  guint roles = 0;

  for (const TrcJsonNode *item = list != NULL ? list->first : NULL; item != NULL; item = item->next)
    {
      int role = choose (self, item, names, G_N_ELEMENTS (names));

      if (role >= 0)
        roles |= TRC_CTF_BIT (role);
    }

  return roles;
}

static const TrcCtfLocation *
read_location (TrcCtf2Parser *self, const TrcJsonNode *owner, const char *key)
{
  static const char *const origins[TRC_N_SCOPES] = {
    "packet-header",
    "packet-context",
    "event-record-header",
    "event-record-common-context",
    "event-record-specific-context",
    "event-record-payload",
  };
  const TrcJsonNode *node = trc_ctf2_require (self, owner, key);
  const TrcJsonNode *origin = trc_json_node_get (node, "origin");
  const TrcJsonNode *path = trc_ctf2_get (self, node, "path", TRC_JSON_ARRAY);
  TrcCtfLocation *location = trc_arena_alloc (&self->layout->arena, sizeof *location);
  gsize capacity = 0;

  if (path == NULL)
    return node != NULL ? trc_ctf2_refuse (self, node) : NULL;

  if (origin != NULL)
    {
      int scope = choose (self, origin, origins, TRC_N_SCOPES);

      location->is_absolute = TRUE;
      location->origin = MAX (scope, 0);
    }

  for (const TrcJsonNode *item = path->first; item != NULL; item = item->next)
    capacity++;
  trc_ctf_layout_count_parts (self->layout, path->offset, capacity);
  location->names = trc_arena_alloc (&self->layout->arena, capacity * sizeof (char *));

  for (const TrcJsonNode *item = path->first; item != NULL; item = item->next)
    {
      if (item->string != NULL)
        location->names[location->n_names++] = trc_ctf_layout_keep (self->layout, item->string, -1);
      else if (item->value.kind != TRC_JSON_NULL)
        return trc_ctf2_refuse (self, item);
      else if (location->n_names > 0 && location->names[location->n_names - 1] != NULL)
        location->n_names--;
      else
        location->names[location->n_names++] = NULL;
    }

  return location;
}

static TrcCtfType *
read_fixed (TrcCtf2Parser *self, const TrcJsonNode *node, TrcFieldType meaning)
{
  static const char *const byte_orders[] = { "little-endian", "big-endian" };
  static const char *const bit_orders[] = { "first-to-last", "last-to-first" };
  const TrcJsonNode *byte_order = trc_ctf2_require (self, node, "byte-order");
  const TrcJsonNode *bit_order = trc_json_node_get (node, "bit-order");
  gboolean is_big_endian = byte_order != NULL && choose (self, byte_order, byte_orders, 2) == 1;
  guint64 n_bits = trc_ctf2_require_unsigned (self, node, "length");
  TrcCtfType *type = trc_ctf_layout_add_fixed (self->layout, node->offset, meaning, n_bits,
                                               trc_ctf2_get_unsigned (self, node, "alignment", 1));

  type->byte_order = is_big_endian ? TRC_CTF_BIG_ENDIAN : TRC_CTF_LITTLE_ENDIAN;
  type->has_reversed_bits =
      bit_order != NULL && choose (self, bit_order, bit_orders, 2) != is_big_endian;
  if (meaning == TRC_FIELD_BIT_ARRAY)
    read_mappings (self, node, "flags", type);

  return type;
}

static void
read_integer_meaning (TrcCtf2Parser *self, const TrcJsonNode *node, TrcCtfType *type)
{
  guint64 base = trc_ctf2_get_unsigned (self, node, "preferred-display-base", 10);

  if (base == 2 || base == 8 || base == 16)
    type->field_class->base = (guint) base;
  read_mappings (self, node, "mappings", type);
}

static void
read_encoding (TrcCtf2Parser *self, const TrcJsonNode *node, TrcCtfType *type)
{
  static const char *const names[] = { "utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be" };
  const TrcJsonNode *encoding = trc_json_node_get (node, "encoding");

  if (encoding == NULL || choose (self, encoding, names, G_N_ELEMENTS (names)) <= 0)
    return;

  type->unit_size = g_str_has_prefix (encoding->string, "utf-16") ? 2 : 4;
  type->byte_order =
      g_str_has_suffix (encoding->string, "be") ? TRC_CTF_BIG_ENDIAN : TRC_CTF_LITTLE_ENDIAN;
}

static TrcCtfType *
read_compound (TrcCtf2Parser *self, const TrcJsonNode *node, TrcCtfKind kind)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (TrcCtfMember));
  gboolean is_variant = kind == TRC_CTF_VARIANT;
  const TrcJsonNode *list =
      trc_ctf2_get (self, node, is_variant ? "options" : "member-classes", TRC_JSON_ARRAY);

  for (const TrcJsonNode *item = list != NULL ? list->first : NULL; item != NULL; item = item->next)
    {
      const TrcJsonNode *field_class = trc_ctf2_require (self, item, "field-class");
      const char *name = is_variant ? trc_ctf2_get_string (self, item, "name", "")
                                    : trc_ctf2_require_string (self, item, "name");
      TrcCtfMember member = { trc_ctf_layout_keep (self->layout, name, -1),
                              trc_ctf2_read_type (self, field_class) };

      if (member.type == NULL)
        return NULL;
      if (is_variant)
        member.ranges = read_ranges (self, trc_ctf2_require (self, item, "selector-field-ranges"));

      /* The IR keeps no attributes on a member, so its class takes them unless it is shared. */
      if (field_class->string == NULL)
        trc_ctf2_read_attributes (self, item, &member.type->field_class->attributes);
      trc_ctf_layout_count_parts (self->layout, item->offset, 1);
      g_array_append_val (members, member);
    }

  return trc_ctf_layout_add_compound (self->layout, node->offset, kind, members);
}

static TrcCtfType *
read_shape (TrcCtf2Parser *self, const TrcJsonNode *node, TrcCtfKind kind, TrcFieldType meaning)
{
  TrcCtfMember content = { 0 };

  switch (kind)
    {
    case TRC_CTF_FIXED:
      return read_fixed (self, node, meaning);
    case TRC_CTF_STRUCTURE:
    case TRC_CTF_VARIANT:
      return read_compound (self, node, kind);
    case TRC_CTF_ARRAY:
      content.type =
          trc_ctf2_read_type (self, trc_ctf2_require (self, node, "element-field-class"));
      return trc_ctf_layout_add_container (self->layout, node->offset, kind, &content);
    case TRC_CTF_OPTION:
      content.type = trc_ctf2_read_type (self, trc_ctf2_require (self, node, "field-class"));
      content.ranges = read_ranges (self, trc_json_node_get (node, "selector-field-ranges"));
      return trc_ctf_layout_add_container (self->layout, node->offset, kind, &content);
    default:
      return trc_ctf_layout_add_type (self->layout, node->offset, kind, meaning);
    }
}

static void
read_details (TrcCtf2Parser *self, const TrcJsonNode *node, const char *name, TrcCtfType *type)
{
  const char *media_type = trc_ctf2_get_string (self, node, "media-type", NULL);

  if (g_str_has_prefix (name, "static-length-"))
    type->length = trc_ctf2_require_unsigned (self, node, "length");
  else if (g_str_has_prefix (name, "dynamic-length-"))
    type->location = read_location (self, node, "length-field-location");
  else if (type->kind == TRC_CTF_OPTION || type->kind == TRC_CTF_VARIANT)
    type->location = read_location (self, node, "selector-field-location");

  if (type->kind == TRC_CTF_STRUCTURE || type->kind == TRC_CTF_ARRAY)
    trc_ctf_layout_align (self->layout, type,
                          trc_ctf2_get_unsigned (self, node, "minimum-alignment", 1));
  else if (type->field_class->type == TRC_FIELD_STRING)
    read_encoding (self, node, type);
  else if (trc_ctf_type_is_integer (type))
    read_integer_meaning (self, node, type);

  type->roles = read_roles (self, node);
  if (media_type != NULL)
    trc_attributes_set (&type->field_class->attributes, "media-type",
                        g_variant_new_string (media_type));
  trc_ctf2_read_attributes (self, node, &type->field_class->attributes);
}

const TrcCtfType *
trc_ctf2_read_type (TrcCtf2Parser *self, const TrcJsonNode *node)
{
  static const struct
  {
    const char *name;
    TrcCtfKind kind;
    TrcFieldType meaning;
  } shapes[] = {
    { "fixed-length-unsigned-integer", TRC_CTF_FIXED, TRC_FIELD_UNSIGNED },
    { "fixed-length-signed-integer", TRC_CTF_FIXED, TRC_FIELD_SIGNED },
    { "fixed-length-bit-array", TRC_CTF_FIXED, TRC_FIELD_BIT_ARRAY },
    { "fixed-length-bit-map", TRC_CTF_FIXED, TRC_FIELD_BIT_ARRAY },
    { "fixed-length-boolean", TRC_CTF_FIXED, TRC_FIELD_BOOLEAN },
    { "fixed-length-floating-point-number", TRC_CTF_FIXED, TRC_FIELD_REAL },
    { "variable-length-unsigned-integer", TRC_CTF_VARINT, TRC_FIELD_UNSIGNED },
    { "variable-length-signed-integer", TRC_CTF_VARINT, TRC_FIELD_SIGNED },
    { "null-terminated-string", TRC_CTF_TERMINATED_STRING, TRC_FIELD_STRING },
    { "static-length-string", TRC_CTF_BYTES, TRC_FIELD_STRING },
    { "dynamic-length-string", TRC_CTF_BYTES, TRC_FIELD_STRING },
    { "static-length-blob", TRC_CTF_BYTES, TRC_FIELD_BLOB },
    { "dynamic-length-blob", TRC_CTF_BYTES, TRC_FIELD_BLOB },
    { "structure", TRC_CTF_STRUCTURE, TRC_FIELD_STRUCTURE },
    { "static-length-array", TRC_CTF_ARRAY, TRC_FIELD_ARRAY },
    { "dynamic-length-array", TRC_CTF_ARRAY, TRC_FIELD_ARRAY },
    { "optional", TRC_CTF_OPTION, TRC_FIELD_OPTION },
    { "variant", TRC_CTF_VARIANT, TRC_FIELD_VARIANT },
  };
  const char *name;

  if (node == NULL || self->layout->input.error != NULL)
    return NULL;
  if (node->string != NULL && g_hash_table_contains (self->aliases, node->string))
    return g_hash_table_lookup (self->aliases, node->string);

  name = node->string != NULL ? node->string : trc_ctf2_require_string (self, node, "type");
  for (gsize i = 0; i < G_N_ELEMENTS (shapes) && node->string == NULL; i++)
    if (g_str_equal (shapes[i].name, name))
      {
        TrcCtfType *type = read_shape (self, node, shapes[i].kind, shapes[i].meaning);

        if (type != NULL)
          read_details (self, node, name, type);
        return type;
      }

  return trc_parse_fail (&self->layout->input, node->offset, _ ("The type “%s” is not declared"),
                         name);
}
