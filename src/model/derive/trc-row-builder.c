#include "model/derive/trc-row-builder.h"

#include "base/trc-memory.h"
#include "base/trc-self-marks.h"
#include "model/derive/trc-event-summary.h"
#include "model/trc-cpu-row.h"
#include "model/trc-lane-writer.h"

#define NO_BIN G_MAXUINT

/* A row, and the marks that are to go into it. */
typedef struct
{
  const TrcTrack *track;
  const TrcThreadInfo *thread; /* Or NULL. */
  TrcRowType type;
  gboolean holds_states;
  gboolean is_async;

  gboolean has_slices; /* Of a CPU. */
  gboolean has_others;

  TrcRow *row;
  const TrcRow *earlier; /* The row that it extends, or NULL. */
  guint index;
  TrcMarkId *ids;
  guint length;
} Bin;

/* The thread of a track's latest signature. A trace with many threads has many times as many of
 * those, and each look-up in the tables misses the cache. */
typedef struct
{
  const TrcStream *stream; /* NULL until there is one. */
  guint generation;
  gboolean is_claimed;
  TrcThreadInfo *thread;
} TrackCache;

struct _TrcRowBuilder
{
  TrcModel *model;
  TrcThreadTable *threads;
  GHashTable *bin_table;
  GPtrArray *bins;
  TrackCache *tracks;       /* By id. */
  guint *bins_by_signature; /* The index that a bin had when it was added, or NO_BIN. */
};

typedef struct
{
  const TrcRowBuilder *rows;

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

static TrcThreadInfo *
find_thread (TrcRowBuilder *self, const TrcSignature *signature)
{
  TrackCache *cache = &self->tracks[signature->track->id];

  if (signature->track->tid == TRC_ID_NONE)
    return NULL;

  if (cache->stream == NULL || cache->stream->machine != signature->stream->machine ||
      cache->generation != trc_signature_get_generation (signature))
    *cache = (TrackCache){ signature->stream, trc_signature_get_generation (signature), TRUE,
                           trc_thread_table_resolve (self->threads, signature) };

  return cache->thread;
}

/* For a loop over @signatures that is at @index. */
static inline const TrcSignature *
look_ahead (const TrcRowBuilder *self, const GPtrArray *signatures, guint index)
{
  const TrcSignature *const *at = (const TrcSignature *const *) signatures->pdata + index;

  if (index + TRC_LOOK_AHEAD < signatures->len)
    {
      __builtin_prefetch (at[TRC_LOOK_AHEAD]);
      __builtin_prefetch (at[TRC_LOOK_AHEAD / 2]->track);
      __builtin_prefetch (&self->tracks[at[TRC_LOOK_AHEAD / 4]->track->id]);
    }

  return *at;
}

static TrcRowKind
get_row_kind (const TrcModel *model, const TrcSignature *signature)
{
  TrcMarkKind kind = trc_model_get_kind (model, signature);

  if (kind == TRC_MARK_SCHEDULER && signature->track->tid != TRC_ID_NONE)
    return TRC_ROW_KIND_STATES;

  return kind == TRC_MARK_DISPLAY ? TRC_ROW_KIND_DISPLAY : TRC_ROW_KIND_PLAIN;
}

const TrcRow *
trc_row_builder_find (TrcRowBuilder *self, const TrcSignature *signature)
{
  const Bin *bin = g_hash_table_lookup (
      self->bin_table, &(Bin){ signature->track, find_thread (self, signature), TRC_ROW_MARKS });

  return bin != NULL ? bin->row : NULL;
}

/* Returns how many marks, or instants on a row of events, each signature has. */
static guint *
count_marks (const TrcModel *model, const guint8 *is_replaced)
{
  const TrcEventSummary *events = model->events;
  const TrcMarks *marks = &model->marks;
  guint *counts = g_new0 (guint, marks->store->signatures->len);
  TrcRowType type;

  for (guint i = 0; i < events->store->signatures->len; i++)
    counts[i] =
        !is_replaced[i] && get_row_type (events->roles[i]->type, &type) ? events->counts[i] : 0;
  for (guint i = 0; i < marks->derived->len; i++)
    counts[trc_marks_get_signature_id (marks, TRC_MARK_DERIVED | i)]++;

  return counts;
}

static void
describe_threads (TrcRowBuilder *self, const guint *counts)
{
  const GPtrArray *signatures = self->model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = look_ahead (self, signatures, i);
      gboolean *is_claimed = &self->tracks[signature->track->id].is_claimed;

      if (counts[i] > 0 && signature->track->tid != TRC_ID_NONE &&
          (!*is_claimed || signature->stream->machine != 0))
        {
          trc_thread_table_claim (self->threads, signature);
          *is_claimed |= signature->stream->machine == 0;
        }
    }

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = look_ahead (self, signatures, i);
      TrcThreadInfo *thread = counts[i] > 0 ? find_thread (self, signature) : NULL;

      if (thread == NULL)
        continue;

      thread->has_states |= trc_model_get_kind (self->model, signature) == TRC_MARK_SCHEDULER;
      trc_thread_info_offer_name (thread, signature->track->name->text, counts[i]);
    }
}

