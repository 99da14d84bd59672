/* Follows what runs on each CPU, and the life and state of each thread, from the events that the
 * rules for switches, wake-ups, births and exits name. */

#pragma once

#include "model/rules/trc-story-private.h"

TrcScheduler *trc_scheduler_new (TrcStory *story);
void trc_scheduler_free (TrcScheduler *self);

/* Takes the event that the story is at. */
void trc_scheduler_take (TrcScheduler *self, const TrcRule *rule);

/* The thread on that event's CPU, or TRC_ID_NONE if that is idle or not known. */
gint64 trc_scheduler_get_running_tid (TrcScheduler *self);

/* Adds the usage of the CPUs, and withdraws the states that the trace cannot show. */
void trc_scheduler_finish (TrcScheduler *self);

/* trc-linux-state.c: how a kernel says why a thread left its CPU. */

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
