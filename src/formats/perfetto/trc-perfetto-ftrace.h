/* The kernel's events, which come in bundles of one CPU each. */

#pragma once

#include "formats/perfetto/trc-perfetto-private.h"

enum
{
  TRC_BUNDLE_CPU = 1,
  TRC_BUNDLE_EVENT = 2,
  TRC_BUNDLE_FOLLOWS_LOSS = 3,
  TRC_BUNDLE_COMPACT = 4,
  TRC_BUNDLE_CLOCK = 5,
  TRC_BUNDLE_FTRACE_TIME = 6,
  TRC_BUNDLE_BOOT_TIME = 7,
  TRC_BUNDLE_DESCRIPTION = 11,

  TRC_COMPACT_SWITCH_TIME = 1,

  TRC_FTRACE_TIMESTAMP = 1,
  TRC_FTRACE_TID = 2,
  TRC_FTRACE_PRINT = 3,
  TRC_FTRACE_SWITCH = 4,
  TRC_FTRACE_FLAGS = 5,
  TRC_FTRACE_WAKING = 20,
  TRC_FTRACE_NEW_TASK = 235,
  TRC_FTRACE_RENAME = 236,
  TRC_FTRACE_RSS = 313,
  TRC_FTRACE_RSS_THROTTLED = 359,
  TRC_FTRACE_GENERIC = 327,
  TRC_FTRACE_SYSCALL_ENTRY = 329,
  TRC_FTRACE_SYSCALL_EXIT = 330,
  TRC_FTRACE_BINDER_SEND = 50,
  TRC_FTRACE_BINDER_RECEIVE = 51,
  TRC_FTRACE_BINDER_RETURN = 486,
};

/* The role variant of an event from compact scheduling. */
#define TRC_FTRACE_COMPACT 1

/* An event that is known by name. Its index among them is the id of its class. */
typedef struct
{
  guint64 number; /* Of its field in FtraceEvent. */
  const char *name;
  const TrcSchemaMember *schema;

  /* The others are only listed, and read by rules, so that they do not clutter the rows. */
  gboolean is_drawn;
} TrcFtraceKind;

/* Sorted by number. */
extern const TrcFtraceKind trc_ftrace_kinds[];
extern const guint trc_ftrace_n_kinds;

/* An event that the trace itself describes. */
typedef struct
{
  guint64 key;
  TrcWire name;
  const TrcSchemaMember *schema;
} TrcDescribedEvent;

/* Returns trc_ftrace_n_kinds for an event that is not known. */
guint trc_ftrace_find_kind (guint32 number);

/* The scan of one bundle. */
typedef struct
{
  TrcPerfettoScanner *scanner;
  const TrcPerfettoClock *clock;
  TrcPerfettoBundle *bundle;
} TrcBundleScan;

static inline guint64
trc_bundle_scan_locate (const TrcBundleScan *self, const guint8 *at)
{
  return self->bundle->position + (guint64) (at - self->bundle->start);
}

static inline gint64
trc_bundle_scan_get_time (TrcBundleScan *self, guint64 timestamp, guint64 position)
{
  gint64 time_ns = trc_perfetto_scanner_get_time (self->scanner, self->clock, timestamp, position);
  TrcRange *time = &self->bundle->time;

  if (time_ns != TRC_TIME_NONE)
    *time = (TrcRange){ MIN (time->begin_ns, time_ns), MAX (time->end_ns, time_ns) };

  return time_ns;
}

/* trc-perfetto-ftrace.c */

/* The signature of the events with the field @number. @tid matters only to those on their thread.
 */
const TrcSignature *
trc_bundle_scan_get_signature (TrcBundleScan *self, guint32 number, guint variant, gint64 tid);

/* trc-perfetto-compact.c */
void trc_bundle_scan_send_compact (TrcBundleScan *self, TrcWire compact);
void trc_perfetto_decode_compact (const TrcPerfettoSource *self,
                                  TrcPerfettoDecoder *decoder,
                                  const TrcPerfettoBundle *bundle,
                                  TrcEvent *event);

/* trc-perfetto-bundles.c */

/* Finds the last bundle that starts at or before @position, or NULL. */
TrcPerfettoBundle *trc_perfetto_find_bundle (const TrcPerfettoSource *self, guint64 position);
void trc_perfetto_send_ftrace_losses (const TrcPerfettoSource *self, TrcIntake *intake);

/* Returns NULL if the trace does not describe it. */
const TrcDescribedEvent *trc_perfetto_find_described_event (const TrcPerfettoSource *self,
                                                            const TrcStream *stream,
                                                            guint32 number);

/* trc-perfetto-drivers.c */

/* If @event is a driver's marker, puts it into @text as atrace would have written it. */
gboolean trc_perfetto_spell_driver_mark (const TrcWireField *event, GString *text);

/* trc-perfetto-rss.c */

/* Returns TRC_ID_NONE if the trace does not tell the process of the thread. */
gint64 trc_perfetto_find_process (const TrcPerfettoSource *self, gint64 tid);

/* @body is that of an rss_stat, which the thread @tid wrote. */
void trc_perfetto_note_space (TrcPerfettoScanner *scanner,
                              const TrcWireField *body,
                              gint64 tid,
                              gint64 time_ns,
                              const TrcSignature *signature);
void
trc_perfetto_find_space_owners (TrcPerfettoScanner *scanner, TrcPerfettoLater *uses, guint n_uses);
void trc_perfetto_add_space_owner (const TrcPerfettoSource *self,
                                   TrcPerfettoDecoder *decoder,
                                   TrcField *payload,
                                   const TrcWireField *body,
                                   gint64 tid);

/* trc-perfetto-unread.c */
void trc_perfetto_note_unknown_kernel_events (TrcPerfettoScanner *scanner,
                                              TrcPerfettoLater *events,
                                              guint n_events);
