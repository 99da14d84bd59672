#include "recorder/trc-trace-file-private.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/trc-capture-writer.h"

gboolean
trc_trace_file_open (TrcTraceFile *self)
{
  *self = (TrcTraceFile){ memfd_create ("tracery-trace", MFD_CLOEXEC | MFD_ALLOW_SEALING) };

  /* Each program that writes tries to empty the file first. */
  return self->fd >= 0 && fcntl (self->fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0;
}

void
trc_trace_file_clear (TrcTraceFile *self)
{
  if (self->fd >= 0)
    close (g_steal_fd (&self->fd));
}

/* Returns how many bytes are done with. */
static gsize
copy_frames (const TrcCaptureReader *reader, TraceryCaptureWriter *writer, TrcTally *tally)
{
  gsize offset = 0;

  for (;;)
    {
      TrcCaptureFrame frame;
      TrcCaptureStatus status = trc_capture_reader_read (reader, offset, &frame);

      /* Every program starts with a header of its own. */
      if (status != TRC_CAPTURE_END &&
          trc_capture_has_magic (reader->data + offset, reader->size - offset))
        {
          offset += TRC_CAPTURE_HEADER_SIZE;
        }
      else if (status == TRC_CAPTURE_OK)
        {
          tally->n_frames += trc_capture_writer_copy_frame (writer, &frame) == 0;
          offset += frame.length;
        }
      else if (status == TRC_CAPTURE_DAMAGED)
        {
          tally->n_damaged++;
          offset = trc_capture_reader_find_frame (reader, offset + 1, reader->size);
        }
      else
        {
          return offset;
        }
    }
}

void
trc_trace_file_drain (TrcTraceFile *self, TraceryCaptureWriter *writer, TrcTally *tally)
{
  g_autofree guint8 *added = NULL;
  struct stat file;
  gssize size;

  if (fstat (self->fd, &file) != 0 || file.st_size <= self->offset)
    return;

  added = g_try_malloc (file.st_size - self->offset);
  size = added != NULL ? pread (self->fd, added, file.st_size - self->offset, self->offset) : 0;
  if (size <= 0)
    return;

  self->offset += (goffset) copy_frames (
      &(TrcCaptureReader){ added, size, G_BYTE_ORDER == G_BIG_ENDIAN }, writer, tally);
  fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, self->offset);
}
