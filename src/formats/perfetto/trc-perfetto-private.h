/* A trace is read in two passes. The *survey* walks the packets in order, takes in all that they
 * define, and lists those that hold events. The *scan* turns that list into messages, on all cores.
 * The few events that depend on others are *postponed*, and sent last on one thread.
 *
 * A *position* counts bytes as if compressed packets had been replaced by their contents. The
 * locator of an event is the position of its field. Compact scheduling has one field for many
 * events, and numbers them on from its position. */

#pragma once

#include "base/trc-table.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-scan.h"
#include "formats/kit/trc-stack-tree.h"
#include "formats/perfetto/trc-perfetto-clocks.h"
#include "formats/perfetto/trc-perfetto-limits.h"
#include "formats/perfetto/trc-perfetto-schema.h"
#include "formats/perfetto/trc-perfetto-tracks.h"

/* Also the ids of the stream classes. */
typedef enum
{
  TRC_PERFETTO_TRACK_EVENTS,
  TRC_PERFETTO_FTRACE,
  TRC_PERFETTO_FRAMES,
  TRC_PERFETTO_PROBES,
  TRC_PERFETTO_N_STREAMS,
} TrcPerfettoStream;

/* Bytes with consecutive positions: a stretch of the file, or inflated packets. */
typedef struct
{
  guint64 position;
  TrcWire bytes;
  guint64 offset; /* In the file. */
  gboolean is_inflated;
} TrcPerfettoBlock;

/* What a sequence's packets leave unsaid. It never changes: a new one takes its place, also when
 * an iid gets another meaning. */
typedef struct
{
  TrcInterned *interned; /* May be NULL. */
  guint generation;      /* Changes when the state is cleared, and is unique in the trace. */
  TrcWire defaults;      /* For track events. */
  guint64 track_uuid;
  TrcWire timebase; /* Of perf samples. */
  guint32 sequence;
  const TrcTask *thread; /* Of a writer from before tracks; else NULL. */
} TrcPerfettoState;

/* The track events and probes from a position on have this state. */
typedef struct
{
  guint64 position;
  const TrcPerfettoState *state;
} TrcPerfettoRun;

/* The value of a counter whose events hold only the change. */
typedef struct
{
  guint64 position;
  guint64 series; /* Its track, within one generation of one sequence. */
  gint64 integer;
  double real;
} TrcPerfettoTotal;

/* A switch or wake-up of compact scheduling. */
typedef struct
{
  gint32 tid;
  gint32 detail; /* The state of the thread that leaves, or the CPU of the one that wakes. */
  gint32 priority;
  guint32 name_index;
} TrcPerfettoCompact;

/* Consecutive ftrace events of one CPU. */
typedef struct
{
  guint64 position;
  const guint8 *start; /* What is at that position: its field or, if it is cut, its packet. */
  TrcWire events;
  const TrcStream *stream;     /* That of its machine. */
  const TrcInterned *interned; /* May be NULL. */
  gboolean is_cut;
  gint32 cpu;
  gboolean follows_loss;
  guint previous;        /* The index of its CPU's bundle before, plus one. */
  guint previous_switch; /* Likewise for the last with compact switches, unless some were lost. */

  /* From the scan. */
  TrcRange time;
  guint64 compact_position;
  TrcPerfettoCompact *rows; /* The switches, and then the wake-ups. */
  TrcWire *names;           /* Valid UTF-8, with a NUL after each. */
  guint8 *flags;            /* Of the first wake-ups. Older recorders have none. */
  guint n_flags;
  guint n_switches;
  guint n_names;
} TrcPerfettoBundle;

/* Of a callstack in a heap's dump, or of the whole dump, in bytes. */
typedef struct
{
  guint64 position;
  gint64 allocated; /* Since the dump before. */
  gint64 live;
  gint64 unfreed;
  guint previous; /* The index of the callstack's sum in that dump, plus one. */
} TrcPerfettoHeapSum;

/* What a trace describes once, for all its sequences. */
typedef enum
{
  TRC_DESCRIBED_RAIL = 1,
  TRC_DESCRIBED_GPU_COUNTER,
  TRC_DESCRIBED_ADDRESS,
} TrcDescribedKind;

