/* Derives a model: finds the row of each event, and fills the rows on all cores. */

#include "model/trc-builder-private.h"

/* A row, and the marks that are to go into it. */
typedef struct
{
  const TrcTrack *track;
  gint64 pid;
  TrcRowType type;
  gboolean of_states;
  gboolean is_async;

  TrcRow *row;
  const TrcRow *earlier; /* The row that it extends, or NULL. */
  TrcMarkId *ids;
  guint length;
} Bin;

typedef struct
{
  TrcBuilder *builder;
  GPtrArray *bins;
  Bin **bins_by_tag;
} Filling;

GArray *
trc_builder_list_events (const TrcBuilder *self, TrcRoleType role)
{
  g_autofree gboolean *wanted = g_new (gboolean, self->store->tags->len);
  guint n_wanted = 0;
  GArray *events;

  for (guint tag = 0; tag < self->store->tags->len; tag++)
    {
      wanted[tag] = self->roles[tag]->type == role;
      n_wanted += wanted[tag] ? self->counts[tag] - trc_builder_count_earlier (self, tag) : 0;
    }

  events = g_array_sized_new (FALSE, FALSE, sizeof (TrcEventId), n_wanted);
  for (guint i = self->first_event >> TRC_CHUNK_BITS;
       i < self->store->n_chunks && events->len < n_wanted; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = trc_builder_get_first_slot (self, i); slot < chunk.length; slot++)
        if (wanted[chunk.tag_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);
    }

  return events;
}

static gboolean
get_row_type (TrcRoleType role, TrcRowType *type)
{
  *type = role == TRC_ROLE_SPAN ? TRC_ROW_MARKS : TRC_ROW_EVENTS;
  return role == TRC_ROLE_SPAN || role == TRC_ROLE_LOG || role == TRC_ROLE_STACK_SAMPLE ||
         role == TRC_ROLE_OCCURRENCE;
}

static void
free_bin (gpointer data)
{
  g_free (((Bin *) data)->ids);
  g_free (data);
}

/* A thread has one row whatever it is called, and a second for its states. */
static guint
hash_bin (gconstpointer data)
{
  const Bin *bin = data;

  return bin->track->tid != TRC_ID_NONE
             ? (guint) (trc_key_add ((guint64) bin->pid, (guint64) bin->track->tid) >> 32)
             : bin->track->id;
}

static gboolean
bins_equal (gconstpointer data_a, gconstpointer data_b)
{
  const Bin *a = data_a, *b = data_b;
  gboolean same_thread = a->track->tid != TRC_ID_NONE && a->track->tid == b->track->tid &&
                         a->pid == b->pid &&
                         a->track->trace->outermost == b->track->trace->outermost;

  return (a->track == b->track || same_thread) && a->type == b->type &&
         a->of_states == b->of_states && a->is_async == b->is_async;
}

const TrcRow *
trc_builder_find_row (TrcBuilder *self, const TrcTag *tag)
{
  const Bin *bin = g_hash_table_lookup (
      self->bins, &(Bin){ tag->track, trc_builder_get_pid (self, tag->track), TRC_ROW_MARKS });

  return bin != NULL ? bin->row : NULL;
}

/* Returns how many marks, or instants on a row of events, each tag has. */
static guint *
count_marks (const TrcBuilder *self)
{
  const TrcMarks *marks = &self->model->marks;
  guint *counts = g_new0 (guint, marks->store->tags->len);
  TrcRowType type;

  for (guint i = 0; i < self->store->tags->len; i++)
    counts[i] =
        !self->is_taken[i] && get_row_type (self->roles[i]->type, &type) ? self->counts[i] : 0;
  for (guint i = 0; i < marks->derived->len; i++)
    counts[trc_marks_get_tag_id (marks, TRC_MARK_DERIVED | i)]++;

  return counts;
}

