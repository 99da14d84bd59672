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
is_earlier (Run a, Run b)
{
  return (a.time_ns < b.time_ns) | ((a.time_ns == b.time_ns) & (a.next < b.next));
}

/* Puts @run where it belongs, at @at or below. */
static inline void
sift_down (GArray *heap, gsize at, Run run)
{
  Run *runs = (Run *) heap->data;

  for (gsize child = 2 * at + 1; child < heap->len; at = child, child = 2 * at + 1)
    {
      if (child + 1 < heap->len)
        child += is_earlier (runs[child + 1], runs[child]);
      if (!is_earlier (runs[child], run))
        break;
      runs[at] = runs[child];
    }

  runs[at] = run;
}

static inline gboolean
is_wanted (const TrcReplay *self, const TrcChunk *chunk, guint slot)
{
  return self->wanted[chunk->signature_ids[slot]] != 0 && chunk->times_ns[slot] != TRC_TIME_NONE;
}

static void
end_run (GArray *runs, TrcEventId last)
{
  if (runs->len > 0)
    g_array_index (runs, Run, runs->len - 1).last = last;
}

TrcReplay *
trc_replay_new (const TrcStore *store, const guint8 *wanted)
{
  TrcReplay *self = g_new (TrcReplay, 1);
  TrcEventId latest = TRC_EVENT_NONE;
  gint64 latest_ns = G_MAXINT64;
  gboolean wants_any = FALSE;

  *self = (TrcReplay){ store, wanted, g_array_new (FALSE, FALSE, sizeof (Run)) };

  for (guint signature = 0; signature < store->signatures->len; signature++)
    wants_any |= wanted[signature];

  for (guint i = 0; i < store->n_chunks && wants_any; i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        {
          if (!is_wanted (self, &chunk, slot))
            continue;

          if (G_UNLIKELY (chunk.times_ns[slot] < latest_ns))
            {
              end_run (self->heap, latest);
              g_array_append_vals (self->heap,
                                   &(Run){ chunk.times_ns[slot], trc_event_id_new (i, slot) }, 1);
            }
          latest = trc_event_id_new (i, slot);
          latest_ns = chunk.times_ns[slot];
        }
    }
  end_run (self->heap, latest);

  for (guint at = self->heap->len / 2; at-- > 0;)
    sift_down (self->heap, at, g_array_index (self->heap, Run, at));

  return self;
}

void
trc_replay_free (TrcReplay *self)
{
  g_array_unref (self->heap);
  g_free (self);
}

/* The run that has its turn after the one on top. */
static inline Run
get_rival (const GArray *heap)
{
  const Run *runs = (const Run *) heap->data;

  if (heap->len == 1)
    return (Run){ G_MAXINT64 };

  return runs[heap->len > 2 && is_earlier (runs[2], runs[1]) ? 2 : 1];
}

/* Takes events from the run on top for as long as it stays there. */
static inline TrcReplayed *
take_turn (TrcReplay *self, TrcReplayed *out, const TrcReplayed *end)
{
  Run run = g_array_index (self->heap, Run, 0), rival = get_rival (self->heap);
  guint index = run.next >> TRC_CHUNK_BITS, slot = run.next % TRC_CHUNK_CAPACITY;
  const TrcChunk *chunk = &self->store->chunks[index];

  do
    {
      *out++ = (TrcReplayed){ run.time_ns, run.next, chunk->signature_ids[slot] };

      if (G_UNLIKELY (run.next == run.last))
        {
          run = g_array_index (self->heap, Run, self->heap->len - 1);
          g_array_set_size (self->heap, self->heap->len - 1);
          break;
        }

      do
        if (G_UNLIKELY (++slot == chunk->length))
          {
            chunk++;
            index++;
            slot = 0;
          }
      while (!is_wanted (self, chunk, slot));

      run.next = trc_event_id_new (index, slot);
      run.time_ns = chunk->times_ns[slot];
    }
  while (out < end && is_earlier (run, rival));

  if (self->heap->len > 0)
    sift_down (self->heap, 0, run);
  return out;
}

guint
trc_replay_read (TrcReplay *self, TrcReplayed *events, guint capacity)
{
  TrcReplayed *out = events;

  while (out < events + capacity && self->heap->len > 0)
    out = take_turn (self, out, events + capacity);

  return (guint) (out - events);
}

TrcEventId
trc_replay_next (TrcReplay *self)
{
  TrcReplayed replayed;

  return trc_replay_read (self, &replayed, 1) > 0 ? replayed.event : TRC_EVENT_NONE;
}
