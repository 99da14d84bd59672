/* A marker is a kind of event. Its printf-like format is compiled once into a list of fields. */

#pragma once

#include <stdbool.h>

#include "formats/ltt/trc-ltt-cursor-private.h"
#include "ir/trc-trace-class.h"

/* The traced machine's sizes in bytes, and the alignment of the marker's payload. */
typedef struct
{
  guint8 int_size;
  guint8 long_size;
  guint8 pointer_size;
  guint8 size_t_size;
  guint8 alignment;
} TrcLttAbi;

typedef struct
{
  guint8 size; /* 0 for a string. */
  guint8 base;
  bool is_signed;
  bool network_order;
} TrcLttField;

typedef struct
{
  TrcEventClass *event_class;
  GArray *fields; /* TrcLttField, or NULL if the format is missing or not understood. */
  guint alignment;
  guint largest_size;
} TrcLttMarker;

/* A marker with @format has at most so many fields. */
guint trc_ltt_count_conversions (const char *format);

/* Sets the payload of @event_class. @format is valid UTF-8, or NULL. */
TrcLttMarker *
trc_ltt_marker_new (TrcEventClass *event_class, const TrcLttAbi *abi, const char *format);
void trc_ltt_marker_free (TrcLttMarker *self);

/* Moves from the start of a payload to its end. @self must have fields. */
void trc_ltt_marker_skip_payload (const TrcLttMarker *self, TrcLttCursor *cursor);
