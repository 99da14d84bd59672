/* How a Linux kernel says why a thread left its CPU, and who woke it. */

#pragma once

#include "ir/trc-event.h"
#include "model/trc-thread.h"

typedef enum
{
  TRC_LINUX_UNKNOWN,
  TRC_LINUX_BEFORE_3_9,
  TRC_LINUX_BEFORE_4_14,
  TRC_LINUX_RECENT,
} TrcLinuxEra;

TrcLinuxEra trc_linux_get_era (const TrcTrace *trace);

/* Reads a `prev_state`. The state of a thread that has died is unknown. */
TrcThreadState trc_linux_read_state (TrcLinuxEra era, gint64 bits, gboolean *is_dead);

/* The events of one wake-up. */
typedef enum
{
  TRC_WAKEUP_PLAIN,  /* The only one. */
  TRC_WAKEUP_WAKING, /* The waker begins. Its CPU is only the one on which the thread ran last. */
  TRC_WAKEUP_QUEUED, /* It is done. The waker may have left this to the CPU that gets the thread. */
  TRC_WAKEUP_FIRST,  /* Of a new thread, by its parent. */
} TrcWakeupStage;

TrcWakeupStage trc_linux_get_wakeup_stage (const TrcSignature *signature);

/* What an event's flags say that it happened in. */
typedef enum
{
  TRC_CONTEXT_UNKNOWN,
  TRC_CONTEXT_THREAD,
  TRC_CONTEXT_SOFT_INTERRUPT,
  TRC_CONTEXT_INTERRUPT,
} TrcLinuxContext;

TrcLinuxContext trc_linux_read_context (const TrcEvent *event);

/* The thread that an event says was on its CPU, or TRC_ID_NONE. */
gint64 trc_linux_read_current_tid (const TrcEvent *event);
