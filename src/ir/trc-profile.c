#include "ir/trc-profile.h"

#include "base/trc-hash.h"
#include "base/trc-memory.h"
#include "ir/trc-call-sites.h"
#include "ir/trc-sample-periods.h"
#include "ir/trc-source.h"

#define SAMPLES_PER_JOB 8192u

/* Samples are looked up in batches, so that their stacks can be fetched together. */
#define BATCH_LENGTH 32u

/* The group of an event that proved to be no sample. */
#define NO_GROUP G_MAXUINT32

struct _TrcProfile
{
  TrcStore *store;
  TrcRoleTable *roles;
  TrcCallSites *sites;

  TrcLock lock;     /* For all that follows. */
  GArray *events;   /* TrcEventId of every sample, by time. */
  guint *n_decoded; /* By each job. */
  guint32 *group_indexes;
  gint64 *extra_weights; /* Only the pages that get written take memory. */
  atomic_bool has_extra_weights;
  atomic_bool has_gaps;
  gboolean is_loaded;
  TrcStackSamples result;
};

TrcProfile *
trc_profile_new (const TrcStore *store, const TrcRoleTable *roles)
{
  TrcProfile *self = g_atomic_rc_box_new0 (TrcProfile);

  self->store = trc_store_ref ((TrcStore *) store);
  self->roles = trc_role_table_ref ((TrcRoleTable *) roles);
  trc_lock_init (&self->lock);
  self->sites = trc_call_sites_new (store, roles);
  return self;
}

TrcProfile *
trc_profile_ref (TrcProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcProfile *self = data;

  g_free (self->group_indexes);
  g_free (self->extra_weights);
  g_free (self->n_decoded);
  g_clear_pointer (&self->events, g_array_unref);
  trc_call_sites_free (self->sites);
  trc_lock_clear (&self->lock);
  trc_role_table_unref (self->roles);
  trc_store_unref (self->store);
}

void
trc_profile_unref (TrcProfile *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

const char **
trc_profile_name_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack)
{
  return stack != NULL && stack->type == TRC_FIELD_ARRAY
             ? trc_call_sites_name_stack (self->sites, event, stack)
             : NULL;
}

TrcStackEntry *
trc_profile_locate_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack)
{
  return stack != NULL && stack->type == TRC_FIELD_ARRAY
             ? trc_call_sites_locate_stack (self->sites, event, stack)
             : NULL;
}

gint64
trc_event_get_sample_weight (const TrcEvent *self, const TrcRole *role)
{
  gint64 weight = trc_field_get_integer (trc_event_find_field (self, role->weight_path), 1);

  return CLAMP (weight, 0, TRC_TIME_LIMIT);
}

gint64
trc_event_get_sample_tid (const TrcEvent *self)
{
  gint64 tid = self->signature->track->tid;

  return tid != TRC_ID_NONE ? tid : trc_field_get_integer (trc_event_find_field (self, "tid"), tid);
}

gint64
trc_event_get_sample_period (const TrcEvent *self)
{
  gint64 period_ns = trc_field_get_integer (trc_event_find_field (self, "period_ns"), 0);
  /* A sample without a time may be the sum of a whole run. */
  gint64 limit_ns = self->clock.time_ns != TRC_TIME_NONE ? G_MAXUINT32 : TRC_TIME_LIMIT;

  return period_ns > 0 && period_ns <= limit_ns ? period_ns : 0;
}

static inline void
set_extra_weight (TrcProfile *self, guint index, gint64 weight)
{
  if (weight == 0)
    return;

  self->extra_weights[index] = weight;
  if (!self->has_extra_weights)
    self->has_extra_weights = TRUE;
}

static void
decode_sample (TrcProfile *self, guint index, guint64 key, TrcEvent *event)
{
  TrcEventId id = g_array_index (self->events, TrcEventId, index);
  const TrcSignature *signature = trc_store_get_signature (self->store, id);
  const TrcRole *role = trc_role_table_lookup (self->roles, signature);
  TrcSampleGroup group = { .signature_id = signature->id, .unit = role->unit };
  gint64 weight;

  trc_store_read_event (self->store, id, event);
  group.weight = weight = trc_event_get_sample_weight (event, role);

  /* An allocation of no bytes at an address is the freeing of an earlier one. */
  if (weight == 0 && role->unit == TRC_UNIT_BYTES &&
      trc_event_find_field (event, "address") != NULL)
    {
      self->group_indexes[index] = NO_GROUP;
      if (!self->has_gaps)
        self->has_gaps = TRUE;
      return;
    }

  if (role->unit == TRC_UNIT_SAMPLES)
    group.period_ns = trc_event_get_sample_period (event);
  group.tid = trc_event_get_sample_tid (event);
  group.has_time = event->clock.time_ns != TRC_TIME_NONE;
  self->group_indexes[index] = trc_call_sites_add (
      self->sites, key, event, trc_event_find_field (event, role->stack_path), &group);
  set_extra_weight (self, index, weight - group.weight);
}

