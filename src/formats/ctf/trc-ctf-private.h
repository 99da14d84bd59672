/* One CTF trace, which may be spread over several folders.
 *
 * Reading finds the packets of each file, arranges them into streams, and scans those for events.
 * An event's locator is its position in bits if all packets were laid end to end in that order. */

#pragma once

#include "formats/ctf/trc-ctf-cursor.h"
#include "formats/kit/trc-scan.h"

typedef struct _TrcCtfPacketFields TrcCtfPacketFields;

typedef struct
{
  guint64 first_locator;
  const TrcInput *file;
  const TrcCtfStreamPlan *plan;
  const TrcStream *stream;
  gsize offset;
  gsize size;
  guint64 content_bits;

  /* Each of the values below counts only if its role is in this mask. */
  guint roles;
  guint8 discarded_width;
  guint8 sequence_width;
  guint8 has_other_uuid;
  guint8 is_cut; /* Its problem has been reported, so its last event needs none. */
  guint64 stream_id;
  guint64 begin_cycles;
  guint64 end_cycles;
  guint64 n_discarded;
  guint64 sequence_number;
  guint64 cpu;

  /* Its header and context, once an event of it has been decoded. */
  _Atomic (TrcCtfPacketFields *) fields;
} TrcCtfPacket;

typedef struct
{
  TrcSource parent;
  TrcCtfPlan *plan;
  GArray *files;   /* TrcInput, of the data streams. */
  GArray *packets; /* TrcCtfPacket, stream by stream. */
} TrcCtfSource;

static inline gboolean
trc_ctf_packet_has (const TrcCtfPacket *self, TrcCtfRole role)
{
  return (self->roles & TRC_CTF_BIT (role)) != 0;
}

/* trc-ctf-packets.c */

gboolean trc_ctf_has_packet_magic (const guint8 *data, gsize size);

/* Defers the packets of @file as TrcCtfPacket, which have no streams yet. */
void trc_ctf_find_packets (const TrcCtfPlan *plan, const TrcInput *file, TrcScanner *scanner);

/* trc-ctf-streams.c */

/* Fills in the packets of @self, and adds their streams to its trace. */
void trc_ctf_arrange_streams (TrcCtfSource *self, TrcIntake *intake);

/* Reports what was lost between two packets of a stream. @previous is NULL for the first. */
void trc_ctf_add_losses (const TrcCtfPacket *previous, const TrcCtfPacket *packet, TrcBatch *batch);

/* trc-ctf-scan.c */

void trc_ctf_scan (TrcSource *source, TrcIntake *intake);

/* trc-ctf-decode.c */

void trc_ctf_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
void trc_ctf_packet_clear (TrcCtfPacket *self);