static void
add_rows (TrcRowBuilder *self,
          const TrcModel *earlier,
          TrcProcessTable *processes,
          const guint *counts)
{
  const TrcEventSummary *events = self->model->events;
  const GPtrArray *signatures = self->model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = look_ahead (self, signatures, i);
      guint n_earlier;
      TrcRowKind kind;
      Bin probe;
      Bin *bin;

      self->bins_by_signature[i] = NO_BIN;
      if (counts[i] == 0)
        continue;

      kind = get_row_kind (self->model, signature);
      probe = (Bin){ signature->track, find_thread (self, signature), TRC_ROW_MARKS,
                     kind == TRC_ROW_KIND_STATES, trc_signature_is_async (signature) };
      if (probe.holds_states)
        self->model->states_by_signature[i] = trc_thread_state_from_name (signature->name->text);
      if (signature->role_variant < TRC_DERIVED_VARIANT)
        get_row_type (events->roles[i]->type, &probe.type);
      else if ((signature->role_variant & TRC_EVENTS_VARIANT) != 0)
        probe.type = TRC_ROW_EVENTS;

      bin = g_hash_table_lookup (self->bin_table, &probe);
      if (bin == NULL)
        {
          bin = g_memdup2 (&probe, sizeof probe);
          bin->row = trc_process_table_add_row (processes, signature, probe.type, kind);
          bin->row->is_async = probe.is_async;
          bin->index = self->bins->len;
          g_hash_table_add (self->bin_table, bin);
          g_ptr_array_add (self->bins, bin);
        }

      n_earlier = earlier != NULL ? events->counts[i] - events->new_counts[i] : 0;
      if (n_earlier > 0)
        bin->earlier = earlier->rows_by_signature[i];

      bin->length += counts[i] - n_earlier;
      if (signature->track->tid == TRC_ID_NONE &&
          trc_model_get_kind (self->model, signature) == TRC_MARK_SCHEDULER)
        bin->has_slices = TRUE;
      else
        bin->has_others = TRUE;

      bin->row->n_names++;
      bin->row->cpu = MAX (bin->row->cpu, signature->cpu);
      self->bins_by_signature[i] = bin->index;
      self->model->rows_by_signature[i] = bin->row;
    }
}

static TrcMarkId **
get_starts (const Filling *filling, guint part)
{
  return filling->starts + (gsize) part * filling->rows->bins->len;
}

static void
sort_part_into_bins (guint part, gpointer user_data)
{
  const Filling *filling = user_data;
  const TrcRowBuilder *self = filling->rows;
  const TrcEventSummary *events = self->model->events;
  const TrcMarks *marks = &self->model->marks;
  const guint *bins_by_signature = self->bins_by_signature;
  g_autofree TrcMarkId **next =
      g_memdup2 (get_starts (filling, part), self->bins->len * sizeof *next);
  TrcRun chunks;

  if (part == events->n_parts)
    {
      for (TrcMarkId id = TRC_MARK_DERIVED; id < TRC_MARK_DERIVED + marks->derived->len; id++)
        *next[bins_by_signature[trc_marks_get_signature_id (marks, id)]]++ = id;
      return;
    }

  chunks = trc_event_summary_get_chunks (events, part);
  for (guint i = chunks.first; i < chunks.end; i++)
    {
      const TrcChunk chunk = events->store->chunks[i];

      for (guint slot = trc_event_summary_get_first_slot (events, i); slot < chunk.length; slot++)
        {
          guint bin = bins_by_signature[chunk.signature_ids[slot]];

          if (bin != NO_BIN && chunk.times_ns[slot] != TRC_TIME_NONE)
            *next[bin]++ = trc_event_id_new (i, slot);
        }
    }
}

