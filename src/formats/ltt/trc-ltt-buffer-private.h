/* The layout of a file: sub-buffers, and the events in them. */

#pragma once

#include "formats/ltt/trc-ltt-marker-private.h"

#define TRC_LTT_HEADER_SIZE 68
#define TRC_LTT_CYCLE_BITS 27
#define TRC_LTT_CYCLE_MASK ((G_GUINT64_CONSTANT (1) << TRC_LTT_CYCLE_BITS) - 1)

typedef struct
{
  gsize offset; /* In its file. */
  guint64 begin_cycles;
  guint64 end_cycles;
  guint major;
  guint minor;
  guint pointer_size;
  guint64 start_s;
  guint64 start_us;
  guint64 frequency;
  guint32 scale;
  guint32 used;
  guint32 size;
  guint32 events_lost;
  guint32 buffers_lost;
  TrcLttCursor events; /* Ends before `used` if the file does. */
} TrcLttBuffer;

typedef enum
{
  TRC_LTT_EVENT_OK,
  TRC_LTT_EVENT_NO_FORMAT, /* It states its size, but its fields are not known. */
  TRC_LTT_EVENT_SHORT,     /* It states a size that its fields do not fit in. */
  TRC_LTT_EVENT_UNDEFINED, /* It states its size, but has no marker. */
  TRC_LTT_EVENT_UNSIZED,   /* Neither it nor a marker says where it ends. */
  TRC_LTT_EVENT_OVERRUN,   /* It does not end within the sub-buffer. */
} TrcLttEventStatus;

typedef struct
{
  guint id;
  guint64 cycles; /* Only the low bits, unless `has_full_cycles`. */
  gboolean has_full_cycles;
  const TrcLttMarker *marker;
  TrcLttCursor payload;
} TrcLttEvent;

gboolean trc_ltt_has_magic (GBytes *bytes);

/* Reads the version from a file that has the magic. Returns whether it is a known one. */
gboolean trc_ltt_read_version (GBytes *bytes, guint *major, guint *minor);

/* Fails unless a sound header of a known version is at @offset. */
gboolean trc_ltt_buffer_read (TrcLttBuffer *self, GBytes *bytes, gsize offset);

/* Reads the first sound header at or after @offset. */
gboolean trc_ltt_buffer_find (TrcLttBuffer *self, GBytes *bytes, gsize offset);

/* Where in the file its events end. */
static inline gsize
trc_ltt_buffer_get_end (const TrcLttBuffer *self)
{
  return self->offset + self->events.end;
}

/* Reads the event at @cursor. @markers maps ids to TrcLttMarker. Moves @cursor to the next event,
 * or to the end if that cannot be found. */
TrcLttEventStatus trc_ltt_event_read (TrcLttEvent *self, TrcLttCursor *cursor, GHashTable *markers);

/* The first cycle count, from @earliest on, that agrees with the event's header. */
static inline guint64
trc_ltt_event_get_cycles (const TrcLttEvent *self, guint64 earliest)
{
  if (self->has_full_cycles)
    return self->cycles;

  return earliest + ((self->cycles - earliest) & TRC_LTT_CYCLE_MASK);
}
