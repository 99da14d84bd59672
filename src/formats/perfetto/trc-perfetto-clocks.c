#include "formats/perfetto/trc-perfetto-clocks.h"

#include "base/trc-table.h"

#define FIRST_PRIVATE_ID 64
#define LAST_PRIVATE_ID 127

/* Each round over the snapshots lengthens a chain of clocks by one, or starts a new chain. */
#define MAX_ROUNDS 32

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_MAIN_CLOCK = 2,

  CLOCK_ID = 1,
  CLOCK_READING = 2,
  CLOCK_IS_INCREMENTAL = 3,
  CLOCK_UNIT = 4,
};

/* Holds from its reading until that of the next. */
typedef struct
{
  guint64 reading;
  gint64 time_ns;
} Step;

struct _TrcPerfettoClock
{
  guint64 key;
  guint64 unit_ns;
  guint64 latest; /* Of an incremental clock. */
  gboolean is_incremental;
  gboolean is_defined;
  gboolean is_used;
  guint32 number; /* Its index among all, plus one. */

  guint round;                  /* In which it was resolved, or 0. */
  const TrcPerfettoClock *root; /* The clock that it converts to. */
  GArray *steps;
};

/* A reading in a snapshot. One without a clock ends the snapshot. */
typedef struct
{
  TrcPerfettoClock *clock;
  guint64 reading;
} Reading;

/* The clock that a key stands for, as of the latest snapshot. */
typedef struct
{
  guint64 key;
  TrcPerfettoClock *clock;
} Binding;

struct _TrcPerfettoClocks
{
  GPtrArray *all;
  TrcSet *bindings;
  TrcArena arena;
  GArray *readings;
  guint32 main_id;
};

static void
free_clock (gpointer data)
{
  g_array_unref (((TrcPerfettoClock *) data)->steps);
  g_free (data);
}

TrcPerfettoClocks *
trc_perfetto_clocks_new (void)
{
  TrcPerfettoClocks *self = g_new0 (TrcPerfettoClocks, 1);

  self->all = g_ptr_array_new_with_free_func (free_clock);
  self->bindings = trc_set_new (NULL);
  self->readings = g_array_new (FALSE, FALSE, sizeof (Reading));
  return self;
}

void
trc_perfetto_clocks_free (TrcPerfettoClocks *self)
{
  g_array_unref (self->readings);
  trc_set_free (self->bindings);
  trc_arena_clear (&self->arena);
  g_ptr_array_unref (self->all);
  g_free (self);
}

static gboolean
is_private (guint32 id)
{
  return id >= FIRST_PRIVATE_ID && id <= LAST_PRIVATE_ID;
}

static TrcPerfettoClock *
add_clock (TrcPerfettoClocks *self, guint64 key)
{
  Binding *binding = trc_set_ensure_row (self->bindings, &self->arena, sizeof (Binding), key);
  TrcPerfettoClock *clock = g_new (TrcPerfettoClock, 1);

  *clock = (TrcPerfettoClock){ key, 1, .number = self->all->len + 1,
                               .steps = g_array_new (FALSE, FALSE, sizeof (Step)) };
  g_ptr_array_add (self->all, clock);
  binding->clock = clock;
  return clock;
}

TrcPerfettoClock *
trc_perfetto_clocks_get (TrcPerfettoClocks *self, guint32 sequence, guint32 id)
{
  guint64 key = is_private (id) ? (guint64) sequence << 32 | id : id;
  const Binding *binding = trc_set_lookup_row (self->bindings, key);

  return binding != NULL ? binding->clock : add_clock (self, key);
}

static void
add_reading (TrcPerfettoClocks *self, TrcPerfettoClock *clock, guint64 reading)
{
  g_array_append_vals (self->readings, &(Reading){ clock, reading }, 1);
}

static void
define_clock (TrcPerfettoClocks *self, guint32 sequence, TrcWire message)
{
  guint32 id = (guint32) trc_wire_find (message, CLOCK_ID).value;
  guint64 unit_ns = trc_wire_find (message, CLOCK_UNIT).value;
  gboolean is_incremental = is_private (id) && trc_wire_find (message, CLOCK_IS_INCREMENTAL).value;
  TrcPerfettoClock *clock = trc_perfetto_clocks_get (self, sequence, id);

  unit_ns = MAX (unit_ns, 1);

  /* Earlier timestamps keep their meaning. Steps from an unknown start never get one. */
  if (is_private (id) &&
      (clock->is_incremental != is_incremental || (clock->is_defined && clock->unit_ns != unit_ns)))
    clock = add_clock (self, clock->key);

  if (!clock->is_defined)
    clock->unit_ns = unit_ns;
  clock->is_defined = TRUE;
  clock->is_incremental = is_incremental;
  clock->latest = trc_wire_find (message, CLOCK_READING).value;
  add_reading (self, clock, clock->latest);
}

void
trc_perfetto_clocks_add_snapshot (TrcPerfettoClocks *self, guint32 sequence, TrcWire snapshot)
{
  for (TrcWireField field; trc_wire_next (&snapshot, &field);)
    if (field.number == SNAPSHOT_CLOCK)
      define_clock (self, sequence, field.bytes);
    else if (field.number == SNAPSHOT_MAIN_CLOCK && self->main_id == 0 &&
             field.value < FIRST_PRIVATE_ID)
      self->main_id = (guint32) field.value;

  add_reading (self, NULL, 0);
}

void
trc_perfetto_clocks_tie_ftrace (TrcPerfettoClocks *self, guint64 ftrace_ns, guint64 boot_ns)
{
  add_reading (self, trc_perfetto_clocks_get (self, 0, TRC_CLOCK_FTRACE), ftrace_ns);
  add_reading (self, trc_perfetto_clocks_get (self, 0, TRC_CLOCK_BOOTTIME), boot_ns);
  add_reading (self, NULL, 0);
}

