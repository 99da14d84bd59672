#include "capture/trc-capture-encode-private.h"
#include "capture/trc-capture-threads-private.h"

/* The first byte of a record. That of a state is its TrcCaptureState. */
#define TAG_WAIT 0x10
#define TAG_THREAD 0x11

#define WAIT_IS_IDLE 1
#define WAIT_HOLDER_IS_GUESS 2

#define MAX_NUMBER_LENGTH 10

/* For a thread's record and then a wait, but for its addresses. */
#define MAX_FIXED_LENGTH (2 * (TRC_CAPTURE_MAX_THREAD_TEXT + 2) + 10 * MAX_NUMBER_LENGTH)

/* In the padding of a sample's header, where other writers leave stale bytes. */
#define PERIOD_MAGIC "\xd4TR"
#define PERIOD_MAGIC_AT 17
#define PERIOD_AT 20

void
trc_capture_store_period (uint8_t *frame, uint32_t period_ns)
{
  memcpy (frame + PERIOD_MAGIC_AT, PERIOD_MAGIC, sizeof PERIOD_MAGIC - 1);
  STORE (frame + PERIOD_AT, uint32_t, period_ns);
}

uint32_t
trc_capture_frame_get_period (const TrcCaptureFrame *self)
{
  return self->type == TRC_CAPTURE_SAMPLE &&
                 memcmp (self->data + PERIOD_MAGIC_AT, PERIOD_MAGIC, sizeof PERIOD_MAGIC - 1) == 0
             ? load_u32 (self->data + PERIOD_AT, self->big_endian)
             : 0;
}

/* Writing */

static void
put_number (TrcCaptureChunk *self, uint64_t number)
{
  for (; number >= 0x80; number >>= 7)
    self->bytes[self->length++] = (uint8_t) (number | 0x80);
  self->bytes[self->length++] = (uint8_t) number;
}

/* The sign goes into the lowest bit, so that a small step back is short too. */
static void
put_step (TrcCaptureChunk *self, uint64_t from, uint64_t to)
{
  uint64_t step = to - from;

  put_number (self, step << 1 ^ (0 - (step >> 63)));
}

static TrcCaptureText
put_text (TrcCaptureChunk *self, TrcCaptureText text)
{
  put_number (self, text.length);
  text.data = memcpy (self->bytes + self->length, text.data, text.length);
  self->length += text.length;
  return text;
}

/* Returns NULL if the chunk has too many. */
static TrcCaptureChunkThread *
ensure_thread (TrcCaptureChunk *self, TrcCaptureThread thread)
{
  TrcCaptureText name = fit_text (thread.name, TRC_CAPTURE_MAX_THREAD_TEXT + 1);
  TrcCaptureChunkThread *found = self->threads;

  for (; found < self->threads + self->n_threads; found++)
    if (found->tid == thread.tid && found->pid == thread.pid && found->name.length == name.length &&
        memcmp (found->name.data, name.data, name.length) == 0)
      return found;

  if (self->n_threads == TRC_CAPTURE_MAX_CHUNK_THREADS)
    return NULL;

  put_number (self, TAG_THREAD);
  put_number (self, (uint32_t) thread.pid);
  put_number (self, (uint32_t) thread.tid);
  *found = (TrcCaptureChunkThread){ thread.pid, thread.tid, put_text (self, name),
                                    (uint64_t) self->time_ns };
  self->n_threads++;
  return found;
}

static void
put_wait (TrcCaptureChunk *self, const TrcCaptureWait *wait, size_t depth)
{
  put_number (self, (wait->is_idle ? WAIT_IS_IDLE : 0) |
                        (wait->holder_is_guess ? WAIT_HOLDER_IS_GUESS : 0));
  put_number (self, (uint32_t) wait->holder_pid);
  put_number (self, (uint32_t) wait->holder_tid);
  put_text (self, fit_text (wait->syscall, TRC_CAPTURE_MAX_THREAD_TEXT + 1));
  put_number (self, depth);
  for (size_t i = 0; i < depth; i++)
    put_step (self, i > 0 ? wait->addresses[i - 1] : 0, wait->addresses[i]);
}

bool
trc_capture_chunk_add (TrcCaptureChunk *self,
                       TrcCaptureThread thread,
                       int64_t begin_ns,
                       int64_t end_ns,
                       TrcCaptureState state,
                       const TrcCaptureWait *wait)
{
  size_t depth = wait != NULL ? wait->depth : 0;
  TrcCaptureChunkThread *known;

  if (depth > TRC_CAPTURE_MAX_WAIT_DEPTH)
    depth = TRC_CAPTURE_MAX_WAIT_DEPTH;
  if (MAX_FIXED_LENGTH + depth * MAX_NUMBER_LENGTH > CHUNK_CAPACITY - self->length)
    return false;

  if (self->length == 0)
    {
      self->time_ns = begin_ns;
      self->n_threads = 0;
    }

  known = ensure_thread (self, thread);
  if (known == NULL)
    return false;

  put_number (self, wait != NULL ? TAG_WAIT : state);
  put_number (self, (uint64_t) (known - self->threads));
  put_step (self, known->end_ns, (uint64_t) begin_ns);
  put_number (self, (uint64_t) end_ns - (uint64_t) begin_ns);
  known->end_ns = (uint64_t) end_ns;
  if (wait != NULL)
    put_wait (self, wait, depth);
  return true;
}

/* Reading */

