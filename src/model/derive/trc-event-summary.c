#include "model/derive/trc-event-summary.h"

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "ir/trc-source.h"

#define NEVER G_MAXINT64

/* A part needs arrays as long as the signatures, so it must have many more events than that. */
#define MIN_PART_LENGTH 65536
#define EVENTS_PER_SIGNATURE 16
#define MAX_PARTS 16

/* When the events of one signature, or of one trace, happened. The ends that files state are often
 * missing or wrong. */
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
  const TrcEventSummary *summary;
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
  const TrcEventSummary *self = measuring->summary;
  const GPtrArray *signatures = self->store->signatures;
  g_autofree Extent *extents = g_new (Extent, signatures->len);
  g_autofree guint *counts = g_new0 (guint, signatures->len);
  TrcRun chunks = trc_event_summary_get_chunks (self, part);

  for (guint i = 0; i < signatures->len; i++)
    extents[i] = new_extent (((const TrcSignature *) signatures->pdata[i])->stream->trace);

  for (guint i = chunks.first; i < chunks.end; i++)
    measure_chunk (self->store->chunks[i], i, trc_event_summary_get_first_slot (self, i), extents,
                   counts);

  for (guint i = 0; i < signatures->len; i++)
    {
      measuring->by_part_and_signature[(gsize) part * signatures->len + i] = extents[i];
      self->counts_by_part[(gsize) part * signatures->len + i] = counts[i];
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
  /* If all that there is to show is early, it is the stated start that is wrong. */
  if (trace->first_captured_ns == NEVER || (trace->shows_any && !trace->shows_captured))
    return trace->first_ns;

  return trace->first_captured_ns;
}

static guint
count_parts (const TrcStore *store, const TrcEventSummary *earlier)
{
  guint n_new = store->n_events - (earlier != NULL ? earlier->store->n_events : 0);
  gsize n_parts = n_new / (MIN_PART_LENGTH + (gsize) EVENTS_PER_SIGNATURE * store->signatures->len);

  return (guint) CLAMP (n_parts, 1, MAX_PARTS);
}

static Extent *
get_extent (TrcEventSummary *self, const TrcEventSummary *earlier, TrcTrace *trace)
{
  Extent *extent = g_hash_table_lookup (self->extents, trace);

  if (extent == NULL)
    {
      const Extent *before = earlier != NULL ? g_hash_table_lookup (earlier->extents, trace) : NULL;

      extent = g_new (Extent, 1);
      *extent = before != NULL ? *before : new_extent (trace);
      g_hash_table_insert (self->extents, trace, extent);
    }

  return extent;
}

TrcEventSummary *
trc_event_summary_new (const TrcEventSummary *earlier, TrcStore *store, const TrcRoleTable *roles)
{
  TRC_MARK_BLOCK ("Measure");
  guint n_signatures = store->signatures->len, n_parts = count_parts (store, earlier);
  g_autofree Extent *by_part_and_signature = g_new (Extent, (gsize) n_parts * n_signatures);
  TrcEventSummary *self = g_new (TrcEventSummary, 1);

  *self = (TrcEventSummary){
    .store = trc_store_ref (store),
    .first_new_event = earlier != NULL ? trc_store_get_end (earlier->store) : 0,
    .roles = g_new (const TrcRole *, n_signatures),
    .counts = g_new0 (guint, n_signatures),
    .new_counts = g_new0 (guint, n_signatures),
    .n_parts = n_parts,
    .counts_by_part = g_new (guint, (gsize) n_parts * n_signatures),
    .extents = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
  trc_run_jobs (n_parts, measure_part, &(Measuring){ self, by_part_and_signature }, NULL);

  for (guint i = 0; i < n_signatures; i++)
    {
      const TrcSignature *signature = store->signatures->pdata[i];
      Extent *extent = get_extent (self, earlier, signature->stream->trace);

      self->roles[i] = trc_role_table_lookup (roles, signature);
      for (guint part = 0; part < n_parts; part++)
        {
          add_to_trace (extent, &by_part_and_signature[(gsize) part * n_signatures + i],
                        self->roles[i]->type);
          self->new_counts[i] += trc_event_summary_get_part_counts (self, part)[i];
        }

      self->counts[i] = self->new_counts[i];
      if (earlier != NULL && i < earlier->store->signatures->len)
        self->counts[i] += earlier->counts[i];
    }

  return self;
}

void
trc_event_summary_free (TrcEventSummary *self)
{
  g_hash_table_unref (self->extents);
  g_free (self->counts_by_part);
  g_free (self->new_counts);
  g_free (self->counts);
  g_free (self->roles);
  trc_store_unref (self->store);
  g_free (self);
}

GHashTable *
trc_event_summary_list_times (const TrcEventSummary *self, TrcProblems *problems)
{
  GHashTable *times = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GHashTableIter iter;
  gpointer trace;
  const Extent *extent;

  g_hash_table_iter_init (&iter, self->extents);
  while (g_hash_table_iter_next (&iter, &trace, (gpointer *) &extent))
    {
      TrcRange own = { get_begin (extent), extent->last_ns };

      if (own.begin_ns != NEVER)
        g_hash_table_insert (times, trace, g_memdup2 (&own, sizeof own));
      if (extent->n_long_before > 0 && own.begin_ns >= extent->capture_begin_ns)
        trc_report_at_event (
            problems, self->store, extent->first_long_before,
            (TrcProblem){ .description = _ ("A time lies before the start of the recording"),
                          .count = extent->n_long_before,
                          .is_notice = TRUE });
    }

  return times;
}

GArray *
trc_event_summary_list_new (const TrcEventSummary *self, TrcRoleType role)
{
  g_autofree gboolean *wanted = g_new (gboolean, self->store->signatures->len);
  guint n_wanted = 0;
  GArray *events;

  for (guint signature = 0; signature < self->store->signatures->len; signature++)
    {
      wanted[signature] = self->roles[signature]->type == role;
      n_wanted += wanted[signature] ? self->new_counts[signature] : 0;
    }

  events = g_array_sized_new (FALSE, FALSE, sizeof (TrcEventId), n_wanted);
  for (guint i = self->first_new_event >> TRC_CHUNK_BITS;
       i < self->store->n_chunks && events->len < n_wanted; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = trc_event_summary_get_first_slot (self, i); slot < chunk.length; slot++)
        if (wanted[chunk.signature_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);
    }

  return events;
}

void
trc_report_at_event (TrcProblems *problems,
                     const TrcStore *store,
                     TrcEventId event,
                     TrcProblem problem)
{
  const TrcTrace *trace = trc_store_get_signature (store, event)->stream->trace;

  problem.file = trace->name;
  problem.first_offset = trace->source != NULL && trace->source->format->locates_by_offset
                             ? trc_store_get_locator (store, event)
                             : TRC_OFFSET_NONE;
  trc_problems_add_copy (problems, &problem);
}
