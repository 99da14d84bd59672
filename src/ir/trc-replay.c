#include "ir/trc-replay.h"

#include "base/trc-sort.h"

/* About so many events are sorted at once, which fits the processor's cache. */
#define WINDOW_LENGTH 16384u
#define FEW_EVENTS 24u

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

  GArray *runs;      /* In file order. */
  guint32 *by_begin; /* Their indexes. */
  guint n_begun;
  GArray *active; /* Run: copies of those that have begun and not ended, in file order. */
  GArray *moved;  /* The same after the window that is being tried. */
  guint64 window_ns;

  TrcReplayed *events; /* Of the window. */
  TrcReplayed *spare;
  guint capacity;
  guint length;
  guint n_read;
};

static inline gboolean
is_wanted (const guint8 *wanted, const TrcChunk *chunk, guint slot)
{
  return wanted[chunk->signature_ids[slot]] != 0 && chunk->times_ns[slot] != TRC_TIME_NONE;
}

static void
end_run (GArray *runs, TrcEventId last)
{
  if (runs->len > 0)
    g_array_index (runs, Run, runs->len - 1).last = last;
}

static void
find_runs (TrcReplay *self)
{
  const guint8 *wanted = self->wanted;
  TrcEventId latest = TRC_EVENT_NONE;
  gint64 latest_ns = G_MAXINT64;

  for (guint i = 0; i < self->store->n_chunks; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        {
          gint64 time_ns = chunk.times_ns[slot];
          gboolean counts = (wanted[chunk.signature_ids[slot]] != 0) & (time_ns != TRC_TIME_NONE);

          if (G_UNLIKELY (counts & (time_ns < latest_ns)))
            {
              end_run (self->runs, latest);
              g_array_append_vals (self->runs, &(Run){ time_ns, trc_event_id_new (i, slot) }, 1);
            }

          /* Without a branch, since it cannot be predicted which events are wanted. */
          latest ^= (latest ^ trc_event_id_new (i, slot)) & -(guint32) counts;
          latest_ns ^= (latest_ns ^ time_ns) & -(gint64) counts;
        }
    }

  end_run (self->runs, latest);
}

static guint64
get_begin_key (guint32 index, gpointer runs)
{
  return trc_key_from_signed (g_array_index ((GArray *) runs, Run, index).time_ns);
}

TrcReplay *
trc_replay_new (const TrcStore *store, const guint8 *wanted)
{
  TrcReplay *self = g_new (TrcReplay, 1);
  gboolean wants_any = FALSE;

  *self = (TrcReplay){ store,
                       wanted,
                       .runs = g_array_new (FALSE, FALSE, sizeof (Run)),
                       .active = g_array_new (FALSE, FALSE, sizeof (Run)),
                       .moved = g_array_new (FALSE, FALSE, sizeof (Run)),
                       .window_ns = 1 };

  for (guint signature = 0; signature < store->signatures->len; signature++)
    wants_any |= wanted[signature];
  if (wants_any)
    find_runs (self);

  self->by_begin = g_new (guint32, self->runs->len);
  for (guint i = 0; i < self->runs->len; i++)
    self->by_begin[i] = i;
  trc_sort_by_key (self->by_begin, self->runs->len, get_begin_key, self->runs, NULL);
  return self;
}

void
trc_replay_free (TrcReplay *self)
{
  g_free (self->spare);
  g_free (self->events);
  g_array_unref (self->moved);
  g_array_unref (self->active);
  g_free (self->by_begin);
  g_array_unref (self->runs);
  g_free (self);
}

static const Run *
get_waiting (const TrcReplay *self)
{
  return self->n_begun < self->runs->len
             ? &g_array_index (self->runs, Run, self->by_begin[self->n_begun])
             : NULL;
}

static guint64
get_index_key (guint32 index, gpointer user_data)
{
  return index;
}

static void
swap_active (TrcReplay *self)
{
  GArray *old = self->active;

  self->active = self->moved;
  self->moved = old;
}