static void
add_rows (Filling *filling)
{
  TrcBuilder *self = filling->builder;
  const GPtrArray *tags = self->model->marks.store->tags;

  g_autofree guint *counts = count_marks (self);

  for (guint i = 0; i < tags->len; i++)
    if (counts[i] > 0 && ((const TrcTag *) tags->pdata[i])->track->tid != TRC_ID_NONE)
      trc_builder_note_thread (self, tags->pdata[i], counts[i]);

  for (guint i = 0; i < tags->len; i++)
    {
      const TrcTag *tag = tags->pdata[i];
      Bin probe = { tag->track, trc_builder_get_pid (self, tag->track), TRC_ROW_MARKS,
                    tag->track->tid != TRC_ID_NONE &&
                        trc_model_get_kind (self->model, tag) == TRC_MARK_SCHEDULER,
                    trc_tag_is_async (tag) };
      Bin *bin;

      if (counts[i] == 0)
        continue;
      if (tag->role_variant < TRC_DERIVED_VARIANT)
        get_row_type (self->roles[i]->type, &probe.type);

      bin = g_hash_table_lookup (self->bins, &probe);
      if (bin == NULL)
        {
          bin = g_memdup2 (&probe, sizeof probe);
          bin->row = trc_builder_add_row (self, tag, probe.type, probe.of_states);
          bin->row->is_async = probe.is_async;
          bin->row->is_of_display = trc_model_get_kind (self->model, tag) == TRC_MARK_DISPLAY;
          g_hash_table_add (self->bins, bin);
          g_ptr_array_add (filling->bins, bin);
        }

      if (trc_builder_count_earlier (self, i) > 0)
        bin->earlier = self->earlier->rows_by_tag[i];

      bin->length += counts[i] - trc_builder_count_earlier (self, i);
      bin->row->n_names++;
      bin->row->cpu = MAX (bin->row->cpu, tag->cpu);
      filling->bins_by_tag[i] = bin;
      self->model->rows_by_tag[i] = bin->row;
    }
}

/* The ids come out rising in each bin, which is how marks that begin together stay in order. */
static void
fill_bins (Filling *filling)
{
  const TrcBuilder *self = filling->builder;
  const TrcMarks *marks = &self->model->marks;

  for (guint i = 0; i < filling->bins->len; i++)
    {
      Bin *bin = filling->bins->pdata[i];

      bin->ids = g_new (TrcMarkId, bin->length);
      bin->length = 0;
    }

  for (guint i = self->first_event >> TRC_CHUNK_BITS;
       i < self->store->n_chunks && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = trc_builder_get_first_slot (self, i); slot < chunk.length; slot++)
        {
          Bin *bin = filling->bins_by_tag[chunk.tag_ids[slot]];

          if (bin != NULL && chunk.times_ns[slot] != TRC_TIME_NONE)
            bin->ids[bin->length++] = trc_event_id_new (i, slot);
        }
    }

  for (TrcMarkId id = TRC_MARK_DERIVED; id < TRC_MARK_DERIVED + marks->derived->len; id++)
    {
      Bin *bin = filling->bins_by_tag[trc_marks_get_tag_id (marks, id)];

      bin->ids[bin->length++] = id;
    }
}

static int
compare_bins (gconstpointer a, gconstpointer b)
{
  guint length_a = (*(Bin *const *) a)->length, length_b = (*(Bin *const *) b)->length;

  return (length_a < length_b) - (length_a > length_b);
}

/* The first job finishes the counters, and is the only one that may add rows and processes. */
static void
run_job (guint index, gpointer user_data)
{
  Filling *filling = user_data;
  TrcBuilder *self = filling->builder;
  Bin *bin;

  if (index == 0)
    {
      trc_builder_finish_counters (self);
      return;
    }

  bin = filling->bins->pdata[index - 1];
  if (bin->earlier != NULL)
    trc_row_extend (bin->row, bin->earlier, &self->model->marks, bin->ids, bin->length,
                    self->cancellable);
  else
    trc_row_fill (bin->row, &self->model->marks, bin->ids, bin->length, self->cancellable);
  g_clear_pointer (&bin->ids, g_free);
  trc_progress_advance (self->progress, bin->length);
}

