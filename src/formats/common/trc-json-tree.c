#include "formats/common/trc-json-tree.h"

#include <glib/gi18n.h>

/* GVariant refuses values that nest 128 deep, and an object takes three of its levels. */
#define MAX_VARIANT_DEPTH 32

typedef struct
{
  TrcJsonScanner *scanner;
  TrcArena *arena;
  guint n_nodes;
} Reader;

static TrcJsonNode *read_value (Reader *self, TrcJsonToken token, guint depth);

static const char *
read_string (Reader *self, const TrcJsonToken *token)
{
  char *text = trc_arena_alloc (self->arena, token->length + 1);
  g_autofree char *valid = NULL;
  gsize size;

  trc_json_token_unescape (token, text);
  if (g_utf8_validate (text, -1, NULL))
    return text;

  valid = g_utf8_make_valid (text, -1);
  size = strlen (valid) + 1;
  return memcpy (trc_arena_alloc (self->arena, size), valid, size);
}

static TrcJsonNode *
read_member (Reader *self, TrcJsonToken key, guint depth)
{
  TrcJsonNode *node;

  if (key.kind != TRC_JSON_STRING || trc_json_scanner_next (self->scanner).kind != TRC_JSON_COLON)
    return trc_parse_fail (self->scanner->input, key.offset, _ ("Expected a name and a colon"));

  node = read_value (self, trc_json_scanner_next (self->scanner), depth);
  if (node != NULL)
    node->key = read_string (self, &key);

  return node;
}

static TrcJsonNode *
read_children (Reader *self, TrcJsonNode *parent, guint depth)
{
  gboolean is_object = parent->token.kind == TRC_JSON_OBJECT;
  TrcJsonKind closer = is_object ? TRC_JSON_OBJECT_END : TRC_JSON_ARRAY_END;
  TrcJsonToken token = trc_json_scanner_next (self->scanner);

  if (token.kind == closer)
    return parent;

  for (TrcJsonNode **link = &parent->first;; link = &(*link)->next)
    {
      *link = is_object ? read_member (self, token, depth) : read_value (self, token, depth);
      if (*link == NULL)
        return NULL;

      token = trc_json_scanner_next (self->scanner);
      if (token.kind == closer)
        return parent;
      if (token.kind != TRC_JSON_COMMA)
        return trc_parse_fail (self->scanner->input, token.offset, _ ("Expected a comma or “%c”"),
                               closer);
      token = trc_json_scanner_next (self->scanner);
    }
}

static TrcJsonNode *
read_value (Reader *self, TrcJsonToken token, guint depth)
{
  TrcParsedText *input = self->scanner->input;
  TrcJsonNode *node;

  if (depth > TRC_JSON_MAX_DEPTH)
    return trc_parse_fail (input, token.offset, _ ("Values nest deeper than the limit of %'d"),
                           TRC_JSON_MAX_DEPTH);
  if (++self->n_nodes > TRC_JSON_MAX_NODES)
    return trc_parse_fail (input, token.offset, _ ("A value has more parts than the limit of %'d"),
                           TRC_JSON_MAX_NODES);

  node = trc_arena_alloc (self->arena, sizeof *node);
  node->token = token;

  if (token.kind == TRC_JSON_OBJECT || token.kind == TRC_JSON_ARRAY)
    return read_children (self, node, depth + 1);
  if (token.kind < TRC_JSON_NULL || token.kind > TRC_JSON_STRING)
    return trc_parse_fail (input, token.offset, _ ("Expected a value"));
  if (token.kind == TRC_JSON_STRING)
    node->string = read_string (self, &token);

  return node;
}

const TrcJsonNode *
trc_json_tree_read (TrcJsonScanner *scanner, TrcJsonToken first, TrcArena *arena)
{
  return read_value (&(Reader){ scanner, arena, 0 }, first, 1);
}

const TrcJsonNode *
trc_json_node_get (const TrcJsonNode *self, const char *key)
{
  if (self == NULL || self->token.kind != TRC_JSON_OBJECT)
    return NULL;

  for (const TrcJsonNode *member = self->first; member != NULL; member = member->next)
    if (g_str_equal (member->key, key))
      return member;

  return NULL;
}

static GVariant *
to_variant (const TrcJsonNode *self, guint depth)
{
  TrcJsonKind kind = self->token.kind;
  GVariantBuilder builder;
  guint64 unsigned_value;
  gint64 signed_value;

  if (kind == TRC_JSON_NULL || depth > MAX_VARIANT_DEPTH)
    return g_variant_new ("()");
  if (kind == TRC_JSON_FALSE || kind == TRC_JSON_TRUE)
    return g_variant_new_boolean (kind == TRC_JSON_TRUE);
  if (kind == TRC_JSON_STRING)
    return g_variant_new_string (self->string);
  if (trc_json_token_to_signed (&self->token, &signed_value))
    return g_variant_new_int64 (signed_value);
  if (trc_json_token_to_unsigned (&self->token, &unsigned_value))
    return g_variant_new_uint64 (unsigned_value);
  if (kind == TRC_JSON_NUMBER)
    return g_variant_new_double (trc_json_token_to_double (&self->token));

  g_variant_builder_init (&builder, G_VARIANT_TYPE (kind == TRC_JSON_OBJECT ? "a{sv}" : "av"));
  for (const TrcJsonNode *child = self->first; child != NULL; child = child->next)
    {
      if (kind == TRC_JSON_OBJECT)
        g_variant_builder_add (&builder, "{sv}", child->key, to_variant (child, depth + 1));
      else
        g_variant_builder_add (&builder, "v", to_variant (child, depth + 1));
    }

  return g_variant_builder_end (&builder);
}

GVariant *
trc_json_node_to_variant (const TrcJsonNode *self)
{
  return to_variant (self, 0);
}
