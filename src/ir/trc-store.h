/* The event store: every event of one or more traces, as columns in file order.
 *
 * An event is 16 bytes here, for time, signature and locator, and four more in a chunk that has
 * durations. The model refers to events by id and
 * copies none of them. A store and its chunks never change, so any thread may read them. A trace
 * that grows gets a new store, which shares the old chunks and keeps their ids. */

#pragma once

#include <gio/gio.h>

#include "base/trc-slabs.h"
#include "ir/trc-event.h"
#include "ir/trc-message.h"

#define TRC_CHUNK_BITS 14
#define TRC_CHUNK_CAPACITY (1u << TRC_CHUNK_BITS)

/* A chunk's index above a slot in it. Ids rise in file order, with gaps after chunks that are not
 * full. The top bit is never set, which leaves those values to the model. */
typedef guint32 TrcEventId;

#define TRC_EVENT_NONE G_MAXUINT32
#define TRC_MAX_CHUNKS (1u << (31 - TRC_CHUNK_BITS))

/* A duration with this bit set is an index into the chunk's long durations. */
#define TRC_LONG_DURATION 0x80000000u

typedef struct
{
  guint64 key;
  guint32 slot;
  TrcLinkType type;
} TrcLink;

typedef struct
{
  guint length;
  guint n_links;
  guint64 first_locator;
  gint64 *times_ns;
  const guint32 *durations_ns;
  guint32 *signature_ids;
  guint32 *locator_offsets;
  gint64 *long_durations_ns;
  TrcLink *links; /* By slot. */
} TrcChunk;

typedef struct
{
  TrcCatalog *catalog;
  GPtrArray *sources;
  GPtrArray *signatures; /* TrcSignature, by id. Some may have no events. */
  GArray *losses;        /* TrcMessage, for each time that events or packets were discarded. */
  GPtrArray *chunk_owners;
  TrcChunk *chunks;
  guint n_chunks;
  guint n_events;
} TrcStore;

TrcSegment *trc_segment_new (void);
void trc_segment_free (TrcSegment *self);

/* Puts its chunks beside those of other segments, until it is sealed. */
void trc_segment_share_slabs (TrcSegment *self, TrcSlabs *slabs);

/* Gives back the room that it keeps for more events. */
void trc_segment_seal (TrcSegment *self);

/* Moves all that it holds in time, stopping at TRC_TIME_LIMIT. No store may have it yet. */
void trc_segment_shift (TrcSegment *self, gint64 offset_ns);

/* Makes a store of the events of @earlier, which may be NULL, followed by those of @segments.
 * @sources is an array of TrcSource that the store keeps alive. Fails if there are more chunks
 * than ids. */
TrcStore *trc_store_new (const TrcStore *earlier,
                         TrcCatalog *catalog,
                         GPtrArray *sources,
                         GPtrArray *segments,
                         GError **error);

/* The same for a trace that has grown. It tops up a copy of the last chunk, so that small steps
 * leave no small chunks behind. */
TrcStore *trc_store_extend (const TrcStore *earlier, GPtrArray *segments, GError **error);

TrcStore *trc_store_ref (TrcStore *self);
void trc_store_unref (TrcStore *self);

/* Decodes the fields of an event from its file. If the file has changed since it was loaded, the
 * event may have no scopes. */
void trc_store_read_event (const TrcStore *self, TrcEventId id, TrcEvent *event);

/* For a loop that decodes events out of file order: starts to fetch the bytes of @id, and what is
 * needed to do that for a @later one. */
void trc_store_prefetch_fields (const TrcStore *self, TrcEventId id, TrcEventId later);

/* Sets @messages to the TrcMessage that its source sent for an event, followed by its links. */
void trc_store_get_messages (const TrcStore *self, TrcEventId id, GArray *messages);

/* Finds an event of @other, which was loaded from the start of the same files. Returns
 * TRC_EVENT_NONE if it is not there. */
TrcEventId trc_store_find_same_event (const TrcStore *self, const TrcStore *other, TrcEventId id);

/* The key of an event's TRC_LINK_TRACK, or 0. */
guint64 trc_store_get_track_key (const TrcStore *self, TrcEventId id);

static inline TrcEventId
trc_event_id_new (guint chunk, guint slot)
{
  return chunk << TRC_CHUNK_BITS | slot;
}

/* Every event of @self has a lower id, and none that a later state of it adds. */
static inline TrcEventId
trc_store_get_end (const TrcStore *self)
{
  return self->n_chunks > 0
             ? trc_event_id_new (self->n_chunks - 1, 0) + self->chunks[self->n_chunks - 1].length
             : 0;
}

static inline gint64
trc_chunk_get_duration (const TrcChunk *self, guint slot)
{
  guint32 duration_ns = self->durations_ns[slot];

  if (G_UNLIKELY (duration_ns & TRC_LONG_DURATION))
    return self->long_durations_ns[duration_ns & ~TRC_LONG_DURATION];

  return duration_ns;
}

static inline gint64
trc_store_get_time (const TrcStore *self, TrcEventId id)
{
  return self->chunks[id >> TRC_CHUNK_BITS].times_ns[id % TRC_CHUNK_CAPACITY];
}

static inline gint64
trc_store_get_duration (const TrcStore *self, TrcEventId id)
{
  return trc_chunk_get_duration (&self->chunks[id >> TRC_CHUNK_BITS], id % TRC_CHUNK_CAPACITY);
}

static inline guint32
trc_store_get_signature_id (const TrcStore *self, TrcEventId id)
{
  return self->chunks[id >> TRC_CHUNK_BITS].signature_ids[id % TRC_CHUNK_CAPACITY];
}

static inline guint64
trc_store_get_locator (const TrcStore *self, TrcEventId id)
{
  const TrcChunk *chunk = &self->chunks[id >> TRC_CHUNK_BITS];

  return chunk->first_locator + chunk->locator_offsets[id % TRC_CHUNK_CAPACITY];
}

G_ALWAYS_INLINE static inline void
trc_store_prefetch_time (const TrcStore *self, TrcEventId id)
{
  __builtin_prefetch (&self->chunks[id >> TRC_CHUNK_BITS].times_ns[id % TRC_CHUNK_CAPACITY]);
}

/* Starts to bring an event's time, duration and signature into the cache. */
G_ALWAYS_INLINE static inline void
trc_store_prefetch (const TrcStore *self, TrcEventId id)
{
  const TrcChunk *chunk = &self->chunks[id >> TRC_CHUNK_BITS];

  __builtin_prefetch (&chunk->times_ns[id % TRC_CHUNK_CAPACITY]);
  __builtin_prefetch (&chunk->durations_ns[id % TRC_CHUNK_CAPACITY]);
  __builtin_prefetch (&chunk->signature_ids[id % TRC_CHUNK_CAPACITY]);
}

static inline const TrcSignature *
trc_store_get_signature (const TrcStore *self, TrcEventId id)
{
  return self->signatures->pdata[trc_store_get_signature_id (self, id)];
}

/* Sorts @ids by time. Ties keep their order, and events without a time come last. */
void trc_store_sort_by_time (const TrcStore *self,
                             TrcEventId *ids,
                             gsize n_ids,
                             GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSegment, trc_segment_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcStore, trc_store_unref)
