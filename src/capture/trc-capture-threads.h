/* What a recorded program's threads did, which Sysprof's format has no frames for: their states and
 * their waits. docs/sysprof.md has the encoding.
 *
 * Sysprof's reader stops at a frame of an unknown type, so the records are packed into the chunks
 * of an embedded file, which it passes over. Each chunk can be read by itself. */

#pragma once

#include "capture/tracery-capture.h"
#include "capture/trc-capture-frame.h"

#define TRC_CAPTURE_THREADS_PATH "tracery/threads"

/* The writer cuts what is longer, and the reader takes it for damage. */
#define TRC_CAPTURE_MAX_WAIT_DEPTH 1024
#define TRC_CAPTURE_MAX_THREAD_TEXT 63
#define TRC_CAPTURE_MAX_CHUNK_THREADS 128

/* Captures hold these numbers. A time in which the state is unknown has no record. */
typedef enum
{
  TRC_CAPTURE_RUNNING = 1,
  TRC_CAPTURE_RUNNABLE, /* Ready to run, but not on a CPU. */
  TRC_CAPTURE_SLEEPING, /* Linux's S: waiting for a lock, a timer, a socket and the like. */
  TRC_CAPTURE_BLOCKED,  /* Linux's D: waiting in the kernel, usually for a disk. */
} TrcCaptureState;

#define TRC_CAPTURE_N_STATES (TRC_CAPTURE_BLOCKED + 1)

typedef struct
{
  int32_t pid;
  int32_t tid;
  const char *name; /* May be NULL. */
} TrcCaptureThread;

/* A time in which a thread slept or was blocked, with one stack. */
typedef struct
{
  const char *syscall;       /* Such as "futex", or NULL if it is not known. */
  const uint64_t *addresses; /* The innermost first, as in a sample. */
  size_t depth;
  bool is_idle; /* It is known to be a main loop's own wait for events. */

  /* The thread that it waited for. The tid is 0 if that is not known. */
  int32_t holder_pid;
  int32_t holder_tid;
  bool holder_is_guess;
} TrcCaptureWait;

/* Writing. The functions return 0 or an errno, and are for the thread that uses the writer. */

/* As tracery_capture_writer_add_sample(), for a running thread. The sample stands for @period_ns,
 * and is shown on the row of its thread. */
int trc_capture_writer_add_thread_sample (TraceryCaptureWriter *self,
                                          int64_t time_ns,
                                          int cpu,
                                          TrcCaptureThread thread,
                                          int64_t period_ns,
                                          const uint64_t *addresses,
                                          size_t depth);

/* States and waits may come in any order. They are kept back until a chunk is full, or the writer
 * is flushed. Each call becomes one span, so join neighbours that are alike first. */
int trc_capture_writer_add_state (TraceryCaptureWriter *self,
                                  TrcCaptureThread thread,
                                  int64_t begin_ns,
                                  int64_t end_ns,
                                  TrcCaptureState state);
int trc_capture_writer_add_wait (TraceryCaptureWriter *self,
                                 TrcCaptureThread thread,
                                 int64_t begin_ns,
                                 int64_t end_ns,
                                 const TrcCaptureWait *wait);

/* Reading. No input makes these read outside the bytes that they are given. */

/* The period of a sample that was written for the row of its thread, or 0 for any other. */
uint32_t trc_capture_frame_get_period (const TrcCaptureFrame *self);

bool trc_capture_frame_holds_threads (const TrcCaptureFrame *self);

/* A wait as it lies in a capture. */
typedef struct
{
  int64_t duration_ns;
  TrcCaptureText syscall;
  bool is_idle;
  bool holder_is_guess;
  int32_t holder_pid;
  int32_t holder_tid;
  size_t depth;
} TrcCaptureStoredWait;

typedef struct
{
  int32_t pid;
  int32_t tid;
  TrcCaptureText name;
  uint64_t end_ns; /* Of its last record. */
} TrcCaptureChunkThread;

/* A state or a wait. The times are as the capture has them, and may be any numbers. */
typedef struct
{
  const uint8_t *data;
  const TrcCaptureChunkThread *thread;
  int64_t begin_ns;
  int64_t duration_ns;
  TrcCaptureState state; /* 0 for a wait. */
} TrcCaptureThreadRecord;

typedef struct
{
  TrcCaptureBytes rest;
  int64_t time_ns;
  size_t n_threads;
  TrcCaptureChunkThread threads[TRC_CAPTURE_MAX_CHUNK_THREADS];
} TrcCaptureChunkReader;

/* @frame must hold threads. */
void trc_capture_chunk_reader_init (TrcCaptureChunkReader *self, const TrcCaptureFrame *frame);

/* Returns false at the end. If any bytes are left in `rest` then, they begin with damage. */
bool trc_capture_chunk_reader_next (TrcCaptureChunkReader *self, TrcCaptureThreadRecord *record);

/* Reads the record that @bytes begin with. Returns false if it is no whole wait. @addresses has
 * room for TRC_CAPTURE_MAX_WAIT_DEPTH. */
bool trc_capture_read_wait (TrcCaptureBytes bytes, TrcCaptureStoredWait *wait, uint64_t *addresses);