guint64
trc_perfetto_clock_advance (TrcPerfettoClock *self, guint64 timestamp)
{
  return self->is_incremental ? self->latest += timestamp : timestamp;
}

gboolean
trc_perfetto_clock_is_incremental (const TrcPerfettoClock *self)
{
  return self->is_incremental;
}

guint32
trc_perfetto_clock_use (TrcPerfettoClock *self)
{
  self->is_used = TRUE;
  return self->number;
}

const TrcPerfettoClock *
trc_perfetto_clocks_get_by_number (const TrcPerfettoClocks *self, guint32 number)
{
  return number != 0 ? self->all->pdata[number - 1] : NULL;
}

gint64
trc_perfetto_clock_convert (const TrcPerfettoClock *self, guint64 reading)
{
  const Step *step;
  gint64 time_ns;

  if (self->steps->len == 0)
    return TRC_TIME_NONE;

  step = TRC_FIND_LATEST (self->steps, Step, reading);
  if (step == NULL)
    step = &g_array_index (self->steps, Step, 0);

  if (__builtin_mul_overflow ((gint64) (reading - step->reading), self->unit_ns, &time_ns) ||
      __builtin_add_overflow (time_ns, step->time_ns, &time_ns) || !trc_time_is_valid (time_ns))
    return TRC_TIME_NONE;

  return time_ns;
}

TrcPerfettoStretch
trc_perfetto_clock_get_stretch (const TrcPerfettoClock *self, guint64 reading)
{
  const Step *step = TRC_FIND_LATEST (self->steps, Step, reading);
  const Step *last = &g_array_index (self->steps, Step, self->steps->len - 1);
  guint64 n_valid;

  if (step == NULL)
    return (TrcPerfettoStretch){ self };

  n_valid = (guint64) (TRC_TIME_LIMIT - step->time_ns) / self->unit_ns;
  return (TrcPerfettoStretch){ self, step->reading,
                               MIN (n_valid,
                                    (step < last ? step[1].reading : G_MAXUINT64) - step->reading),
                               self->unit_ns, step->time_ns };
}

static void
add_step (TrcPerfettoClock *clock, const TrcPerfettoClock *root, guint round, Step step)
{
  clock->round = round;
  clock->root = root;
  g_array_append_val (clock->steps, step);
}

/* Gives a step to each clock of a snapshot, if another of them was resolved in an earlier round. */
static gboolean
tie_snapshot (const Reading *readings, guint round)
{
  const Reading *known = NULL;
  gboolean ties_any = FALSE;
  gint64 time_ns;

  for (const Reading *each = readings; each->clock != NULL; each++)
    if (each->clock->round != 0 &&
        each->clock->round < (known != NULL ? known->clock->round : round))
      known = each;

  time_ns =
      known != NULL ? trc_perfetto_clock_convert (known->clock, known->reading) : TRC_TIME_NONE;

  for (const Reading *each = readings; each->clock != NULL && time_ns != TRC_TIME_NONE; each++)
    if (each->clock->round == 0 || each->clock->round == round)
      {
        add_step (each->clock, known->clock->root, round, (Step){ each->reading, time_ns });
        ties_any = TRUE;
      }

  return ties_any;
}

static int
compare_steps (gconstpointer data_a, gconstpointer data_b)
{
  const Step *a = data_a, *b = data_b;

  return (a->reading > b->reading) - (a->reading < b->reading);
}

static gboolean
tie_snapshots (TrcPerfettoClocks *self, guint round)
{
  const Reading *readings = (Reading *) self->readings->data;
  gboolean ties_any = FALSE;

  for (guint i = 0; i < self->readings->len; i++)
    if (i == 0 || readings[i - 1].clock == NULL)
      ties_any |= tie_snapshot (&readings[i], round);

  for (guint i = 0; i < self->all->len; i++)
    if (((TrcPerfettoClock *) self->all->pdata[i])->round == round)
      g_array_sort (((TrcPerfettoClock *) self->all->pdata[i])->steps, compare_steps);

  return ties_any;
}

/* Finds a clock that is tied to none so far, and whose own readings will have to do. */
static TrcPerfettoClock *
find_root (const TrcPerfettoClocks *self)
{
  TrcPerfettoClock *best = NULL;

  for (guint i = 0; i < self->all->len; i++)
    {
      TrcPerfettoClock *clock = self->all->pdata[i];

      if (clock->round == 0 && (clock->is_defined || !is_private ((guint32) clock->key)) &&
          (best == NULL || (best->key != TRC_CLOCK_MONOTONIC &&
                            (clock->key == TRC_CLOCK_MONOTONIC || clock->key < best->key))))
        best = clock;
    }

  return best;
}

gboolean
trc_perfetto_clocks_resolve (TrcPerfettoClocks *self)
{
  TrcPerfettoClock *root =
      trc_perfetto_clocks_get (self, 0, self->main_id != 0 ? self->main_id : TRC_CLOCK_BOOTTIME);
  const TrcPerfettoClock *shared_root = NULL;

  for (guint round = 1; root != NULL && round < MAX_ROUNDS; root = find_root (self))
    {
      add_step (root, root, round++, (Step){ 0, 0 });
      while (round < MAX_ROUNDS && tie_snapshots (self, round))
        round++;
    }

  for (guint i = 0; i < self->all->len; i++)
    {
      const TrcPerfettoClock *clock = self->all->pdata[i];

      if (!clock->is_used || clock->root == NULL)
        continue;
      if (shared_root != NULL && shared_root != clock->root)
        return FALSE;
      shared_root = clock->root;
    }

  return TRUE;
}
