/* Only one thread can follow the packets of a file, but taking them apart is most of that work. So
 * the other cores do that ahead of it, each for a slice of the file.
 *
 * Where the first packet of a slice starts is a guess. A wrong guess only costs time: a packet that
 * was read ahead is used if it starts just where the follower has come to. */

#pragma once

#include <gio/gio.h>

#include "formats/perfetto/trc-perfetto-packet.h"

/* Packets that were read ahead, in order. */
typedef struct
{
  const TrcPerfettoPacket *next;
  const TrcPerfettoPacket *end;
} TrcPerfettoAhead;

/* Is to follow the packets that start before @limit. */
typedef void (*TrcPerfettoSliceFunc) (const guint8 *limit,
                                      TrcPerfettoAhead ahead,
                                      gpointer user_data);

/* Calls @func for each slice of @bytes, in order and one at a time, but not always on this thread.
 */
void trc_perfetto_foreach_slice (GBytes *bytes,
                                 TrcPerfettoSliceFunc func,
                                 gpointer user_data,
                                 GCancellable *cancellable);

/* Does what trc_perfetto_packet_read() does. Returns @buffer, a packet of @self, or NULL. */
static inline const TrcPerfettoPacket *
trc_perfetto_ahead_take (TrcPerfettoAhead *self, TrcWire *rest, TrcPerfettoPacket *buffer)
{
  while (self->next != self->end && self->next->start < rest->at)
    self->next++;

  if (self->next == self->end || self->next->start != rest->at)
    return trc_perfetto_packet_read (rest, buffer) ? buffer : NULL;

  rest->at = self->next->fields.end;
  return self->next++;
}
