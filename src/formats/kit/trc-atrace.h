/* The marks that Android and other programs write to the kernel's trace_marker, such as
 * "B|1234|draw". They come as lines of ftrace text and inside Perfetto's packets. */

#pragma once

#include "formats/kit/trc-scan.h"

/* Also the role variants of the class. */
typedef enum
{
  TRC_ATRACE_TEXT, /* Anything else that was written there. */
  TRC_ATRACE_BEGIN,
  TRC_ATRACE_END,
  TRC_ATRACE_INSTANT,
  TRC_ATRACE_COUNTER,
  TRC_ATRACE_ASYNC_BEGIN,
  TRC_ATRACE_ASYNC_END,
  TRC_ATRACE_CLOCK_SYNC,
} TrcAtraceType;

/* The texts point into what was parsed. */
typedef struct
{
  TrcAtraceType type;
  gint64 pid; /* Or TRC_ID_NONE. It tells the process of the thread that wrote the mark. */
  const char *name;
  gsize name_length;
  const char *row; /* NULL if the mark is on its thread. */
  gsize row_length;
  guint64 key; /* Of an async span. */
  gboolean is_real;
  gint64 integer;
  double real;
} TrcAtraceMark;

TrcAtraceMark trc_atrace_parse (const char *text, gsize length);

/* Adds the class "tracing_mark_write". */
TrcEventClass *trc_atrace_add_class (TrcStreamClass *stream_class);
void trc_atrace_set_roles (const TrcEventClass *event_class, TrcRoleTable *roles);

/* Notes the process of the @thread that wrote the mark. */
void trc_atrace_note_process (const TrcAtraceMark *self, TrcTaskNote *thread);

/* Sends the event of a mark. @key has its class and stream, and the tid of its writer. */
void trc_atrace_send (const TrcAtraceMark *self,
                      TrcScanner *scanner,
                      TrcSignatureKey key,
                      gint64 time_ns,
                      guint64 locator);

/* Adds the payload. */
void trc_atrace_decode (const char *text, gsize length, TrcEvent *event);
