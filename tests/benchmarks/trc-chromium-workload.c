/* The shares are those of a recording of Chromium that has 37 bytes for each event. */

#include "trc-perfetto-workload.h"

#define THREADS_PER_PROCESS 12
#define N_NAMES 400
#define N_KEYS 12
#define MAX_DEPTH 8
#define N_ASYNC_TRACKS 8

/* A writer hands its packets over in chunks, and clears its state from time to time. */
#define EVENTS_PER_CHUNK 100
#define EVENTS_PER_GENERATION 4000

#define INCREMENTAL_CLOCK 64
#define MONOTONIC_CLOCK 3

enum
{
  BEGIN = 1,
  END,
  INSTANT,
  COUNTER,
};

/* Of a thread. */
enum
{
  OWN_TRACK,
  CPU_TIME_TRACK,
  COUNTER_TRACK,
  FIRST_ASYNC_TRACK,
};

typedef struct
{
  guint index;
  guint n_events;
  guint64 time_us;
  guint depth;
  guint8 is_open[N_ASYNC_TRACKS];
  guint8 is_described[FIRST_ASYNC_TRACK + N_ASYNC_TRACKS];
  guint8 is_interned[N_NAMES];
} Thread;

typedef struct
{
  GString *trace;
  GRand *random;
  Thread *thread;
  guint64 n_flows;
} Writer;

static guint64
get_uuid (const Writer *self, guint track)
{
  return ((guint64) self->thread->index << 8 | track) * 0x9e3779b97f4a7c15 + 1;
}

static gsize
begin_packet (Writer *self, guint flags)
{
  gsize packet = trc_protobuf_begin (self->trace, 1);

  trc_protobuf_add_number (self->trace, 3, 0);
  trc_protobuf_add_number (self->trace, 10, 2 + self->thread->index);
  trc_protobuf_add_number (self->trace, 13, flags);
  return packet;
}

static void
describe_track (Writer *self, guint track)
{
  GString *trace = self->trace;
  guint index = self->thread->index;
  gsize packet = begin_packet (self, 0), descriptor = trc_protobuf_begin (trace, 60), inner;

  self->thread->is_described[track] = TRUE;
  trc_protobuf_add_number (trace, 1, get_uuid (self, track));
  if (track == OWN_TRACK)
    {
      inner = trc_protobuf_begin (trace, 4);
      trc_protobuf_add_number (trace, 1, 1000 + index - index % THREADS_PER_PROCESS);
      trc_protobuf_add_number (trace, 2, 1000 + index);
      trc_protobuf_add_text (trace, 5, "ThreadPoolWorker%u", index % THREADS_PER_PROCESS);
      trc_protobuf_end (trace, inner);
    }
  else
    trc_protobuf_add_number (trace, 5, get_uuid (self, OWN_TRACK));

  if (track == CPU_TIME_TRACK || track == COUNTER_TRACK)
    {
      inner = trc_protobuf_begin (trace, 8);
      trc_protobuf_add_number (trace, 1, track == CPU_TIME_TRACK);
      trc_protobuf_add_number (trace, 5, track == CPU_TIME_TRACK);
      trc_protobuf_end (trace, inner);
    }

  trc_protobuf_end (trace, descriptor);
  trc_protobuf_end (trace, packet);
}

static void
add_clock (GString *trace, guint id, guint64 time_us)
{
  gsize clock = trc_protobuf_begin (trace, 1);

  trc_protobuf_add_number (trace, 1, id);
  trc_protobuf_add_number (trace, 2, id == INCREMENTAL_CLOCK ? time_us : time_us * 1000);
  if (id == INCREMENTAL_CLOCK)
    {
      trc_protobuf_add_number (trace, 3, TRUE);
      trc_protobuf_add_number (trace, 4, 1000);
    }
  trc_protobuf_end (trace, clock);
}

static void
intern (GString *trace, guint kind, guint iid, const char *stem)
{
  gsize entry = trc_protobuf_begin (trace, kind);

  trc_protobuf_add_number (trace, 1, iid);
  trc_protobuf_add_text (trace, 2, "%s%u", stem, iid);
  trc_protobuf_end (trace, entry);
}

static void
clear_state (Writer *self)
{
  GString *trace = self->trace;
  gsize packet = begin_packet (self, 1), outer = trc_protobuf_begin (trace, 59), inner;

  trc_protobuf_add_number (trace, 58, INCREMENTAL_CLOCK);
  inner = trc_protobuf_begin (trace, 11);
  trc_protobuf_add_number (trace, 11, get_uuid (self, OWN_TRACK));
  trc_protobuf_add_number (trace, 31, get_uuid (self, CPU_TIME_TRACK));
  trc_protobuf_end (trace, inner);
  trc_protobuf_end (trace, outer);

  outer = trc_protobuf_begin (trace, 6);
  add_clock (trace, MONOTONIC_CLOCK, self->thread->time_us);
  add_clock (trace, INCREMENTAL_CLOCK, self->thread->time_us);
  trc_protobuf_add_number (trace, 2, MONOTONIC_CLOCK);
  trc_protobuf_end (trace, outer);

  outer = trc_protobuf_begin (trace, 12);
  intern (trace, 1, 1, "toplevel");
  for (guint key = 1; key <= N_KEYS; key++)
    intern (trace, 3, key, "key");
  trc_protobuf_end (trace, outer);
  trc_protobuf_end (trace, packet);

  memset (self->thread->is_interned, 0, N_NAMES);
  memset (self->thread->is_described, 0, sizeof self->thread->is_described);
  describe_track (self, OWN_TRACK);
  describe_track (self, CPU_TIME_TRACK);
}

