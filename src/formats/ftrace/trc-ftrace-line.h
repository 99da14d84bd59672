/* The grammar of a line:
 *
 *   COMM-TID (TGID) [CPU] FLAGS SECONDS.FRACTION: EVENT: BODY
 *
 * Lines come trimmed. Nothing here allocates, and the texts point into the line. */

#pragma once

#include "formats/kit/trc-chars.h"

/* How the body is written. */
typedef enum
{
  TRC_FTRACE_PAIRS,
  TRC_FTRACE_SWITCH,
  TRC_FTRACE_WAKEUP,
  TRC_FTRACE_MARKER,
  TRC_FTRACE_SYSCALL_ENTRY, /* The name is that of the call. */
  TRC_FTRACE_SYSCALL_EXIT,  /* Likewise. */
  TRC_FTRACE_RAW_SYSCALL,
  TRC_FTRACE_FUNCTION,
  TRC_FTRACE_STACK, /* It is on the lines that follow. */
} TrcFtraceShape;

#define TRC_FTRACE_MAX_NAME_LENGTH 200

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

/* Whether a line that does not parse has a part of an event's head, or is no text at all. */
gboolean trc_ftrace_looks_like_event (TrcChars text);

/* "CPU:2 [LOST 31 EVENTS]" and its kin. @count is 0 if the line does not say. */
gboolean trc_ftrace_parse_loss (TrcChars text, gint32 *cpu, gint64 *count);

typedef struct
{
  TrcChars comm;
  gint64 pid;
  gint64 prio;
} TrcFtraceTask;

typedef struct
{
  TrcFtraceTask prev;
  TrcFtraceTask next;
  gint64 state;
  gboolean has_letters; /* A state that was a number means what its kernel meant by it. */
  TrcChars rest;
} TrcFtraceSwitch;

gboolean trc_ftrace_parse_switch (TrcChars body, TrcFtraceSwitch *change);

typedef struct
{
  TrcFtraceTask task;
  gint64 cpu;
  gint64 success;
  gboolean has_success;
} TrcFtraceWakeup;

/* Fails for a body with other fields than these. */
gboolean trc_ftrace_parse_wakeup (TrcChars body, TrcFtraceWakeup *wakeup);

/* The states that current kernels report: R is no bit, and each of these letters the next. */
#define TRC_FTRACE_STATE_LETTERS "SDTtXZPI+"
