/* Finds the row of each event, and fills the rows on all cores. */

#include "base/trc-self-marks.h"
#include "model/trc-builder-private.h"

#define NO_BIN G_MAXUINT
#define N_OTHER_JOBS 2

/* A row, and the marks that are to go into it. */
typedef struct
{
  const TrcTrack *track;
  const TrcThreadInfo *thread; /* Or NULL. */
  TrcRowType type;
  gboolean holds_states;
  gboolean is_async;

  TrcRow *row;
  const TrcRow *earlier; /* The row that it extends, or NULL. */
  guint index;
  TrcMarkId *ids;
  guint length;
} Bin;

typedef struct
{
  TrcBuilder *builder;
  GPtrArray *bins;
  guint *bins_by_signature; /* The index of a bin, or NO_BIN. */

  /* For each part and then for the derived marks: where its first id goes in each bin. */
  TrcMarkId **starts;
} Filling;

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

  return bin->thread != NULL ? g_direct_hash (bin->thread) : bin->track->id;
}

static gboolean
bins_equal (gconstpointer data_a, gconstpointer data_b)
{
  const Bin *a = data_a, *b = data_b;

  return a->thread == b->thread && (a->thread != NULL || a->track == b->track) &&
         a->type == b->type && a->holds_states == b->holds_states && a->is_async == b->is_async;
}

static const TrcThreadInfo *
find_thread (TrcBuilder *self, const TrcSignature *signature)
{
  return signature->track->tid != TRC_ID_NONE
             ? trc_thread_table_resolve (self->thread_table, signature)
             : NULL;
}

static TrcRowKind
get_row_kind (const TrcModel *model, const TrcSignature *signature)
{
  TrcMarkKind kind = trc_model_get_kind (model, signature);

  if (kind == TRC_MARK_SCHEDULER && signature->track->tid != TRC_ID_NONE)
    return TRC_ROW_KIND_STATES;

  return kind == TRC_MARK_DISPLAY ? TRC_ROW_KIND_DISPLAY : TRC_ROW_KIND_PLAIN;
}

GHashTable *
trc_builder_bins_new (void)
{
  return g_hash_table_new_full (hash_bin, bins_equal, free_bin, NULL);
}

const TrcRow *
trc_builder_find_row (TrcBuilder *self, const TrcSignature *signature)
{
  const Bin *bin = g_hash_table_lookup (
      self->bins, &(Bin){ signature->track, find_thread (self, signature), TRC_ROW_MARKS });

  return bin != NULL ? bin->row : NULL;
}

/* Returns how many marks, or instants on a row of events, each signature has. */
static guint *
count_marks (const TrcBuilder *self)
{
  const TrcMarks *marks = &self->model->marks;
  guint *counts = g_new0 (guint, marks->store->signatures->len);
  TrcRowType type;

  for (guint i = 0; i < self->store->signatures->len; i++)
    counts[i] =
        !self->is_taken[i] && get_row_type (self->roles[i]->type, &type) ? self->counts[i] : 0;
  for (guint i = 0; i < marks->derived->len; i++)
    counts[trc_marks_get_signature_id (marks, TRC_MARK_DERIVED | i)]++;

  return counts;
}

static void
add_rows (Filling *filling)
{
  TrcBuilder *self = filling->builder;
  const GPtrArray *signatures = self->model->marks.store->signatures;

  g_autofree guint *counts = count_marks (self);

  for (guint i = 0; i < signatures->len; i++)
    if (counts[i] > 0 && ((const TrcSignature *) signatures->pdata[i])->track->tid != TRC_ID_NONE)
      trc_thread_table_claim (self->thread_table, signatures->pdata[i]);
  for (guint i = 0; i < signatures->len; i++)
    if (counts[i] > 0 && ((const TrcSignature *) signatures->pdata[i])->track->tid != TRC_ID_NONE)
      trc_builder_note_thread (self, signatures->pdata[i], counts[i]);

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      TrcRowKind kind;
      Bin probe;
      Bin *bin;

      filling->bins_by_signature[i] = NO_BIN;
      if (counts[i] == 0)
        continue;

      kind = get_row_kind (self->model, signature);
      probe = (Bin){ signature->track, find_thread (self, signature), TRC_ROW_MARKS,
                     kind == TRC_ROW_KIND_STATES, trc_signature_is_async (signature) };
      if (probe.holds_states)
        self->model->states_by_signature[i] = trc_thread_state_from_name (signature->name->text);
      if (signature->role_variant < TRC_DERIVED_VARIANT)
        get_row_type (self->roles[i]->type, &probe.type);

      bin = g_hash_table_lookup (self->bins, &probe);
      if (bin == NULL)
        {
          bin = g_memdup2 (&probe, sizeof probe);
          bin->row = trc_builder_add_row (self, signature, probe.type, kind);
          bin->row->is_async = probe.is_async;
          bin->index = filling->bins->len;
          g_hash_table_add (self->bins, bin);
          g_ptr_array_add (filling->bins, bin);
        }

      if (trc_builder_count_earlier (self, i) > 0)
        bin->earlier = self->earlier->rows_by_signature[i];

      bin->length += counts[i] - trc_builder_count_earlier (self, i);
      bin->row->n_names++;
      bin->row->cpu = MAX (bin->row->cpu, signature->cpu);
      filling->bins_by_signature[i] = bin->index;
      self->model->rows_by_signature[i] = bin->row;
    }
}

