#include "recorder/trc-handover-private.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "capture/trc-capture-ring.h"
#include "capture/trc-capture-writer.h"

/* Room for 320,000 marks. Only the pages that a thread has reached take memory. */
#define RING_SIZE (32 << 20)
#define MIN_RING_SIZE (128 << 10)

/* More than any frame, and little enough to stay in the cache. */
#define BATCH_SIZE (128 << 10)

/* With less room than this, a ring has probably turned a frame away. */
#define FULL_MARGIN 1024

typedef struct
{
  TrcCaptureRing shared;
  guint32 head;
  guint32 n_dropped;
  GPid asker;
  GPid author; /* Processes that ask at the same moment may get each other's rings. */
  gboolean has_ended;
} Ring;

struct _TrcHandover
{
  TraceryCaptureWriter *writer;
  TrcTally *tally;
  int fd;
  GArray *rings;
  guint8 batch[BATCH_SIZE];
};

static void
clear_ring (gpointer data)
{
  trc_capture_ring_unmap (&((Ring *) data)->shared);
}

TrcHandover *
trc_handover_new (TraceryCaptureWriter *writer, TrcTally *tally, int *program_fd)
{
  TrcHandover *self;
  int fds[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) != 0)
    return NULL;

  /* The kernel then says who asks, with a pid that holds outside the program's sandbox too. */
  setsockopt (fds[0], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof (int));

  self = g_new0 (TrcHandover, 1);
  self->writer = writer;
  self->tally = tally;
  self->fd = fds[0];
  self->rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  g_array_set_clear_func (self->rings, clear_ring);

  *program_fd = fds[1];
  return self;
}

void
trc_handover_free (TrcHandover *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_array_unref (self->rings);
  g_free (self);
}

GPid
trc_handover_wait (TrcHandover *self, int timeout_ms)
{
  char request[sizeof TRC_CAPTURE_RING_REQUEST] = "";
  union
  {
    struct cmsghdr header;
    char bytes[CMSG_SPACE (sizeof (struct ucred))];
  } control = { 0 };
  struct msghdr message = { .msg_iov = &(struct iovec){ request, sizeof request },
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control };
  struct ucred sender = { 0 };
  gssize length;

  if (poll (&(struct pollfd){ self->fd, POLLIN }, 1, timeout_ms) <= 0)
    return 0;

  length = recvmsg (self->fd, &message, MSG_DONTWAIT);
  if (length == 0)
    close (g_steal_fd (&self->fd));
  if (length != sizeof request || memcmp (request, TRC_CAPTURE_RING_REQUEST, sizeof request) != 0)
    return 0;

  if (control.header.cmsg_type == SCM_CREDENTIALS)
    memcpy (&sender, CMSG_DATA (&control.header), sizeof sender);
  return sender.pid > 0 ? sender.pid : -1;
}

static gboolean
make_ring (TrcCaptureRing *ring, int fd)
{
  guint32 page = (guint32) sysconf (_SC_PAGESIZE);
  guint32 size = RING_SIZE;

  /* A limit on the size of files holds for these too. */
  while (ftruncate (fd, page + size) != 0)
    if ((size /= 2) < MIN_RING_SIZE)
      return FALSE;

  if (fcntl (fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0 || !trc_capture_ring_map (ring, fd))
    return FALSE;

  ring->header->body_offset = page;
  ring->header->body_size = size;
  return TRUE;
}

void
trc_handover_answer (TrcHandover *self, GPid pid)
{
  int fd = memfd_create ("tracery-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  Ring ring = { .asker = pid };

  if (fd >= 0 && make_ring (&ring.shared, fd))
    g_array_append_val (self->rings, ring);
  else
    self->tally->ring_error = errno;

  trc_capture_ring_send (self->fd, ring.shared.header != NULL ? fd : -1);
  if (fd >= 0)
    close (fd);
}

/* Returns how many of the @size bytes at the head are done with. Frames are taken out before they
 * are looked at, so that the program cannot change them then. */
static gsize
copy_batch (TrcHandover *self, Ring *ring, gsize size)
{
  TrcCaptureReader reader = { self->batch, MIN (size, BATCH_SIZE), G_BYTE_ORDER == G_BIG_ENDIAN };
  TrcCaptureFrame frame;

  memcpy (self->batch, ring->shared.body + ring->head, reader.size);

  for (gsize offset = 0; offset < reader.size; offset += frame.length)
    {
      TrcCaptureStatus status = trc_capture_reader_read (&reader, offset, &frame);

      if (status == TRC_CAPTURE_CUT && reader.size < size)
        return offset;

      if (status != TRC_CAPTURE_OK)
        {
          self->tally->n_damaged++;
          return size;
        }

      if (frame.type == TRC_CAPTURE_END_OF_RING)
        {
          ring->has_ended = TRUE;
          continue;
        }

      ring->author = frame.pid;
      self->tally->n_frames += trc_capture_writer_copy_frame (self->writer, &frame) == 0;
    }

  return reader.size;
}

/* The log shows where in the capture something is missing. */
static void
count_dropped (TrcHandover *self, Ring *ring)
{
  guint32 n_dropped = ring->shared.header->n_dropped - ring->n_dropped;
  g_autofree char *text = NULL;

  if (n_dropped == 0)
    return;

  text = g_strdup_printf ("Marks or values dropped for want of room: %u", n_dropped);
  tracery_capture_writer_add_log (self->writer, g_get_monotonic_time () * 1000, -1, ring->author,
                                  G_LOG_LEVEL_WARNING, "Tracery", text);
  ring->n_dropped += n_dropped;
  self->tally->n_dropped += n_dropped;
}

/* Returns how many bytes there were. */
static gsize
drain_ring (TrcHandover *self, Ring *ring)
{
  guint32 tail = ring->shared.header->tail;
  gsize size = (tail + ring->shared.size - ring->head) % ring->shared.size;

  if (tail >= ring->shared.size)
    {
      self->tally->n_damaged++;
      ring->has_ended = TRUE;
      return 0;
    }

  for (gsize left = size; left > 0;)
    {
      gsize done = copy_batch (self, ring, left);

      ring->shared.header->head = ring->head = (ring->head + done) % ring->shared.size;
      left -= done;
    }

  /* libsysprof-capture drops marks without saying so. */
  count_dropped (self, ring);
  self->tally->n_overflows += ring->n_dropped == 0 && ring->shared.size - size < FULL_MARGIN;
  return size;
}

gboolean
trc_handover_drain (TrcHandover *self)
{
  gboolean is_busy = FALSE;

  for (guint i = 0; i < self->rings->len;)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);

      is_busy |= drain_ring (self, ring) > BATCH_SIZE / 2;
      if (ring->has_ended)
        g_array_remove_index (self->rings, i);
      else
        i++;
    }

  return is_busy;
}

static gboolean
is_gone (GPid pid)
{
  return pid > 0 && kill (pid, 0) != 0 && errno == ESRCH;
}

void
trc_handover_prune (TrcHandover *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);

      /* It is drained once more before it goes. */
      ring->has_ended = is_gone (ring->asker) && is_gone (ring->author);
    }
}
