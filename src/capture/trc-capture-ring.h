/* Sysprof's hand-over. A recorder passes a socket in SYSPROF_CONTROL_FD. Each thread asks on it for
 * a ring in shared memory, and appends frames there; the recorder takes them out. */

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRC_CAPTURE_CONTROL_VARIABLE "SYSPROF_CONTROL_FD"

/* Sent with its NUL. The answer is one byte, with the ring's file. */
#define TRC_CAPTURE_RING_REQUEST "CreatRing"

/* The type of the frame with which a thread gives its ring up. */
#define TRC_CAPTURE_END_OF_RING 255

/* The first page of the file. The ring is empty when head and tail are equal. */
typedef struct
{
  _Atomic uint32_t head;
  _Atomic uint32_t tail;
  uint32_t body_offset;
  uint32_t body_size;

  /* Tracery's own, well clear of what Sysprof may add. */
  uint8_t reserved[1008];
  _Atomic uint32_t n_dropped;
} TrcCaptureRingHeader;

typedef struct
{
  TrcCaptureRingHeader *header;
  uint8_t *body; /* Mapped twice in a row, so that a frame may run over its end. */
  size_t size;
} TrcCaptureRing;

/* Maps a file of one page and a body. @fd may be closed afterwards. */
bool trc_capture_ring_map (TrcCaptureRing *self, int fd);
void trc_capture_ring_unmap (TrcCaptureRing *self);

/* Asks the recorder for a ring without waiting. Sets errno on failure. */
bool trc_capture_ring_request (int control_fd);

/* Takes an answer without waiting, and maps it. Sets errno on failure: EAGAIN if none has come. */
bool trc_capture_ring_receive (TrcCaptureRing *self, int control_fd);

/* The recorder's answer. A negative @ring_fd refuses, so that the program does not wait. */
bool trc_capture_ring_send (int control_fd, int ring_fd);
