/* The records of threads that a writer has kept back for its next chunk. */

#pragma once

#include "capture/trc-capture-threads.h"

#define CHUNK_CAPACITY 60000

typedef struct
{
  int64_t time_ns; /* Of its first record. */
  size_t n_threads;
  TrcCaptureChunkThread threads[TRC_CAPTURE_MAX_CHUNK_THREADS];
  size_t length;
  uint8_t bytes[CHUNK_CAPACITY];
} TrcCaptureChunk;

/* Adds @wait, or @state if that is NULL. Returns false if the chunk must be emptied first. */
bool trc_capture_chunk_add (TrcCaptureChunk *self,
                            TrcCaptureThread thread,
                            int64_t begin_ns,
                            int64_t end_ns,
                            TrcCaptureState state,
                            const TrcCaptureWait *wait);

/* Marks the sample frame at @frame as one for the row of its thread. */
void trc_capture_store_period (uint8_t *frame, uint32_t period_ns);
