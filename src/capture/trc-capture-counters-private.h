/* The counters that a capture has defined so far, by process and id. Starts zeroed. */

#pragma once

#include "capture/trc-capture-frame.h"

typedef enum
{
  TRC_CAPTURE_UNDEFINED,
  TRC_CAPTURE_INTEGER,
  TRC_CAPTURE_REAL,
} TrcCaptureCounterKind;

typedef struct
{
  struct TrcCaptureCounterEntry *entries;
  size_t capacity;
  size_t count;
} TrcCaptureCounters;

void trc_capture_counters_clear (TrcCaptureCounters *self);

TrcCaptureCounterKind
trc_capture_counters_find (const TrcCaptureCounters *self, int32_t pid, uint32_t id);

/* These return false without memory. The second takes any frame, and adds what it defines. */
bool trc_capture_counters_add (TrcCaptureCounters *self, int32_t pid, uint32_t id, bool is_real);
bool trc_capture_counters_learn (TrcCaptureCounters *self, const TrcCaptureFrame *frame);

/* How many slots of a counter set are in use, and not stale. */
size_t trc_capture_counters_count_slots (const TrcCaptureCounters *self,
                                         const TrcCaptureFrame *frame);
