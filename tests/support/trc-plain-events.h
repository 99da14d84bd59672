/* Traces of plain events, as CTF has them, written as text. A line is a time, a place, the name of
 * an event class, and its fields:
 *
 *   10 c0 sched_switch prev_tid=0 next_comm=make
 *
 * The place "c0" is a kernel's CPU 0, and "t105" is thread 105 of process 100. A field that is
 * called "millivolts" has a unit and a multiplier. */

#pragma once

#include "support/trc-test.h"

TrcModel *trc_derive_from_text (const char *rules, const char *trace_text);

/* A line for each row of marks: "row: name begin+duration, …". */
char *trc_describe_rows (const TrcModel *model);

#define assert_derived(rules, trace_text, expected)                         \
  G_STMT_START                                                              \
  {                                                                         \
    g_autoptr (TrcModel) model_ = trc_derive_from_text (rules, trace_text); \
    assert_made_string (trc_describe_rows (model_), expected);              \
  }                                                                         \
  G_STMT_END
