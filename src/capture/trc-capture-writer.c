#include "capture/trc-capture-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "capture/trc-capture-copy-private.h"
#include "capture/trc-capture-encode-private.h"
#include "capture/trc-capture-threads-private.h"

#define BUFFER_SIZE (1 << 18)
#define MAX_FILE_CHUNK 65000
#define MAX_PATH 4096
#define MAX_BUILD_ID 256
#define MAX_DEPTH ((MAX_FRAME_LENGTH - 32) / 8)

/* Readers look an address up in the jitmap if it has these bits. */
#define SYMBOL_BITS UINT64_C (0xe000000000000000)

struct TraceryCaptureWriter
{
  atomic_int n_references;
  int fd;
  int error;
  off_t header_offset; /* Negative if the header cannot be written again. */
  int64_t begin_ns;
  uint64_t last_symbol;
  TrcCaptureCounters counters;
  TrcCaptureChunk *chunk; /* NULL until a state or wait is added. */
  size_t n_buffered;
  uint8_t buffer[BUFFER_SIZE];
};

static void
store_wall_clock (uint8_t *field, size_t capacity, const char *wall_clock)
{
  time_t now = time (NULL);
  struct tm date;

  if (wall_clock != NULL)
    store_text (field, capacity, wall_clock);
  else if (gmtime_r (&now, &date) != NULL)
    strftime ((char *) field, capacity, "%Y-%m-%dT%H:%M:%SZ", &date);
}

TraceryCaptureWriter *
tracery_capture_writer_new (int fd, int64_t begin_ns, const char *wall_clock)
{
  TraceryCaptureWriter *self = calloc (1, sizeof *self);

  if (self == NULL)
    return NULL;

  atomic_init (&self->n_references, 1);
  self->fd = fd;
  self->begin_ns = begin_ns;
  self->last_symbol = SYMBOL_BITS;
  self->header_offset = (fcntl (fd, F_GETFL) & O_APPEND) != 0 ? -1 : lseek (fd, 0, SEEK_CUR);

  STORE (self->buffer, uint32_t, TRC_CAPTURE_MAGIC);
  self->buffer[4] = TRC_CAPTURE_VERSION;
  self->buffer[5] = !HOST_IS_BIG_ENDIAN;
  store_wall_clock (self->buffer + 8, 64, wall_clock);
  STORE (self->buffer + 72, int64_t, begin_ns);
  self->n_buffered = TRC_CAPTURE_HEADER_SIZE;

  return self;
}

TraceryCaptureWriter *
tracery_capture_writer_ref (TraceryCaptureWriter *self)
{
  atomic_fetch_add (&self->n_references, 1);
  return self;
}

void
tracery_capture_writer_unref (TraceryCaptureWriter *self)
{
  if (self == NULL || atomic_fetch_sub (&self->n_references, 1) > 1)
    return;

  trc_capture_counters_clear (&self->counters);
  free (self->chunk);
  free (self);
}

static void
write_buffer (TraceryCaptureWriter *self)
{
  for (size_t done = 0; done < self->n_buffered && self->error == 0;)
    {
      ssize_t written = write (self->fd, self->buffer + done, self->n_buffered - done);

      if (written > 0)
        done += written;
      else if (written == 0 || errno != EINTR)
        self->error = written == 0 ? EIO : errno;
    }

  self->n_buffered = 0;
}

/* There is always room, so that callers have one path: after an error, the bytes are dropped. */
static inline uint8_t *
reserve (TraceryCaptureWriter *self, size_t length)
{
  if (length > BUFFER_SIZE - self->n_buffered)
    write_buffer (self);

  self->n_buffered += length;
  return self->buffer + self->n_buffered - length;
}

static void
add_file_chunk (TraceryCaptureWriter *self,
                int64_t time_ns,
                const char *path,
                TrcCaptureBytes content,
                bool is_last)
{
  size_t length = (284 + content.length + 7) / 8 * 8;
  uint8_t *frame = memset (reserve (self, length), 0, length);

  store_header (frame, length, TRC_CAPTURE_FILE_CHUNK, (Origin){ time_ns, -1, -1 });
  if (is_last)
    frame[24] = HOST_IS_BIG_ENDIAN ? 0x80 : 0x01;
  STORE (frame + 26, uint16_t, content.length);
  store_text (frame + 28, 256, path);
  memcpy (frame + 284, content.data, content.length);
}

