/* Splits JSON into tokens, in place and without allocating. Grammar is left to the caller, who may
 * be as forgiving as its producers need; trc-json-tree.h is a strict one. */

#pragma once

#include "formats/common/trc-parse-error.h"

typedef enum
{
  TRC_JSON_END, /* Of the text; also every token after an error. */
  TRC_JSON_NULL,
  TRC_JSON_FALSE,
  TRC_JSON_TRUE,
  TRC_JSON_NUMBER,
  TRC_JSON_STRING,
  TRC_JSON_RECORD_SEPARATOR = 0x1e, /* Between the values of a sequence, as in RFC 7464. */
  TRC_JSON_COMMA = ',',
  TRC_JSON_COLON = ':',
  TRC_JSON_ARRAY = '[',
  TRC_JSON_ARRAY_END = ']',
  TRC_JSON_OBJECT = '{',
  TRC_JSON_OBJECT_END = '}',
} TrcJsonKind;

typedef struct
{
  TrcJsonKind kind;
  gsize offset;
  const char *text; /* As written; for a string, what is between the quotes. */
  gsize length;
} TrcJsonToken;

typedef struct
{
  TrcParsedText *input;
  gsize offset; /* Of the next token. May be set, to start anywhere. */
} TrcJsonScanner;

TrcJsonToken trc_json_scanner_next (TrcJsonScanner *self);

/* Writes a string token without its escapes to @buffer, which needs the token's length, and
 * returns how much it wrote. Bytes and unknown escapes are passed on; a lone surrogate becomes
 * U+FFFD. */
gsize trc_json_token_unescape (const TrcJsonToken *self, char *buffer);

/* These are exact, and fail for what is not a whole number that fits. */
gboolean trc_json_token_to_unsigned (const TrcJsonToken *self, guint64 *value);
gboolean trc_json_token_to_signed (const TrcJsonToken *self, gint64 *value);

/* @self must be a number. */
double trc_json_token_to_double (const TrcJsonToken *self);