/* After a failure it gives only zeros. */
typedef struct
{
  TrcCaptureBytes rest;
  bool has_failed;
} Cursor;

static uint64_t
take_number (Cursor *self, uint64_t limit)
{
  uint64_t number = 0;

  for (unsigned shift = 0; shift < 64 && self->rest.length > 0 && !self->has_failed; shift += 7)
    {
      uint8_t byte = *self->rest.data++;

      self->rest.length--;
      number |= (uint64_t) (byte & 0x7f) << shift;
      if (byte < 0x80 && number <= limit)
        return number;
      if (byte < 0x80)
        break;
    }

  self->has_failed = true;
  return 0;
}

static uint64_t
take_step (Cursor *self)
{
  uint64_t number = take_number (self, UINT64_MAX);

  return number >> 1 ^ (0 - (number & 1));
}

static int32_t
take_id (Cursor *self)
{
  return (int32_t) take_number (self, UINT32_MAX);
}

static TrcCaptureText
take_text (Cursor *self)
{
  size_t length = take_number (self, TRC_CAPTURE_MAX_THREAD_TEXT);
  const uint8_t *data = self->rest.data;

  self->has_failed |= length > self->rest.length;
  if (self->has_failed)
    return (TrcCaptureText){ "", 0 };

  self->rest = (TrcCaptureBytes){ data + length, self->rest.length - length };
  return load_text (data, length);
}

/* What follows the duration. @addresses may be NULL. */
static void
take_wait (Cursor *self, TrcCaptureStoredWait *wait, uint64_t *addresses)
{
  uint64_t flags = take_number (self, UINT64_MAX), address = 0;

  wait->is_idle = (flags & WAIT_IS_IDLE) != 0;
  wait->holder_is_guess = (flags & WAIT_HOLDER_IS_GUESS) != 0;
  wait->holder_pid = take_id (self);
  wait->holder_tid = take_id (self);
  wait->syscall = take_text (self);
  wait->depth = take_number (self, TRC_CAPTURE_MAX_WAIT_DEPTH);

  for (size_t i = 0; i < wait->depth && !self->has_failed; i++)
    {
      address += take_step (self);
      if (addresses != NULL)
        addresses[i] = address;
    }
}

bool
trc_capture_read_wait (TrcCaptureBytes bytes, TrcCaptureStoredWait *wait, uint64_t *addresses)
{
  Cursor cursor = { bytes, false };

  if (take_number (&cursor, UINT64_MAX) != TAG_WAIT)
    return false;

  /* Its thread and its beginning mean nothing without the records before it. */
  take_number (&cursor, UINT64_MAX);
  take_step (&cursor);
  wait->duration_ns = (int64_t) take_number (&cursor, INT64_MAX);
  take_wait (&cursor, wait, addresses);
  return !cursor.has_failed;
}

bool
trc_capture_frame_holds_threads (const TrcCaptureFrame *self)
{
  TrcCaptureText path;

  if (self->type != TRC_CAPTURE_FILE_CHUNK)
    return false;

  path = trc_capture_frame_get_file_chunk (self).path;
  return path.length == strlen (TRC_CAPTURE_THREADS_PATH) &&
         memcmp (path.data, TRC_CAPTURE_THREADS_PATH, path.length) == 0;
}

void
trc_capture_chunk_reader_init (TrcCaptureChunkReader *self, const TrcCaptureFrame *frame)
{
  self->rest = trc_capture_frame_get_file_chunk (frame).content;
  self->time_ns = frame->time_ns;
  self->n_threads = 0;
}

/* Reads the records of threads that come next. */
static void
take_threads (TrcCaptureChunkReader *self)
{
  while (self->n_threads < TRC_CAPTURE_MAX_CHUNK_THREADS)
    {
      TrcCaptureChunkThread *thread = &self->threads[self->n_threads];
      Cursor cursor = { self->rest, false };

      if (take_number (&cursor, UINT64_MAX) != TAG_THREAD)
        return;

      thread->pid = take_id (&cursor);
      thread->tid = take_id (&cursor);
      thread->name = take_text (&cursor);
      thread->end_ns = (uint64_t) self->time_ns;
      if (cursor.has_failed)
        return;

      self->rest = cursor.rest;
      self->n_threads++;
    }
}

bool
trc_capture_chunk_reader_next (TrcCaptureChunkReader *self, TrcCaptureThreadRecord *record)
{
  uint64_t tag, index, step, duration_ns;
  TrcCaptureChunkThread *thread;
  TrcCaptureStoredWait wait;
  Cursor cursor;

  take_threads (self);
  cursor = (Cursor){ self->rest, false };
  tag = take_number (&cursor, TAG_WAIT);
  index = take_number (&cursor, UINT64_MAX);
  step = take_step (&cursor);
  duration_ns = take_number (&cursor, INT64_MAX);
  if (tag == TAG_WAIT)
    take_wait (&cursor, &wait, NULL);
  else if (tag < TRC_CAPTURE_RUNNING || tag > TRC_CAPTURE_BLOCKED)
    return false;
  if (cursor.has_failed || index >= self->n_threads)
    return false;

  thread = &self->threads[index];
  *record = (TrcCaptureThreadRecord){ self->rest.data, thread, (int64_t) (thread->end_ns + step),
                                      (int64_t) duration_ns,
                                      (TrcCaptureState) (tag == TAG_WAIT ? 0 : tag) };
  thread->end_ns += step + duration_ns;
  self->rest = cursor.rest;
  return true;
}
