/* What the parts of the CTF 2 metadata parser share. Errors go to the layout's input. */

#pragma once

#include "formats/ctf/trc-ctf-layout.h"
#include "formats/kit/trc-json-tree.h"

typedef struct
{
  TrcCtfLayout *layout;
  GHashTable *aliases; /* TrcCtfType, by name. */
  guint64 label_bytes;
} TrcCtf2Parser;

/* trc-ctf2-properties.c. @object may be NULL, and then has no properties. */

/* Fails because of the value @node. Returns NULL. */
gpointer trc_ctf2_refuse (TrcCtf2Parser *self, const TrcJsonNode *node);

/* Returns NULL if the property is absent, or after failing because it is not of @kind. */
const TrcJsonNode *
trc_ctf2_get (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key, TrcJsonKind kind);

/* Fails if the property is absent. @object must not be NULL. */
const TrcJsonNode *
trc_ctf2_require (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key);

/* These return @fallback if the property is absent or wrong. A string lasts as long as its tree. */
const char *trc_ctf2_get_string (TrcCtf2Parser *self,
                                 const TrcJsonNode *object,
                                 const char *key,
                                 const char *fallback);
guint64 trc_ctf2_get_unsigned (TrcCtf2Parser *self,
                               const TrcJsonNode *object,
                               const char *key,
                               guint64 fallback);

const char *
trc_ctf2_require_string (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key);
guint64 trc_ctf2_require_unsigned (TrcCtf2Parser *self, const TrcJsonNode *object, const char *key);

/* Sets an attribute with the key and value of @property, which may be NULL. */
void trc_ctf2_copy_property (TrcCtf2Parser *self,
                             const TrcJsonNode *property,
                             TrcAttributes *attributes);

/* Adds the attributes of @object, with the members of each namespace under their own names. */
void trc_ctf2_read_attributes (TrcCtf2Parser *self,
                               const TrcJsonNode *object,
                               TrcAttributes *attributes);

/* trc-ctf2-types.c */

/* Reads a field class or the name of an alias. Returns NULL if @node is NULL, or on failure. */
const TrcCtfType *trc_ctf2_read_type (TrcCtf2Parser *self, const TrcJsonNode *node);
