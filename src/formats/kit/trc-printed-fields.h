/* The fields of a kernel's tracepoint as text, the way that ftrace, trace-cmd and perf print them.
 */

#pragma once

#include "formats/kit/trc-members.h"

/* They belong to their trace class. */
typedef struct
{
  const TrcFieldClass *hex;
  const TrcFieldClass *state;
} TrcPrintedClasses;

TrcPrintedClasses trc_printed_classes_add (TrcTraceClass *trace_class);

typedef enum
{
  TRC_PRINTED_PAIRS, /* "key=value key=value", or any other text. */
  TRC_PRINTED_SWITCH,
  TRC_PRINTED_WAKEUP,
  TRC_PRINTED_SYSCALL_ENTRY,
  TRC_PRINTED_SYSCALL_EXIT,
  TRC_PRINTED_RAW_SYSCALL,
} TrcPrintedShape;

void trc_members_add_printed (const TrcMembers *self,
                              const TrcPrintedClasses *classes,
                              TrcPrintedShape shape,
                              TrcChars body);

typedef struct
{
  TrcChars comm;
  gint64 pid;
  gint64 prio;
} TrcPrintedTask;

typedef struct
{
  TrcPrintedTask prev;
  TrcPrintedTask next;
  gint64 state;
  gboolean has_letters; /* A state that was a number means what its kernel meant by it. */
  TrcChars rest;
} TrcPrintedSwitch;

gboolean trc_parse_printed_switch (TrcChars body, TrcPrintedSwitch *change);
