/* What a trace is made of. Sources send messages to the store, which replays them to file sinks. */

#pragma once

#include "ir/trc-catalog.h"

typedef enum
{
  TRC_MESSAGE_EVENT,
  TRC_MESSAGE_LINK, /* Ties the event just before it to others of its trace with the same key. */
  TRC_MESSAGE_DISCARDED_EVENTS,
  TRC_MESSAGE_DISCARDED_PACKETS,
} TrcMessageType;

/* Flows arrive from the latest event that left with their key. Each end is at the mark that its
 * event begins, or else at the innermost mark around it on its track. */
typedef enum
{
  TRC_LINK_TRACK, /* The async track of an event whose role is async. */
  TRC_LINK_ARRIVES,
  TRC_LINK_ARRIVES_AT_NEXT, /* At the next mark to begin on its track. */
  TRC_LINK_LEAVES,
} TrcLinkType;

typedef struct
{
  TrcMessageType type;
  union
  {
    const TrcSignature *signature; /* Of an event. */
    TrcLinkType link_type;
    const TrcStream *stream; /* Of a loss. */
  };
  gint64 time_ns;     /* Valid, or TRC_TIME_NONE. */
  gint64 duration_ns; /* Of a span or a loss: not negative, and ending at a valid time. Else 0. */
  union
  {
    /* Of an event: a number that only its source can decode. The store keeps it in four
     * bytes for as long as it grows slowly, as an offset into a file does. */
    guint64 locator;
    guint64 key;   /* Of a link. */
    guint64 count; /* Of what was discarded. */
  };
} TrcMessage;

/* Says that the tracer lost @count events, or an unknown number if that is 0, between two times.
 * Either may be TRC_TIME_NONE. */
static inline TrcMessage
trc_message_new_loss (const TrcStream *stream, guint64 count, gint64 begin_ns, gint64 end_ns)
{
  if (begin_ns == TRC_TIME_NONE)
    begin_ns = end_ns;

  return (TrcMessage){ TRC_MESSAGE_DISCARDED_EVENTS, .stream = stream, begin_ns,
                       end_ns > begin_ns ? end_ns - begin_ns : 0, .count = count };
}

/* A run of consecutive events of a store, written by one thread: see trc-store.h. */
typedef struct _TrcSegment TrcSegment;

void trc_segment_add (TrcSegment *self, const TrcMessage *messages, guint n_messages);

#define TRC_BATCH_CAPACITY 256

/* Collects one thread's messages for a segment. Set that, and flush after the last message. */
typedef struct
{
  TrcSegment *segment;
  guint length;
  TrcMessage messages[TRC_BATCH_CAPACITY];

  /* Of the events whose signatures are still to be found. */
  TrcCatalog *catalog;
  guint n_keys;
  guint keyed[TRC_BATCH_CAPACITY]; /* Their places among the messages. */
  guint32 hashes[TRC_BATCH_CAPACITY];
  TrcSignatureKey keys[TRC_BATCH_CAPACITY];
} TrcBatch;

void trc_batch_flush (TrcBatch *self);

static inline void
trc_batch_add (TrcBatch *self, TrcMessage message)
{
  self->messages[self->length++] = message;
  if (self->length == TRC_BATCH_CAPACITY)
    trc_batch_flush (self);
}

/* These two write each member in its place. A message that is put together first and then copied
 * makes the processor wait for its own stores, which costs as much as the rest of a scan. */
static inline void
trc_batch_add_event (TrcBatch *self,
                     const TrcSignature *signature,
                     gint64 time_ns,
                     gint64 duration_ns,
                     guint64 locator)
{
  TrcMessage *message = &self->messages[self->length++];

  message->type = TRC_MESSAGE_EVENT;
  message->signature = signature;
  message->time_ns = time_ns;
  message->duration_ns = duration_ns;
  message->locator = locator;
  if (self->length == TRC_BATCH_CAPACITY)
    trc_batch_flush (self);
}

/* The same for an event whose signature need not be known yet. Where a trace has many, it is much
 * faster to find those of a batch together. The texts of @key must last until the flush. */
static inline void
trc_batch_add_keyed_event (TrcBatch *self,
                           TrcCatalog *catalog,
                           const TrcSignatureKey *key,
                           gint64 time_ns,
                           gint64 duration_ns,
                           guint64 locator)
{
  self->catalog = catalog;
  self->keyed[self->n_keys] = self->length;
  self->hashes[self->n_keys] = trc_catalog_hash_key (catalog, key);
  self->keys[self->n_keys++] = *key;
  trc_batch_add_event (self, NULL, time_ns, duration_ns, locator);
}

static inline void
trc_batch_add_link (TrcBatch *self, TrcLinkType type, guint64 key)
{
  TrcMessage *message = &self->messages[self->length++];

  message->type = TRC_MESSAGE_LINK;
  message->link_type = type;
  message->time_ns = 0;
  message->duration_ns = 0;
  message->key = key;
  if (self->length == TRC_BATCH_CAPACITY)
    trc_batch_flush (self);
}
