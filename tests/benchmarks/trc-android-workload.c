/* The shares are those of an app's start on Android 12, which has 34 bytes for each event. */

#include "trc-perfetto-workload.h"

#define N_CPUS 8
#define THREADS_PER_PROCESS 10
#define EVENTS_PER_BUNDLE 375
#define BUNDLE_NS 20000000
#define N_NAMES 60
#define N_COUNTERS 8
#define MAX_DEPTH 4
#define FIRST_TID 1000

/* The fields of CompactSched. */
enum
{
  SWITCH_TIME = 1,
  SWITCH_STATE,
  SWITCH_TID,
  SWITCH_PRIORITY,
  COMM,
  SWITCH_COMM,
  WAKING_TIME,
  WAKING_TID,
  WAKING_CPU,
  WAKING_PRIORITY,
  WAKING_COMM,
  N_COLUMNS,
};

typedef struct
{
  GString *trace;
  GRand *random;
  guint n_threads;
  guint8 *depths; /* By thread. */
  guint running[N_CPUS];

  /* Of the bundle. */
  guint cpu;
  guint64 time_ns;
  guint64 latest_ns[N_COLUMNS];
  GString *columns[N_COLUMNS];
  GArray *named_threads;
} Writer;

/* The events that are neither marks nor scheduling. A field is a number, or else a text. */
static const struct
{
  guint per_mille;
  guint number;
  struct
  {
    guint limit;
    const char *text;
  } fields[6];
} kinds[] = {
  { 220, 13, { { 4 }, { N_CPUS } } },
  { 50, 11, { { 2000000 }, { N_CPUS } } },
  { 70, 16, { { .text = "cpu_memlat_clk" }, { 900000000 }, { N_CPUS } } },
  { 45, 18, { { 9000 }, { 2000000000 }, { 2 } } },
  { 50, 50, { { 900000 }, { 90000 }, { 9000 }, { 9000 }, { 2 }, { 20 } } },
  { 50, 51, { { 900000 } } },
  { 50, 323, { { 900 }, { 900000 }, { 9 } } },
  { 235, 313, { { 3 }, { 900000000 }, { 2 }, { 2000000000 } } },
  { 230, 331, { { 9000 }, { .text = "kgsl_pool" }, { 90000 } } },
};

static guint
get_pid (guint thread)
{
  return FIRST_TID + thread - thread % THREADS_PER_PROCESS;
}

/* Threads keep to a CPU, so that none runs on two at once. */
static guint
pick_thread (Writer *self)
{
  return trc_pick_skewed (self->random, self->n_threads / N_CPUS) * N_CPUS + self->cpu;
}

static void
add_mark (Writer *self)
{
  guint thread = self->running[self->cpu], pid = get_pid (thread);
  gsize print = trc_protobuf_begin (self->trace, 3);

  if (trc_happens (self->random, 19))
    trc_protobuf_add_text (self->trace, 2, "C|%u|QueuedBuffer%u|%u\n", pid,
                           trc_pick (self->random, N_COUNTERS), trc_pick (self->random, 1000));
  else if (trc_pick (self->random, MAX_DEPTH) >= self->depths[thread])
    {
      self->depths[thread]++;
      trc_protobuf_add_text (self->trace, 2, "B|%u|android.view.Choreographer#step%u\n", pid,
                             trc_pick_skewed (self->random, N_NAMES));
    }
  else
    {
      self->depths[thread]--;
      trc_protobuf_add_text (self->trace, 2, "E|%u\n", pid);
    }

  trc_protobuf_end_wide (self->trace, print);
}

static void
add_other (Writer *self)
{
  guint share = trc_pick (self->random, 1000), kind = 0;
  gsize body;

  while (share >= kinds[kind].per_mille)
    share -= kinds[kind++].per_mille;

  body = trc_protobuf_begin (self->trace, kinds[kind].number);
  for (guint i = 0; i < G_N_ELEMENTS (kinds[kind].fields); i++)
    if (kinds[kind].fields[i].text != NULL)
      trc_protobuf_add_text (self->trace, i + 1, "%s", kinds[kind].fields[i].text);
    else if (kinds[kind].fields[i].limit > 0)
      trc_protobuf_add_number (self->trace, i + 1,
                               trc_pick (self->random, kinds[kind].fields[i].limit));
  trc_protobuf_end_wide (self->trace, body);
}

