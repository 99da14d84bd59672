#include "ir/trc-profile.h"

#include "base/trc-hash.h"
#include "base/trc-set.h"
#include "ir/trc-sample-periods.h"
#include "ir/trc-trace-symbols.h"

/* perf's markers between the kernel's and the program's part of a stack. */
#define FIRST_CONTEXT_MARKER ((guint64) -4095)

typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  guint64 address;
  gboolean is_caller;
  const char *function;
} NamedAddress;

struct _TrcProfile
{
  TrcStore *store;
  TrcRoleTable *roles;

  TrcLock lock;        /* For all that follows. */
  GHashTable *symbols; /* TrcSymbols, by trace. */
  GStringChunk *functions;
  TrcSet *addresses; /* NamedAddress. */
  TrcSet *sites;
  TrcArena arena;

  GArray *events; /* TrcEventId of every sample, by time; or NULL. */
  guint n_decoded;
  GArray *samples;
  TrcStackSamples result;
};

TrcProfile *
trc_profile_new (const TrcStore *store, const TrcRoleTable *roles)
{
  TrcProfile *self = g_atomic_rc_box_new0 (TrcProfile);

  self->store = trc_store_ref ((TrcStore *) store);
  self->roles = trc_role_table_ref ((TrcRoleTable *) roles);
  trc_lock_init (&self->lock);
  self->symbols = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_symbols_free);
  self->functions = g_string_chunk_new (4096);
  self->addresses = trc_set_new (NULL);
  self->sites = trc_set_new (NULL);
  self->samples = g_array_new (FALSE, FALSE, sizeof (TrcStackSample));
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

  g_array_unref (self->samples);
  g_clear_pointer (&self->events, g_array_unref);
  trc_set_free (self->sites);
  trc_set_free (self->addresses);
  trc_arena_clear (&self->arena);
  g_string_chunk_free (self->functions);
  g_hash_table_unref (self->symbols);
  trc_lock_clear (&self->lock);
  trc_role_table_unref (self->roles);
  trc_store_unref (self->store);
}

void
trc_profile_unref (TrcProfile *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

static TrcSymbols *
get_symbols (TrcProfile *self, const TrcTrace *trace)
{
  TrcSymbols *symbols = g_hash_table_lookup (self->symbols, trace);

  if (symbols == NULL)
    {
      symbols = trc_trace_read_symbols (trace, self->store, self->roles);
      g_hash_table_insert (self->symbols, (gpointer) trace, symbols);
    }

  return symbols;
}

/* Where the function is not known, the file's name in brackets stands for it. */
static char *
dup_function (TrcLocation location)
{
  g_autofree char *file = NULL;

  if (location.function != NULL)
    return g_strdup (location.function);
  if (location.path == NULL)
    return g_strdup (TRC_UNKNOWN_FUNCTION);

  file = g_path_get_basename (*location.path != '\0' ? location.path : "anonymous");
  return *file == '[' ? g_steal_pointer (&file) : g_strdup_printf ("[%s]", file);
}

static gboolean
addresses_equal (gconstpointer data_a, gconstpointer data_b)
{
  const NamedAddress *a = data_a, *b = data_b;

  return a->address == b->address && a->pid == b->pid && a->trace == b->trace &&
         a->is_caller == b->is_caller;
}

static const char *
name_address (TrcProfile *self, const TrcTrack *track, guint64 address, gboolean is_caller)
{
  NamedAddress key = { track->trace, track->pid, address, is_caller };
  guint32 hash = trc_hash_finish (trc_key_add ((guint64) track->pid, address));
  NamedAddress *named = trc_set_lookup (self->addresses, hash, addresses_equal, &key);
  g_autofree char *function = NULL;

  if (named != NULL)
    return named->function;

  function = dup_function (
      trc_symbols_locate (get_symbols (self, track->trace), track->pid, address, is_caller));
  named = trc_arena_alloc (&self->arena, sizeof *named);
  *named = key;
  named->function = g_string_chunk_insert_const (self->functions, function);
  trc_set_add (self->addresses, hash, named);
  return named->function;
}

static const char **
name_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack)
{
  gboolean is_caller = FALSE;
  const char **names;

  if (stack == NULL || stack->type != TRC_FIELD_ARRAY)
    return NULL;

  names = g_new0 (const char *, stack->length + 1);
  for (guint i = 0; i < stack->length; i++)
    {
      const TrcField *element = &stack->children[i];

      if (element->type == TRC_FIELD_STRING)
        names[i] = g_string_chunk_insert_const (self->functions, element->string);
      else if (element->type != TRC_FIELD_UNSIGNED && element->type != TRC_FIELD_SIGNED)
        names[i] = g_string_chunk_insert_const (self->functions, TRC_UNKNOWN_FUNCTION);
      else if (element->unsigned_value >= FIRST_CONTEXT_MARKER)
        names[i] = "";
      else
        names[i] = name_address (self, event->signature->track, element->unsigned_value, is_caller);

      is_caller |= *names[i] != '\0';
    }

  return names;
}

