#include "ir/trc-store.h"

#include <glib/gi18n.h>

#include "base/trc-sort.h"
#include "ir/trc-source.h"

/* The durations of every chunk that has none, as in a trace of plain events. */
static const guint32 no_durations[TRC_CHUNK_CAPACITY];

struct _TrcSegment
{
  GPtrArray *sealed;
  TrcChunk *open;
  guint32 *durations_ns;     /* Of the open chunk, once one is not zero. */
  GArray *long_durations_ns; /* Of the open chunk. */
  GArray *links;             /* Likewise. */
  GArray *losses;
};

static void
finalize_chunk (gpointer data)
{
  TrcChunk *chunk = data;

  if (chunk->durations_ns != no_durations)
    g_free ((gpointer) chunk->durations_ns);
  g_free (chunk->long_durations_ns);
  g_free (chunk->links);
}

static void
unref_chunk (gpointer chunk)
{
  g_atomic_rc_box_release_full (chunk, finalize_chunk);
}

static TrcChunk *
new_chunk (guint capacity, guint64 first_locator)
{
  TrcChunk *chunk = g_atomic_rc_box_alloc (sizeof (TrcChunk) +
                                           capacity * (sizeof (gint64) + 2 * sizeof (guint32)));

  *chunk = (TrcChunk){ .first_locator = first_locator,
                       .times_ns = (gint64 *) (chunk + 1),
                       .durations_ns = no_durations };
  chunk->signature_ids = (guint32 *) (chunk->times_ns + capacity);
  chunk->locator_offsets = chunk->signature_ids + capacity;
  return chunk;
}

static TrcChunk *
shrink_chunk (TrcChunk *chunk)
{
  gsize length = chunk->length;
  TrcChunk *small = new_chunk (chunk->length, chunk->first_locator);

  small->length = chunk->length;
  memcpy (small->times_ns, chunk->times_ns, length * sizeof (gint64));
  memcpy (small->signature_ids, chunk->signature_ids, length * sizeof (guint32));
  memcpy (small->locator_offsets, chunk->locator_offsets, length * sizeof (guint32));
  unref_chunk (chunk);
  return small;
}

void
trc_segment_seal (TrcSegment *self)
{
  TrcChunk *chunk = g_steal_pointer (&self->open);

  if (chunk == NULL)
    return;

  if (chunk->length < TRC_CHUNK_CAPACITY)
    chunk = shrink_chunk (chunk);
  if (self->durations_ns != NULL)
    chunk->durations_ns = g_renew (guint32, g_steal_pointer (&self->durations_ns), chunk->length);
  chunk->long_durations_ns = g_array_steal (self->long_durations_ns, NULL);
  chunk->n_links = self->links->len;
  chunk->links = g_memdup2 (self->links->data, self->links->len * sizeof (TrcLink));
  g_array_set_size (self->links, 0);
  g_ptr_array_add (self->sealed, chunk);
}

static inline void
add_event (TrcSegment *self, const TrcMessage *message)
{
  TrcChunk *chunk = self->open;
  guint slot;

  if (G_UNLIKELY (chunk == NULL || chunk->length == TRC_CHUNK_CAPACITY ||
                  message->locator - chunk->first_locator > G_MAXUINT32))
    {
      trc_segment_seal (self);
      chunk = self->open = new_chunk (TRC_CHUNK_CAPACITY, message->locator);
    }

  slot = chunk->length++;
  chunk->times_ns[slot] = message->time_ns;
  chunk->signature_ids[slot] = message->signature->id;
  chunk->locator_offsets[slot] = (guint32) (message->locator - chunk->first_locator);

  if (self->durations_ns == NULL)
    {
      if (message->duration_ns == 0)
        return;
      self->durations_ns = memset (g_new (guint32, TRC_CHUNK_CAPACITY), 0, slot * sizeof (guint32));
    }

  self->durations_ns[slot] = (guint32) message->duration_ns;
  if (G_UNLIKELY (message->duration_ns >= TRC_LONG_DURATION))
    {
      self->durations_ns[slot] = TRC_LONG_DURATION | self->long_durations_ns->len;
      g_array_append_val (self->long_durations_ns, message->duration_ns);
    }
}

/* Adds the events from @message on that simply fit the open chunk, and returns the first that does
 * not. The chunk is copied, or each store would make the compiler read it again. */
static inline const TrcMessage *
add_fitting_events (TrcSegment *self, const TrcMessage *message, const TrcMessage *end)
{
  const TrcChunk chunk = *self->open;
  guint32 *durations_ns = self->durations_ns;
  gint64 limit_ns = durations_ns != NULL ? TRC_LONG_DURATION : 1;
  gsize slot = chunk.length;

  end = message + MIN ((gsize) (end - message), TRC_CHUNK_CAPACITY - slot);
  for (; message < end && message->type == TRC_MESSAGE_EVENT && message->duration_ns < limit_ns &&
         message->locator - chunk.first_locator <= G_MAXUINT32;
       message++, slot++)
    {
      chunk.times_ns[slot] = message->time_ns;
      chunk.signature_ids[slot] = message->signature->id;
      chunk.locator_offsets[slot] = (guint32) (message->locator - chunk.first_locator);
      if (durations_ns != NULL)
        durations_ns[slot] = (guint32) message->duration_ns;
    }

  self->open->length = (guint) slot;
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
      else if (message->type == TRC_MESSAGE_LINK && self->open != NULL)
        g_array_append_vals (
            self->links, &(TrcLink){ message->key, self->open->length - 1, message->link_type }, 1);
      else if (message->type == TRC_MESSAGE_DISCARDED_EVENTS ||
               message->type == TRC_MESSAGE_DISCARDED_PACKETS)
        g_array_append_vals (self->losses, message, 1);
    }
}

TrcSegment *
trc_segment_new (void)
{
  TrcSegment *self = g_new0 (TrcSegment, 1);

  self->sealed = g_ptr_array_new_with_free_func (unref_chunk);
  self->long_durations_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->links = g_array_new (FALSE, FALSE, sizeof (TrcLink));
  self->losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
  return self;
}

void
trc_segment_free (TrcSegment *self)
{
  g_clear_pointer (&self->open, unref_chunk);
  g_free (self->durations_ns);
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

  trc_arena_reset (&event->arena);
  *event = (TrcEvent){ .signature = signature,
                       .clock = { (guint64) time_ns, time_ns },
                       .arena = event->arena };
  source->format->decode (source, trc_store_get_locator (self, id), event);

  /* The store has the time with its offset. */
  event->clock.time_ns = time_ns;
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
