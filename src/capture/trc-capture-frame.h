/* The bodies of Sysprof's frames. Each function takes a frame of its own type. A count or length
 * that reaches past the frame is cut down to what the frame holds. */

#pragma once

#include "capture/trc-capture-reader.h"

#define TRC_CAPTURE_SLOTS_PER_GROUP 8

typedef struct
{
  int64_t duration_ns;
  TrcCaptureText group;
  TrcCaptureText name;
} TrcCaptureMark;

/* Of a sample, trace or allocation frame. */
typedef struct
{
  int32_t tid;
  size_t depth;
  bool entering;    /* Of a trace frame. */
  uint64_t address; /* Of an allocation. */
  int64_t size;     /* Of an allocation; 0 when it is freed. */
} TrcCaptureStack;

typedef struct
{
  uint64_t start;
  uint64_t end;
  uint64_t file_offset;
  uint64_t inode;
  TrcCaptureText path;
  TrcCaptureText build_id;
} TrcCaptureMap;

typedef struct
{
  uint64_t address;
  TrcCaptureText name;
} TrcCaptureSymbol;

/* Which member holds depends on the counter's definition. */
typedef union
{
  uint64_t bits;
  int64_t integer;
  double real;
} TrcCaptureValue;

typedef struct
{
  uint32_t id;
  bool is_real;
  TrcCaptureText category;
  TrcCaptureText name;
  TrcCaptureText description;
  TrcCaptureValue initial;
} TrcCaptureCounter;

typedef struct
{
  uint32_t id;
  TrcCaptureValue value;
} TrcCaptureSlot;

typedef struct
{
  uint16_t severity;
  TrcCaptureText domain;
} TrcCaptureLog;

typedef struct
{
  const uint8_t *data;
  size_t length;
} TrcCaptureBytes;

typedef struct
{
  bool is_last;
  TrcCaptureText path;
  TrcCaptureBytes content;
} TrcCaptureFileChunk;

typedef struct
{
  uint8_t layer;
  TrcCaptureText source;
  TrcCaptureText destination;
} TrcCaptureOverlay;

typedef struct
{
  uint8_t bus; /* System, session, accessibility, other. */
  bool too_large;
  TrcCaptureBytes message;
} TrcCaptureDBusMessage;

/* The text that ends a mark, log, metadata or process frame. Empty for the other types. */
TrcCaptureText trc_capture_frame_get_text (const TrcCaptureFrame *self);

/* How long a mark, log, metadata or process frame needs to be for its text; for other types, its
 * length. A frame that is much longer may have a damaged length, which would swallow others. */
size_t trc_capture_frame_get_needed_length (const TrcCaptureFrame *self);

/* Whether a count or length in the frame, of any type, reaches past its end. */
bool trc_capture_frame_is_overrun (const TrcCaptureFrame *self);

/* Whether a timestamp frame is a frame index, and then where the one before it is. */
bool trc_capture_frame_get_index (const TrcCaptureFrame *self, uint64_t *previous_offset);

TrcCaptureMark trc_capture_frame_get_mark (const TrcCaptureFrame *self);
TrcCaptureMap trc_capture_frame_get_map (const TrcCaptureFrame *self);
TrcCaptureLog trc_capture_frame_get_log (const TrcCaptureFrame *self);
TrcCaptureFileChunk trc_capture_frame_get_file_chunk (const TrcCaptureFrame *self);
TrcCaptureOverlay trc_capture_frame_get_overlay (const TrcCaptureFrame *self);
TrcCaptureDBusMessage trc_capture_frame_get_dbus_message (const TrcCaptureFrame *self);
TrcCaptureText trc_capture_frame_get_metadata_id (const TrcCaptureFrame *self);
int32_t trc_capture_frame_get_child_pid (const TrcCaptureFrame *self);

TrcCaptureStack trc_capture_frame_get_stack (const TrcCaptureFrame *self);

/* Innermost first. @index must be below the stack's depth. */
uint64_t trc_capture_frame_get_address (const TrcCaptureFrame *self, size_t index);

/* Walks a jitmap. Start with a zeroed cursor. */
typedef struct
{
  size_t offset;
  uint32_t index;
} TrcCaptureCursor;

bool trc_capture_frame_next_symbol (const TrcCaptureFrame *self,
                                    TrcCaptureCursor *cursor,
                                    TrcCaptureSymbol *symbol);

size_t trc_capture_frame_get_n_counters (const TrcCaptureFrame *self);
TrcCaptureCounter trc_capture_frame_get_counter (const TrcCaptureFrame *self, size_t index);

/* Older writers leave stale bytes in the unused slots of a counter set, and those can look like
 * ids. Stop at the first slot whose id is zero or is not defined for the frame's pid. */
size_t trc_capture_frame_get_n_slots (const TrcCaptureFrame *self);
TrcCaptureSlot trc_capture_frame_get_slot (const TrcCaptureFrame *self, size_t index);
