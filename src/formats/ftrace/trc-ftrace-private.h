#pragma once

#include "formats/ftrace/trc-ftrace-limits.h"
#include "formats/ftrace/trc-ftrace-line.h"
#include "formats/ftrace/trc-ftrace.h"

/* A locator is the offset of a line in @bytes. */
typedef struct
{
  TrcSource parent;
  GBytes *bytes;      /* The file, or what it inflates to. */
  TrcFtraceText text; /* All of those. */
  GArray *sections;   /* TrcFtraceText: where in it the lines are, in order. */
  TrcStream *stream;

  TrcFieldClass *hex_class;
  TrcFieldClass *state_class;
  TrcEventClass *marker_class;
  TrcEventClass *surplus_class; /* For all kinds past the limit; NULL if there are none. */
  TrcLock lock;                 /* For the classes, while reading. */
  GHashTable *event_classes;    /* By name. */
} TrcFtraceSource;

static inline TrcFtraceText
trc_ftrace_text_of_bytes (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return size > 0 ? (TrcFtraceText){ data, data + size } : trc_ftrace_text ("");
}

static inline guint64
trc_ftrace_get_offset (const TrcFtraceSource *self, const char *at)
{
  return (guint64) (at - self->text.begin);
}

/* trc-ftrace-wrapping.c */

gboolean trc_ftrace_recognise (const TrcInput *input);

/* Finds the sections. It inflates atrace's stream, and hands on the JSON of a systrace page. */
void trc_ftrace_unwrap (TrcFtraceSource *self, TrcIntake *intake);

/* trc-ftrace-classes.c */

TrcStreamClass *trc_ftrace_add_classes (TrcFtraceSource *self, TrcTraceClass *trace_class);

/* Finds the class of that name, or adds it; past the limit, it is a generic one. Any thread may
 * call it. */
TrcEventClass *trc_ftrace_ensure_class (TrcFtraceSource *self, const char *name);

/* Whether the events of that name belong to their CPU, whichever thread they interrupt. */
gboolean trc_ftrace_is_of_cpu (const char *name);

/* For when all classes are known. */
void trc_ftrace_set_roles (TrcFtraceSource *self, TrcRoleTable *roles);

/* trc-ftrace-scan.c */

void trc_ftrace_scan (TrcFtraceSource *self, TrcIntake *intake);

/* trc-ftrace-decode.c */

void trc_ftrace_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
