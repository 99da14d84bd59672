/* What the parts of the TSDL parser share. A function that returns NULL has set an error. */

#pragma once

#include "formats/ctf/trc-ctf-layout.h"
#include "formats/ctf/trc-tsdl-lexer.h"

typedef struct
{
  TrcCtfLayout *layout;
  TrcTsdlLexer lexer;
  GPtrArray *scopes; /* For each open brace, a table of types by name; the innermost last. */
} TrcTsdlParser;

/* `name = value;` or `name := type;`. */
typedef struct
{
  gsize offset;
  const char *name;
  const TrcCtfType *type; /* NULL for a value. */
  const char *text;       /* Of a string or dotted words; NULL for a number or type. */
  guint64 number;
  gboolean is_negative;
} TrcTsdlSetting;

/* trc-tsdl-settings.c */

/* Takes words joined by dots, or a string. */
const char *trc_tsdl_take_path (TrcTsdlParser *self);

/* Takes the next setting in braces, and any declarations before it; or the closing brace. */
gboolean trc_tsdl_next_setting (TrcTsdlParser *self, TrcTsdlSetting *setting);

/* These fail, and return something harmless, for a setting with another kind of value. */
guint64 trc_tsdl_get_unsigned (TrcTsdlParser *self, const TrcTsdlSetting *setting);
gint64 trc_tsdl_get_signed (TrcTsdlParser *self, const TrcTsdlSetting *setting);
const char *trc_tsdl_get_text (TrcTsdlParser *self, const TrcTsdlSetting *setting);
gboolean trc_tsdl_get_boolean (TrcTsdlParser *self, const TrcTsdlSetting *setting);
guint trc_tsdl_get_base (TrcTsdlParser *self, const TrcTsdlSetting *setting);
TrcCtfByteOrder trc_tsdl_get_byte_order (TrcTsdlParser *self, const TrcTsdlSetting *setting);
gboolean trc_tsdl_get_is_encoded (TrcTsdlParser *self, const TrcTsdlSetting *setting);

/* trc-tsdl-types.c */

/* Takes an opening brace and starts a scope for names, which the caller must close. */
void trc_tsdl_open_scope (TrcTsdlParser *self);
void trc_tsdl_close_scope (TrcTsdlParser *self);

/* Takes a type that no field's name follows. */
const TrcCtfType *trc_tsdl_take_type (TrcTsdlParser *self);

/* Takes the declaration of a type, if one is next. */
gboolean trc_tsdl_accept_declaration (TrcTsdlParser *self);
