#include "ir/trc-call-sites.h"

#include "base/trc-table.h"
#include "ir/trc-places.h"

/* Further stacks are not remembered, and so are named for each sample. */
#define MAX_STACK_BYTES ((gsize) 256 << 20)

typedef struct
{
  TrcCallSite parent;
  guint n_at_line; /* The samples at the line that it has. */
} Site;

/* One that a trace has, for a stretch of time. */
typedef struct
{
  guint64 key; /* Stands for its trace, process and elements, or for all of its sample. */
  TrcValidity validity;
  TrcStackSample sample; /* The first that had it. */
  atomic_uint n_samples;
  guint length;
  const TrcPlace *places[]; /* The outermost first. */
} Stack;

typedef struct
{
  guint64 key;
  guint n_samples;
} Tally;

typedef struct
{
  guint64 key;
  guint index; /* In the libraries, from 1. */
  guint stack_number;
} Lack;

struct _TrcCallSites
{
  TrcSet *stacks; /* Looking into it needs no lock. */

  TrcLock lock;
  TrcPlaces *places;
  TrcSet *sites;
  TrcArena arena;
  gboolean is_truncated;
  GArray *libraries; /* TrcUnnamedLibrary. */

  /* Only until it has finished. */
  TrcArena scratch;
  GPtrArray *stack_list;
  gsize n_stack_bytes;
  TrcSet *tallies; /* By call site and line. */
  TrcSet *lacks;   /* By library. */
  guint n_counted;
};

TrcCallSites *
trc_call_sites_new (const TrcStore *store, const TrcRoleTable *roles)
{
  TrcCallSites *self = g_new0 (TrcCallSites, 1);

  trc_lock_init (&self->lock);
  self->stacks = trc_set_new_shared ();
  self->places = trc_places_new (store, roles);
  self->sites = trc_set_new (NULL);
  self->libraries = g_array_new (FALSE, FALSE, sizeof (TrcUnnamedLibrary));
  self->stack_list = g_ptr_array_new ();
  self->tallies = trc_set_new (NULL);
  self->lacks = trc_set_new (NULL);
  return self;
}

static void
clear_scratch (TrcCallSites *self)
{
  g_clear_pointer (&self->stacks, trc_set_free);
  g_clear_pointer (&self->stack_list, g_ptr_array_unref);
  g_clear_pointer (&self->tallies, trc_set_free);
  g_clear_pointer (&self->lacks, trc_set_free);
  g_clear_pointer (&self->sites, trc_set_free);
  trc_arena_clear (&self->scratch);
}

void
trc_call_sites_free (TrcCallSites *self)
{
  clear_scratch (self);
  g_array_unref (self->libraries);
  trc_arena_clear (&self->arena);
  trc_places_free (self->places);
  trc_lock_clear (&self->lock);
  g_free (self);
}

static gboolean
sites_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCallSite *a = data_a, *b = data_b;

  return a->caller == b->caller && a->function == b->function;
}

/* Returns NULL past the limit. */
static Site *
intern_site (TrcCallSites *self, Site *caller, TrcCallSite function)
{
  guint32 hash = trc_hash_finish (
      trc_key_add (trc_key_add (0, (guintptr) caller), (guintptr) function.function));
  Site *site;

  function.caller = (const TrcCallSite *) caller;
  function.depth = caller != NULL ? caller->parent.depth + 1 : 1;
  site = trc_set_lookup (self->sites, hash, sites_equal, &function);
  if (site != NULL || self->sites->length == TRC_MAX_CALL_SITES)
    return site;

  site = trc_arena_alloc (&self->arena, sizeof *site);
  site->parent = function;
  trc_set_add (self->sites, hash, site);
  return site;
}

static Site *
intern_places (TrcCallSites *self, const Stack *stack)
{
  Site *site = NULL;

  for (guint i = 0; i < stack->length; i++)
    for (guint j = 0; j < stack->places[i]->n_functions; j++)
      {
        Site *inner = intern_site (self, site, stack->places[i]->functions[j]);

        self->is_truncated |= inner == NULL;
        if (inner == NULL)
          return site;
        site = inner;
      }

  return site;
}

