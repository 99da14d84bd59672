#include "ir/trc-replay.h"

typedef struct
{
  gint64 time_ns; /* Of the next event. */
  TrcEventId next;
  TrcEventId last;
} Run;

struct _TrcReplay
{
  const TrcStore *store;
  const guint8 *wanted;
  GArray *heap; /* Run, the earliest on top. */
};

static inline gboolean
is_earlier (const Run *a, const Run *b)
{
  return a->time_ns < b->time_ns || (a->time_ns == b->time_ns && a->next < b->next);
}

static inline void
sift_down (GArray *heap, gsize at)
{
  Run *runs = (Run *) heap->data;
  Run run = runs[at];

  for (gsize child = 2 * at + 1; child < heap->len; at = child, child = 2 * at + 1)
    {
      child += child + 1 < heap->len && is_earlier (&runs[child + 1], &runs[child]);
      if (!is_earlier (&runs[child], &run))
        break;
      runs[at] = runs[child];
    }

  runs[at] = run;
}

static inline gboolean
is_wanted (const TrcReplay *self, const TrcChunk *chunk, guint slot)
{
  return self->wanted[chunk->tag_ids[slot]] != 0 && chunk->times_ns[slot] != TRC_TIME_NONE;
}

TrcReplay *
trc_replay_new (const TrcStore *store, const guint8 *wanted)
{
  TrcReplay *self = g_new (TrcReplay, 1);
  gint64 latest_ns = G_MAXINT64;
  gboolean wants_any = FALSE;

  *self = (TrcReplay){ store, wanted, g_array_new (FALSE, FALSE, sizeof (Run)) };

  for (guint tag = 0; tag < store->tags->len; tag++)
    wants_any |= wanted[tag];

  for (guint i = 0; i < store->n_chunks && wants_any; i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        {
          if (!is_wanted (self, &chunk, slot))
            continue;

          if (chunk.times_ns[slot] < latest_ns)
            g_array_append_vals (self->heap,
                                 &(Run){ chunk.times_ns[slot], trc_event_id_new (i, slot) }, 1);
          g_array_index (self->heap, Run, self->heap->len - 1).last = trc_event_id_new (i, slot);
          latest_ns = chunk.times_ns[slot];
        }
    }

  for (guint at = self->heap->len / 2; at-- > 0;)
    sift_down (self->heap, at);

  return self;
}

void
trc_replay_free (TrcReplay *self)
{
  g_array_unref (self->heap);
  g_free (self);
}

static inline void
advance (const TrcReplay *self, Run *run)
{
  guint index = run->next >> TRC_CHUNK_BITS, slot = run->next % TRC_CHUNK_CAPACITY;

  do
    {
      if (++slot == self->store->chunks[index].length)
        {
          index++;
          slot = 0;
        }
    }
  while (!is_wanted (self, &self->store->chunks[index], slot));

  run->next = trc_event_id_new (index, slot);
  run->time_ns = self->store->chunks[index].times_ns[slot];
}

TrcEventId
trc_replay_next (TrcReplay *self)
{
  Run *top = (Run *) self->heap->data;
  TrcEventId event;

  if (self->heap->len == 0)
    return TRC_EVENT_NONE;

  event = top->next;
  if (event != top->last)
    advance (self, top);
  else
    g_array_remove_index_fast (self->heap, 0);

  if (self->heap->len > 1)
    sift_down (self->heap, 0);
  return event;
}
