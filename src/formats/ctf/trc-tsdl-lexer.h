/* The tokens of TSDL, the metadata language of CTF 1.8. A lexer may be copied to look ahead. After
 * an error every token is the end, so loops over tokens need no check of their own. */

#pragma once

#include "formats/kit/trc-parse-error.h"

typedef enum
{
  TRC_TSDL_END,
  TRC_TSDL_WORD,
  TRC_TSDL_NUMBER,
  TRC_TSDL_STRING,
  TRC_TSDL_SYMBOL,
} TrcTsdlKind;

typedef struct
{
  TrcParsedText *input;

  /* The token that is next to be taken. */
  TrcTsdlKind kind;
  gsize offset;
  gsize length;
  guint64 number;
} TrcTsdlLexer;

void trc_tsdl_lexer_init (TrcTsdlLexer *self, TrcParsedText *input);
void trc_tsdl_advance (TrcTsdlLexer *self);

/* Whether the token is the word or symbol @text. */
gboolean trc_tsdl_is (const TrcTsdlLexer *self, const char *text);

/* Takes the token if it is @text. */
gboolean trc_tsdl_accept (TrcTsdlLexer *self, const char *text);

/* Takes the token, and fails unless it is @text. */
void trc_tsdl_expect (TrcTsdlLexer *self, const char *text);

/* For the loop over what is in braces: takes the closing one, and then returns FALSE. */
gboolean trc_tsdl_continues_block (TrcTsdlLexer *self);

/* Takes a word, or a string without its quotes and escapes, and appends it to @text. */
void trc_tsdl_take_text (TrcTsdlLexer *self, GString *text);

/* Takes a number with any sign. A negative one is returned in two's complement. */
guint64 trc_tsdl_take_number (TrcTsdlLexer *self, gboolean *is_negative);