/* Merges the runs that begin up to @last_ns into the active ones. Returns where the window must end
 * if they are too many for that. */
static gint64
begin_runs (TrcReplay *self, gint64 last_ns)
{
  guint first = self->n_begun, n_old = self->active->len, old = 0;
  const Run *waiting, *olds = (const Run *) self->active->data;
  Run *out;

  while ((waiting = get_waiting (self)) != NULL && waiting->time_ns <= last_ns)
    if (self->n_begun++ - first == WINDOW_LENGTH)
      last_ns = waiting->time_ns;
  if (self->n_begun == first)
    return last_ns;

  trc_sort_by_key (self->by_begin + first, self->n_begun - first, get_index_key, NULL, NULL);
  out = (Run *) g_array_set_size (self->moved, n_old + self->n_begun - first)->data;
  while (old < n_old || first < self->n_begun)
    {
      const Run *fresh =
          first < self->n_begun ? &g_array_index (self->runs, Run, self->by_begin[first]) : NULL;

      if (fresh == NULL || (old < n_old && olds[old].next < fresh->next))
        *out++ = olds[old++];
      else
        *out++ = g_array_index (self->runs, Run, self->by_begin[first++]);
    }

  swap_active (self);
  return last_ns;
}

/* Adds the events of @run up to @last_ns to the window, as far as it has room. Returns whether the
 * run goes on. */
static inline gboolean
take_events (TrcReplay *self, Run *run, gint64 last_ns)
{
  guint index = run->next >> TRC_CHUNK_BITS, slot = run->next % TRC_CHUNK_CAPACITY;
  TrcReplayed *out = self->events + self->length, *end = self->events + self->capacity;
  const TrcEventId last = run->last;
  const guint8 *wanted = self->wanted;

  for (;; index++, slot = 0)
    {
      const TrcChunk chunk = self->store->chunks[index];
      gboolean is_last = index == last >> TRC_CHUNK_BITS;

      for (guint n_slots = is_last ? last % TRC_CHUNK_CAPACITY + 1 : chunk.length; slot < n_slots;
           slot++)
        {
          TrcReplayed event = { chunk.times_ns[slot], trc_event_id_new (index, slot),
                                chunk.signature_ids[slot] };

          if (G_UNLIKELY (event.time_ns > last_ns || out == end) &&
              is_wanted (wanted, &chunk, slot))
            {
              *run = (Run){ event.time_ns, event.event, last };
              self->length = (guint) (out - self->events);
              return TRUE;
            }

          *out = event;
          out += (wanted[event.signature_id] != 0) & (event.time_ns != TRC_TIME_NONE);
        }

      if (is_last)
        {
          self->length = (guint) (out - self->events);
          return FALSE;
        }
    }
}

/* Fills the window in file order, and returns whether it had room for all up to @last_ns. */
static gboolean
gather (TrcReplay *self, gint64 last_ns)
{
  Run *moved = (Run *) g_array_set_size (self->moved, self->active->len)->data;
  gboolean has_room = TRUE;
  guint n_moved = 0;

  self->length = 0;
  for (guint i = 0; i < self->active->len; i++)
    {
      Run run = g_array_index (self->active, Run, i);

      if (run.time_ns > last_ns || take_events (self, &run, last_ns))
        {
          has_room &= run.time_ns > last_ns;
          moved[n_moved++] = run;
        }
    }

  g_array_set_size (self->moved, n_moved);
  return has_room;
}

static void
sort_by_insertion (TrcReplayed *events, guint length)
{
  for (guint i = 1; i < length; i++)
    {
      TrcReplayed event = events[i];
      guint at = i;

      for (; at > 0 && events[at - 1].time_ns > event.time_ns; at--)
        events[at] = events[at - 1];
      events[at] = event;
    }
}

/* Spreads @events over about as many buckets of time, and crowded buckets again, so that none is
 * left far from its place. Ties keep their order. */