/* Returns 0 if the sample has to be decoded. */
static inline guint64
find_key (const TrcStore *store, TrcEventId id, gint64 *weight)
{
  const TrcSignature *signature = trc_store_get_signature (store, id);
  const TrcSource *source = signature->stream->trace->source;
  guint64 key =
      source->format->hash_sample != NULL && trc_store_get_time (store, id) != TRC_TIME_NONE
          ? source->format->hash_sample (source, signature, trc_store_get_locator (store, id),
                                         weight)
          : 0;

  return key != 0 ? trc_key_add (key, signature->id) : 0;
}

/* Returns how many it has read. Naming may read large files, so it can stop at any sample. */
static guint
read_batch (TrcProfile *self, guint first, guint length, TrcEvent *event, GCancellable *cancellable)
{
  const TrcEventId *ids = &g_array_index (self->events, TrcEventId, first);
  guint64 keys[BATCH_LENGTH];
  gint64 weights[BATCH_LENGTH], group_weight;

  for (guint i = 0; i < length; i++)
    {
      weights[i] = -1;
      keys[i] = find_key (self->store, ids[i], &weights[i]);
    }
  trc_call_sites_prefetch (self->sites, keys, length);

  for (guint i = 0; i < length; i++)
    {
      if (keys[i] != 0 &&
          trc_call_sites_find (self->sites, keys[i], trc_store_get_time (self->store, ids[i]),
                               &self->group_indexes[first + i], &group_weight))
        {
          if (weights[i] >= 0)
            set_extra_weight (self, first + i, MIN (weights[i], TRC_TIME_LIMIT) - group_weight);
          continue;
        }
      if (g_cancellable_is_cancelled (cancellable))
        return i;

      decode_sample (self, first + i, keys[i], event);
    }

  return length;
}

/* Returns NULL if cancelled. */
static GArray *
list_events (const TrcStore *store, const TrcRoleTable *roles, GCancellable *cancellable)
{
  g_autoptr (GArray) events = NULL;
  g_autofree guint8 *is_sample = g_new (guint8, store->signatures->len + 1);
  gboolean has_samples = FALSE, is_sorted = TRUE;
  gint64 last_ns = -TRC_TIME_LIMIT;
  guint length = 0;

  for (guint i = 0; i < store->signatures->len; i++)
    {
      is_sample[i] = trc_role_table_lookup (roles, store->signatures->pdata[i])->stack_path != NULL;
      has_samples |= is_sample[i];
    }

  /* Only the pages that get used take memory. */
  events = trc_new_large_list (has_samples ? store->n_events : 0);
  for (guint i = 0; has_samples && i < store->n_chunks && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (is_sample[chunk.signature_ids[slot]])
          {
            g_array_index (events, TrcEventId, length++) = trc_event_id_new (i, slot);
            is_sorted &= chunk.times_ns[slot] >= last_ns;
            last_ns = chunk.times_ns[slot];
          }
    }

  g_array_set_size (events, length);
  if (!is_sorted)
    trc_store_sort_by_time (store, (TrcEventId *) events->data, length, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&events);
}

typedef struct
{
  TrcProfile *profile;
  TrcProgress *progress;
  GCancellable *cancellable;
} Decoding;

static void
decode_job (guint index, gpointer user_data)
{
  const Decoding *decoding = user_data;
  TrcProfile *self = decoding->profile;
  guint first = index * SAMPLES_PER_JOB, end = MIN (first + SAMPLES_PER_JOB, self->events->len);
  g_auto (TrcEvent) event = { 0 };
  guint at = first + self->n_decoded[index];

  while (at < end && !g_cancellable_is_cancelled (decoding->cancellable))
    at += read_batch (self, at, MIN (end - at, BATCH_LENGTH), &event, decoding->cancellable);

  self->n_decoded[index] = at - first;
  if (decoding->progress != NULL)
    trc_progress_advance (decoding->progress, at - first);
}

