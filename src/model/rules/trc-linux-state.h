/* How a Linux kernel says why a thread left its CPU. */

#pragma once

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
