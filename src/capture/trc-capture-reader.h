/* Finds the frames of a Sysprof capture that is in memory. It uses libc alone and never allocates.
 *
 * A reader has no position, so threads may share one. Both byte orders are read, and no input
 * makes it read outside the data. docs/sysprof.md describes the format's quirks. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRC_CAPTURE_MAGIC 0xfdca975eu
#define TRC_CAPTURE_HEADER_SIZE 256
#define TRC_CAPTURE_FRAME_HEADER_SIZE 24
#define TRC_CAPTURE_VERSION 1

typedef enum
{
  TRC_CAPTURE_TIMESTAMP = 1,
  TRC_CAPTURE_SAMPLE,
  TRC_CAPTURE_MAP,
  TRC_CAPTURE_PROCESS,
  TRC_CAPTURE_FORK,
  TRC_CAPTURE_EXIT,
  TRC_CAPTURE_JITMAP,
  TRC_CAPTURE_COUNTER_DEFINE,
  TRC_CAPTURE_COUNTER_SET,
  TRC_CAPTURE_MARK,
  TRC_CAPTURE_METADATA,
  TRC_CAPTURE_LOG,
  TRC_CAPTURE_FILE_CHUNK,
  TRC_CAPTURE_ALLOCATION,
  TRC_CAPTURE_OVERLAY,
  TRC_CAPTURE_TRACE,
  TRC_CAPTURE_DBUS_MESSAGE,
  TRC_CAPTURE_N_TYPES,
} TrcCaptureType;

typedef enum
{
  TRC_CAPTURE_OK,
  TRC_CAPTURE_END,         /* No bytes are left. */
  TRC_CAPTURE_CUT,         /* The data ends inside the header or frame. */
  TRC_CAPTURE_DAMAGED,     /* These bytes are no header or frame. */
  TRC_CAPTURE_NEW_VERSION, /* The capture has a format version that is not known. */
} TrcCaptureStatus;

/* Points into the capture. Not terminated, and not always UTF-8: writers cut text by bytes. */
typedef struct
{
  const char *data;
  size_t length;
} TrcCaptureText;

typedef struct
{
  const uint8_t *data;
  size_t size;
  bool big_endian;
  uint8_t version;
  TrcCaptureText wall_clock; /* When recording began, in ISO 8601. */
  int64_t begin_ns;
  int64_t end_ns; /* Some writers leave it zero. */
} TrcCaptureReader;

/* A frame that lies within the data and is long enough for its type. */
typedef struct
{
  const uint8_t *data;
  int64_t time_ns;
  int32_t pid;
  int16_t cpu;
  uint16_t length;
  uint8_t type; /* A TrcCaptureType, or a newer one that is to be stepped over. */
  bool big_endian;
} TrcCaptureFrame;

bool trc_capture_has_magic (const void *data, size_t size);

/* @data must outlast the reader and all that is read from it. */
TrcCaptureStatus trc_capture_reader_init (TrcCaptureReader *self, const void *data, size_t size);

/* Reads the frame at @offset. The first is at TRC_CAPTURE_HEADER_SIZE, and each is followed
 * directly by the next. */
TrcCaptureStatus
trc_capture_reader_read (const TrcCaptureReader *self, size_t offset, TrcCaptureFrame *frame);

/* Guesses where a frame starts, from @from up to @limit, by looking for several likely frames in a
 * row. Returns @limit if there is none. For carrying on after damage, and for splitting a capture
 * between threads. */
size_t trc_capture_reader_find_frame (const TrcCaptureReader *self, size_t from, size_t limit);
