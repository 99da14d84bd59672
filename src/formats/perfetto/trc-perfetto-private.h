/* A trace is read in two passes. The *survey* walks the packets in order, takes in all that they
 * define, and lists those that hold events. The *scan* turns that list into messages, on all cores.
 *
 * A *position* counts bytes as if compressed packets had been replaced by their contents. The
 * locator of an event is the position of its field. */

#pragma once

#include "formats/perfetto/trc-perfetto-clocks.h"
#include "formats/perfetto/trc-perfetto-schema.h"
#include "formats/perfetto/trc-perfetto-table.h"
#include "formats/perfetto/trc-perfetto-tracks.h"
#include "ir/trc-source.h"

/* Also the ids of the stream classes. */
typedef enum
{
  TRC_PERFETTO_TRACK_EVENTS,
  TRC_PERFETTO_FTRACE,
  TRC_PERFETTO_FRAMES,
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

/* What a sequence's packets leave unsaid. It never changes: a new one takes its place. */
typedef struct
{
  TrcInterned *interned; /* May be NULL. */
  guint generation;      /* Changes when the state is cleared, and is unique in the trace. */
  TrcWire defaults;      /* For track events. */
  guint64 track_uuid;
  const TrcTask *thread; /* Of a writer from before tracks; else NULL. */
} TrcPerfettoState;

/* The track events from a position on have this state. */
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
  guint64 position; /* Of its timestamp. */
  gint32 tid;
  gint32 detail; /* The state of the thread that leaves, or the CPU of the one that wakes. */
  gint32 priority;
  guint32 name_index;
} TrcPerfettoCompact;

/* Consecutive ftrace events of one CPU. */
typedef struct
{
  guint64 position;
  gint32 cpu;
  gboolean follows_loss;
  guint previous;        /* The index of its CPU's bundle before, plus one. */
  guint previous_switch; /* Likewise for the last with compact switches, unless some were lost. */

  /* From the scan. */
  TrcRange time;
  GArray *names;    /* TrcWire. All three are NULL without compact scheduling. */
  GArray *switches; /* TrcPerfettoCompact. */
  GArray *wakings;
} TrcPerfettoBundle;

typedef struct
{
  TrcSource parent;
  GBytes *bytes;
  TrcStream *streams[TRC_PERFETTO_N_STREAMS];
  TrcFieldClass *field_classes[TRC_N_VALUE_KINDS];

  /* Kept for decoding. The arrays are sorted by position. */
  GArray *blocks;
  GArray *runs;
  GArray *totals;
  GArray *bundles;
  GPtrArray *inflated;               /* GBytes. */
  GPtrArray *interned;               /* TrcInterned. */
  TrcArena arena;                    /* Of the states and schemas. */
  const TrcSchemaMember *extensions; /* May be NULL. */
  TrcPerfettoTracks *tracks;
} TrcPerfettoSource;

/* A field of a packet that holds events. */
typedef struct
{
  guint64 position;
  guint64 reading;
  const TrcPerfettoClock *clock; /* NULL if it has no time. */
  const TrcPerfettoState *state;
} TrcPerfettoEntry;

/* What an event says about a task. Workers collect these, and they are told in file order. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  TrcWire name;
  gint64 owner_pid;
  gint64 sibling_tid; /* A thread of the same process, or TRC_ID_NONE. */
} TrcPerfettoNote;

#define TRC_N_RECENT_WRITERS 256

/* One worker's part of the scan. */
typedef struct
{
  TrcPerfettoSource *source;
  TrcProblems *problems;
  GArray *notes;
  GArray *totals; /* With the changes, not yet summed. */
  TrcTagCache *tags;
  GString *text;
  const TrcPerfettoTrack *track;               /* The latest to be looked up, or NULL. */
  gint64 recent_writers[TRC_N_RECENT_WRITERS]; /* Threads whose process has been noted. */
  TrcBatch batch;
} TrcPerfettoScanner;

static inline TrcEventClass *
trc_perfetto_get_class (const TrcPerfettoSource *self, TrcPerfettoStream stream, guint id)
{
  return self->streams[stream]->stream_class->event_classes->pdata[id];
}

/* It is all zeros if the file has been truncated since the survey. */
static inline TrcWireField
trc_perfetto_get_field (const TrcPerfettoSource *self, guint64 position)
{
  const TrcPerfettoBlock *block = TRC_FIND_LATEST (self->blocks, TrcPerfettoBlock, position);
  TrcWire rest = { block->bytes.at + (position - block->position), block->bytes.end };
  TrcWireField field = { 0 };

  trc_wire_next (&rest, &field);
  return field;
}

/* trc-perfetto.c */

/* Adds a class whose payload is dynamic, and whose id is its index. */
TrcEventClass *trc_perfetto_add_class (TrcStreamClass *stream_class, const char *name);
guint64 trc_perfetto_get_offset (const TrcPerfettoSource *self, guint64 position);

/* trc-perfetto-survey.c */

/* Returns pieces of work, each a GArray of TrcPerfettoEntry. */
GPtrArray *
trc_perfetto_survey (TrcPerfettoSource *source, TrcPerfettoClocks *clocks, TrcIntake *intake);

/* trc-perfetto-scan.c */

void trc_perfetto_scan (TrcPerfettoSource *self, GPtrArray *pieces, TrcIntake *intake);
void trc_perfetto_scanner_report (TrcPerfettoScanner *self,
                                  const char *description,
                                  guint64 position,
                                  gsize lost_bytes);

/* Reports a time that is missing or impossible. @clock may be NULL. */
gint64 trc_perfetto_scanner_get_time (TrcPerfettoScanner *self,
                                      const TrcPerfettoClock *clock,
                                      guint64 reading,
                                      guint64 position);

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
void trc_perfetto_send_bundle (TrcPerfettoScanner *scanner,
                               const TrcPerfettoEntry *entry,
                               TrcWire message);
void trc_perfetto_decode_ftrace (const TrcPerfettoSource *self,
                                 TrcPerfettoDecoder *decoder,
                                 TrcWire message,
                                 TrcEvent *event);

void trc_perfetto_add_frame_classes (TrcStreamClass *stream_class, TrcFieldClass **field_classes);
void trc_perfetto_set_frame_roles (const TrcPerfettoSource *self, TrcRoleTable *roles);
void trc_perfetto_send_frame (TrcPerfettoScanner *scanner,
                              const TrcPerfettoEntry *entry,
                              TrcWire message);
void trc_perfetto_decode_frame (TrcPerfettoDecoder *decoder, TrcWire message, TrcEvent *event);
