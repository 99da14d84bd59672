#pragma once

#include "formats/ftrace/trc-ftrace-limits.h"
#include "formats/ftrace/trc-ftrace-line.h"
#include "formats/ftrace/trc-ftrace.h"
#include "formats/kit/trc-lines.h"

/* Its bytes are the file, or what that inflates to. A locator is the offset of a line in them. */
typedef struct
{
  TrcSource parent;
  GArray *sections; /* TrcChars: where the lines are, in order. */

  TrcPrintedClasses printed;
  TrcEventClass *marker_class;
  TrcEventClass *surplus_class; /* For all kinds past the limit; NULL if there are none. */
  TrcLock lock;                 /* For the classes, while reading. */
  GHashTable *event_classes;    /* By name. */
} TrcFtraceSource;

static inline guint64
trc_ftrace_get_offset (const TrcFtraceSource *self, const char *at)
{
  return (guint64) (at - trc_chars_from_bytes (self->parent.bytes).begin);
}

/* trc-ftrace-wrapping.c */

gboolean trc_ftrace_recognise (const TrcInput *input);

/* Finds the sections. It inflates atrace's stream, and hands on the JSON of a systrace page. */
void trc_ftrace_unwrap (TrcFtraceSource *self, TrcIntake *intake);

/* trc-ftrace-classes.c */

TrcSource *trc_ftrace_open (const TrcInput *input, GError **error);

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