int
trc_capture_writer_add_file (TraceryCaptureWriter *self,
                             int64_t time_ns,
                             const char *path,
                             const void *data,
                             size_t size)
{
  for (size_t at = 0; at < size; at += MAX_FILE_CHUNK)
    {
      bool is_last = size - at <= MAX_FILE_CHUNK;

      add_file_chunk (
          self, time_ns, path,
          (TrcCaptureBytes){ (const uint8_t *) data + at, is_last ? size - at : MAX_FILE_CHUNK },
          is_last);
    }

  return self->error;
}

static void
empty_chunk (TraceryCaptureWriter *self)
{
  TrcCaptureChunk *chunk = self->chunk;

  if (chunk == NULL || chunk->length == 0)
    return;

  add_file_chunk (self, chunk->time_ns, TRC_CAPTURE_THREADS_PATH,
                  (TrcCaptureBytes){ chunk->bytes, chunk->length }, false);
  chunk->length = 0;
}

int
tracery_capture_writer_flush (TraceryCaptureWriter *self)
{
  empty_chunk (self);
  write_buffer (self);
  return self->error;
}

int
tracery_capture_writer_finish (TraceryCaptureWriter *self, int64_t end_ns)
{
  if (tracery_capture_writer_flush (self) == 0 && self->header_offset >= 0 &&
      pwrite (self->fd, &end_ns, sizeof end_ns, self->header_offset + 80) < 0)
    self->error = errno;

  return self->error;
}

static uint8_t *
add_with_tail (TraceryCaptureWriter *self, uint8_t type, Origin origin, size_t at, const char *text)
{
  Tail tail = measure_tail (at, text);
  uint8_t *frame = reserve (self, tail.frame_length);

  memset (frame, 0, at);
  store_tail (frame, tail);
  store_header (frame, tail.frame_length, type, origin);
  return frame;
}

int
tracery_capture_writer_add_mark (TraceryCaptureWriter *self,
                                 int64_t time_ns,
                                 int cpu,
                                 int32_t pid,
                                 int64_t duration_ns,
                                 const char *group,
                                 const char *name,
                                 const char *message)
{
  Tail tail = measure_tail (MARK_TEXT_AT, message);

  store_mark (reserve (self, tail.frame_length), (Origin){ time_ns, cpu, pid }, duration_ns, group,
              name, tail);
  return self->error;
}

int
tracery_capture_writer_add_log (TraceryCaptureWriter *self,
                                int64_t time_ns,
                                int cpu,
                                int32_t pid,
                                int severity,
                                const char *domain,
                                const char *text)
{
  Tail tail = measure_tail (LOG_TEXT_AT, text);

  store_log (reserve (self, tail.frame_length), (Origin){ time_ns, cpu, pid }, severity, domain,
             tail);
  return self->error;
}

int
tracery_capture_writer_add_metadata (TraceryCaptureWriter *self,
                                     int64_t time_ns,
                                     const char *name,
                                     const char *text)
{
  uint8_t *frame =
      add_with_tail (self, TRC_CAPTURE_METADATA, (Origin){ time_ns, -1, -1 }, 64, text);

  store_text (frame + 24, 40, name);
  return self->error;
}

int
tracery_capture_writer_add_process (TraceryCaptureWriter *self,
                                    int64_t time_ns,
                                    int32_t pid,
                                    const char *command_line)
{
  add_with_tail (self, TRC_CAPTURE_PROCESS, (Origin){ time_ns, -1, pid }, 24, command_line);
  return self->error;
}

