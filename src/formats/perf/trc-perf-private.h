/* perf.data is read in two passes. The survey goes through the records in order: it finds the
 * damage, unpacks, and takes in what describes the recording. The scan then sends the events of the
 * sound stretches, on all cores.
 *
 * A sample's registers and copy of the stack are read only by the unwinder. They never become
 * fields, so nothing that lists or converts events can pass them on. */

#pragma once

#include "formats/kit/trc-tracepoints.h"
#include "formats/perf/trc-perf-kinds.h"
#include "formats/perf/trc-perf.h"

#define TRC_PERF_RECORD_HEADER_SIZE 8

/* The numbers are those of the file, whatever kernel this is built for. */
typedef enum
{
  TRC_PERF_RECORD_MMAP = 1,
  TRC_PERF_RECORD_LOST = 2,
  TRC_PERF_RECORD_COMM = 3,
  TRC_PERF_RECORD_EXIT = 4,
  TRC_PERF_RECORD_THROTTLE = 5,
  TRC_PERF_RECORD_FORK = 7,
  TRC_PERF_RECORD_SAMPLE = 9,
  TRC_PERF_RECORD_MMAP2 = 10,
  TRC_PERF_RECORD_LOST_SAMPLES = 13,
  TRC_PERF_RECORD_SWITCH = 14,
  TRC_PERF_RECORD_SWITCH_CPU_WIDE = 15,
  TRC_PERF_RECORD_LAST_OF_KERNEL = 21,
  TRC_PERF_RECORD_ATTR = 64,
  TRC_PERF_RECORD_TRACING_DATA = 66,
  TRC_PERF_RECORD_BUILD_ID = 67,
  TRC_PERF_RECORD_FINISHED_ROUND = 68,
  TRC_PERF_RECORD_AUXTRACE = 71,
  TRC_PERF_RECORD_EVENT_UPDATE = 78,
  TRC_PERF_RECORD_FEATURE = 80,
  TRC_PERF_RECORD_COMPRESSED = 81,
  TRC_PERF_RECORD_COMPRESSED2 = 83,
  TRC_PERF_RECORD_LAST_OF_TOOL = 84,
} TrcPerfRecordType;

/* The low bits of a record's `misc` say what the CPU was running. */
#define TRC_PERF_MODE_MASK 7
#define TRC_PERF_MODE_KERNEL 1
#define TRC_PERF_MODE_USER 2

/* One event that was asked for: a `perf_event_attr`, and what is known of its samples. */
typedef struct
{
  guint32 type;
  guint64 config;
  guint64 period; /* Or samples a second. */
  gboolean is_frequency;
  gboolean has_sample_id; /* Its other records end in their origin. */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_registers;
  char *name; /* Or NULL. */

  /* From the survey. */
  guint64 n_samples;
  double period_sum;
  double period_square_sum;
  const TrcTracepoint *tracepoint; /* Or NULL. */
  const TrcPerfKind *kind;         /* NULL without samples. */
} TrcPerfAttr;

typedef struct _TrcPerfUnwinder TrcPerfUnwinder;

/* A locator is the offset of a record in the file. What was unpacked counts on from its end. */
typedef struct
{
  TrcPerfSource parent;
  gboolean is_big_endian;
  guint64 data_begin;
  guint64 data_end;
  GBytes *unpacked; /* Or NULL. */

  GPtrArray *attrs;
  GHashTable *attrs_by_id;
  guint n_ids;
  GHashTable *build_ids;       /* By path. */
  TrcTracepoints *tracepoints; /* Or NULL. */
  TrcProblems *header_problems;
  gboolean has_lost_records;

  GArray *map_locators; /* Of the records that change mappings. */
  TrcPerfUnwinder *unwinder;
} TrcPerfData;

typedef struct
{
  guint32 type;
  guint16 misc;
  guint16 size;
  TrcCursor body;
} TrcPerfRecord;

typedef struct
{
  TrcPerfAttr *attr;
  TrcPerfOrigin origin;
  guint mode;
  gboolean has_ip;
  gboolean has_period;
  gboolean has_address;
  guint64 ip;
  guint64 address;
  gint64 period;
  TrcCursor chain;
  TrcCursor raw;
  TrcCursor registers; /* Of a 64-bit program. */
  TrcChars stack_copy;
} TrcPerfSample;

/* A record that is no sample. */
typedef struct
{
  TrcPerfSideClass index;
  TrcPerfOrigin origin;
  TrcChars name; /* Of a thread, or a mapped file. */
  gboolean is_preempted;
  gint64 parent_pid;
  gint64 parent_tid;

  gboolean is_code;
  gboolean is_kernel;
  guint64 begin;
  guint64 end;
  guint64 offset;
  guint64 inode;
  TrcChars build_id;
} TrcPerfSideRecord;

/* trc-perf-header.c */

gboolean trc_perf_read_header (TrcPerfData *self, GError **error);

/* Takes in a record by which a pipe describes itself. @payload is what follows it. */
void trc_perf_read_header_record (TrcPerfData *self,
                                  TrcPerfRecord record,
                                  TrcCursor payload,
                                  guint64 offset);

/* Gives each event that has samples its kind. */
void trc_perf_name_attrs (TrcPerfData *self);
const TrcTracepoint *trc_perf_find_tracepoint (const TrcPerfData *self, const TrcPerfAttr *attr);
void trc_perf_attr_free (gpointer attr);

/* trc-perf-record.c */

/* The bytes from @locator on. */
TrcCursor trc_perf_seek (const TrcPerfData *self, guint64 locator);

/* Each returns FALSE for what is damaged or of another type. */
gboolean trc_perf_take_record (TrcCursor *cursor, TrcPerfRecord *record);
gboolean
trc_perf_parse_sample (const TrcPerfData *self, const TrcPerfRecord *record, TrcPerfSample *sample);
gboolean trc_perf_parse_side_record (const TrcPerfData *self,
                                     const TrcPerfRecord *record,
                                     TrcPerfSideRecord *side);

/* Takes the origin off the end of a record that is no sample. */
TrcPerfOrigin trc_perf_take_origin (const TrcPerfData *self, TrcCursor *body);

/* The build id of a mapping, in hexadecimal; or "". */
char *trc_perf_dup_build_id (const TrcPerfData *self, const TrcPerfSideRecord *mapping);

/* trc-perf-survey.c */

/* Locators, between which all records are sound. */
typedef struct
{
  guint64 begin;
  guint64 end;
} TrcPerfStretch;

GArray *trc_perf_survey (TrcPerfData *self, TrcIntake *intake);

/* trc-perf-decode.c */

void trc_perf_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
guint64 trc_perf_hash_sample (const TrcSource *source,
                              const TrcSignature *signature,
                              guint64 locator,
                              gint64 *weight);

/* trc-perf-unwind.c */

#define TRC_PERF_MAX_UNWOUND 1024

TrcPerfUnwinder *trc_perf_unwinder_new (const TrcPerfData *source);
void trc_perf_unwinder_free (TrcPerfUnwinder *self);

/* Whether it knows the registers of @attr's samples. */
gboolean trc_perf_can_unwind (const TrcPerfData *source, const TrcPerfAttr *attr);

/* Finds the program's part of a stack, the innermost first, and returns its depth. It may read
 * files. Any thread may call it. */
guint trc_perf_unwind (TrcPerfUnwinder *self,
                       const TrcPerfSample *sample,
                       guint64 addresses[TRC_PERF_MAX_UNWOUND]);
