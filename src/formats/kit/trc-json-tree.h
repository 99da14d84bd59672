/* One strictly valid JSON value as a tree, for documents that are small enough to look at as a
 * whole. */

#pragma once

#include "formats/kit/trc-json-number.h"
#include "formats/kit/trc-parse-error.h"

#define TRC_JSON_TREE_MAX_DEPTH 400
#define TRC_JSON_TREE_MAX_NODES 2000000

typedef struct _TrcJsonNode TrcJsonNode;

/* The texts are valid UTF-8. */
struct _TrcJsonNode
{
  TrcJsonValue value; /* Of an object or array, only the kind. */
  gsize offset;
  const char *key;    /* Of an object's member; else NULL. */
  const char *string; /* Of a string; else NULL. */
  TrcJsonNode *first; /* Of the members or elements. */
  TrcJsonNode *next;
};

/* Reads the next value of @reader, which stands in the text of @input. The tree lives in @arena and
 * points into that text. Returns NULL after setting the error of @input. */
const TrcJsonNode *
trc_json_tree_read (TrcJsonReader *reader, TrcParsedText *input, TrcArena *arena);

/* Returns 0 unless @self is a number. */
double trc_json_node_get_real (const TrcJsonNode *self);

/* These fail unless @self is a whole number that fits. */
gboolean trc_json_node_to_unsigned (const TrcJsonNode *self, guint64 *value);
gboolean trc_json_node_to_signed (const TrcJsonNode *self, gint64 *value);

/* Returns NULL if @self is NULL, no object, or has no such member. */
const TrcJsonNode *trc_json_node_get (const TrcJsonNode *self, const char *key);

/* Returns a floating variant: b, x (t if it must be), d, s, av, a{sv}, or () for null. */
GVariant *trc_json_node_to_variant (const TrcJsonNode *self);
