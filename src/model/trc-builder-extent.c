/* Finds where a trace begins and ends. The ends that files state are often missing or wrong. */

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "model/trc-builder-private.h"

#define NEVER G_MAXINT64

/* Of the events of one signature, or of one trace. */
typedef struct
{
  gint64 capture_begin_ns;
  gint64 first_ns;
  gint64 first_captured_ns;
  gint64 last_ns;
  gboolean shows_any;
  gboolean shows_captured;
  guint n_long_before; /* Events that were over long before the capture began. */
  TrcEventId first_long_before;
} Extent;

static Extent
new_extent (const TrcTrace *trace)
{
  return (Extent){ trace->capture_begin_ns, NEVER, NEVER, TRC_TIME_NONE, FALSE, FALSE, 0,
                   TRC_EVENT_NONE };
}

typedef struct
{
  const TrcBuilder *builder;
  Extent *by_part_and_signature;
} Measuring;

static void
measure_chunk (TrcChunk chunk, guint index, guint first_slot, Extent *extents, guint *counts)
{
  for (guint slot = first_slot; slot < chunk.length; slot++)
    {
      guint32 signature = chunk.signature_ids[slot];
      Extent *extent = &extents[signature];
      gint64 time_ns = chunk.times_ns[slot];

      if (time_ns == TRC_TIME_NONE)
        continue;

      counts[signature]++;
      extent->last_ns = MAX (extent->last_ns, time_ns + trc_chunk_get_duration (&chunk, slot));

      if (G_UNLIKELY (time_ns < extent->first_captured_ns))
        {
          extent->first_ns = MIN (extent->first_ns, time_ns);
          if (time_ns >= extent->capture_begin_ns)
            extent->first_captured_ns = time_ns;
          else if (extent->capture_begin_ns - time_ns - trc_chunk_get_duration (&chunk, slot) >
                       TRC_CAPTURE_SLACK_NS &&
                   extent->n_long_before++ == 0)
            extent->first_long_before = trc_event_id_new (index, slot);
        }
    }
}

/* It works on arrays of its own, since the parts of a shared one could meet in a cache line. */
static void
measure_part (guint part, gpointer user_data)
{
  const Measuring *measuring = user_data;
  const TrcBuilder *self = measuring->builder;
  const GPtrArray *signatures = self->store->signatures;
  g_autofree Extent *extents = g_new (Extent, signatures->len);
  g_autofree guint *counts = g_new0 (guint, signatures->len);
  TrcRun chunks = trc_builder_get_chunks (self, part);

  for (guint i = 0; i < signatures->len; i++)
    extents[i] = new_extent (((const TrcSignature *) signatures->pdata[i])->stream->trace);

  for (guint i = chunks.first; i < chunks.end; i++)
    measure_chunk (self->store->chunks[i], i, trc_builder_get_first_slot (self, i), extents,
                   counts);

  for (guint i = 0; i < signatures->len; i++)
    {
      measuring->by_part_and_signature[(gsize) part * signatures->len + i] = extents[i];
      trc_builder_get_part_counts (self, part)[i] = counts[i];
    }
}

static void
add_to_trace (Extent *trace, const Extent *signature, TrcRoleType role)
{
  gboolean is_shown = role != TRC_ROLE_NONE && role != TRC_ROLE_PROCESS_NAME;

  trace->first_ns = MIN (trace->first_ns, signature->first_ns);
  trace->first_captured_ns = MIN (trace->first_captured_ns, signature->first_captured_ns);
  trace->last_ns = MAX (trace->last_ns, signature->last_ns);
  trace->shows_any |= is_shown && signature->first_ns != NEVER;
  trace->shows_captured |= is_shown && signature->first_captured_ns != NEVER;
  if (!is_shown)
    return;

  trace->n_long_before += signature->n_long_before;
  trace->first_long_before = MIN (trace->first_long_before, signature->first_long_before);
}

static gint64
get_begin (const Extent *trace)
{
  /* If all that there is to show is early, it is the capture's own stamp that is wrong. */
  if (trace->first_captured_ns == NEVER || (trace->shows_any && !trace->shows_captured))
    return trace->first_ns;

  return trace->first_captured_ns;
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  return (((const TrcRange *) a)->begin_ns > ((const TrcRange *) b)->begin_ns) -
         (((const TrcRange *) a)->begin_ns < ((const TrcRange *) b)->begin_ns);
}

static void
merge_losses (const GArray *messages, GArray *ranges)
{
  guint n_kept = 0;

  for (guint i = 0; i < messages->len; i++)
    {
      const TrcMessage *loss = &g_array_index (messages, TrcMessage, i);

      if (loss->time_ns != TRC_TIME_NONE)
        g_array_append_vals (ranges,
                             &(TrcRange){ loss->time_ns, loss->time_ns + loss->duration_ns }, 1);
    }

  g_array_sort (ranges, compare_ranges);

  for (guint i = 0; i < ranges->len; i++)
    {
      TrcRange *all = (TrcRange *) ranges->data;

      if (n_kept > 0 && all[i].begin_ns <= all[n_kept - 1].end_ns)
        all[n_kept - 1].end_ns = MAX (all[n_kept - 1].end_ns, all[i].end_ns);
      else
        all[n_kept++] = all[i];
    }

  g_array_set_size (ranges, n_kept);
}

void
trc_builder_measure (TrcBuilder *self)
{
  TRC_MARK_BLOCK ("Measure");
  const GPtrArray *signatures = self->store->signatures;
  GHashTable *by_trace = self->model->extents;
  g_autofree Extent *by_part_and_signature =
      g_new (Extent, (gsize) self->n_parts * signatures->len);
  GHashTableIter iter;
  gpointer key;
  Extent *extent;

  trc_run_jobs (self->n_parts, measure_part, &(Measuring){ self, by_part_and_signature }, NULL);

  for (guint i = 0; i < signatures->len; i++)
    {
      TrcTrace *trace = ((const TrcSignature *) signatures->pdata[i])->stream->trace;

      extent = g_hash_table_lookup (by_trace, trace);
      if (extent == NULL)
        {
          const Extent *earlier =
              self->earlier != NULL ? g_hash_table_lookup (self->earlier->extents, trace) : NULL;

          extent = g_new (Extent, 1);
          *extent = earlier != NULL ? *earlier : new_extent (trace);
          g_hash_table_insert (by_trace, trace, extent);
        }

      self->counts[i] = trc_builder_count_earlier (self, i);
      for (guint part = 0; part < self->n_parts; part++)
        {
          add_to_trace (extent, &by_part_and_signature[(gsize) part * signatures->len + i],
                        self->roles[i]->type);
          self->counts[i] += trc_builder_get_part_counts (self, part)[i];
        }
    }

  g_hash_table_iter_init (&iter, by_trace);
  while (g_hash_table_iter_next (&iter, &key, (gpointer *) &extent))
    {
      TrcRange own = { get_begin (extent), extent->last_ns };

      if (own.begin_ns != NEVER)
        g_hash_table_insert (self->model->trace_times, key, g_memdup2 (&own, sizeof own));
      if (extent->n_long_before > 0 && own.begin_ns >= extent->capture_begin_ns)
        trc_builder_report (
            self, extent->first_long_before,
            (TrcProblem){ .description = _ ("A time lies before the start of the recording"),
                          .count = extent->n_long_before,
                          .is_notice = TRUE });
    }

  merge_losses (self->store->losses, self->model->losses);

  trc_builder_set_times (self);
  self->model->marks.end_ns = self->model->time.end_ns;
}
