/* The TrackEvent message, as far as both sending and decoding need it. */

#pragma once

#include "formats/perfetto/trc-perfetto-annotations.h"
#include "formats/perfetto/trc-perfetto-private.h"

enum
{
  TRC_EVENT_DELTA_US = 1,
  TRC_EVENT_CATEGORY_IID = 3,
  TRC_EVENT_ANNOTATION = 4,
  TRC_EVENT_LEGACY = 6,
  TRC_EVENT_TYPE = 9,
  TRC_EVENT_NAME_IID = 10,
  TRC_EVENT_TRACK = 11,
  TRC_EVENT_EXTRA_INTEGER = 12,
  TRC_EVENT_ABSOLUTE_US = 16,
  TRC_EVENT_CATEGORY = 22,
  TRC_EVENT_NAME = 23,
  TRC_EVENT_INTEGER = 30,
  TRC_EVENT_EXTRA_INTEGER_TRACK = 31,
  TRC_EVENT_OLD_FLOW = 36,
  TRC_EVENT_OLD_FLOW_END = 42,
  TRC_EVENT_REAL = 44,
  TRC_EVENT_EXTRA_REAL_TRACK = 45,
  TRC_EVENT_EXTRA_REAL = 46,
  TRC_EVENT_FLOW = 47,
  TRC_EVENT_FLOW_END = 48,
  TRC_EVENT_CALLSTACK = 55,
  TRC_EVENT_CALLSTACK_IID = 56,
};

/* The ids of the classes. The first are the values of the field `type`. */
typedef enum
{
  TRC_TRACK_OTHER,
  TRC_TRACK_BEGIN,
  TRC_TRACK_END,
  TRC_TRACK_INSTANT,
  TRC_TRACK_COUNTER,
  TRC_TRACK_STATE,
  TRC_TRACK_COMPLETE,
  TRC_TRACK_COUNTERS, /* A legacy event, with a series in each annotation. */
  TRC_TRACK_FLOW,
  TRC_TRACK_METADATA,
} TrcTrackClass;

/* Bits of their role variants. */
enum
{
  TRC_TRACK_IS_ASYNC = 1,
  TRC_TRACK_HAS_DETAIL = 2,
  TRC_TRACK_IS_UNFINISHED = 4,
  TRC_TRACK_HAS_STACK = 8,
  TRC_TRACK_N_VARIANTS = 16,
};

/* One event on its way to the store. */
typedef struct
{
  const TrcPerfettoEntry *entry;
  TrcWire message;
  TrcWire legacy;
  TrcWire name;
  guint64 uuid;

  TrcTrackClass class_id;
  guint variant;
  gint64 pid;
  gint64 tid;
  TrcWire row;
  guint64 track_key;
  gint64 time_ns;
  gint64 duration_ns;
  guint64 profile_key; /* Of a part of a V8 profile; else 0. */
} TrcTrackEvent;

/* trc-perfetto-track-event.c */

void trc_track_event_look_up_name (TrcTrackEvent *self, TrcPerfettoScanner *scanner, guint64 iid);

/* Puts @self on the track of its uuid. */
void trc_track_event_place (TrcTrackEvent *self, TrcPerfettoScanner *scanner);

void trc_track_event_send_flows (TrcWire message, TrcBatch *batch);

static inline void
trc_track_event_send (TrcPerfettoScanner *scanner,
                      const TrcSignature *signature,
                      gint64 time_ns,
                      gint64 duration_ns,
                      guint64 position,
                      guint64 track_key)
{
  trc_batch_add_event (&scanner->parent.batch, signature, time_ns, duration_ns, position);
  if (signature->role_variant & TRC_TRACK_IS_ASYNC)
    trc_batch_add_link (&scanner->parent.batch, TRC_LINK_TRACK, track_key);
}

/* trc-perfetto-states.c */
void
trc_perfetto_send_states (TrcPerfettoScanner *scanner, TrcPerfettoLater *states, guint n_states);

/* trc-perfetto-v8.c */

/* Makes the source's tree of samples, which is then still to be sent. */
void
trc_perfetto_read_v8_profiles (TrcPerfettoScanner *scanner, TrcPerfettoLater *parts, guint n_parts);

/* trc-perfetto-legacy.c */

/* For an event without a type: works out its class and place from its phase. */
void trc_track_event_interpret_legacy (TrcTrackEvent *self, TrcPerfettoScanner *scanner);
void trc_track_event_send_legacy_flows (const TrcTrackEvent *self, TrcPerfettoScanner *scanner);

/* trc-perfetto-arguments.c */

/* Joins the categories of an event with commas. */
void trc_perfetto_list_categories (TrcWire message,
                                   const TrcInterned *interned,
                                   guint64 position,
                                   GString *text);