/* The ids come out rising in each bin, which is how marks that begin together stay in order. */
static void
fill_bins (const TrcRowBuilder *self, GCancellable *cancellable)
{
  TRC_MARK_BLOCK ("Sort into rows");
  const TrcEventSummary *events = self->model->events;
  guint n_bins = self->bins->len;
  g_autofree TrcMarkId **starts = g_new (TrcMarkId *, (gsize) (events->n_parts + 1) * n_bins);
  Filling filling = { self, starts };

  if (n_bins == 0)
    return;

  for (guint i = 0; i < n_bins; i++)
    {
      Bin *bin = self->bins->pdata[i];

      starts[i] = bin->ids = trc_new_large (TrcMarkId, bin->length + 1);
    }

  for (guint part = 0; part < events->n_parts; part++)
    {
      TrcMarkId **ends = memcpy (get_starts (&filling, part + 1), get_starts (&filling, part),
                                 n_bins * sizeof *ends);

      for (guint signature = 0; signature < events->store->signatures->len; signature++)
        if (self->bins_by_signature[signature] != NO_BIN)
          ends[self->bins_by_signature[signature]] +=
              trc_event_summary_get_part_counts (events, part)[signature];
    }

  trc_run_jobs (events->n_parts + (self->model->marks.derived->len > 0), sort_part_into_bins,
                &filling, cancellable);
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

TrcRowBuilder *
trc_row_builder_new (TrcModel *model,
                     const TrcModel *earlier,
                     const guint8 *is_replaced,
                     TrcThreadTable *threads,
                     TrcProcessTable *processes,
                     GCancellable *cancellable)
{
  guint n_signatures = model->marks.store->signatures->len;
  g_autofree guint *counts = count_marks (model, is_replaced);
  TrcRowBuilder *self = g_new (TrcRowBuilder, 1);

  *self =
      (TrcRowBuilder){ model,
                       threads,
                       g_hash_table_new_full (hash_bin, bins_equal, free_bin, NULL),
                       g_ptr_array_new (),
                       g_new0 (TrackCache, trc_catalog_get_n_tracks (model->marks.store->catalog)),
                       g_new0 (guint, n_signatures) };
  model->rows_by_signature = g_new0 (TrcRow *, n_signatures);
  model->states_by_signature = g_new0 (guint8, n_signatures);

  describe_threads (self, counts);
  add_rows (self, earlier, processes, counts);
  fill_bins (self, cancellable);

  /* The longest go first, so that the cores finish together. */
  g_ptr_array_sort (self->bins, compare_bins);
  return self;
}

void
trc_row_builder_free (TrcRowBuilder *self)
{
  g_free (self->bins_by_signature);
  g_free (self->tracks);
  g_ptr_array_unref (self->bins);
  g_hash_table_unref (self->bin_table);
  g_free (self);
}

guint
trc_row_builder_get_length (const TrcRowBuilder *self)
{
  return self->bins->len;
}

guint
trc_row_builder_fill (TrcRowBuilder *self, guint index, GCancellable *cancellable)
{
  Bin *bin = self->bins->pdata[index];

  if (bin->has_slices && bin->has_others && !bin->is_async)
    trc_row_fill_cpu (bin->row, bin->earlier, &self->model->marks, self->model->roles, bin->ids,
                      bin->length, cancellable);
  else if (bin->earlier != NULL)
    trc_row_extend (bin->row, bin->earlier, &self->model->marks, bin->ids, bin->length,
                    cancellable);
  else
    trc_row_fill (bin->row, &self->model->marks, bin->ids, bin->length, cancellable);
  g_clear_pointer (&bin->ids, g_free);

  for (guint depth = 0; bin->row->kind == TRC_ROW_KIND_STATES && depth < bin->row->n_lanes; depth++)
    trc_lane_cover_only (&bin->row->lanes[depth], &self->model->marks,
                         trc_thread_state_get_name (TRC_THREAD_RUNNING));

  measure_activity (self->model, bin->row);
  return bin->length;
}
