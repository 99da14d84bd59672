/* What a trace's metadata says, in the same terms for both versions of CTF.
 *
 * A type is how a field lies in the file, together with the IR class that says what it means. An
 * alias is one type however often it is used, so its users share one field class. Sizes and
 * alignments are in bits. Everything here belongs to the layout, and all texts are valid UTF-8. */

#pragma once

#include "base/trc-arena.h"
#include "formats/kit/trc-parse-error.h"
#include "ir/trc-base-time.h"

/* It comes before each fragment of CTF 2 metadata, as in RFC 7464. */
#define TRC_CTF_RECORD_SEPARATOR 0x1e

#define TRC_CTF_MAX_METADATA_MIB 64
#define TRC_CTF_MAX_DEPTH 100
#define TRC_CTF_MAX_CLASSES 1000000
#define TRC_CTF_MAX_PARTS 2000000
#define TRC_CTF_MAX_FIELDS 2000000
#define TRC_CTF_MAX_NAME_LENGTH 65536
#define TRC_CTF_MAX_ATTRIBUTES 1000
#define TRC_CTF_MAX_ALIGNMENT (1 << 30)

#define TRC_CTF_UUID_SIZE 16

typedef enum
{
  TRC_CTF_FIXED,  /* A number, boolean or bit array of up to 64 bits. */
  TRC_CTF_VARINT, /* LEB128. */
  TRC_CTF_TERMINATED_STRING,
  TRC_CTF_BYTES, /* A string or blob with a length. */
  TRC_CTF_STRUCTURE,
  TRC_CTF_ARRAY,
  TRC_CTF_OPTION,
  TRC_CTF_VARIANT,
} TrcCtfKind;

typedef enum
{
  TRC_CTF_ORDER_OF_TRACE,
  TRC_CTF_LITTLE_ENDIAN,
  TRC_CTF_BIG_ENDIAN,
} TrcCtfByteOrder;

/* What the reader itself needs a field for. A set of roles is a mask of TRC_CTF_BIT(). */
typedef enum
{
  TRC_CTF_MAGIC,
  TRC_CTF_UUID,
  TRC_CTF_STREAM_CLASS_ID,
  TRC_CTF_STREAM_ID,
  TRC_CTF_TOTAL_LENGTH,
  TRC_CTF_CONTENT_LENGTH,
  TRC_CTF_END_TIMESTAMP,
  TRC_CTF_N_DISCARDED,
  TRC_CTF_SEQUENCE_NUMBER,
  TRC_CTF_TIMESTAMP,
  TRC_CTF_EVENT_CLASS_ID,
  TRC_CTF_CPU,
  TRC_CTF_PERF_CPU,
  TRC_CTF_VPID,
  TRC_CTF_PID,
  TRC_CTF_VTID,
  TRC_CTF_TID,
  TRC_CTF_THREAD_NAME,
  TRC_CTF_N_ROLES,
} TrcCtfRole;

#define TRC_CTF_BIT(n) (1u << (n))

/* Inclusive. Negative ends are in two's complement. */
typedef struct
{
  guint64 low;
  guint64 high;
} TrcCtfRange;

/* Where a length or selector is. It is resolved anew wherever its type is used. */
typedef struct
{
  gboolean is_absolute;
  TrcScope origin;
  guint n_names;
  const char **names; /* NULL goes up one structure. */
} TrcCtfLocation;

typedef struct _TrcCtfType TrcCtfType;

typedef struct
{
  const char *name; /* As written, which is how locations and labels refer to it. */
  const TrcCtfType *type;
  const GArray *ranges; /* TrcCtfRange that select it; NULL leaves that to the selector's class. */
  gboolean is_hidden;   /* A length or selector that Tracery added, and so no field. */
} TrcCtfMember;

struct _TrcCtfType
{
  TrcCtfKind kind;
  TrcFieldClass *field_class;
  gsize text_offset;
  guint depth;
  guint n_fields; /* With those inside it. Stops counting just past TRC_CTF_MAX_FIELDS. */
  guint alignment;
  guint roles;
  TrcCtfByteOrder byte_order; /* Of a number, or a string's code units. */
  gboolean has_reversed_bits;
  gboolean has_hidden_members;
  gboolean is_wrapper; /* A structure that stands for its one member that is not hidden. */
  guint unit_size;     /* Bytes in a code unit of a string, or of an integer that is a character. */
  const char *clock_name;
  guint64 length; /* Bits if fixed; else bytes or elements, unless there is a location. */
  const TrcCtfLocation *location;
  GArray *members; /* TrcCtfMember. An array or option has one, without a name. */
};

/* A stream class or an event class. */
typedef struct
{
  gsize text_offset;
  guint64 id;
  const TrcCtfType *scopes[TRC_N_SCOPES];
  TrcAttributes attributes;

  TrcClockClass *clock; /* Of a stream. */

  const char *name; /* These are of an event. */
  int log_level;
  gboolean has_stream_id;
  guint64 stream_id;
} TrcCtfDeclaration;