int
trc_capture_writer_add_map (TraceryCaptureWriter *self,
                            int64_t time_ns,
                            int32_t pid,
                            uint64_t start,
                            uint64_t end,
                            uint64_t file_offset,
                            uint64_t inode,
                            const char *path,
                            const char *build_id)
{
  TrcCaptureText file = fit_text (path, MAX_PATH), id = fit_text (build_id, MAX_BUILD_ID);
  size_t id_at = 56 + file.length + 2;
  size_t length = (id_at + id.length + 8) / 8 * 8;
  uint8_t *frame = memset (reserve (self, length), 0, length);

  store_header (frame, length, TRC_CAPTURE_MAP, (Origin){ time_ns, -1, pid });
  STORE (frame + 24, uint64_t, start);
  STORE (frame + 32, uint64_t, end);
  STORE (frame + 40, uint64_t, file_offset);
  STORE (frame + 48, uint64_t, inode);
  memcpy (frame + 56, file.data, file.length);
  if (id.length > 0)
    frame[id_at - 1] = '@';
  memcpy (frame + id_at, id.data, id.length);
  return self->error;
}

static uint8_t *
add_sample (TraceryCaptureWriter *self,
            Origin origin,
            int32_t tid,
            const uint64_t *addresses,
            size_t n_addresses)
{
  size_t depth = n_addresses < MAX_DEPTH ? n_addresses : MAX_DEPTH;
  uint8_t *frame = reserve (self, 32 + 8 * depth);

  memset (frame, 0, 32);
  store_header (frame, 32 + 8 * depth, TRC_CAPTURE_SAMPLE, origin);
  STORE (frame + 24, uint16_t, depth);
  STORE (frame + 28, int32_t, tid);
  if (depth > 0)
    memcpy (frame + 32, addresses, 8 * depth);
  return frame;
}

int
tracery_capture_writer_add_sample (TraceryCaptureWriter *self,
                                   int64_t time_ns,
                                   int cpu,
                                   int32_t pid,
                                   int32_t tid,
                                   const uint64_t *addresses,
                                   size_t n_addresses)
{
  add_sample (self, (Origin){ time_ns, cpu, pid }, tid, addresses, n_addresses);
  return self->error;
}

int
trc_capture_writer_add_thread_sample (TraceryCaptureWriter *self,
                                      int64_t time_ns,
                                      int cpu,
                                      TrcCaptureThread thread,
                                      int64_t period_ns,
                                      const uint64_t *addresses,
                                      size_t depth)
{
  if (period_ns <= 0)
    return EINVAL;

  trc_capture_store_period (
      add_sample (self, (Origin){ time_ns, cpu, thread.pid }, thread.tid, addresses, depth),
      period_ns < UINT32_MAX ? (uint32_t) period_ns : UINT32_MAX);
  return self->error;
}

static int
add_thread_record (TraceryCaptureWriter *self,
                   TrcCaptureThread thread,
                   int64_t begin_ns,
                   int64_t end_ns,
                   TrcCaptureState state,
                   const TrcCaptureWait *wait)
{
  if (end_ns < begin_ns)
    return EINVAL;
  if (self->chunk == NULL)
    self->chunk = calloc (1, sizeof *self->chunk);
  if (self->chunk == NULL)
    return ENOMEM;

  while (!trc_capture_chunk_add (self->chunk, thread, begin_ns, end_ns, state, wait))
    empty_chunk (self);
  return self->error;
}

int
trc_capture_writer_add_state (TraceryCaptureWriter *self,
                              TrcCaptureThread thread,
                              int64_t begin_ns,
                              int64_t end_ns,
                              TrcCaptureState state)
{
  return state >= TRC_CAPTURE_RUNNING && state <= TRC_CAPTURE_BLOCKED
             ? add_thread_record (self, thread, begin_ns, end_ns, state, NULL)
             : EINVAL;
}

int
trc_capture_writer_add_wait (TraceryCaptureWriter *self,
                             TrcCaptureThread thread,
                             int64_t begin_ns,
                             int64_t end_ns,
                             const TrcCaptureWait *wait)
{
  return add_thread_record (self, thread, begin_ns, end_ns, TRC_CAPTURE_SLEEPING, wait);
}

