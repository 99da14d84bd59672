/* The grammar of a line:
 *
 *   COMM-TID (TGID) [CPU] FLAGS SECONDS.FRACTION: EVENT: BODY
 *
 * or, from "trace-cmd report -l", COMM-TID CPUFLAGS SECONDS.FRACTION: and so on.
 *
 * Lines come trimmed. Nothing here allocates, and the texts point into the line. */

#pragma once

#include "formats/kit/trc-printed-fields.h"

/* How the body is written. */
typedef enum
{
  TRC_FTRACE_PAIRS = TRC_PRINTED_PAIRS,
  TRC_FTRACE_SWITCH = TRC_PRINTED_SWITCH,
  TRC_FTRACE_WAKEUP = TRC_PRINTED_WAKEUP,
  TRC_FTRACE_SYSCALL_ENTRY = TRC_PRINTED_SYSCALL_ENTRY, /* The name is that of the call. */
  TRC_FTRACE_SYSCALL_EXIT = TRC_PRINTED_SYSCALL_EXIT,   /* Likewise. */
  TRC_FTRACE_RAW_SYSCALL = TRC_PRINTED_RAW_SYSCALL,
  TRC_FTRACE_MARKER,
  TRC_FTRACE_FUNCTION,
  TRC_FTRACE_STACK, /* It is on the lines that follow. */
  TRC_FTRACE_GRAPH, /* See trc-ftrace-graph-line.h. */
} TrcFtraceShape;

#define TRC_FTRACE_MAX_NAME_LENGTH 200
#define TRC_FTRACE_MAX_CPU 8191

typedef struct
{
  TrcChars comm;
  gint64 tid;
  gint64 tgid; /* Or TRC_ID_NONE. */
  gint32 cpu;
  TrcChars flags;
  gint64 time_ns;
  gboolean is_in_ticks; /* The clock has no unit. */
  TrcFtraceShape shape;
  TrcChars name;
  TrcChars body;
} TrcFtraceLine;

gboolean trc_ftrace_parse_line (TrcChars text, TrcFtraceLine *line);

/* Takes the name off the body of @line, and sets its shape. */
void trc_ftrace_parse_body (TrcFtraceLine *line);

/* Whether a line that does not parse has a part of an event's head, or is no text at all. */
gboolean trc_ftrace_looks_like_event (TrcChars text);

/* "CPU:2 [LOST 31 EVENTS]" and its kin. @count is 0 if the line does not say. */
gboolean trc_ftrace_parse_loss (TrcChars text, gint32 *cpu, gint64 *count);