typedef struct
{
  TrcParsedText input; /* The text is there only until the layout has been compiled. */
  char *owned_text;
  gboolean is_tsdl;
  TrcCtfByteOrder byte_order;
  gboolean has_uuid;
  guint8 uuid[TRC_CTF_UUID_SIZE];
  const char *identity; /* Equal for the parts of one trace. May be NULL. */
  gboolean has_dropped_clock_offset;
  const TrcCtfType *packet_header;
  TrcTraceClass *trace_class; /* Without stream classes until the layout is compiled. */
  TrcAttributes environment;
  gboolean is_own;           /* Tracery wrote it: see trc-ctf-own.h. */
  TrcAttributes own_entries; /* What it then put in the environment for itself. */
  GHashTable *clocks;        /* TrcClockClass, by the name that the metadata refers to. */
  GPtrArray *streams;        /* TrcCtfDeclaration. */
  GPtrArray *events;

  guint64 n_parts;
  GPtrArray *types;
  GPtrArray *range_sets;
  TrcArena arena;
} TrcCtfLayout;

TrcCtfLayout *trc_ctf_layout_new (void);
void trc_ctf_layout_free (TrcCtfLayout *self);

/* Reads a metadata file in either language, plain or in packets. @bytes must outlast the result. */
TrcCtfLayout *trc_ctf_layout_read (GBytes *bytes, GError **error);

/* These fill @self from its text. Like all that follows, they report to its input. */
void trc_ctf_layout_parse_tsdl (TrcCtfLayout *self);
void trc_ctf_layout_parse_json (TrcCtfLayout *self);

/* Copies @text, making it valid UTF-8. @length may be -1. */
const char *trc_ctf_layout_keep (TrcCtfLayout *self, const char *text, gssize length);

/* Counts what takes far more memory than text: members, labels, ranges, names of types, steps of
 * paths and values of attributes. */
void trc_ctf_layout_count_parts (TrcCtfLayout *self, gsize text_offset, guint64 n_parts);

/* For what may be repeated with every event: the name of its class, a member or a label. */
void trc_ctf_layout_check_name (TrcCtfLayout *self, gsize text_offset, const char *name);

/* The fields of all classes, counting each use of an alias. */
guint64 trc_ctf_layout_count_fields (const TrcCtfLayout *self);

/* Returns an empty array of TrcCtfRange. */
GArray *trc_ctf_layout_add_ranges (TrcCtfLayout *self);

/* Adds to @list, which is the layout's streams or events. */
TrcCtfDeclaration *trc_ctf_layout_declare (TrcCtfLayout *self, GPtrArray *list, gsize text_offset);

/* An offset that no time can be counted from is dropped, and the origin with it. */
TrcClockClass *trc_ctf_layout_add_clock (TrcCtfLayout *self,
                                         gsize text_offset,
                                         const char *id,
                                         const TrcClockClass *model);

/* Sinks @value. */
void trc_ctf_layout_set_attribute (TrcCtfLayout *self,
                                   gsize text_offset,
                                   TrcAttributes *attributes,
                                   const char *name,
                                   GVariant *value);

/* Makes a type that holds no others. Never fails to return one. */
TrcCtfType *trc_ctf_layout_add_type (TrcCtfLayout *self,
                                     gsize text_offset,
                                     TrcCtfKind kind,
                                     TrcFieldType meaning);

/* What is too wide to be a number becomes a blob, if it is whole bytes. */
TrcCtfType *trc_ctf_layout_add_fixed (TrcCtfLayout *self,
                                      gsize text_offset,
                                      TrcFieldType meaning,
                                      guint64 n_bits,
                                      guint64 alignment);

/* Makes an array or option. Returns NULL if @content is NULL or nests too deep. */
TrcCtfType *trc_ctf_layout_add_container (TrcCtfLayout *self,
                                          gsize text_offset,
                                          TrcCtfKind kind,
                                          const TrcCtfMember *content);

/* Makes a structure or variant of @members, an array of TrcCtfMember that it shares. Returns NULL
 * after any error. */
TrcCtfType *trc_ctf_layout_add_compound (TrcCtfLayout *self,
                                         gsize text_offset,
                                         TrcCtfKind kind,
                                         GArray *members);

/* Raises the alignment of @type, which may be NULL, to at least @alignment. */
void trc_ctf_layout_align (TrcCtfLayout *self, TrcCtfType *type, guint64 alignment);

static inline const TrcCtfMember *
trc_ctf_type_get_member (const TrcCtfType *self, guint index)
{
  return &g_array_index (self->members, TrcCtfMember, index);
}

static inline gboolean
trc_ctf_type_is_integer (const TrcCtfType *self)
{
  return self->field_class->type == TRC_FIELD_UNSIGNED ||
         self->field_class->type == TRC_FIELD_SIGNED;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCtfLayout, trc_ctf_layout_free)