static void
spread (TrcReplayed *events, TrcReplayed *spare, guint length)
{
  gint64 first_ns = events[0].time_ns, last_ns = first_ns;
  g_autofree guint *ends = NULL;
  gboolean is_sorted = TRUE;
  guint shift = 0, n_buckets;

  for (guint i = 1; i < length; i++)
    {
      is_sorted &= events[i].time_ns >= last_ns;
      first_ns = MIN (first_ns, events[i].time_ns);
      last_ns = MAX (last_ns, events[i].time_ns);
    }
  if (is_sorted)
    return;

  while (((guint64) last_ns - (guint64) first_ns) >> shift >= 2 * (guint64) length)
    shift++;
  n_buckets = (guint) (((guint64) last_ns - (guint64) first_ns) >> shift) + 1;
  ends = g_new0 (guint, n_buckets + 1);

  for (guint i = 0; i < length; i++)
    ends[(((guint64) events[i].time_ns - (guint64) first_ns) >> shift) + 1]++;
  for (guint bucket = 1, total = 0; bucket < n_buckets; bucket++)
    ends[bucket] = total += ends[bucket];
  for (guint i = 0; i < length; i++)
    spare[ends[((guint64) events[i].time_ns - (guint64) first_ns) >> shift]++] = events[i];
  memcpy (events, spare, length * sizeof *events);

  for (guint bucket = 0, first = 0; bucket < n_buckets && shift > 0; first = ends[bucket++])
    if (G_UNLIKELY (ends[bucket] - first > FEW_EVENTS))
      spread (events + first, spare, ends[bucket] - first);
}

/* Each run is looked at for each window, so there must be more events in it than runs. */
static guint
make_room (TrcReplay *self)
{
  guint wanted = MIN (MAX (WINDOW_LENGTH, self->active->len), self->store->n_events);

  if (self->capacity / 4 < wanted)
    {
      g_free (self->events);
      g_free (self->spare);
      self->capacity = (guint) MIN (4 * (guint64) wanted, G_MAXINT);
      self->events = g_new (TrcReplayed, (gsize) self->capacity + 1);
      self->spare = g_new (TrcReplayed, self->capacity);
    }

  return wanted;
}

/* Leaves the window empty at the end. Its length in time follows from the one before. */
static void
move_window (TrcReplay *self)
{
  gint64 first_ns = get_waiting (self) != NULL ? get_waiting (self)->time_ns : G_MAXINT64, last_ns;
  guint wanted;

  self->length = self->n_read = 0;
  for (guint i = 0; i < self->active->len; i++)
    first_ns = MIN (first_ns, g_array_index (self->active, Run, i).time_ns);
  if (first_ns == G_MAXINT64)
    return;

  /* Events at one time are in order as they come, so those need not all fit. */
  for (;; self->window_ns = (self->window_ns + 7) / 8)
    {
      last_ns = begin_runs (self, trc_time_add (first_ns, (gint64) self->window_ns - 1));
      wanted = make_room (self);
      if (gather (self, last_ns) || last_ns == first_ns)
        break;
    }

  swap_active (self);
  spread (self->events, self->spare, self->length);
  sort_by_insertion (self->events, self->length);
  self->window_ns =
      (guint64) CLAMP ((double) self->window_ns * MIN ((double) wanted / self->length, 4) + 0.5, 1,
                       0.5 * (double) TRC_TIME_LIMIT);
}

guint
trc_replay_read (TrcReplay *self, TrcReplayed *events, guint capacity)
{
  guint n_events = 0;

  while (n_events < capacity)
    {
      guint n_taken;

      if (self->n_read == self->length)
        move_window (self);
      if (self->length == 0)
        break;

      n_taken = MIN (capacity - n_events, self->length - self->n_read);
      memcpy (events + n_events, self->events + self->n_read, n_taken * sizeof *events);
      n_events += n_taken;
      self->n_read += n_taken;
    }

  return n_events;
}

TrcEventId
trc_replay_next (TrcReplay *self)
{
  TrcReplayed replayed;

  return trc_replay_read (self, &replayed, 1) > 0 ? replayed.event : TRC_EVENT_NONE;
}