static void
close_gaps (TrcProfile *self)
{
  TrcEventId *events = (TrcEventId *) self->events->data;
  guint length = 0;

  for (guint i = 0; i < self->events->len; i++)
    if (self->group_indexes[i] != NO_GROUP)
      {
        if (self->has_extra_weights)
          self->extra_weights[length] = self->extra_weights[i];
        self->group_indexes[length] = self->group_indexes[i];
        events[length++] = events[i];
      }

  g_array_set_size (self->events, length);
}

static void
finish (TrcProfile *self)
{
  TrcSampleGroup *groups;

  if (self->has_gaps)
    close_gaps (self);

  self->result = (TrcStackSamples){ self->events->len, (const TrcEventId *) self->events->data,
                                    self->group_indexes,
                                    self->has_extra_weights ? self->extra_weights : NULL };
  groups = trc_call_sites_finish (self->sites, &self->result);
  trc_measure_sample_periods (self->store, self->roles, &self->result, groups);
  self->is_loaded = TRUE;
}

const TrcStackSamples *
trc_profile_load (TrcProfile *self, TrcProgress *progress, GCancellable *cancellable)
{
  TRC_HOLD (&self->lock);
  guint n_jobs;

  if (self->is_loaded)
    return &self->result;

  if (self->events == NULL)
    self->events = list_events (self->store, self->roles, cancellable);
  if (self->events == NULL)
    return NULL;

  n_jobs = (self->events->len + SAMPLES_PER_JOB - 1) / SAMPLES_PER_JOB;
  if (self->n_decoded == NULL)
    {
      self->n_decoded = g_new0 (guint, n_jobs + 1);
      self->group_indexes = trc_new_large (guint32, self->events->len);
      self->extra_weights = g_new0 (gint64, self->events->len);
    }

  if (progress != NULL)
    progress->total = self->events->len;

  trc_run_jobs (n_jobs, decode_job, &(Decoding){ self, progress, cancellable }, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  finish (self);
  return &self->result;
}

static inline gboolean
is_until (gint64 time_ns, gint64 limit_ns)
{
  return time_ns != TRC_TIME_NONE && time_ns <= limit_ns;
}

static guint
count_until (const TrcStackSamples *self, const TrcStore *store, gint64 time_ns)
{
  return TRC_COUNT_WHILE (i, self->length,
                          is_until (trc_store_get_time (store, self->events[i]), time_ns));
}

TrcRun
trc_stack_samples_find (const TrcStackSamples *self, const TrcStore *store, TrcRange range)
{
  guint first;

  if (trc_range_equal (range, TRC_RANGE_ALL))
    return (TrcRun){ 0, self->length };

  first = range.begin_ns > G_MININT64 ? count_until (self, store, range.begin_ns - 1) : 0;
  return (TrcRun){ first, MAX (first, count_until (self, store, range.end_ns)) };
}

guint
trc_find_sample_units (const TrcStore *store, const TrcRoleTable *roles)
{
  const TrcSignature *last = NULL;
  guint units = 0;

  for (guint i = 0; i < store->signatures->len; i++)
    {
      const TrcSignature *signature = store->signatures->pdata[i];
      const TrcRole *role;

      /* Where there are very many signatures, most differ only in their names. */
      if (last != NULL && last->event_class == signature->event_class &&
          last->role_variant == signature->role_variant)
        continue;

      last = signature;
      role = trc_role_table_lookup (roles, signature);
      if (role->stack_path != NULL)
        units |= 1u << role->unit;
    }

  return units;
}

const char **
trc_call_site_list_functions (const TrcCallSite *self)
{
  const char **functions = g_new0 (const char *, self != NULL ? self->depth + 1 : 1);

  for (const TrcCallSite *site = self; site != NULL; site = site->caller)
    functions[site->depth - 1] = site->function;

  return functions;
}

void
trc_json_add_call_site (TrcJson *json, const char *key, const TrcCallSite *site)
{
  g_autofree const char **functions = trc_call_site_list_functions (site);

  trc_json_begin_array (json, key);
  for (const char **function = functions; *function != NULL; function++)
    trc_json_add_string (json, NULL, *function);
  trc_json_end_array (json);
}
