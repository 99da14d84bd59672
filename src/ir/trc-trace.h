/* Traces and streams: the instances of trace and stream classes. */

#pragma once

#include "ir/trc-tasks.h"
#include "ir/trc-trace-class.h"

typedef struct _TrcSource TrcSource;

typedef struct _TrcTrace
{
  TrcTraceClass *trace_class;
  TrcSource *source; /* Owns the trace, and decodes the locators of its events. */
  char *name;

  /* When recording began, or TRC_TIME_NONE. What is stamped earlier does not count as the start
   * of the trace. */
  gint64 capture_begin_ns;

  /* How long the file says that recording lasted from then, or 0. It changes as the file grows. */
  _Atomic gint64 capture_length_ns;

  /* The trace that it was embedded in, or else itself. They share processes and threads. */
  const struct _TrcTrace *outermost;

  /* How far its times have been moved from those in its file. */
  gint64 shift_ns;

  /* What its metadata says about addresses, as trc-symbol-table.h reads it; or NULL. */
  char *symbols;

  TrcTasks *tasks;
  GPtrArray *streams;
  TrcAttributes environment;
  TrcAttributes attributes;
} TrcTrace;

typedef struct
{
  TrcStreamClass *stream_class;
  TrcTrace *trace;
  guint64 id;
  TrcAttributes attributes;

  /* Where one trace holds several machines, each has its own CPUs and ids. The trace's tasks and
   * environment are those of machine 0. */
  guint32 machine;
} TrcStream;

/* Freezes @trace_class. */
TrcTrace *trc_trace_new (TrcTraceClass *trace_class, TrcSource *source, const char *name);
void trc_trace_free (TrcTrace *self);

/* Notes that its events have been moved in time. */
void trc_trace_shift (TrcTrace *self, gint64 shift_ns);

/* Freezes @stream_class and its clock class. The stream belongs to @self. */
TrcStream *trc_trace_add_stream (TrcTrace *self, TrcStreamClass *stream_class, guint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTrace, trc_trace_free)
