#include "capture/trc-capture-ring.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

typedef union
{
  struct cmsghdr header;
  char bytes[CMSG_SPACE (sizeof (int))];
} OneFile;

bool
trc_capture_ring_map (TrcCaptureRing *self, int fd)
{
  size_t page = (size_t) sysconf (_SC_PAGESIZE);
  struct stat file;
  uint8_t *memory;
  size_t size;

  if (fstat (fd, &file) != 0 || file.st_size <= (off_t) page || file.st_size > INT32_MAX)
    return false;

  size = (size_t) file.st_size - page;
  memory = mmap (NULL, page + 2 * size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED)
    return false;

  *self = (TrcCaptureRing){ (TrcCaptureRingHeader *) memory, memory + page, size };
  if (mmap (self->body + size, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd,
            (off_t) page) == MAP_FAILED)
    trc_capture_ring_unmap (self);

  return self->header != NULL;
}

void
trc_capture_ring_unmap (TrcCaptureRing *self)
{
  if (self->header != NULL)
    munmap (self->header, (size_t) (self->body - (uint8_t *) self->header) + 2 * self->size);

  *self = (TrcCaptureRing){ 0 };
}

bool
trc_capture_ring_request (int control_fd)
{
  return send (control_fd, TRC_CAPTURE_RING_REQUEST, sizeof TRC_CAPTURE_RING_REQUEST,
               MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

bool
trc_capture_ring_receive (TrcCaptureRing *self, int control_fd)
{
  char byte;
  OneFile control = { 0 };
  struct msghdr message = { .msg_iov = &(struct iovec){ &byte, 1 },
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control };
  int fd;

  if (recvmsg (control_fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
    return false;

  if (control.header.cmsg_type == SCM_RIGHTS && control.header.cmsg_len >= CMSG_LEN (sizeof fd))
    {
      memcpy (&fd, CMSG_DATA (&control.header), sizeof fd);
      if (trc_capture_ring_map (self, fd) &&
          (self->header->body_size != self->size || self->header->tail != 0))
        trc_capture_ring_unmap (self);
      close (fd);
    }

  errno = EPROTO;
  return self->header != NULL;
}

bool
trc_capture_ring_send (int control_fd, int ring_fd)
{
  OneFile control = { 0 };
  struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 }, .msg_iovlen = 1 };

  if (ring_fd >= 0)
    {
      memset (&control, 0, sizeof control);
      control.header.cmsg_len = CMSG_LEN (sizeof ring_fd);
      control.header.cmsg_level = SOL_SOCKET;
      control.header.cmsg_type = SCM_RIGHTS;
      memcpy (CMSG_DATA (&control.header), &ring_fd, sizeof ring_fd);
      message.msg_control = &control;
      message.msg_controllen = sizeof control;
    }

  return sendmsg (control_fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}