static TrcMarkId **
get_starts (const Filling *filling, guint part)
{
  return filling->starts + (gsize) part * filling->bins->len;
}

static void
sort_part_into_bins (guint part, gpointer user_data)
{
  const Filling *filling = user_data;
  const TrcBuilder *self = filling->builder;
  const TrcMarks *marks = &self->model->marks;
  const guint *bins_by_signature = filling->bins_by_signature;
  g_autofree TrcMarkId **next =
      g_memdup2 (get_starts (filling, part), filling->bins->len * sizeof *next);
  TrcRun chunks;

  if (part == self->n_parts)
    {
      for (TrcMarkId id = TRC_MARK_DERIVED; id < TRC_MARK_DERIVED + marks->derived->len; id++)
        *next[bins_by_signature[trc_marks_get_signature_id (marks, id)]]++ = id;
      return;
    }

  chunks = trc_builder_get_chunks (self, part);
  for (guint i = chunks.first; i < chunks.end; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = trc_builder_get_first_slot (self, i); slot < chunk.length; slot++)
        {
          guint bin = bins_by_signature[chunk.signature_ids[slot]];

          if (bin != NO_BIN && chunk.times_ns[slot] != TRC_TIME_NONE)
            *next[bin]++ = trc_event_id_new (i, slot);
        }
    }
}

/* The ids come out rising in each bin, which is how marks that begin together stay in order. */
static void
fill_bins (Filling *filling)
{
  TRC_MARK_BLOCK ("Sort into rows");
  const TrcBuilder *self = filling->builder;
  guint n_bins = filling->bins->len;
  g_autofree TrcMarkId **starts = g_new (TrcMarkId *, (gsize) (self->n_parts + 1) * n_bins);

  if (n_bins == 0)
    return;

  for (guint i = 0; i < n_bins; i++)
    {
      Bin *bin = filling->bins->pdata[i];

      starts[i] = bin->ids = g_new (TrcMarkId, bin->length + 1);
    }

  filling->starts = starts;
  for (guint part = 0; part < self->n_parts; part++)
    {
      TrcMarkId **ends = memcpy (get_starts (filling, part + 1), get_starts (filling, part),
                                 n_bins * sizeof *ends);

      for (guint signature = 0; signature < self->store->signatures->len; signature++)
        if (filling->bins_by_signature[signature] != NO_BIN)
          ends[filling->bins_by_signature[signature]] +=
              trc_builder_get_part_counts (self, part)[signature];
    }

  trc_run_jobs (self->n_parts + (self->model->marks.derived->len > 0), sort_part_into_bins, filling,
                self->cancellable);
  filling->starts = NULL;
}

static int
compare_bins (gconstpointer a, gconstpointer b)
{
  guint length_a = (*(Bin *const *) a)->length, length_b = (*(Bin *const *) b)->length;

  return (length_a < length_b) - (length_a > length_b);
}

static void
add_activity (const TrcCluster *cluster, gpointer user_data)
{
  TrcModel *model = user_data;
  double share = (double) (cluster->time.begin_ns - model->time.begin_ns) /
                 ((double) trc_range_get_length (model->time) + 1);

  if (share >= 0)
    __atomic_fetch_add (
        &model->activity[MIN ((guint) (share * TRC_ACTIVITY_LENGTH), TRC_ACTIVITY_LENGTH - 1)],
        cluster->n_marks, __ATOMIC_RELAXED);
}

static void
measure_activity (TrcModel *model, const TrcRow *row)
{
  for (guint depth = 0; depth < row->n_lanes; depth++)
    trc_lane_walk (&row->lanes[depth], &model->marks, model->time,
                   trc_range_get_length (model->time) / TRC_ACTIVITY_LENGTH / 2, add_activity,
                   model);
}

/* Two jobs come before the rows. That of the counters is the only one that may add rows and
 * processes. */
static void
run_job (guint index, gpointer user_data)
{
  Filling *filling = user_data;
  TrcBuilder *self = filling->builder;
  Bin *bin;

  if (index < N_OTHER_JOBS)
    {
      (index == 0 ? trc_builder_finish_counters : trc_builder_join_flows) (self);
      return;
    }

  bin = filling->bins->pdata[index - N_OTHER_JOBS];
  if (bin->earlier != NULL)
    trc_row_extend (bin->row, bin->earlier, &self->model->marks, bin->ids, bin->length,
                    self->cancellable);
  else
    trc_row_fill (bin->row, &self->model->marks, bin->ids, bin->length, self->cancellable);
  g_clear_pointer (&bin->ids, g_free);
  measure_activity (self->model, bin->row);
  trc_progress_advance (self->progress, bin->length);
}

void
trc_builder_fill_rows (TrcBuilder *self)
{
  TRC_MARK_BLOCK ("Fill rows");
  g_autoptr (GPtrArray) bins = g_ptr_array_new ();
  g_autofree guint *bins_by_signature = g_new0 (guint, self->model->marks.store->signatures->len);
  Filling filling = { self, bins, bins_by_signature };

  self->model->rows_by_signature = g_new0 (TrcRow *, self->model->marks.store->signatures->len);
  self->model->states_by_signature = g_new0 (guint8, self->model->marks.store->signatures->len);
  add_rows (&filling);
  fill_bins (&filling);

  /* The longest go first, so that the cores finish together. */
  g_ptr_array_sort (bins, compare_bins);
  trc_run_jobs (bins->len + N_OTHER_JOBS, run_job, &filling, self->cancellable);
}