static void
count_line (TrcCallSites *self, Site *site, TrcCallSite function, guint n_samples)
{
  guint64 key =
      trc_key_add (trc_key_add (trc_key_add (0, (guintptr) site), (guintptr) function.file),
                   (guint64) function.line << 1 | function.is_inlined);
  Tally *tally = trc_set_ensure_row (self->tallies, &self->scratch, sizeof *tally, key);

  /* The lower line wins a tie, so that the order of the samples does not matter. */
  tally->n_samples += n_samples;
  if (tally->n_samples < site->n_at_line ||
      (tally->n_samples == site->n_at_line && function.line >= site->parent.line))
    return;

  function.caller = site->parent.caller;
  function.depth = site->parent.depth;
  *site = (Site){ function, tally->n_samples };
}

static void
count_lack (TrcCallSites *self, const TrcLocation *location, guint n_samples)
{
  guint64 key =
      trc_key_add (trc_key_add (0, (guintptr) location->path), (guintptr) location->build_id);
  Lack *lack = trc_set_ensure_row (self->lacks, &self->scratch, sizeof *lack, key);

  if (lack->index == 0)
    lack->index =
        g_array_append_vals (self->libraries,
                             &(TrcUnnamedLibrary){ location->path, location->build_id }, 1)
            ->len;

  if (lack->stack_number != self->n_counted)
    g_array_index (self->libraries, TrcUnnamedLibrary, lack->index - 1).n_samples += n_samples;
  lack->stack_number = self->n_counted;
}

static void
count_stack (TrcCallSites *self, const Stack *stack)
{
  guint n_samples = stack->n_samples, depth = 0;
  Site *site = (Site *) stack->sample.site;

  self->n_counted++;
  for (guint i = 0; i < stack->length; i++)
    depth += stack->places[i]->n_functions;

  for (guint i = stack->length; i-- > 0;)
    {
      const TrcPlace *place = stack->places[i];

      if (place->location.n_lines == 0 && place->location.is_stripped &&
          place->location.path != NULL && trc_path_is_file (place->location.path))
        count_lack (self, &place->location, n_samples);

      /* A stack that was cut has no call sites for its innermost functions. */
      for (guint j = place->n_functions; j-- > 0; depth--)
        if (site != NULL && site->parent.depth == depth)
          {
            if (place->functions[j].file != NULL)
              count_line (self, site, place->functions[j], n_samples);
            site = (Site *) site->parent.caller;
          }
    }
}

static guint64
hash_stack (const TrcEvent *event, const TrcField *field)
{
  const TrcTrack *track = event->signature->track;
  guint64 key =
      trc_key_add (trc_key_add (field->length, (guintptr) track->trace), (guint64) track->pid);

  for (guint i = 0; i < field->length; i++)
    {
      const TrcField *element = &field->children[i];

      if (element->type == TRC_FIELD_UNSIGNED || element->type == TRC_FIELD_SIGNED)
        key = trc_key_add (key, element->unsigned_value);
      else if (element->type == TRC_FIELD_STRING)
        key = trc_key_add_text (key, element->string, element->length);
      else
        key = trc_key_add_text (key, TRC_UNKNOWN_FUNCTION, strlen (TRC_UNKNOWN_FUNCTION));
    }

  return key;
}

typedef struct
{
  guint64 key;
  gint64 time_ns;
} Wanted;

static gboolean
is_wanted (gconstpointer member, gconstpointer key)
{
  const Stack *stack = member;
  const Wanted *wanted = key;

  return stack->key == wanted->key && trc_validity_holds (stack->validity, wanted->time_ns);
}

static void
add_stack (TrcCallSites *self,
           guint64 key,
           const TrcEvent *event,
           const TrcField *field,
           TrcStackSample *sample)
{
  TRC_HOLD (&self->lock);
  gsize size = sizeof (Stack) + field->length * sizeof (TrcPlace *);
  g_autofree Stack *passing = self->n_stack_bytes > MAX_STACK_BYTES ? g_malloc0 (size) : NULL;
  Stack *stack = passing != NULL ? passing : trc_arena_alloc (&self->scratch, size);

  stack->key = key;
  stack->validity = TRC_ALWAYS_VALID;
  stack->n_samples = 1;
  for (guint i = field->length; i-- > 0;)
    {
      const TrcPlace *place = trc_places_find (self->places, event, field, i);

      if (place == NULL)
        continue;

      stack->places[stack->length++] = place;
      stack->validity.first_ns = MAX (stack->validity.first_ns, place->validity.first_ns);
      stack->validity.last_ns = MIN (stack->validity.last_ns, place->validity.last_ns);
    }

  sample->site = (const TrcCallSite *) intern_places (self, stack);
  stack->sample = *sample;
  if (passing != NULL)
    {
      count_stack (self, stack);
    }
  else
    {
      self->n_stack_bytes += size;
      g_ptr_array_add (self->stack_list, stack);
      trc_set_add (self->stacks, trc_hash_finish (key), stack);
    }
}

