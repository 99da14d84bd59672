#include "ir/trc-store.h"

#include <glib/gi18n.h>

#include "base/trc-run.h"
#include "base/trc-sort.h"
#include "ir/trc-source.h"

/* The durations of every chunk that has none, as in a trace of plain events. */
static const guint32 no_durations[TRC_CHUNK_CAPACITY];

/* A sealed chunk, and what holds its columns. */
typedef struct
{
  TrcChunk chunk;
  gpointer slab;
} Owner;

/* Where a chunk is filled. It is copied when its length is known. */
typedef struct
{
  gint64 times_ns[TRC_CHUNK_CAPACITY];
  guint32 signature_ids[TRC_CHUNK_CAPACITY];
  guint32 locator_offsets[TRC_CHUNK_CAPACITY];
  guint32 durations_ns[TRC_CHUNK_CAPACITY];
} Columns;

struct _TrcSegment
{
  GPtrArray *sealed;
  TrcSlabs *slabs;
  TrcSlabs own_slabs;

  /* Of the open chunk. */
  Columns *columns; /* NULL if there is none. */
  guint length;
  guint64 first_locator;
  gboolean has_durations;
  GArray *long_durations_ns;
  GArray *links;

  GArray *losses;
};

static void
finalize_chunk (gpointer data)
{
  Owner *owner = data;

  g_free (owner->chunk.long_durations_ns);
  g_atomic_rc_box_release (owner->slab);
}

static void
unref_chunk (gpointer chunk)
{
  g_atomic_rc_box_release_full (chunk, finalize_chunk);
}

static gpointer
put_column (char **room, gconstpointer column, gsize size)
{
  *room += size;
  return size > 0 ? memcpy (*room - size, column, size) : NULL;
}

static void
close_chunk (TrcSegment *self)
{
  const Columns *columns = self->columns;
  gsize size = self->length * sizeof (guint32), links_size = self->links->len * sizeof (TrcLink);
  Owner *owner;
  TrcChunk *chunk;
  char *room;

  if (self->length == 0)
    return;

  owner = g_atomic_rc_box_new (Owner);
  room = trc_slabs_alloc (self->slabs, links_size + (self->has_durations ? 5 : 4) * size,
                          &owner->slab);
  chunk = &owner->chunk;
  *chunk = (TrcChunk){ self->length, self->links->len, self->first_locator };
  chunk->links = put_column (&room, self->links->data, links_size);
  chunk->times_ns = put_column (&room, columns->times_ns, 2 * size);
  chunk->signature_ids = put_column (&room, columns->signature_ids, size);
  chunk->locator_offsets = put_column (&room, columns->locator_offsets, size);
  chunk->durations_ns =
      self->has_durations ? put_column (&room, columns->durations_ns, size) : no_durations;
  chunk->long_durations_ns = g_array_steal (self->long_durations_ns, NULL);
  g_ptr_array_add (self->sealed, owner);

  g_array_set_size (self->links, 0);
  self->length = 0;
  self->has_durations = FALSE;
}

void
trc_segment_seal (TrcSegment *self)
{
  close_chunk (self);
  g_clear_pointer (&self->columns, g_free);
  g_free (g_array_steal (self->links, NULL));
  self->slabs = &self->own_slabs;
}

static inline void
add_event (TrcSegment *self, const TrcMessage *message)
{
  Columns *columns;
  guint slot;

  if (G_UNLIKELY (self->length == TRC_CHUNK_CAPACITY ||
                  message->locator - self->first_locator > G_MAXUINT32))
    close_chunk (self);
  if (G_UNLIKELY (self->columns == NULL))
    self->columns = g_new (Columns, 1);
  if (self->length == 0)
    self->first_locator = message->locator;

  columns = self->columns;
  slot = self->length++;
  columns->times_ns[slot] = message->time_ns;
  columns->signature_ids[slot] = message->signature->id;
  columns->locator_offsets[slot] = (guint32) (message->locator - self->first_locator);
  columns->durations_ns[slot] = (guint32) message->duration_ns;
  self->has_durations |= message->duration_ns != 0;

  if (G_UNLIKELY (message->duration_ns >= TRC_LONG_DURATION))
    {
      columns->durations_ns[slot] = TRC_LONG_DURATION | self->long_durations_ns->len;
      g_array_append_val (self->long_durations_ns, message->duration_ns);
    }
}

/* Adds the events from @message on that simply fit the open chunk, and returns the first that does
 * not. It works on copies, or each store would make the compiler read the segment again. */
