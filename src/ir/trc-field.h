/* A decoded value. Fields exist only while someone looks at an event: see trc-event.h. */

#pragma once

#include "base/trc-arena.h"
#include "ir/trc-field-class.h"

typedef struct _TrcField TrcField;

struct _TrcField
{
  const TrcFieldClass *field_class;
  const char *name;  /* Of a member or a variant's option; else NULL. */
  TrcFieldType type; /* That of the class, unless the class is dynamic. */
  guint32 length;    /* Bytes of a string or blob; else the number of children. */
  union
  {
    gboolean boolean;
    guint64 unsigned_value; /* Also of a bit array. */
    gint64 signed_value;
    double real;
    const char *string; /* Valid UTF-8, with a NUL at the end and none inside. */
    const guint8 *blob;
    TrcField *children; /* One for a variant; one or none for an option. */
  };
};

/* Reading. Each function takes NULL for @self, so that calls can be chained. */

/* Returns NULL past the last child. */
const TrcField *trc_field_get_child (const TrcField *self, guint index);

/* Looks through options and variants to the value in them. NULL for an empty option. */
const TrcField *trc_field_unwrap (const TrcField *self);

/* Finds a member of a structure, and unwraps it. */
const TrcField *trc_field_get_member (const TrcField *self, const char *name);

/* Follows a path of member names and array indexes, such as "samples.0.value". */
const TrcField *trc_field_find (const TrcField *self, const char *path);

/* These return @fallback for a field of another type. */
const char *trc_field_get_string (const TrcField *self, const char *fallback);
gint64 trc_field_get_integer (const TrcField *self, gint64 fallback);

gboolean trc_field_has_children (const TrcField *self);
gboolean trc_field_is_number (const TrcField *self);

/* The value of a number of any type, before its multiplier. */
double trc_field_get_real (const TrcField *self);

/* Writing, for sources. A field starts as the zero of its type. */

/* A structure comes with its members. */
void trc_field_init (TrcField *self, TrcArena *arena, const TrcFieldClass *field_class);

void trc_field_set_boolean (TrcField *self, gboolean value);
void trc_field_set_unsigned (TrcField *self, guint64 value);
void trc_field_set_signed (TrcField *self, gint64 value);
void trc_field_set_real (TrcField *self, double value);

/* Copies @text. What is not UTF-8 becomes U+FFFD. */
void trc_field_set_string (TrcField *self, TrcArena *arena, const char *text, gsize length);

/* Does not copy @data, which must last as long as the source or the arena. */
void trc_field_set_blob (TrcField *self, const guint8 *data, gsize length);

/* Fills an array or option with @length elements, and returns the first. */
TrcField *trc_field_set_elements (TrcField *self, TrcArena *arena, guint length);

/* Makes a dynamic field a map with @length dynamic members, which the caller names. */
TrcField *trc_field_set_members (TrcField *self, TrcArena *arena, guint length);

/* Selects an option of a variant, and returns it. */
TrcField *trc_field_select_option (TrcField *self, TrcArena *arena, guint index);