static void
fill_rows (TrcBuilder *self)
{
  g_autoptr (GPtrArray) bins = g_ptr_array_new ();
  g_autofree Bin **bins_by_tag = g_new0 (Bin *, self->model->marks.store->tags->len);
  Filling filling = { self, bins, bins_by_tag };

  self->model->rows_by_tag = g_new0 (TrcRow *, self->model->marks.store->tags->len);
  add_rows (&filling);
  fill_bins (&filling);

  /* The longest go first, so that the cores finish together. */
  g_ptr_array_sort (bins, compare_bins);
  trc_run_jobs (bins->len + 1, run_job, &filling, self->cancellable);
}

static void
add_activity (const TrcCluster *cluster, gpointer user_data)
{
  TrcModel *model = user_data;
  double share = (double) (cluster->time.begin_ns - model->time.begin_ns) /
                 ((double) trc_range_get_length (model->time) + 1);

  if (share >= 0)
    model->activity[MIN ((guint) (share * TRC_ACTIVITY_LENGTH), TRC_ACTIVITY_LENGTH - 1)] +=
        cluster->n_marks;
}

static void
measure_activity (TrcModel *model)
{
  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      for (guint depth = 0; depth < row->n_lanes; depth++)
        trc_lane_walk (&row->lanes[depth], &model->marks, model->time,
                       trc_range_get_length (model->time) / TRC_ACTIVITY_LENGTH / 4, add_activity,
                       model);
    }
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
  model->losses = g_array_new (FALSE, FALSE, sizeof (TrcRange));
  model->stray_ends = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  model->flows = g_array_new (FALSE, FALSE, sizeof (TrcFlow));
  model->processes = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_process_free);
  model->rows = g_ptr_array_new ();
  model->lanes = g_array_new (FALSE, FALSE, sizeof (TrcLaneEntry));
  model->counts = g_new0 (guint, store->tags->len);
  model->extents = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  model->namings = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  return model;
}

/* A new state of the store, with the same events, knows the tags that derived marks have added. */
static void
take_in_new_tags (TrcModel *model)
{
  g_autoptr (GPtrArray) no_segments = g_ptr_array_new ();
  g_autoptr (TrcStore) old = model->marks.store;

  model->marks.store = trc_store_new (old, old->catalog, old->sources, no_segments, NULL);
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
  g_autoptr (GHashTable) bins = g_hash_table_new_full (hash_bin, bins_equal, free_bin, NULL);
  g_autoptr (GHashTable) processes = trc_builder_processes_new ();
  g_autoptr (GHashTable) threads = trc_builder_threads_new ();
  g_autoptr (GHashTable) counters = trc_builder_counters_new ();
  g_autofree const TrcRole **roles_by_tag = g_new (const TrcRole *, store->tags->len);
  g_autofree guint8 *is_taken = g_new0 (guint8, store->tags->len);
  TrcBuilder builder = { model,
                         store,
                         progress,
                         cancellable,
                         roles_by_tag,
                         model->counts,
                         is_taken,
                         bins,
                         processes,
                         threads,
                         counters,
                         earlier,
                         earlier != NULL ? trc_store_get_end (earlier->marks.store) : 0 };

  trc_progress_begin_stage (progress, TRC_STAGE_INDEXING, store->n_events);

  for (guint i = 0; i < store->tags->len; i++)
    roles_by_tag[i] = trc_role_table_lookup (roles, store->tags->pdata[i]);

  trc_builder_measure (&builder);
  trc_builder_tell_story (&builder);
  if (model->has_story && earlier != NULL)
    return NULL;

  if (model->has_story)
    take_in_new_tags (model);
  fill_rows (&builder);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  trc_builder_name_processes (&builder);
  trc_builder_arrange (&builder);
  trc_builder_add_flows (&builder);
  measure_activity (model);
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