static inline const TrcMessage *
add_fitting_events (TrcSegment *self, const TrcMessage *message, const TrcMessage *end)
{
  Columns *columns = self->columns;
  guint64 first_locator = self->first_locator;
  gsize slot = self->length;
  gint64 any_ns = 0;

  end = message + MIN ((gsize) (end - message), TRC_CHUNK_CAPACITY - slot);
  for (;
       message < end && message->type == TRC_MESSAGE_EVENT &&
       message->duration_ns < TRC_LONG_DURATION && message->locator - first_locator <= G_MAXUINT32;
       message++, slot++)
    {
      columns->times_ns[slot] = message->time_ns;
      columns->signature_ids[slot] = message->signature->id;
      columns->locator_offsets[slot] = (guint32) (message->locator - first_locator);
      columns->durations_ns[slot] = (guint32) message->duration_ns;
      any_ns |= message->duration_ns;
    }

  self->has_durations |= any_ns != 0;
  self->length = (guint) slot;
  return message;
}

void
trc_segment_add (TrcSegment *self, const TrcMessage *messages, guint n_messages)
{
  for (const TrcMessage *message = messages; message < messages + n_messages; message++)
    {
      if (G_LIKELY (message->type == TRC_MESSAGE_EVENT))
        {
          add_event (self, message);
          message = add_fitting_events (self, message + 1, messages + n_messages) - 1;
        }
      else if (message->type == TRC_MESSAGE_LINK && self->length > 0)
        g_array_append_vals (self->links,
                             &(TrcLink){ message->key, self->length - 1, message->link_type }, 1);
      else if (message->type == TRC_MESSAGE_DISCARDED_EVENTS ||
               message->type == TRC_MESSAGE_DISCARDED_PACKETS)
        g_array_append_vals (self->losses, message, 1);
    }
}

void
trc_batch_flush (TrcBatch *self)
{
  for (guint i = 0; i < self->n_keys; i++)
    trc_catalog_prefetch_signature (self->catalog, self->hashes[i]);
  for (guint i = 0; i < self->n_keys; i++)
    self->messages[self->keyed[i]].signature =
        trc_catalog_intern_hashed (self->catalog, &self->keys[i], self->hashes[i]);

  trc_segment_add (self->segment, self->messages, self->length);
  self->length = self->n_keys = 0;
}

TrcSegment *
trc_segment_new (void)
{
  TrcSegment *self = g_new0 (TrcSegment, 1);

  self->own_slabs = TRC_SLABS_INIT;
  self->slabs = &self->own_slabs;
  self->sealed = g_ptr_array_new_with_free_func (unref_chunk);
  self->long_durations_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->links = g_array_new (FALSE, FALSE, sizeof (TrcLink));
  self->losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
  return self;
}

void
trc_segment_share_slabs (TrcSegment *self, TrcSlabs *slabs)
{
  self->slabs = slabs;
}

void
trc_segment_free (TrcSegment *self)
{
  g_free (self->columns);
  trc_slabs_clear (&self->own_slabs);
  g_ptr_array_unref (self->sealed);
  g_array_unref (self->long_durations_ns);
  g_array_unref (self->links);
  g_array_unref (self->losses);
  g_free (self);
}

static void
shift (gint64 *time_ns, gint64 duration_ns, gint64 offset_ns)
{
  if (*time_ns != TRC_TIME_NONE)
    *time_ns = MIN (trc_time_add (*time_ns, offset_ns), TRC_TIME_LIMIT - duration_ns);
}

void
trc_segment_shift (TrcSegment *self, gint64 offset_ns)
{
  trc_segment_seal (self);

  for (guint i = 0; i < self->sealed->len; i++)
    {
      TrcChunk *chunk = self->sealed->pdata[i];

      for (guint slot = 0; slot < chunk->length; slot++)
        shift (&chunk->times_ns[slot], trc_chunk_get_duration (chunk, slot), offset_ns);
    }

  for (guint i = 0; i < self->losses->len; i++)
    {
      TrcMessage *loss = &g_array_index (self->losses, TrcMessage, i);

      shift (&loss->time_ns, loss->duration_ns, offset_ns);
    }
}

static void
finalize (gpointer data)
{
  TrcStore *self = data;

  g_free (self->chunks);
  g_ptr_array_unref (self->chunk_owners);
  g_array_unref (self->losses);
  g_ptr_array_unref (self->signatures);
  g_ptr_array_unref (self->sources);
  trc_catalog_unref (self->catalog);
}

