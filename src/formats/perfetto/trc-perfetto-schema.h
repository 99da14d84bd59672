/* Turns messages into fields, by tables that stand in for their .proto files. */

#pragma once

#include "formats/perfetto/trc-perfetto-interned.h"
#include "ir/trc-event.h"

typedef enum
{
  TRC_VALUE_RAW, /* As its wire type suggests. */
  TRC_VALUE_SIGNED,
  TRC_VALUE_INT32,
  TRC_VALUE_ZIGZAG,
  TRC_VALUE_UNSIGNED,
  TRC_VALUE_BOOLEAN,
  TRC_VALUE_REAL,
  TRC_VALUE_TEXT,
  TRC_VALUE_LABEL,   /* An enumerator's name. Its members are the enumerators. */
  TRC_VALUE_MESSAGE, /* Its members are the fields. */
  TRC_VALUE_SOURCE_LOCATION_IID,
  TRC_VALUE_LOG_MESSAGE_IID,
  TRC_VALUE_KERNEL_SYMBOL, /* An iid if the recorder named the kernel's functions, else an address.
                            */

  /* Numbers with a field class of their own. */
  TRC_VALUE_ADDRESS,
  TRC_VALUE_PRESENT_TYPE,
  TRC_VALUE_JANK_TYPE,
  TRC_N_VALUE_KINDS,
} TrcValueKind;

/* A schema is an array of these that ends with one without a name. */
typedef struct _TrcSchemaMember
{
  guint64 number;
  const char *name;
  TrcValueKind kind;
  gboolean is_repeated;
  const struct _TrcSchemaMember *members;
} TrcSchemaMember;

/* What the decoding of one event needs. */
typedef struct
{
  TrcFieldClass *const *classes; /* By kind. */
  const TrcInterned *interned;
  guint64 position;
  TrcArena *arena;
  guint depth;
  guint n_elements;   /* Of all that it has made. */
  gsize text_size;    /* Likewise. */
  const char *excess; /* The message of the first limit that it has reached, or NULL. */
} TrcPerfettoDecoder;

extern const TrcSchemaMember trc_source_location_schema[];

/* For messages whose fields are known only by their numbers. */
extern const TrcSchemaMember trc_numbered_schema[];

/* Returns NULL if @schema has no such member. */
const TrcSchemaMember *trc_schema_find (const TrcSchemaMember *schema, guint64 number);

void trc_perfetto_decoder_exceed (TrcPerfettoDecoder *self, const char *message);

/* Whether to decode one level further down; if so, decrement the depth afterwards. */
gboolean trc_perfetto_decoder_enter (TrcPerfettoDecoder *self);

/* Returns how many of @count more members or elements are within the limit. */
guint trc_perfetto_decoder_reserve (TrcPerfettoDecoder *self, guint count);

/* If a limit was reached, says so in one more member of @payload. */
void trc_perfetto_decoder_finish (TrcPerfettoDecoder *self, TrcField *payload);

TrcWire
trc_perfetto_decoder_lookup (const TrcPerfettoDecoder *self, TrcInternedKind kind, guint64 iid);

/* Returns @text as valid UTF-8 that lasts as long as the event's fields. */
const char *trc_perfetto_decoder_copy (TrcPerfettoDecoder *self, TrcWire text);

/* All fields here are dynamic. */

/* Makes @field a structure with no members yet, and room for @capacity. */
void trc_perfetto_decoder_begin (TrcPerfettoDecoder *self, TrcField *field, guint capacity);

static inline TrcField *
trc_perfetto_add_member (TrcField *structure, const char *name)
{
  TrcField *member = &structure->children[structure->length++];

  *member = (TrcField){ structure->field_class, name, TRC_FIELD_NULL };
  return member;
}

/* The same for a structure that has no room left. */
TrcField *
trc_perfetto_append_member (TrcPerfettoDecoder *self, TrcField *structure, const char *name);

/* It is a real if it is too large for an integer. */
void trc_perfetto_set_product (TrcField *field, gint64 value, gint64 multiplier);

static inline void
trc_perfetto_add_integer (TrcField *structure, const char *name, gint64 value)
{
  structure->children[structure->length++] =
      (TrcField){ structure->field_class, name, TRC_FIELD_SIGNED, .signed_value = value };
}

/* Does not copy @text, which must be valid UTF-8 with a NUL after it, and last as the source does.
 */
static inline void
trc_perfetto_add_lasting_text (TrcField *structure, const char *name, TrcWire text)
{
  structure->children[structure->length++] =
      (TrcField){ structure->field_class, name, TRC_FIELD_STRING,
                  (guint32) trc_wire_get_length (text), .string = trc_wire_get_text (text) };
}

void trc_perfetto_decode_text (TrcPerfettoDecoder *self, TrcField *field, TrcWire text);
void trc_perfetto_decode_value (TrcPerfettoDecoder *self,
                                TrcField *field,
                                const TrcSchemaMember *member,
                                const TrcWireField *value);

/* Adds @value, a field of @message, to @structure, which must have room for it. A field that
 * repeats is added once, with all its values. */
void trc_perfetto_decode_member (TrcPerfettoDecoder *self,
                                 TrcField *structure,
                                 const TrcSchemaMember *member,
                                 const TrcWireField *value,
                                 TrcWire message);

/* Fields that @schema does not have are left out. */
void trc_perfetto_decode_message (TrcPerfettoDecoder *self,
                                  TrcField *field,
                                  const TrcSchemaMember *schema,
                                  TrcWire message);