static void
add_plain_event (Writer *self, void (*add_body) (Writer *))
{
  gsize event = trc_protobuf_begin (self->trace, 2);

  trc_protobuf_add_number (self->trace, 1, self->time_ns);
  trc_protobuf_add_number (self->trace, 2, FIRST_TID + self->running[self->cpu]);
  add_body (self);
  trc_protobuf_end_wide (self->trace, event);
}

static guint
intern_comm (Writer *self, guint thread)
{
  for (guint i = 0; i < self->named_threads->len; i++)
    if (g_array_index (self->named_threads, guint, i) == thread)
      return i;

  trc_protobuf_add_text (self->columns[COMM], COMM, "Binder:%u", thread);
  return g_array_append_val (self->named_threads, thread)->len - 1;
}

static void
add_time (Writer *self, guint column)
{
  trc_protobuf_add_varint (self->columns[column], self->time_ns - self->latest_ns[column]);
  self->latest_ns[column] = self->time_ns;
}

static void
add_switch (Writer *self)
{
  guint thread = self->running[self->cpu] = pick_thread (self);

  add_time (self, SWITCH_TIME);
  trc_protobuf_add_varint (self->columns[SWITCH_STATE], trc_pick (self->random, 3));
  trc_protobuf_add_varint (self->columns[SWITCH_TID],
                           trc_happens (self->random, 30) ? 0 : FIRST_TID + thread);
  trc_protobuf_add_varint (self->columns[SWITCH_PRIORITY], 120);
  trc_protobuf_add_varint (self->columns[SWITCH_COMM], intern_comm (self, thread));
}

static void
add_waking (Writer *self)
{
  guint thread = pick_thread (self);

  add_time (self, WAKING_TIME);
  trc_protobuf_add_varint (self->columns[WAKING_TID], FIRST_TID + thread);
  trc_protobuf_add_varint (self->columns[WAKING_CPU], self->cpu);
  trc_protobuf_add_varint (self->columns[WAKING_PRIORITY], 120);
  trc_protobuf_add_varint (self->columns[WAKING_COMM], intern_comm (self, thread));
}

static void
add_compact (Writer *self)
{
  gsize compact = trc_protobuf_begin (self->trace, 4);

  for (guint i = SWITCH_TIME; i < N_COLUMNS; i++)
    {
      GString *column = self->columns[i];

      if (i == COMM)
        g_string_append_len (self->trace, column->str, (gssize) column->len);
      else
        trc_protobuf_add_bytes (self->trace, i, column->str, column->len);
      g_string_truncate (column, 0);
      self->latest_ns[i] = 0;
    }

  g_array_set_size (self->named_threads, 0);
  trc_protobuf_end_wide (self->trace, compact);
}

static void
add_bundle (Writer *self)
{
  gsize packet = trc_protobuf_begin (self->trace, 1), bundle = trc_protobuf_begin (self->trace, 1);

  trc_protobuf_add_number (self->trace, 1, self->cpu);
  for (guint i = 0; i < EVENTS_PER_BUNDLE; i++)
    {
      guint share = trc_pick (self->random, 100);

      self->time_ns += 1 + trc_pick (self->random, BUNDLE_NS / EVENTS_PER_BUNDLE - 1);
      if (share < 18)
        add_switch (self);
      else if (share < 30)
        add_waking (self);
      else
        add_plain_event (self, share < 52 ? add_mark : add_other);
    }

  add_compact (self);
  trc_protobuf_end_wide (self->trace, bundle);
  trc_protobuf_add_number (self->trace, 10, 2);
  trc_protobuf_end_wide (self->trace, packet);
}

void
trc_write_android_trace (GString *trace, guint n_events, guint n_threads)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree guint8 *depths = g_new0 (guint8, n_threads);
  g_autoptr (GArray) named_threads = g_array_new (FALSE, FALSE, sizeof (guint));
  Writer self = { trace, random, n_threads, depths, .named_threads = named_threads };

  for (guint i = 0; i < N_COLUMNS; i++)
    self.columns[i] = g_string_new (NULL);

  for (guint i = 0; i < n_events / EVENTS_PER_BUNDLE; i++)
    {
      self.cpu = i % N_CPUS;
      self.time_ns = 50000000000000 + (guint64) (i / N_CPUS) * BUNDLE_NS;
      add_bundle (&self);
    }

  for (guint i = 0; i < N_COLUMNS; i++)
    g_string_free (self.columns[i], TRUE);
}
