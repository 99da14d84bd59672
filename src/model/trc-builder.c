/* The steps that derive a model. */

#include <glib/gi18n.h>

#include "model/trc-builder-private.h"

/* A part needs arrays as long as the signatures, so it must have many more events than that. */
#define MIN_PART_LENGTH 65536
#define EVENTS_PER_SIGNATURE 16
#define MAX_PARTS 16

GArray *
trc_builder_list_events (const TrcBuilder *self, TrcRoleType role)
{
  g_autofree gboolean *wanted = g_new (gboolean, self->store->signatures->len);
  guint n_wanted = 0;
  GArray *events;

  for (guint signature = 0; signature < self->store->signatures->len; signature++)
    {
      wanted[signature] = self->roles[signature]->type == role;
      n_wanted += wanted[signature]
                      ? self->counts[signature] - trc_builder_count_earlier (self, signature)
                      : 0;
    }

  events = g_array_sized_new (FALSE, FALSE, sizeof (TrcEventId), n_wanted);
  for (guint i = self->first_event >> TRC_CHUNK_BITS;
       i < self->store->n_chunks && events->len < n_wanted; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = trc_builder_get_first_slot (self, i); slot < chunk.length; slot++)
        if (wanted[chunk.signature_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);
    }

  return events;
}

static TrcModel *
new_empty_model (TrcStore *store, TrcRoleTable *roles, TrcRules *rules)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  model->marks =
      (TrcMarks){ trc_store_ref (store), g_array_new (FALSE, FALSE, sizeof (TrcDerivedMark)) };
  model->roles = trc_role_table_ref (roles);
  model->rules = rules != NULL ? trc_rules_ref (rules) : trc_rules_new ("", NULL);
  model->trace_times = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  model->problems = trc_problems_new ();
  model->losses = g_array_new (FALSE, FALSE, sizeof (TrcRange));
  model->stray_ends = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  model->flows = g_array_new (FALSE, FALSE, sizeof (TrcFlow));
  model->processes = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_process_free);
  model->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_thread_free);
  model->rows = g_ptr_array_new ();
  model->lanes = g_array_new (FALSE, FALSE, sizeof (TrcLaneEntry));
  model->counts = g_new0 (guint, store->signatures->len);
  model->extents = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  model->namings = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  return model;
}

/* A new state of the store, with the same events, knows the signatures that derived marks have
 * added. */
static void
take_in_new_signatures (TrcModel *model)
{
  g_autoptr (GPtrArray) no_segments = g_ptr_array_new ();
  g_autoptr (TrcStore) old = model->marks.store;

  model->marks.store = trc_store_new (old, old->catalog, old->sources, no_segments, NULL);
}

static void
report_stray_ends (TrcBuilder *self)
{
  const GArray *events = self->model->stray_ends;

  for (guint i = 0; i < events->len; i++)
    trc_builder_report (
        self, g_array_index (events, TrcEventId, i),
        (TrcProblem){ .description = _ ("A span ends that did not begin in the trace"),
                      .count = 1,
                      .is_notice = TRUE,
                      .is_minor = TRUE });
}

static guint
count_parts (const TrcStore *store, const TrcModel *earlier)
{
  guint n_new = store->n_events - (earlier != NULL ? earlier->marks.store->n_events : 0);
  gsize n_parts = n_new / (MIN_PART_LENGTH + (gsize) EVENTS_PER_SIGNATURE * store->signatures->len);

  return (guint) CLAMP (n_parts, 1, MAX_PARTS);
}

/* Returns NULL if cancelled, or if there is an @earlier and a story has begun since. */
static TrcModel *
build (const TrcModel *earlier,
       TrcStore *store,
       TrcRoleTable *roles,
       TrcRules *rules,
       TrcProgress *progress,
       GCancellable *cancellable)
{
  g_autoptr (TrcModel) model = new_empty_model (store, roles, rules);
  g_autoptr (GHashTable) bins = trc_builder_bins_new ();
  g_autoptr (GHashTable) processes = trc_builder_processes_new ();
  g_autoptr (TrcThreadTable) thread_table = trc_thread_table_new ();
  g_autoptr (GHashTable) threads = trc_builder_threads_new ();
  g_autoptr (GHashTable) counters = trc_builder_counters_new ();
  g_autofree const TrcRole **roles_by_signature = g_new (const TrcRole *, store->signatures->len);
  g_autofree guint8 *is_taken = g_new0 (guint8, store->signatures->len);
  guint n_parts = count_parts (store, earlier);
  g_autofree guint *counts_by_part = g_new (guint, (gsize) n_parts * store->signatures->len);
  TrcBuilder builder = { model,
                         store,
                         progress,
                         cancellable,
                         roles_by_signature,
                         model->counts,
                         is_taken,
                         n_parts,
                         counts_by_part,
                         bins,
                         processes,
                         thread_table,
                         threads,
                         counters,
                         earlier,
                         earlier != NULL ? trc_store_get_end (earlier->marks.store) : 0 };

  trc_progress_begin_stage (progress, TRC_STAGE_INDEXING, store->n_events);

  for (guint i = 0; i < store->signatures->len; i++)
    roles_by_signature[i] = trc_role_table_lookup (roles, store->signatures->pdata[i]);

  trc_builder_measure (&builder);
  trc_builder_tell_story (&builder);
  if (model->has_story && earlier != NULL)
    return NULL;

  report_stray_ends (&builder);
  if (model->has_story)
    take_in_new_signatures (model);
  trc_builder_fill_rows (&builder);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  trc_builder_name_processes (&builder);
  trc_builder_arrange (&builder);
  trc_builder_finish_threads (&builder);
  trc_builder_attach_flows (&builder);
  trc_progress_advance (progress, store->n_events);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&model);
}

TrcModel *
trc_model_derive (TrcStore *store,
                  TrcRoleTable *roles,
                  TrcRules *rules,
                  TrcProgress *progress,
                  GCancellable *cancellable)
{
  return build (NULL, store, roles, rules, progress, cancellable);
}

TrcModel *
trc_model_extend (const TrcModel *earlier,
                  TrcStore *store,
                  TrcProgress *progress,
                  GCancellable *cancellable)
{
  TrcModel *model = earlier->has_story ? NULL
                                       : build (earlier, store, earlier->roles, earlier->rules,
                                                progress, cancellable);

  if (model != NULL || g_cancellable_is_cancelled (cancellable))
    return model;

  return build (NULL, store, earlier->roles, earlier->rules, progress, cancellable);
}
