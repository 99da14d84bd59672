/* The metadata of a trace: a trace class owns stream classes, which own event classes.
 *
 * Anyone may read the members; change them only through the functions here, but for @is_generic,
 * which a source sets before the class has an event. A class freezes when its first instance is
 * made, and is then shared between threads without locks. A frozen class still takes new child
 * classes, because some formats learn of them as they read; the source must add those from one
 * thread at a time. */

#pragma once

#include "ir/trc-clock-class.h"
#include "ir/trc-field-class.h"

/* The parts of an event, in the order in which a file holds them. Each is a structure. */
typedef enum
{
  TRC_SCOPE_PACKET_HEADER,    /* Set on the trace class. */
  TRC_SCOPE_PACKET_CONTEXT,   /* Set on the stream class. */
  TRC_SCOPE_EVENT_HEADER,     /* Set on the stream class. */
  TRC_SCOPE_COMMON_CONTEXT,   /* Set on the stream class. */
  TRC_SCOPE_SPECIFIC_CONTEXT, /* Set on the event class. */
  TRC_SCOPE_PAYLOAD,          /* Set on the event class. */
  TRC_N_SCOPES,
} TrcScope;

/* What all three kinds of class have. */
typedef struct
{
  TrcFieldClass *scopes[TRC_N_SCOPES]; /* Only those of this kind of class; any may be NULL. */
  TrcAttributes attributes;
} TrcClassBase;

typedef struct
{
  TrcClassBase base;
  GPtrArray *stream_classes;
  GHashTable *named_field_classes;
} TrcTraceClass;

typedef struct
{
  TrcClassBase base;
  TrcTraceClass *trace_class;
  guint64 id;
  TrcClockClass *clock_class; /* NULL if its events have no time. */
  GPtrArray *event_classes;
} TrcStreamClass;

#define TRC_LOG_LEVEL_NONE (-1)

typedef struct
{
  TrcClassBase base;
  TrcStreamClass *stream_class;
  guint64 id;
  char *name;
  int log_level; /* From 0, emergency, to 14, debug; or TRC_LOG_LEVEL_NONE. */

  /* Its name is only a kind, such as "begin", and each event is known by the name in its signature.
   */
  gboolean is_generic;
} TrcEventClass;

TrcTraceClass *trc_trace_class_new (void);
TrcTraceClass *trc_trace_class_ref (TrcTraceClass *self);
void trc_trace_class_unref (TrcTraceClass *self);

/* The setters take over @field_class. */
void trc_trace_class_set_packet_header (TrcTraceClass *self, TrcFieldClass *field_class);
void trc_stream_class_set_scope (TrcStreamClass *self, TrcScope scope, TrcFieldClass *field_class);
void trc_event_class_set_scope (TrcEventClass *self, TrcScope scope, TrcFieldClass *field_class);

/* Declares a field class once, for many events to share. Takes over @field_class. */
void trc_trace_class_name_field_class (TrcTraceClass *self,
                                       const char *name,
                                       TrcFieldClass *field_class);
TrcFieldClass *trc_trace_class_lookup_field_class (const TrcTraceClass *self, const char *name);

/* The new classes belong to @self. @clock_class may be NULL. */
TrcStreamClass *
trc_trace_class_add_stream_class (TrcTraceClass *self, guint64 id, TrcClockClass *clock_class);
TrcEventClass *trc_stream_class_add_event_class (TrcStreamClass *self,
                                                 guint64 id,
                                                 const char *name,
                                                 int log_level);

/* Finds the class of any scope, in the stream or trace class if it is set there. May be NULL. */
const TrcFieldClass *trc_event_class_get_scope (const TrcEventClass *self, TrcScope scope);

/* For the constructors of instances. */
void trc_class_base_freeze (TrcClassBase *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTraceClass, trc_trace_class_unref)