static void
share (TrcStore *self, const GPtrArray *chunks, const GArray *losses)
{
  for (guint i = 0; i < chunks->len; i++)
    g_ptr_array_add (self->chunk_owners, g_atomic_rc_box_acquire (chunks->pdata[i]));
  g_array_append_vals (self->losses, losses->data, losses->len);
}

TrcStore *
trc_store_new (const TrcStore *earlier,
               TrcCatalog *catalog,
               GPtrArray *sources,
               GPtrArray *segments,
               GError **error)
{
  g_autoptr (TrcStore) self = g_atomic_rc_box_new0 (TrcStore);

  self->catalog = trc_catalog_ref (catalog);
  self->sources = g_ptr_array_ref (sources);
  self->signatures = trc_catalog_list_signatures (catalog);
  self->losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
  self->chunk_owners = g_ptr_array_new_with_free_func (unref_chunk);

  if (earlier != NULL)
    share (self, earlier->chunk_owners, earlier->losses);

  for (guint i = 0; i < segments->len; i++)
    {
      TrcSegment *segment = segments->pdata[i];

      trc_segment_seal (segment);
      share (self, segment->sealed, segment->losses);
    }

  if (self->chunk_owners->len >= TRC_MAX_CHUNKS)
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
          _ ("The trace has more events than Tracery can hold, about two billion"));
      return NULL;
    }

  /* The headers are copied side by side, which saves a cache miss on every access by id. */
  self->n_chunks = self->chunk_owners->len;
  self->chunks = g_new (TrcChunk, self->n_chunks);
  for (guint i = 0; i < self->n_chunks; i++)
    {
      self->chunks[i] = *(TrcChunk *) self->chunk_owners->pdata[i];
      self->n_events += self->chunks[i].length;
    }

  return g_steal_pointer (&self);
}

/* The index of the first link of @slot, if it has any. */
static inline guint
find_first_link (const TrcChunk *chunk, guint slot)
{
  guint at = 0;

  for (guint length = chunk->n_links; length > 1; length -= length / 2)
    at += chunk->links[at + length / 2 - 1].slot < slot ? length / 2 : 0;

  return at;
}

static void
get_messages (const TrcChunk *chunk, guint slot, const GPtrArray *signatures, GArray *messages)
{
  g_array_set_size (messages, 1);
  g_array_index (messages, TrcMessage, 0) =
      (TrcMessage){ TRC_MESSAGE_EVENT, .signature = signatures->pdata[chunk->signature_ids[slot]],
                    .time_ns = chunk->times_ns[slot],
                    .duration_ns = trc_chunk_get_duration (chunk, slot),
                    .locator = chunk->first_locator + chunk->locator_offsets[slot] };

  for (guint at = find_first_link (chunk, slot);
       at < chunk->n_links && chunk->links[at].slot == slot; at++)
    g_array_append_vals (messages,
                         &(TrcMessage){ TRC_MESSAGE_LINK, .link_type = chunk->links[at].type,
                                        .key = chunk->links[at].key },
                         1);
}

void
trc_store_get_messages (const TrcStore *self, TrcEventId id, GArray *messages)
{
  get_messages (&self->chunks[id >> TRC_CHUNK_BITS], id % TRC_CHUNK_CAPACITY, self->signatures,
                messages);
}

static void
add_chunk (TrcSegment *self, const TrcChunk *chunk, const GPtrArray *signatures)
{
  g_autoptr (GArray) messages = g_array_new (FALSE, FALSE, sizeof (TrcMessage));

  for (guint slot = 0; slot < chunk->length; slot++)
    {
      get_messages (chunk, slot, signatures, messages);
      trc_segment_add (self, (const TrcMessage *) messages->data, messages->len);
    }
}

TrcStore *
trc_store_extend (const TrcStore *earlier, GPtrArray *segments, GError **error)
{
  g_autoptr (GPtrArray) signatures = trc_catalog_list_signatures (earlier->catalog);
  g_autoptr (GPtrArray) joined = g_ptr_array_new ();
  g_autoptr (GPtrArray) shared = g_ptr_array_new ();
  g_autoptr (TrcSegment) tail = trc_segment_new ();

  g_ptr_array_extend (shared, earlier->chunk_owners, NULL, NULL);
  if (shared->len > 0)
    add_chunk (tail, g_ptr_array_steal_index (shared, shared->len - 1), signatures);

  for (guint i = 0; i < segments->len; i++)
    {
      TrcSegment *segment = segments->pdata[i];

      trc_segment_seal (segment);
      for (guint k = 0; k < segment->sealed->len; k++)
        add_chunk (tail, segment->sealed->pdata[k], signatures);
      g_array_append_vals (tail->losses, segment->losses->data, segment->losses->len);
    }

  g_ptr_array_add (joined, tail);
  return trc_store_new (&(TrcStore){ .losses = earlier->losses, .chunk_owners = shared },
                        earlier->catalog, earlier->sources, joined, error);
}

