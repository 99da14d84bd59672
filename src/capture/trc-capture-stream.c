/* The installed reader: the in-place one, over a buffer that moves through a file. */

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/trc-capture-copy-private.h"
#include "capture/trc-capture-encode-private.h"

#define BUFFER_SIZE (1 << 18)

struct TraceryCaptureReader
{
  atomic_int n_references;
  int fd;
  TrcCaptureReader window; /* Over the filled part of the buffer. */
  size_t offset;
  TrcCaptureCounters counters;
  TrcCaptureFrame current; /* All zero if there is none. */
  TrcCaptureFrame clean;   /* The same in @copy, where every text ends in a NUL. */
  uint8_t copy[MAX_FRAME_LENGTH + 1];
  uint8_t buffer[BUFFER_SIZE];
};

/* Drops what has been stepped over, and reads more. Returns as read() does. */
static ssize_t
refill (TraceryCaptureReader *self)
{
  ssize_t n_read;

  self->window.size -= self->offset;
  memmove (self->buffer, self->buffer + self->offset, self->window.size);
  self->offset = 0;

  do
    n_read = read (self->fd, self->buffer + self->window.size, BUFFER_SIZE - self->window.size);
  while (n_read < 0 && errno == EINTR);

  if (n_read > 0)
    self->window.size += n_read;
  return n_read;
}

static int
read_header (TraceryCaptureReader *self)
{
  TrcCaptureStatus status;

  while (self->window.size < TRC_CAPTURE_HEADER_SIZE)
    {
      ssize_t n_read = refill (self);

      if (n_read <= 0)
        return n_read < 0 ? errno : EBADMSG;
    }

  status = trc_capture_reader_init (&self->window, self->buffer, self->window.size);
  self->offset = TRC_CAPTURE_HEADER_SIZE;
  return status == TRC_CAPTURE_OK ? 0 : status == TRC_CAPTURE_NEW_VERSION ? ENOTSUP : EBADMSG;
}

TraceryCaptureReader *
tracery_capture_reader_new (int fd)
{
  TraceryCaptureReader *self = calloc (1, sizeof *self);
  int error;

  if (self == NULL)
    return NULL;

  atomic_init (&self->n_references, 1);
  self->fd = fd;

  error = read_header (self);
  if (error == 0)
    return self;

  free (self);
  errno = error;
  return NULL;
}

TraceryCaptureReader *
tracery_capture_reader_ref (TraceryCaptureReader *self)
{
  atomic_fetch_add (&self->n_references, 1);
  return self;
}

void
tracery_capture_reader_unref (TraceryCaptureReader *self)
{
  if (self == NULL || atomic_fetch_sub (&self->n_references, 1) > 1)
    return;

  trc_capture_counters_clear (&self->counters);
  free (self);
}

int64_t
tracery_capture_reader_get_begin (const TraceryCaptureReader *self)
{
  return self->window.begin_ns;
}

int64_t
tracery_capture_reader_get_end (const TraceryCaptureReader *self)
{
  return self->window.end_ns;
}

static int
fail (int error)
{
  errno = error;
  return -1;
}

int
tracery_capture_reader_next (TraceryCaptureReader *self)
{
  TrcCaptureFrame frame;
  TrcCaptureStatus status;

  self->current = self->clean = (TrcCaptureFrame){ 0 };

  while ((status = trc_capture_reader_read (&self->window, self->offset, &frame)) != TRC_CAPTURE_OK)
    {
      ssize_t n_read = status == TRC_CAPTURE_DAMAGED ? fail (EBADMSG) : refill (self);

      if (n_read < 0)
        return -1;
      if (n_read == 0)
        return status == TRC_CAPTURE_CUT ? fail (ENODATA) : 0;
    }

  if (!trc_capture_counters_learn (&self->counters, &frame))
    return fail (ENOMEM);

  trc_capture_copy_frame (self->copy, &frame, &self->counters);
  self->copy[frame.length] = '\0';
  self->current = self->clean = frame;
  self->clean.data = self->copy;
  self->clean.big_endian = HOST_IS_BIG_ENDIAN;
  self->offset += frame.length;

  return frame.type;
}

