#include "formats/kit/trc-json-tree.h"

#include <glib/gi18n.h>

/* GVariant refuses values that nest 128 deep, and an object takes three of its levels. */
#define MAX_VARIANT_DEPTH 32

typedef struct
{
  TrcJsonReader *reader;
  TrcParsedText *input;
  TrcArena *arena;
  guint n_nodes;
} Parser;

static TrcJsonNode *read_value (Parser *self, guint depth);

/* These two return where what starts at @at ends, or NULL if it is malformed. */

static const char *
skip_digits (const char *at, const char *end)
{
  const char *first = at;

  while (at < end && g_ascii_isdigit (*at))
    at++;

  return at > first ? at : NULL;
}

static const char *
skip_number (const char *at, const char *end)
{
  at = skip_digits (at + (*at == '-'), end);
  if (at != NULL && at < end && *at == '.')
    at = skip_digits (at + 1, end);
  if (at != NULL && at < end && (*at == 'e' || *at == 'E'))
    at = skip_digits (at + 1 + (end - at > 1 && (at[1] == '+' || at[1] == '-')), end);

  return at;
}

/* Of the next token. */
static gsize
get_offset (Parser *self)
{
  trc_json_peek (self->reader);
  return (gsize) (self->reader->at - self->input->text);
}

static gboolean
take (Parser *self, char sign)
{
  gboolean is_there = trc_json_peek (self->reader) == sign;

  self->reader->at += is_there;
  return is_there;
}

/* Returns NULL after a failure. */
static const char *
read_string (Parser *self, TrcJsonValue *value)
{
  gsize offset = get_offset (self), size;
  g_autofree char *valid = NULL;

  if (!trc_json_read_string (self->reader, value) || trc_json_has_wrong_escape (value))
    return trc_parse_fail (self->input, offset, _ ("A string has no end, or a wrong escape"));

  trc_json_unescape (value, self->arena);
  valid = g_utf8_make_valid (value->text, (gssize) strnlen (value->text, value->length));
  size = strlen (valid) + 1;
  return memcpy (trc_arena_alloc (self->arena, size), valid, size);
}

static TrcJsonNode *
read_word (Parser *self, TrcJsonNode *node)
{
  TrcJsonValue *word = &node->value;

  if (self->reader->at == self->reader->end || strchr (",:]}", *self->reader->at) != NULL)
    return trc_parse_fail (self->input, node->offset, _ ("Expected a value"));

  if (trc_json_read_value (self->reader, word, FALSE, 0))
    word->kind = trc_json_is (word, "null")                                       ? TRC_JSON_NULL
                 : trc_json_is (word, "false")                                    ? TRC_JSON_FALSE
                 : trc_json_is (word, "true")                                     ? TRC_JSON_TRUE
                 : skip_number (word->text, self->reader->at) == self->reader->at ? TRC_JSON_NUMBER
                                                                                  : TRC_JSON_ABSENT;

  return word->kind != TRC_JSON_ABSENT
             ? node
             : trc_parse_fail (self->input, node->offset, _ ("This is not JSON"));
}

static TrcJsonNode *
read_member (Parser *self, guint depth)
{
  gsize offset = get_offset (self);
  TrcJsonValue written;
  const char *key = trc_json_peek (self->reader) == '"' ? read_string (self, &written) : NULL;
  TrcJsonNode *node;

  if (key == NULL || !take (self, ':'))
    return trc_parse_fail (self->input, offset, _ ("Expected a name and a colon"));

  node = read_value (self, depth);
  if (node != NULL)
    node->key = key;

  return node;
}

static TrcJsonNode *
read_children (Parser *self, TrcJsonNode *parent, guint depth)
{
  gboolean is_object = *self->reader->at++ == '{';
  char closer = is_object ? '}' : ']';

  parent->value.kind = is_object ? TRC_JSON_OBJECT : TRC_JSON_ARRAY;
  if (take (self, closer))
    return parent;

  for (TrcJsonNode **link = &parent->first;; link = &(*link)->next)
    {
      *link = is_object ? read_member (self, depth) : read_value (self, depth);
      if (*link == NULL)
        return NULL;
      if (take (self, closer))
        return parent;
      if (!take (self, ','))
        return trc_parse_fail (self->input, get_offset (self), _ ("Expected a comma or “%c”"),
                               closer);
    }
}

static TrcJsonNode *
read_value (Parser *self, guint depth)
{
  char first = trc_json_peek (self->reader);
  TrcJsonNode *node = trc_arena_alloc (self->arena, sizeof *node);

  node->offset = get_offset (self);
  if (depth > TRC_JSON_TREE_MAX_DEPTH)
    return trc_parse_fail (self->input, node->offset,
                           _ ("Values nest deeper than the limit of %'d"), TRC_JSON_TREE_MAX_DEPTH);
  if (++self->n_nodes > TRC_JSON_TREE_MAX_NODES)
    return trc_parse_fail (self->input, node->offset,
                           _ ("A value has more parts than the limit of %'d"),
                           TRC_JSON_TREE_MAX_NODES);

  if (first == '{' || first == '[')
    return read_children (self, node, depth + 1);
  if (first != '"')
    return read_word (self, node);

  node->string = read_string (self, &node->value);
  return node->string != NULL ? node : NULL;
}

const TrcJsonNode *
trc_json_tree_read (TrcJsonReader *reader, TrcParsedText *input, TrcArena *arena)
{
  return read_value (&(Parser){ reader, input, arena }, 1);
}

double
trc_json_node_get_real (const TrcJsonNode *self)
{
  double real;

  return self->value.kind == TRC_JSON_NUMBER && trc_json_to_real (&self->value, &real) ? real : 0;
}

gboolean
trc_json_node_to_unsigned (const TrcJsonNode *self, guint64 *value)
{
  return self->value.kind == TRC_JSON_NUMBER && trc_json_to_unsigned (&self->value, value);
}

gboolean
trc_json_node_to_signed (const TrcJsonNode *self, gint64 *value)
{
  return self->value.kind == TRC_JSON_NUMBER && trc_json_to_signed (&self->value, value);
}

const TrcJsonNode *
trc_json_node_get (const TrcJsonNode *self, const char *key)
{
  if (self == NULL || self->value.kind != TRC_JSON_OBJECT)
    return NULL;

  for (const TrcJsonNode *member = self->first; member != NULL; member = member->next)
    if (g_str_equal (member->key, key))
      return member;

  return NULL;
}

static GVariant *
to_variant (const TrcJsonNode *self, guint depth)
{
  TrcJsonKind kind = self->value.kind;
  GVariantBuilder builder;
  guint64 unsigned_value;
  gint64 signed_value;

  if (kind == TRC_JSON_NULL || depth > MAX_VARIANT_DEPTH)
    return g_variant_new ("()");
  if (kind == TRC_JSON_FALSE || kind == TRC_JSON_TRUE)
    return g_variant_new_boolean (kind == TRC_JSON_TRUE);
  if (kind == TRC_JSON_STRING)
    return g_variant_new_string (self->string);
  if (trc_json_node_to_signed (self, &signed_value))
    return g_variant_new_int64 (signed_value);
  if (trc_json_node_to_unsigned (self, &unsigned_value))
    return g_variant_new_uint64 (unsigned_value);
  if (kind == TRC_JSON_NUMBER)
    return g_variant_new_double (trc_json_node_get_real (self));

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
