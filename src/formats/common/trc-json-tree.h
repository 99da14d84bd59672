/* One JSON value as a tree, for documents that are small enough to look at as a whole. */

#pragma once

#include "base/trc-arena.h"
#include "formats/common/trc-json-scanner.h"

#define TRC_JSON_MAX_DEPTH 400
#define TRC_JSON_MAX_NODES 2000000

typedef struct _TrcJsonNode TrcJsonNode;

/* The texts are valid UTF-8. */
struct _TrcJsonNode
{
  TrcJsonToken token; /* The value, or its opening bracket. */
  const char *key;    /* Of an object's member; else NULL. */
  const char *string; /* Of a string; else NULL. */
  TrcJsonNode *first; /* Of the members or elements. */
  TrcJsonNode *next;
};

/* Reads the value that starts with @first, the token just taken from @scanner. The tree lives in
 * @arena and points into the text. Returns NULL after setting the error of the scanner's input. */
const TrcJsonNode *
trc_json_tree_read (TrcJsonScanner *scanner, TrcJsonToken first, TrcArena *arena);

/* Returns NULL if @self is NULL, no object, or has no such member. */
const TrcJsonNode *trc_json_node_get (const TrcJsonNode *self, const char *key);

/* Returns a floating variant: b, x (t if it must be), d, s, av, a{sv}, or () for null. */
GVariant *trc_json_node_to_variant (const TrcJsonNode *self);
