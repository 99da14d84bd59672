/* Turns JSON values into dynamic fields. */

#pragma once

#include "formats/kit/trc-json-number.h"
#include "ir/trc-field.h"

typedef struct
{
  TrcArena *arena;
  guint n_values_left; /* Further members and elements are left out. */
  gsize max_string;    /* Longer ones are cut. */
} TrcJsonDecoder;

/* Returns FALSE if @value is an object or array that breaks off. What came before is kept. */
gboolean trc_json_decode (TrcJsonDecoder *self, TrcField *field, TrcJsonValue value);

/* Returns the name of a member. @dynamic is the class of its structure. */
const char *
trc_json_decode_key (TrcJsonDecoder *self, TrcJsonValue key, const TrcFieldClass *dynamic);

/* Fails for what is no number. It may be in quotes. */
gboolean trc_json_decode_number (TrcField *field, const TrcJsonValue *value);