void
trc_call_sites_prefetch (const TrcCallSites *self, const guint64 *keys, guint n_keys)
{
  const TrcSetTable *table = atomic_load_explicit (&self->stacks->table, memory_order_acquire);

  for (guint i = 0; i < n_keys; i++)
    __builtin_prefetch (&table->slots[trc_hash_finish (keys[i]) & table->mask]);

  for (guint i = 0; i < n_keys; i++)
    {
      const Stack *stack = atomic_load_explicit (
          &table->slots[trc_hash_finish (keys[i]) & table->mask].member, memory_order_relaxed);

      if (stack != NULL)
        {
          __builtin_prefetch (stack);
          __builtin_prefetch (&stack->n_samples, 1);
        }
    }
}

gboolean
trc_call_sites_repeat (TrcCallSites *self, guint64 key, gint64 time_ns, TrcStackSample *sample)
{
  Stack *known =
      trc_set_lookup (self->stacks, trc_hash_finish (key), is_wanted, &(Wanted){ key, time_ns });

  if (known == NULL)
    return FALSE;

  atomic_fetch_add_explicit (&known->n_samples, 1, memory_order_relaxed);
  *sample = known->sample;
  return TRUE;
}

/* Two threads may add one stack at once. Each copy then counts its own samples. */
void
trc_call_sites_add (TrcCallSites *self,
                    guint64 key,
                    const TrcEvent *event,
                    const TrcField *stack,
                    TrcStackSample *sample)
{
  TrcStackSample earlier;

  if (stack == NULL || stack->type != TRC_FIELD_ARRAY)
    return;

  if (key == 0)
    key = hash_stack (event, stack);

  if (trc_call_sites_repeat (self, key, event->clock.time_ns, &earlier))
    sample->site = earlier.site;
  else
    add_stack (self, key, event, stack, sample);
}

static int
compare_libraries (gconstpointer data_a, gconstpointer data_b)
{
  const TrcUnnamedLibrary *a = data_a, *b = data_b;

  if (a->n_samples != b->n_samples)
    return a->n_samples > b->n_samples ? -1 : 1;

  return a->path != b->path ? strcmp (a->path, b->path) : g_strcmp0 (a->build_id, b->build_id);
}

void
trc_call_sites_finish (TrcCallSites *self, TrcStackSamples *result)
{
  TRC_HOLD (&self->lock);

  for (guint i = 0; i < self->stack_list->len; i++)
    count_stack (self, self->stack_list->pdata[i]);
  clear_scratch (self);

  g_array_sort (self->libraries, compare_libraries);
  result->unnamed = (const TrcUnnamedLibrary *) self->libraries->data;
  result->n_unnamed = self->libraries->len;
  result->is_truncated = self->is_truncated;
  trc_places_report (self->places, result);
}

const char **
trc_call_sites_name_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack)
{
  TRC_HOLD (&self->lock);
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < stack->length; i++)
    {
      const TrcPlace *place = trc_places_find (self->places, event, stack, i);

      for (guint j = place != NULL ? place->n_functions : 0; j-- > 0;)
        g_ptr_array_add (names, (gpointer) place->functions[j].function);
    }

  g_ptr_array_add (names, NULL);
  return (const char **) g_ptr_array_free (names, FALSE);
}

TrcStackEntry *
trc_call_sites_locate_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack)
{
  TRC_HOLD (&self->lock);
  TrcStackEntry *entries = g_new (TrcStackEntry, stack->length + 1);

  for (guint i = 0; i < stack->length; i++)
    {
      const TrcPlace *place = trc_places_find (self->places, event, stack, i);

      entries[i] = (TrcStackEntry){ trc_stack_get_address (event, stack, i),
                                    place != NULL ? &place->location : NULL };
    }

  return entries;
}
