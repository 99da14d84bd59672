#include "formats/sysprof/trc-sysprof-counters-private.h"

#include "base/trc-workers.h"

struct _TrcSysprofCounters
{
  GHashTable *all;         /* A set of TrcSysprofCounter. */
  GHashTable *first_by_id; /* Over all processes. */
  GHashTable *pids;        /* Those that defined any. */
  GHashTable *borrowers;   /* The pids that set counters without having defined any. */
  GHashTable *missed_ids;  /* Those that a set had, and that were not defined for it. */
  TrcLock lock;
};

static guint
hash_counter (gconstpointer data)
{
  const TrcSysprofCounter *self = data;

  return (guint) self->pid * 0x9e3779b1u + self->counter.id;
}

static gboolean
counters_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcSysprofCounter *a = data_a, *b = data_b;

  return a->pid == b->pid && a->counter.id == b->counter.id;
}

TrcSysprofCounters *
trc_sysprof_counters_new (void)
{
  TrcSysprofCounters *self = g_new0 (TrcSysprofCounters, 1);

  self->all = g_hash_table_new_full (hash_counter, counters_equal, g_free, NULL);
  self->first_by_id = g_hash_table_new (NULL, NULL);
  self->pids = g_hash_table_new (NULL, NULL);
  self->borrowers = g_hash_table_new (NULL, NULL);
  self->missed_ids = g_hash_table_new (NULL, NULL);
  trc_lock_init (&self->lock);
  return self;
}

void
trc_sysprof_counters_free (TrcSysprofCounters *self)
{
  g_hash_table_unref (self->all);
  g_hash_table_unref (self->first_by_id);
  g_hash_table_unref (self->pids);
  g_hash_table_unref (self->borrowers);
  g_hash_table_unref (self->missed_ids);
  trc_lock_clear (&self->lock);
  g_free (self);
}

gboolean
trc_sysprof_counters_define (TrcSysprofCounters *self, const TrcCaptureFrame *frame)
{
  TRC_HOLD (&self->lock);
  gboolean revises = FALSE;

  for (gsize i = 0; i < trc_capture_frame_get_n_counters (frame); i++)
    {
      TrcSysprofCounter probe = { frame->pid, trc_capture_frame_get_counter (frame, i) };
      gpointer id = GUINT_TO_POINTER (probe.counter.id);
      TrcSysprofCounter *definition;

      if (g_hash_table_contains (self->all, &probe))
        continue;

      revises |= g_hash_table_contains (self->missed_ids, id);
      revises |= g_hash_table_remove (self->borrowers, GINT_TO_POINTER (frame->pid));
      definition = g_memdup2 (&probe, sizeof probe);
      g_hash_table_add (self->all, definition);
      g_hash_table_add (self->pids, GINT_TO_POINTER (frame->pid));
      if (!g_hash_table_contains (self->first_by_id, id))
        g_hash_table_insert (self->first_by_id, id, definition);
    }

  return revises;
}

const TrcSysprofCounter *
trc_sysprof_counters_lookup (TrcSysprofCounters *self, gint32 pid, guint32 id)
{
  TRC_HOLD (&self->lock);

  if (id == 0)
    return NULL;
  if (!g_hash_table_contains (self->pids, GINT_TO_POINTER (pid)))
    return g_hash_table_lookup (self->first_by_id, GUINT_TO_POINTER (id));

  return g_hash_table_lookup (self->all, &(TrcSysprofCounter){ .pid = pid, .counter.id = id });
}

gboolean
trc_sysprof_counters_note_set (TrcSysprofCounters *self, const TrcCaptureFrame *frame)
{
  gboolean borrows = !g_hash_table_contains (self->pids, GINT_TO_POINTER (frame->pid));

  if (borrows)
    g_hash_table_add (self->borrowers, GINT_TO_POINTER (frame->pid));

  for (gsize i = 0; i < trc_capture_frame_get_n_slots (frame); i++)
    {
      guint32 id = trc_capture_frame_get_slot (frame, i).id;

      if (trc_sysprof_counters_lookup (self, frame->pid, id) == NULL)
        {
          g_hash_table_add (self->missed_ids, GUINT_TO_POINTER (id));
          return i == 0 ? id != 0 : borrows;
        }
    }

  return borrows && trc_capture_frame_get_n_slots (frame) > 0;
}

static gboolean
starts_with (TrcCaptureText text, const char *prefix)
{
  return text.length >= strlen (prefix) && memcmp (text.data, prefix, strlen (prefix)) == 0;
}

const char *
trc_sysprof_counter_get_unit (const TrcCaptureCounter *counter)
{
  static const struct
  {
    const char *category, *name, *unit;
  } units[] = {
    { "CPU Percent", "", "%" },     { "CPU Frequency", "", "%" },   { "Memory", "", "B" },
    { "Network", "RX Bytes", "B" }, { "Network", "TX Bytes", "B" }, { "GJS", "GC bytes", "B" },
    { "GJS", "Malloc bytes", "B" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (starts_with (counter->category, units[i].category) &&
        starts_with (counter->name, units[i].name))
      return units[i].unit;

  return "";
}
