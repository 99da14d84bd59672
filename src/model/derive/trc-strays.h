/* Keeps stray times out of the ranges of a model, and reports them. Their events stay. */

#pragma once

#include "model/derive/trc-event-summary.h"
#include "model/derive/trc-outliers.h"

/* Narrows each range of @trace_times, which trc_event_summary_list_times() made, and returns the
 * ranges of all traces together. Their ends are TRC_TIME_NONE if no event has a time. */
TrcBody
trc_exclude_strays (const TrcEventSummary *events, GHashTable *trace_times, TrcProblems *problems);