TrcStore *
trc_store_ref (TrcStore *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_store_unref (TrcStore *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

void
trc_store_read_event (const TrcStore *self, TrcEventId id, TrcEvent *event)
{
  const TrcSignature *signature = trc_store_get_signature (self, id);
  const TrcSource *source = signature->stream->trace->source;
  gint64 time_ns = trc_store_get_time (self, id);

  trc_event_forget_fields (event);
  event->signature = signature;
  event->clock = (TrcClockSnapshot){ (guint64) time_ns, time_ns };
  source->format->decode (source, trc_store_get_locator (self, id), event);

  /* The store has the time with its offset. */
  event->clock.time_ns = time_ns;
}

void
trc_store_prefetch_fields (const TrcStore *self, TrcEventId id, TrcEventId later)
{
  GBytes *bytes = trc_store_get_signature (self, id)->stream->trace->source->bytes;
  guint64 locator = trc_store_get_locator (self, id);

  trc_store_prefetch (self, later);
  __builtin_prefetch (
      &self->chunks[later >> TRC_CHUNK_BITS].locator_offsets[later % TRC_CHUNK_CAPACITY]);

  /* Most locators are offsets, and one that is not does no harm. */
  if (bytes != NULL)
    __builtin_prefetch (g_bytes_get_region (bytes, 1, (gsize) locator, 1));
}

static gboolean
is_same_event (const TrcStore *self, TrcEventId own, const TrcStore *other, TrcEventId id)
{
  const TrcSignature *a = trc_store_get_signature (self, own),
                     *b = trc_store_get_signature (other, id);

  return trc_store_get_time (self, own) == trc_store_get_time (other, id) &&
         trc_store_get_duration (self, own) == trc_store_get_duration (other, id) &&
         a->cpu == b->cpu && a->track->pid == b->track->pid && a->track->tid == b->track->tid &&
         g_str_equal (a->name->text, b->name->text);
}

/* In a trace of one stream, the start has the same ids. Where each CPU has a stream, it has not,
 * but their chunks are in order of time. */
TrcEventId
trc_store_find_same_event (const TrcStore *self, const TrcStore *other, TrcEventId id)
{
  gint64 time_ns = trc_store_get_time (other, id);

  if (id >> TRC_CHUNK_BITS < self->n_chunks &&
      id % TRC_CHUNK_CAPACITY < self->chunks[id >> TRC_CHUNK_BITS].length &&
      is_same_event (self, id, other, id))
    return id;

  for (guint i = 0; i < self->n_chunks; i++)
    {
      const TrcChunk *chunk = &self->chunks[i];

      for (guint slot = TRC_COUNT_WHILE (k, chunk->times_ns[0] <= time_ns ? chunk->length : 0,
                                         chunk->times_ns[k] < time_ns);
           slot < chunk->length && chunk->times_ns[slot] == time_ns; slot++)
        if (is_same_event (self, trc_event_id_new (i, slot), other, id))
          return trc_event_id_new (i, slot);
    }

  return TRC_EVENT_NONE;
}

guint64
trc_store_get_track_key (const TrcStore *self, TrcEventId id)
{
  const TrcChunk *chunk = &self->chunks[id >> TRC_CHUNK_BITS];
  guint slot = id % TRC_CHUNK_CAPACITY;

  for (guint at = find_first_link (chunk, slot);
       at < chunk->n_links && chunk->links[at].slot == slot; at++)
    if (chunk->links[at].type == TRC_LINK_TRACK)
      return chunk->links[at].key;

  return 0;
}

static guint64
get_time_key (guint32 id, gpointer store)
{
  /* TRC_TIME_NONE is the least value, so it wraps around to the greatest key. */
  return trc_key_from_signed (trc_store_get_time (store, id)) - 1;
}

void
trc_store_sort_by_time (const TrcStore *self,
                        TrcEventId *ids,
                        gsize n_ids,
                        GCancellable *cancellable)
{
  trc_sort_by_key (ids, n_ids, get_time_key, (gpointer) self, cancellable);
}
