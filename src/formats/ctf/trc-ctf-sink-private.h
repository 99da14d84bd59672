/* Writing CTF 1.8. Everything is little-endian and on byte boundaries. */

#pragma once

#include "formats/ctf/trc-ctf-own.h"
#include "ir/trc-file-sink.h"

#define TRC_TSDL_SIGNATURE "/* CTF 1.8 */\n/* Written by Tracery. */\n"

static inline void
trc_ctf_put_number (GString *bytes, guint64 value, gsize size)
{
  value = GUINT64_TO_LE (value);
  g_string_append_len (bytes, (const char *) &value, (gssize) size);
}

static inline void
trc_ctf_put_text (GString *bytes, const char *text)
{
  g_string_append_len (bytes, text, (gssize) strlen (text) + 1);
}

static inline const TrcMemberClass *
trc_ctf_get_member (const TrcFieldClass *field_class, guint index)
{
  return &g_array_index (field_class->members, TrcMemberClass, index);
}

static inline guint
trc_ctf_count_members (const TrcFieldClass *field_class)
{
  return field_class->members != NULL ? field_class->members->len : 0;
}

static inline gboolean
trc_ctf_is_dynamic (const TrcFieldClass *field_class)
{
  return field_class->type == TRC_FIELD_DYNAMIC;
}

static inline guint
trc_ctf_get_size (const TrcFieldClass *field_class)
{
  guint size = field_class->type == TRC_FIELD_REAL ? 4 : 1;

  while (size < 8 && (trc_ctf_is_dynamic (field_class) || 8 * size < field_class->n_bits))
    size *= 2;

  return size;
}

/* trc-tsdl-writer.c: the metadata of one trace, which is gathered until it is printed. */

typedef struct _TrcTsdlEnumeration TrcTsdlEnumeration;

typedef struct
{
  TrcFileSink *sink;
  const TrcTrace *trace;
  const TrcAttributes *environment;
  gboolean has_signatures;  /* Whether its events say their track and name: see trc-ctf-own.h. */
  GHashTable *bounds;       /* TrcFieldClass to TrcCtfBound. */
  GString *classes;         /* Of streams and events. */
  GHashTable *enumerations; /* TrcFieldClass to TrcTsdlEnumeration. */
  GPtrArray *declared_enumerations;
  GHashTable *option_names; /* Of the variants whose selector is one of those. */
  GHashTable *used_streams; /* TrcStream. */
  GString *symbols;
  GHashTable *given_names; /* TrcFieldClass to what its trace class calls it. */
  GHashTable *taken_names; /* Of enumerations and clocks. */
  GHashTable *has_dynamic; /* TrcFieldClass to whether it holds a dynamic one. */
  GHashTable *noted;       /* TrcFieldClass, of which the sink has been told what it loses. */
  GPtrArray *clocks;       /* TrcClockClass, with the names that they are declared under. */
  GVariantBuilder tasks;
} TrcTsdlWriter;

void trc_tsdl_writer_init (TrcTsdlWriter *self, TrcFileSink *sink, guint trace_index);
void trc_tsdl_writer_clear (TrcTsdlWriter *self);
GString *trc_tsdl_writer_print (TrcTsdlWriter *self);

gboolean trc_tsdl_is_identifier (const char *name);

/* Appends @text in quotes, with nothing in it that could end them. */
void trc_tsdl_append_string (GString *out, const char *text);

/* Returns an identifier like @name that nothing else has. It belongs to @self. */
const char *trc_tsdl_writer_take_name (TrcTsdlWriter *self, const char *name);

/* Returns a copy of @model under a name of its own, which belongs to @self. */
const TrcClockClass *trc_tsdl_writer_add_clock (TrcTsdlWriter *self, const TrcClockClass *model);

/* Appends the member that a context with signatures begins with. */
void trc_tsdl_writer_declare_signature (TrcTsdlWriter *self);

/* These leave the block open, for the scopes. @clock may be NULL. */
void trc_tsdl_writer_begin_stream (TrcTsdlWriter *self, guint id, const TrcClockClass *clock);
void trc_tsdl_writer_begin_event (TrcTsdlWriter *self,
                                  guint stream_id,
                                  guint id,
                                  const TrcSinkEvent *event);

/* trc-tsdl-writer-enumerations.c */

void trc_tsdl_enumeration_free (TrcTsdlEnumeration *self);

/* Returns the name that it is declared under. */
const char *trc_tsdl_writer_declare_enumeration (TrcTsdlWriter *self,
                                                 const TrcFieldClass *field_class);

/* For each integer that is written. */
void trc_tsdl_writer_note_value (TrcTsdlWriter *self, const TrcField *field);
void trc_tsdl_writer_print_enumerations (const TrcTsdlWriter *self, GString *out);

/* trc-ctf-sink-fields.c and trc-tsdl-writer-types.c: fields as bytes, and their classes as TSDL.
 *
 * A dynamic field is declared as what it happens to hold, which is its shape. Where values of
 * several shapes must share a class, they are loose: each dynamic field is then a variant. */

void trc_tsdl_append_integer (GString *out, const TrcFieldClass *field_class, gboolean is_signed);

gboolean trc_ctf_has_dynamic (TrcTsdlWriter *self, const TrcFieldClass *field_class);
guint64 trc_ctf_get_shape (TrcTsdlWriter *self, const TrcField *field);

/* Returns 0 unless the array has elements, all of one shape. */
guint64 trc_ctf_get_element_shape (TrcTsdlWriter *self, const TrcField *array);

void
trc_ctf_put_field (TrcTsdlWriter *self, GString *bytes, const TrcField *field, gboolean is_loose);

/* Returns @field, which may be NULL, with JSON text for its dynamic arrays. Babeltrace 2.0 aborts
 * on a sequence in an event's own context. */
const TrcField *
trc_ctf_spell_out_arrays (TrcTsdlWriter *self, const TrcField *field, TrcArena *arena);

/* Appends a member to the open structure in the classes. @field is NULL if it is loose. @names
 * holds the names that the structure has so far. */
void trc_ctf_declare_member (TrcTsdlWriter *self,
                             GHashTable *names,
                             const char *name,
                             const TrcFieldClass *field_class,
                             const TrcField *field);

static inline GHashTable *
trc_ctf_names_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/* trc-ctf-sink-bounds.c */

typedef struct
{
  char *text; /* A length, or the name of the member that has the length or selector. */
  const TrcCtfType *type;
} TrcCtfBound;

/* @layout may be NULL. */
GHashTable *trc_ctf_find_bounds (const TrcCtfLayout *layout);

/* Returns NULL if a member must be added for the length or selector. */
const TrcCtfBound *trc_ctf_get_bound (const TrcTsdlWriter *self, const TrcFieldClass *field_class);

/* Whether a packet's context has a member of this name anyway. */
gboolean trc_ctf_is_packet_member (const char *name);

/* trc-ctf-sink-folder.c */

gboolean trc_ctf_wrote_folder (const char *path);