static void
add_annotation (Writer *self, guint number, guint n_members)
{
  gsize annotation = trc_protobuf_begin (self->trace, number);

  trc_protobuf_add_number (self->trace, 1, 1 + trc_pick (self->random, N_KEYS));
  for (guint i = 0; i < n_members; i++)
    add_annotation (self, 11, 0);

  if (n_members == 0 && trc_happens (self->random, 30))
    trc_protobuf_add_text (self->trace, 6, "https://example.org/%u", g_rand_int (self->random));
  else if (n_members == 0)
    trc_protobuf_add_number (self->trace, 4, trc_pick (self->random, 1000));
  trc_protobuf_end (self->trace, annotation);
}

static void
add_details (Writer *self, guint name)
{
  trc_protobuf_add_number (self->trace, 10, 1 + name);
  trc_protobuf_add_number (self->trace, 3, 1);

  while (trc_happens (self->random, 33))
    add_annotation (self, 4, trc_happens (self->random, 17) ? 11 : 0);

  /* A flow is posted by one event, and most often taken up by a later one. */
  if (trc_happens (self->random, 25))
    trc_protobuf_add_fixed (self->trace, 47, (self->n_flows++ / 2 + 1) * 0x9e3779b97f4a7c15);
}

static guint
choose_type (Writer *self, guint *track)
{
  Thread *thread = self->thread;
  guint share = trc_pick (self->random, 100), async = trc_pick (self->random, N_ASYNC_TRACKS);
  gboolean begins;

  *track = share < 1 ? COUNTER_TRACK : share < 11 ? FIRST_ASYNC_TRACK + async : OWN_TRACK;
  if (*track == COUNTER_TRACK)
    return COUNTER;
  if (*track != OWN_TRACK)
    return (thread->is_open[async] ^= 1) ? BEGIN : END;
  if (share < 21)
    return INSTANT;

  begins = trc_pick (self->random, MAX_DEPTH) >= thread->depth;
  thread->depth += begins ? 1 : -1;
  return begins ? BEGIN : END;
}

static void
add_event (Writer *self)
{
  GString *trace = self->trace;
  Thread *thread = self->thread;
  guint track, type = choose_type (self, &track), step_us = 1 + trc_pick_skewed (self->random, 500);
  guint name = (trc_pick_skewed (self->random, N_NAMES / 4) + thread->index % 4 * N_NAMES / 4);
  gboolean has_name = type == BEGIN || type == INSTANT;
  gsize packet, inner;

  if (!thread->is_described[track])
    describe_track (self, track);

  packet = begin_packet (self, 2);
  if (track < FIRST_ASYNC_TRACK)
    {
      thread->time_us += step_us;
      trc_protobuf_add_number (trace, 8, step_us);
    }
  else
    {
      trc_protobuf_add_number (trace, 8, thread->time_us * 1000);
      trc_protobuf_add_number (trace, 58, MONOTONIC_CLOCK);
    }

  if (has_name && !thread->is_interned[name])
    {
      thread->is_interned[name] = TRUE;
      inner = trc_protobuf_begin (trace, 12);
      intern (trace, 2, 1 + name, "LayerTreeHostImpl::Prepare");
      trc_protobuf_end (trace, inner);
    }

  inner = trc_protobuf_begin (trace, 11);
  trc_protobuf_add_number (trace, 9, type);
  if (track == OWN_TRACK)
    trc_protobuf_add_number (trace, 12, step_us / 2);
  else
    trc_protobuf_add_number (trace, 11, get_uuid (self, track));

  if (has_name)
    add_details (self, name);
  else if (type == COUNTER)
    trc_protobuf_add_number (trace, 30, trc_pick (self->random, 1000000));
  trc_protobuf_end (trace, inner);
  trc_protobuf_end (trace, packet);
}

void
trc_write_chromium_trace (GString *trace, guint n_events, guint n_threads)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree Thread *threads = g_new0 (Thread, n_threads);
  guint events_per_chunk = CLAMP (n_events / n_threads, 1, EVENTS_PER_CHUNK);
  Writer self = { trace, random };

  for (guint i = 0; i < n_threads; i++)
    threads[i] = (Thread){ i, .time_us = 5000000000 };

  for (guint chunk = 0; chunk < n_events / events_per_chunk; chunk++)
    {
      self.thread = &threads[chunk % n_threads];
      for (guint i = 0; i < events_per_chunk; i++)
        {
          if (self.thread->n_events++ % EVENTS_PER_GENERATION == 0)
            clear_state (&self);
          add_event (&self);
        }
    }
}