const char **
trc_profile_name_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack)
{
  TRC_HOLD (&self->lock);

  return name_stack (self, event, stack);
}

static gboolean
sites_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCallSite *a = data_a, *b = data_b;

  return a->caller == b->caller && a->function == b->function;
}

/* Returns NULL past the limit. */
static const TrcCallSite *
intern_site (TrcProfile *self, const TrcCallSite *caller, const char *function)
{
  TrcCallSite key = { caller, function, caller != NULL ? caller->depth + 1 : 1 };
  guint32 hash =
      trc_hash_finish (trc_key_add (trc_key_add (0, (guintptr) caller), (guintptr) function));
  TrcCallSite *site = trc_set_lookup (self->sites, hash, sites_equal, &key);

  if (site != NULL || self->sites->length == TRC_MAX_CALL_SITES)
    return site;

  site = trc_arena_alloc (&self->arena, sizeof *site);
  *site = key;
  site->is_named = *function != '[';
  trc_set_add (self->sites, hash, site);
  return site;
}

static const TrcCallSite *
intern_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack)
{
  g_autofree const char **names = name_stack (self, event, stack);
  const TrcCallSite *site = NULL;

  for (guint i = names != NULL ? stack->length : 0; i-- > 0;)
    {
      const TrcCallSite *inner;

      if (*names[i] == '\0')
        continue;

      inner = intern_site (self, site, names[i]);
      self->result.is_truncated |= inner == NULL;
      if (inner == NULL)
        break;
      site = inner;
    }

  return site;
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

  return period_ns > 0 && period_ns <= G_MAXUINT32 ? period_ns : 0;
}

static void
add_sample (TrcProfile *self, TrcEventId id, TrcEvent *event)
{
  const TrcRole *role =
      trc_role_table_lookup (self->roles, trc_store_get_signature (self->store, id));
  TrcStackSample sample = { id, role->unit };

  trc_store_read_event (self->store, id, event);
  sample.weight = trc_event_get_sample_weight (event, role);

  /* An allocation of no bytes is the freeing of an earlier one. */
  if (sample.weight == 0 && role->unit == TRC_UNIT_BYTES)
    return;

  if (role->unit != TRC_UNIT_BYTES)
    sample.duration_ns =
        role->unit == TRC_UNIT_BLOCKED ? sample.weight : trc_event_get_sample_period (event);

  sample.tid = trc_event_get_sample_tid (event);
  sample.site = intern_stack (self, event, trc_event_find_field (event, role->stack_path));
  g_array_append_val (self->samples, sample);
}

/* Returns NULL if cancelled. */
static GArray *
list_events (const TrcStore *store, const TrcRoleTable *roles, GCancellable *cancellable)
{
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  g_autofree guint8 *is_sample = g_new (guint8, store->signatures->len + 1);

  for (guint i = 0; i < store->signatures->len; i++)
    is_sample[i] = trc_role_table_lookup (roles, store->signatures->pdata[i])->stack_path != NULL;

  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      if (is_sample[store->chunks[i].signature_ids[slot]])
        g_array_append_vals (events, &(TrcEventId){ trc_event_id_new (i, slot) }, 1);

  trc_store_sort_by_time (store, (TrcEventId *) events->data, events->len, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&events);
}

static void
finish (TrcProfile *self)
{
  GHashTableIter iter;
  TrcSymbols *symbols;

  g_hash_table_iter_init (&iter, self->symbols);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &symbols))
    self->result.lacks_symbols |= trc_symbols_is_past_limit (symbols);

  trc_measure_sample_periods (self->store, self->roles, (TrcStackSample *) self->samples->data,
                              self->samples->len);
  self->result.samples = (const TrcStackSample *) self->samples->data;
  self->result.length = self->samples->len;
}

const TrcStackSamples *
trc_profile_load (TrcProfile *self, TrcProgress *progress, GCancellable *cancellable)
{
  TRC_HOLD (&self->lock);
  g_auto (TrcEvent) event = { 0 };

  if (self->events == NULL)
    self->events = list_events (self->store, self->roles, cancellable);
  if (self->events == NULL)
    return NULL;

  if (progress != NULL)
    progress->total = self->events->len - self->n_decoded;

  while (self->n_decoded < self->events->len)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;

      add_sample (self, g_array_index (self->events, TrcEventId, self->n_decoded++), &event);
      if (self->n_decoded == self->events->len)
        finish (self);
      if (progress != NULL)
        trc_progress_advance (progress, 1);
    }

  return &self->result;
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