int
tracery_capture_writer_add_symbol (TraceryCaptureWriter *self,
                                   int32_t pid,
                                   const char *name,
                                   uint64_t *address)
{
  uint8_t *frame =
      add_with_tail (self, TRC_CAPTURE_JITMAP, (Origin){ self->begin_ns, -1, pid }, 36, name);

  *address = ++self->last_symbol;
  STORE (frame + 24, uint32_t, 1);
  STORE (frame + 28, uint64_t, *address);
  return self->error;
}

int
tracery_capture_writer_define_counter (TraceryCaptureWriter *self,
                                       int64_t time_ns,
                                       int32_t pid,
                                       uint32_t id,
                                       bool is_real,
                                       const char *category,
                                       const char *name,
                                       const char *description)
{
  if (self->error != 0)
    return self->error;
  if (id == 0 || id > MAX_COUNTER_ID)
    return EINVAL;
  if (trc_capture_counters_find (&self->counters, pid, id) != TRC_CAPTURE_UNDEFINED)
    return EEXIST;
  if (!trc_capture_counters_add (&self->counters, pid, id, is_real))
    return ENOMEM;

  store_counter_define (reserve (self, COUNTER_DEFINE_LENGTH), (Origin){ time_ns, -1, pid }, id,
                        is_real, category, name, description);
  return self->error;
}

static int
set_counter (TraceryCaptureWriter *self,
             Origin origin,
             uint32_t id,
             TrcCaptureCounterKind kind,
             TrcCaptureValue value)
{
  TrcCaptureCounterKind defined = trc_capture_counters_find (&self->counters, origin.pid, id);

  if (self->error == 0 && defined != kind)
    return defined == TRC_CAPTURE_UNDEFINED ? ENOENT : EINVAL;

  store_counter_set (reserve (self, COUNTER_SET_LENGTH), origin, id, value.bits);
  return self->error;
}

int
tracery_capture_writer_set_integer (TraceryCaptureWriter *self,
                                    int64_t time_ns,
                                    int32_t pid,
                                    uint32_t id,
                                    int64_t value)
{
  return set_counter (self, (Origin){ time_ns, -1, pid }, id, TRC_CAPTURE_INTEGER,
                      (TrcCaptureValue){ .integer = value });
}

int
tracery_capture_writer_set_real (TraceryCaptureWriter *self,
                                 int64_t time_ns,
                                 int32_t pid,
                                 uint32_t id,
                                 double value)
{
  return set_counter (self, (Origin){ time_ns, -1, pid }, id, TRC_CAPTURE_REAL,
                      (TrcCaptureValue){ .real = value });
}

/* Symbols that are added later must not take an address that was copied. */
static void
step_over_symbols (TraceryCaptureWriter *self, const TrcCaptureFrame *jitmap)
{
  TrcCaptureCursor cursor = { 0 };
  TrcCaptureSymbol symbol;

  while (trc_capture_frame_next_symbol (jitmap, &cursor, &symbol))
    if (symbol.address > self->last_symbol && symbol.address - SYMBOL_BITS <= UINT32_MAX)
      self->last_symbol = symbol.address;
}

int
trc_capture_writer_copy_frame (TraceryCaptureWriter *self, const TrcCaptureFrame *frame)
{
  if (self->error != 0)
    return self->error;
  if (frame->type >= TRC_CAPTURE_N_TYPES && frame->big_endian != HOST_IS_BIG_ENDIAN)
    return ENOTSUP;
  if (!trc_capture_counters_learn (&self->counters, frame))
    return ENOMEM;
  if (frame->type == TRC_CAPTURE_JITMAP)
    step_over_symbols (self, frame);

  trc_capture_copy_frame (reserve (self, frame->length), frame, &self->counters);
  return self->error;
}

int
tracery_capture_writer_copy (TraceryCaptureWriter *self, const TraceryCaptureReader *reader)
{
  const TrcCaptureFrame *frame = trc_capture_get_current_frame (reader);

  return frame != NULL ? trc_capture_writer_copy_frame (self, frame) : EINVAL;
}
