/* Derives a model: finds the row of each event, and fills the rows on all cores. */

#include "model/trc-builder-private.h"

/* A row, and the marks that are to go into it. */
typedef struct
{
  TrcRow *row;
  TrcMarkId *ids;
  guint length;
} Bin;

typedef struct
{
  TrcBuilder *builder;
  GPtrArray *bins;
  Bin **bins_by_tag;
} Filling;

static guint
hash_process (gconstpointer data)
{
  const TrcProcess *process = data;

  return g_direct_hash (process->trace) ^ g_int64_hash (&process->pid);
}

static gboolean
processes_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProcess *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid;
}

TrcProcess *
trc_builder_get_process (TrcBuilder *self, const TrcTrace *trace, gint64 pid)
{
  TrcProcess *process =
      g_hash_table_lookup (self->processes, &(TrcProcess){ .trace = trace, .pid = pid });

  if (process == NULL)
    {
      process = trc_process_new (trace, pid);
      g_hash_table_add (self->processes, process);
      g_ptr_array_add (self->model->processes, process);
    }

  return process;
}

GArray *
trc_builder_list_events (const TrcBuilder *self, guint role_bits)
{
  g_autofree gboolean *wanted = g_new (gboolean, self->store->tags->len);
  guint n_wanted = 0;
  GArray *events;

  for (guint tag = 0; tag < self->store->tags->len; tag++)
    {
      wanted[tag] = (TRC_ROLE_BIT (self->roles[tag]->type) & role_bits) != 0;
      n_wanted += wanted[tag] ? self->counts[tag] : 0;
    }

  events = g_array_sized_new (FALSE, FALSE, sizeof (TrcEventId), n_wanted);
  for (guint i = 0; i < self->store->n_chunks && events->len < n_wanted; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (wanted[chunk.tag_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);
    }

  return events;
}

static gboolean
get_row_type (TrcRoleType role, TrcRowType *type)
{
  gboolean is_mark = role == TRC_ROLE_SPAN || role == TRC_ROLE_BEGIN;

  *type = is_mark ? TRC_ROW_MARKS : TRC_ROW_EVENTS;
  return is_mark || role == TRC_ROLE_LOG || role == TRC_ROLE_STACK_SAMPLE ||
         role == TRC_ROLE_OCCURRENCE;
}

static void
free_bin (gpointer data)
{
  g_free (((Bin *) data)->ids);
  g_free (data);
}

/* Makes a row for each track, and a second where a track has both marks and other events. */
static void
add_rows (Filling *filling)
{
  TrcBuilder *self = filling->builder;
  g_autofree Bin **bins_by_track =
      g_new0 (Bin *, 2 * (gsize) trc_catalog_get_n_tracks (self->store->catalog));

  for (guint i = 0; i < self->store->tags->len; i++)
    {
      const TrcTrack *track = ((const TrcTag *) self->store->tags->pdata[i])->track;
      TrcRowType type;
      Bin **bin;

      if (self->counts[i] == 0 || !get_row_type (self->roles[i]->type, &type))
        continue;

      bin = &bins_by_track[2 * (gsize) track->id + (type == TRC_ROW_EVENTS)];
      if (*bin == NULL)
        {
          *bin = g_new0 (Bin, 1);
          (*bin)->row =
              trc_process_add_row (trc_builder_get_process (self, track->trace, track->pid), type);
          (*bin)->row->track = track;
          g_ptr_array_add (filling->bins, *bin);
        }

      (*bin)->length += self->counts[i];
      (*bin)->row->n_names++;
      filling->bins_by_tag[i] = *bin;
      self->model->rows_by_tag[i] = (*bin)->row;
    }
}

static void
fill_bins (Filling *filling)
{
  const TrcBuilder *self = filling->builder;
  guint n_derived = 0;

  for (guint i = 0; i < filling->bins->len; i++)
    {
      Bin *bin = filling->bins->pdata[i];

      bin->ids = g_new (TrcMarkId, bin->length);
      bin->length = 0;
    }

  for (guint i = 0; i < self->store->n_chunks && !g_cancellable_is_cancelled (self->cancellable);
       i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        {
          guint32 tag = chunk.tag_ids[slot];
          Bin *bin = filling->bins_by_tag[tag];

          if (bin == NULL || chunk.times_ns[slot] == TRC_TIME_NONE)
            continue;

          bin->ids[bin->length++] = self->roles[tag]->type == TRC_ROLE_BEGIN
                                        ? TRC_MARK_DERIVED | n_derived++
                                        : trc_event_id_new (i, slot);
        }
    }
}

static int
compare_bins (gconstpointer a, gconstpointer b)
{
  guint length_a = (*(Bin *const *) a)->length, length_b = (*(Bin *const *) b)->length;

  return (length_a < length_b) - (length_a > length_b);
}

/* The first job makes all the counters, and is the only one that may add rows and processes. */
static void
run_job (guint index, gpointer user_data)
{
  Filling *filling = user_data;
  TrcBuilder *self = filling->builder;
  Bin *bin;

  if (index == 0)
    {
      trc_builder_add_counters (self);
      return;
    }

  bin = filling->bins->pdata[index - 1];
  trc_row_fill (bin->row, &self->model->marks, bin->ids, bin->length, self->cancellable);
  g_clear_pointer (&bin->ids, g_free);
  trc_progress_advance (self->progress, bin->length);
}

static void
fill_rows (TrcBuilder *self)
{
  g_autoptr (GPtrArray) bins = g_ptr_array_new_with_free_func (free_bin);
  g_autofree Bin **bins_by_tag = g_new0 (Bin *, self->store->tags->len);
  Filling filling = { self, bins, bins_by_tag };

  add_rows (&filling);
  fill_bins (&filling);

  /* The longest go first, so that the cores finish together. */
  g_ptr_array_sort (bins, compare_bins);
  trc_run_jobs (bins->len + 1, run_job, &filling, self->cancellable);
}

/* A process that is named twice, as after an exec, keeps its last name. */
static void
name_processes (TrcBuilder *self)
{
  g_autoptr (GArray) events = trc_builder_list_events (self, TRC_ROLE_BIT (TRC_ROLE_PROCESS_NAME));
  g_auto (TrcEvent) buffer = { 0 };

  for (guint i = 0; i < events->len; i++)
    {
      TrcEventId event = g_array_index (events, TrcEventId, i);
      const TrcTrack *track = trc_store_get_tag (self->store, event)->track;
      TrcProcess *process = g_hash_table_lookup (
          self->processes, &(TrcProcess){ .trace = track->trace, .pid = track->pid });
      const char *name =
          process != NULL ? trc_model_read_message (self->model, event, &buffer) : "";

      if (*name != '\0')
        {
          g_free (process->command_line);
          process->command_line = g_strdup (name);
        }
    }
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
new_empty_model (TrcStore *store, TrcRoleTable *roles)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  model->marks =
      (TrcMarks){ trc_store_ref (store), g_array_new (FALSE, FALSE, sizeof (TrcDerivedMark)) };
  model->roles = trc_role_table_ref (roles);
  model->processes = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_process_free);
  model->rows = g_ptr_array_new ();
  model->lanes = g_array_new (FALSE, FALSE, sizeof (TrcLaneEntry));
  model->rows_by_tag = g_new0 (TrcRow *, store->tags->len);
  return model;
}

TrcModel *
trc_model_derive (TrcStore *store,
                  TrcRoleTable *roles,
                  TrcProblems *problems,
                  TrcProgress *progress,
                  GCancellable *cancellable)
{
  g_autoptr (TrcModel) model = new_empty_model (store, roles);
  g_autoptr (GHashTable) processes = g_hash_table_new (hash_process, processes_equal);
  g_autofree const TrcRole **roles_by_tag = g_new (const TrcRole *, store->tags->len);
  g_autofree guint *counts = g_new0 (guint, store->tags->len);
  TrcBuilder builder = { model,       store,        problems, progress,
                         cancellable, roles_by_tag, counts,   processes };

  trc_progress_begin_stage (progress, TRC_STAGE_INDEXING, store->n_events);

  for (guint i = 0; i < store->tags->len; i++)
    roles_by_tag[i] = trc_role_table_lookup (roles, store->tags->pdata[i]);

  trc_builder_measure (&builder);
  trc_builder_pair_events (&builder);
  fill_rows (&builder);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  name_processes (&builder);
  trc_builder_arrange (&builder);
  measure_activity (model);
  return g_steal_pointer (&model);
}