const TrcCaptureFrame *
trc_capture_get_current_frame (const TraceryCaptureReader *reader)
{
  return reader->current.type != 0 ? &reader->current : NULL;
}

int64_t
tracery_capture_reader_get_time (const TraceryCaptureReader *self)
{
  return self->clean.time_ns;
}

int32_t
tracery_capture_reader_get_pid (const TraceryCaptureReader *self)
{
  return self->clean.pid;
}

int32_t
tracery_capture_reader_get_tid (const TraceryCaptureReader *self)
{
  return self->clean.type == TRC_CAPTURE_SAMPLE ? trc_capture_frame_get_stack (&self->clean).tid
                                                : 0;
}

int
tracery_capture_reader_get_cpu (const TraceryCaptureReader *self)
{
  return self->clean.cpu;
}

int64_t
tracery_capture_reader_get_duration (const TraceryCaptureReader *self)
{
  return self->clean.type == TRC_CAPTURE_MARK
             ? trc_capture_frame_get_mark (&self->clean).duration_ns
             : 0;
}

int
tracery_capture_reader_get_severity (const TraceryCaptureReader *self)
{
  return self->clean.type == TRC_CAPTURE_LOG ? trc_capture_frame_get_log (&self->clean).severity
                                             : 0;
}

const char *
tracery_capture_reader_get_group (const TraceryCaptureReader *self)
{
  if (self->clean.type == TRC_CAPTURE_MARK)
    return trc_capture_frame_get_mark (&self->clean).group.data;
  if (self->clean.type == TRC_CAPTURE_LOG)
    return trc_capture_frame_get_log (&self->clean).domain.data;
  return "";
}

const char *
tracery_capture_reader_get_name (const TraceryCaptureReader *self)
{
  if (self->clean.type == TRC_CAPTURE_MARK)
    return trc_capture_frame_get_mark (&self->clean).name.data;
  if (self->clean.type == TRC_CAPTURE_METADATA)
    return trc_capture_frame_get_metadata_id (&self->clean).data;
  return "";
}

const char *
tracery_capture_reader_get_text (const TraceryCaptureReader *self)
{
  return trc_capture_frame_get_text (&self->clean).data;
}

bool
tracery_capture_reader_get_address (const TraceryCaptureReader *self,
                                    size_t index,
                                    uint64_t *address)
{
  if (self->clean.type != TRC_CAPTURE_SAMPLE ||
      index >= trc_capture_frame_get_stack (&self->clean).depth)
    return false;

  *address = trc_capture_frame_get_address (&self->clean, index);
  return true;
}

bool
tracery_capture_reader_get_counter (const TraceryCaptureReader *self,
                                    size_t index,
                                    uint32_t *id,
                                    bool *is_real,
                                    const char **category,
                                    const char **name,
                                    const char **description)
{
  TrcCaptureCounter counter;

  if (self->clean.type != TRC_CAPTURE_COUNTER_DEFINE ||
      index >= trc_capture_frame_get_n_counters (&self->clean))
    return false;

  counter = trc_capture_frame_get_counter (&self->clean, index);
  *id = counter.id;
  *is_real = counter.is_real;
  *category = counter.category.data;
  *name = counter.name.data;
  *description = counter.description.data;
  return true;
}

bool
tracery_capture_reader_get_value (const TraceryCaptureReader *self,
                                  size_t index,
                                  uint32_t *id,
                                  int64_t *integer,
                                  double *real)
{
  TrcCaptureSlot slot;

  if (self->clean.type != TRC_CAPTURE_COUNTER_SET ||
      index >= trc_capture_frame_get_n_slots (&self->clean))
    return false;

  slot = trc_capture_frame_get_slot (&self->clean, index);
  *id = slot.id;
  *integer = slot.value.integer;
  *real = slot.value.real;
  return slot.id != 0;
}