typedef struct
{
  TrcSource parent;
  TrcStream *streams[TRC_PERFETTO_N_STREAMS];
  TrcFieldClass *field_classes[TRC_N_VALUE_KINDS];

  /* Kept for decoding. The arrays are sorted by position. */
  GArray *blocks;
  GArray *runs;
  GArray *totals;
  GArray *bundles;
  GArray *bundle_index;              /* guint: see trc_perfetto_find_bundle(). */
  GArray *scan_arenas;               /* TrcArena: of compact scheduling. */
  GPtrArray *inflated;               /* GBytes. */
  GPtrArray *interned;               /* TrcInterned. */
  TrcArena arena;                    /* Of states, interned entries and schemas. */
  const TrcSchemaMember *extensions; /* May be NULL. */
  TrcPerfettoTracks *tracks;
  TrcSet *descriptions;
  TrcSet *kernel_events; /* Those that the trace describes. */
  TrcSet *spaces;        /* Address spaces, with their processes. */
  GArray *heap_sums;
  TrcStackTree *v8_samples; /* May be NULL. */
} TrcPerfettoSource;

/* A field of a packet that holds events, as the survey lists it. */
typedef struct
{
  guint64 reading;
  guint32 clock_number; /* 0 if it has no time. */
  guint32 offset;       /* From the position of its piece. */
} TrcPerfettoItem;

/* One job of the scan. */
typedef struct
{
  guint64 position;
  TrcPerfettoItem *items;
  guint n_items;
} TrcPerfettoPiece;

/* An item, as the scan sees it. */
typedef struct
{
  guint64 position;
  guint64 reading;
  const TrcPerfettoClock *clock; /* NULL if it has no time. */
  const TrcPerfettoState *state; /* Not of a bundle or a frame. */
  const guint8 *start;           /* What is at that position. */
} TrcPerfettoEntry;

typedef enum
{
  TRC_LATER_STATE,
  TRC_LATER_V8,
  TRC_LATER_HEAP,
  TRC_LATER_GPU,
  TRC_LATER_SPACE,
  TRC_LATER_UNKNOWN_KERNEL_EVENT,
} TrcLaterKind;

/* What the scan postpones. Each kind sets the members that it needs. */
typedef struct
{
  TrcPerfettoEntry entry;
  TrcLaterKind kind;
  TrcWire message;
  const TrcSignature *signature;
  gint64 time_ns;
  guint64 key; /* Of its track, profile or address space. */
  gint64 tid;
} TrcPerfettoLater;

#define TRC_STRETCH_BITS 6

/* It defers the TrcPerfettoTotal of each change of a counter, not yet summed. */
typedef struct
{
  TrcScanner parent;
  TrcPerfettoSource *source;
  TrcArena arena; /* The source takes it over. */
  GString *text;
  GArray *postponed; /* TrcPerfettoLater, or NULL. */
  const TrcPerfettoClock *monotonic;
  GArray *rows;                  /* TrcPerfettoCompact. */
  const TrcPerfettoTrack *track; /* The latest to be looked up, or NULL. */
  TrcPerfettoStretch stretches[1 << TRC_STRETCH_BITS];
} TrcPerfettoScanner;

static inline TrcEventClass *
trc_perfetto_get_class (const TrcPerfettoSource *self, TrcPerfettoStream stream, guint id)
{
  return self->streams[stream]->stream_class->event_classes->pdata[id];
}

/* It is all zeros if the file has been truncated since the survey. */
G_ALWAYS_INLINE static inline TrcWireField
trc_perfetto_block_get_field (const TrcPerfettoBlock *self, guint64 position)
{
  TrcWire rest = { self->bytes.at + (position - self->position), self->bytes.end };
  TrcWireField field = { 0 };

  trc_wire_next (&rest, &field);
  return field;
}

static inline TrcWireField
trc_perfetto_get_field (const TrcPerfettoSource *self, guint64 position)
{
  return trc_perfetto_block_get_field (TRC_FIND_LATEST (self->blocks, TrcPerfettoBlock, position),
                                       position);
}

static inline const TrcPerfettoState *
trc_perfetto_find_state (const TrcPerfettoSource *self, guint64 position)
{
  return TRC_FIND_LATEST (self->runs, TrcPerfettoRun, position)->state;
}

/* trc-perfetto.c */

/* The last description of an id counts. That of an unknown one is absent. */
void
trc_perfetto_describe (TrcPerfettoSource *self, TrcDescribedKind kind, guint64 id, TrcWire message);
TrcWire
trc_perfetto_find_description (const TrcPerfettoSource *self, TrcDescribedKind kind, guint64 id);

