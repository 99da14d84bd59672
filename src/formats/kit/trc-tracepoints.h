/* The kernel's tracepoints: the texts that describe them, and the raw records that those decode.
 * perf.data and trace.dat hold both in the same form. */

#pragma once

#include "formats/kit/trc-cursor.h"
#include "formats/kit/trc-members.h"
#include "formats/kit/trc-scan.h"

/* Further ones are left out. A kernel has some three thousand, and none has a hundred fields. */
#define TRC_MAX_TRACEPOINTS 16384
#define TRC_MAX_TRACEPOINT_FIELDS 256

typedef enum
{
  TRC_RAW_FIXED,
  TRC_RAW_REST,     /* It reaches to the end of the record. */
  TRC_RAW_DATA_LOC, /* It holds where its data is in the record, and how long. */
  TRC_RAW_REL_LOC,  /* The same, counted from its own end. */
} TrcRawPlace;

typedef struct
{
  char *name;
  guint offset;
  guint size;
  TrcRawPlace place;
  guint element_size; /* Of an array, text or blob; 0 for one number. */
  gboolean is_signed;
  gboolean is_text;
  gboolean is_pointer;
  gboolean is_common; /* Every record begins with these. */
} TrcRawField;

typedef struct
{
  guint id;
  char *system;
  char *name;
  GArray *fields; /* TrcRawField. */
} TrcTracepoint;

typedef struct
{
  GHashTable *by_id;
  gboolean is_big_endian;
  guint long_size;
  guint n_left_out; /* Texts that could not be read, or are past the limit. */
} TrcTracepoints;

TrcTracepoints *trc_tracepoints_new (gboolean is_big_endian, guint long_size);
void trc_tracepoints_free (TrcTracepoints *self);

/* Each takes one section, and leaves @cursor overrun if that is cut off. The first is a count of
 * texts, each with its size. The second is a count of systems, each a name and such a list. */
void trc_tracepoints_read_formats (TrcTracepoints *self, TrcCursor *cursor, TrcChars system);
void trc_tracepoints_read_systems (TrcTracepoints *self, TrcCursor *cursor);

/* Returns NULL if there is none with @id. */
const TrcTracepoint *trc_tracepoints_lookup (const TrcTracepoints *self, guint64 id);

/* Returns NULL if it has no such field. */
const TrcRawField *trc_tracepoint_find_field (const TrcTracepoint *self, const char *name);

/* Both return FALSE if @self is NULL or lies outside @record. */
gboolean trc_raw_field_read_bytes (const TrcRawField *self, TrcCursor record, TrcChars *bytes);
gboolean trc_raw_field_read_number (const TrcRawField *self, TrcCursor record, gint64 *number);

/* Sets @field, which is null, unless it lies outside @record. @address is as below. */
void trc_raw_field_decode (const TrcRawField *self,
                           TrcCursor record,
                           const TrcFieldClass *address,
                           TrcArena *arena,
                           TrcField *field);

/* Adds the common fields, or else the tracepoint's own. One that lies outside @record is null.
 * Pointers get the class @address, which is unsigned. */
void trc_tracepoint_decode (const TrcTracepoint *self,
                            TrcCursor record,
                            gboolean are_common,
                            const TrcFieldClass *address,
                            const TrcMembers *members);

/* Whether events of that name, without its system, would fill the rows with instants that say no
 * more than the states and counters do. */
gboolean trc_tracepoint_is_only_listed (const char *name);

/* Whether they belong to their CPU, whichever thread they interrupt. */
gboolean trc_tracepoint_is_of_cpu (const char *name);

/* Interns @key, which has a tid or else a CPU, for a call that function_graph traced. Those of no
 * thread get a row beside that of their CPU, which shows who ran there. */
const TrcSignature *trc_scanner_intern_kernel_call (TrcScanner *scanner, TrcSignatureKey key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTracepoints, trc_tracepoints_free)