guint64 trc_perfetto_get_offset (const TrcPerfettoSource *self, guint64 position);

/* trc-perfetto-survey.c */

/* Returns TrcPerfettoPiece. */
GArray *
trc_perfetto_survey (TrcPerfettoSource *source, TrcPerfettoClocks *clocks, TrcIntake *intake);

/* trc-perfetto-scan.c */

void trc_perfetto_scan (TrcPerfettoSource *self,
                        TrcPerfettoClocks *clocks,
                        GArray *pieces,
                        TrcIntake *intake);
void trc_perfetto_scanner_postpone (TrcPerfettoScanner *self, const TrcPerfettoLater *later);
void trc_perfetto_scanner_report (TrcPerfettoScanner *self,
                                  const char *description,
                                  guint64 position,
                                  gsize lost_bytes);

/* Returns @name within the limit, and reports one that is longer. */
TrcWire trc_perfetto_scanner_clip_name (TrcPerfettoScanner *self, TrcWire name, guint64 position);

gint64 trc_perfetto_scanner_enter_stretch (TrcPerfettoScanner *self,
                                           TrcPerfettoStretch *stretch,
                                           const TrcPerfettoClock *clock,
                                           guint64 reading,
                                           guint64 position);

/* Reports a time that is missing or impossible. @clock may be NULL. */
static inline gint64
trc_perfetto_scanner_get_time (TrcPerfettoScanner *self,
                               const TrcPerfettoClock *clock,
                               guint64 reading,
                               guint64 position)
{
  TrcPerfettoStretch *stretch =
      &self->stretches[trc_hash_mix (0, (guintptr) clock) >> (64 - TRC_STRETCH_BITS)];
  guint64 n_units = reading - stretch->first_reading;

  if (G_LIKELY (stretch->clock == clock && n_units < stretch->n_readings))
    return stretch->first_time_ns + (gint64) (n_units * stretch->unit_ns);

  return trc_perfetto_scanner_enter_stretch (self, stretch, clock, reading, position);
}

/* Each kind of event adds its classes, sets their roles, sends messages and decodes fields. */

void trc_perfetto_add_track_event_classes (TrcStreamClass *stream_class);
void trc_perfetto_set_track_event_roles (const TrcPerfettoSource *self, TrcRoleTable *roles);
void trc_perfetto_send_track_event (TrcPerfettoScanner *scanner,
                                    const TrcPerfettoEntry *entry,
                                    TrcWire message);
void trc_perfetto_decode_track_event (const TrcPerfettoSource *self,
                                      TrcPerfettoDecoder *decoder,
                                      TrcWire message,
                                      TrcEvent *event);

void trc_perfetto_add_ftrace_classes (TrcStreamClass *stream_class);
void trc_perfetto_set_ftrace_roles (const TrcPerfettoSource *self, TrcRoleTable *roles);
void trc_perfetto_send_bundle (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry);
void trc_perfetto_decode_ftrace (const TrcPerfettoSource *self,
                                 TrcPerfettoDecoder *decoder,
                                 TrcEvent *event);

void trc_perfetto_add_frame_classes (TrcStreamClass *stream_class, TrcFieldClass **field_classes);
void trc_perfetto_set_frame_roles (const TrcPerfettoSource *self, TrcRoleTable *roles);
void trc_perfetto_send_frame (TrcPerfettoScanner *scanner,
                              const TrcPerfettoEntry *entry,
                              TrcWire message);
void trc_perfetto_decode_frame (TrcPerfettoDecoder *decoder, TrcWire message, TrcEvent *event);

void trc_perfetto_add_probe_classes (TrcStreamClass *stream_class);
void trc_perfetto_set_probe_roles (const TrcPerfettoSource *self, TrcRoleTable *roles);
void trc_perfetto_send_probe (TrcPerfettoScanner *scanner,
                              const TrcPerfettoEntry *entry,
                              const TrcWireField *field);
void trc_perfetto_decode_probe (const TrcPerfettoSource *self,
                                TrcPerfettoDecoder *decoder,
                                TrcEvent *event);
guint64 trc_perfetto_hash_sample (const TrcSource *source,
                                  const TrcSignature *signature,
                                  guint64 locator,
                                  gint64 *weight);
