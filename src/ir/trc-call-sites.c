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
  guint64 key; /* Stands for its elements and its group. */
  TrcValidity validity;
  guint32 group_index;
  guint length;
  gint64 weight;            /* That of its group, which cannot be read without the lock. */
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
  GArray *groups;    /* TrcSampleGroup. */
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
  self->groups = g_array_new (FALSE, FALSE, sizeof (TrcSampleGroup));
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
  g_array_unref (self->groups);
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
count_stack (TrcCallSites *self, const Stack *stack, guint n_samples)
{
  Site *site = (Site *) g_array_index (self->groups, TrcSampleGroup, stack->group_index).site;
  guint depth = 0;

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
hash_group (const TrcSampleGroup *group, const TrcField *field)
{
  guint64 key = trc_key_add (field->length, (guint64) group->signature_id << 1 | group->has_time);

  key = trc_key_add (trc_key_add (key, (guint64) group->tid), (guint64) group->period_ns);
  for (guint i = 0; i < field->length; i++)
    {
      const TrcField *element = trc_stack_get_element (field, i);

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

static guint32
add_stack (TrcCallSites *self,
           guint64 key,
           const TrcEvent *event,
           const TrcField *field,
           TrcSampleGroup *group)
{
  TRC_HOLD (&self->lock);
  gsize size = sizeof (Stack) + field->length * sizeof (TrcPlace *);
  g_autofree Stack *passing = self->n_stack_bytes > MAX_STACK_BYTES ? g_malloc0 (size) : NULL;
  Stack *stack = passing != NULL ? passing : trc_arena_alloc (&self->scratch, size);

  stack->key = key;
  stack->validity = TRC_ALWAYS_VALID;
  stack->group_index = self->groups->len;
  stack->weight = group->weight;
  for (guint i = field->length; i-- > 0;)
    {
      const TrcPlace *place = trc_places_find (self->places, event, field, i);

      if (place == NULL)
        continue;

      stack->places[stack->length++] = place;
      stack->validity.first_ns = MAX (stack->validity.first_ns, place->validity.first_ns);
      stack->validity.last_ns = MIN (stack->validity.last_ns, place->validity.last_ns);
    }

  group->site = (const TrcCallSite *) intern_places (self, stack);
  g_array_append_vals (self->groups, group, 1);
  if (passing != NULL)
    {
      count_stack (self, stack, 1);
    }
  else
    {
      self->n_stack_bytes += size;
      g_ptr_array_add (self->stack_list, stack);
      trc_set_add (self->stacks, trc_hash_finish (key), stack);
    }

  return stack->group_index;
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
          __builtin_prefetch (&stack->group_index);
        }
    }
}

static inline const Stack *
find_stack (const TrcCallSites *self, guint64 key, gint64 time_ns)
{
  return trc_set_lookup (self->stacks, trc_hash_finish (key), is_wanted, &(Wanted){ key, time_ns });
}

gboolean
trc_call_sites_find (const TrcCallSites *self,
                     guint64 key,
                     gint64 time_ns,
                     guint32 *group_index,
                     gint64 *group_weight)
{
  const Stack *known = find_stack (self, key, time_ns);

  if (known == NULL)
    return FALSE;

  *group_index = known->group_index;
  *group_weight = known->weight;
  return TRUE;
}

/* Two threads may add one stack at once. Each copy is then a group. */
guint32
trc_call_sites_add (TrcCallSites *self,
                    guint64 key,
                    const TrcEvent *event,
                    const TrcField *stack,
                    TrcSampleGroup *group)
{
  static const TrcField empty = { .type = TRC_FIELD_ARRAY };
  const Stack *known;

  if (stack == NULL || stack->type != TRC_FIELD_ARRAY)
    stack = &empty;
  if (key == 0)
    key = hash_group (group, stack);

  known = find_stack (self, key, event->clock.time_ns);
  if (known == NULL)
    return add_stack (self, key, event, stack, group);

  group->weight = known->weight;
  return known->group_index;
}

static int
compare_libraries (gconstpointer data_a, gconstpointer data_b)
{
  const TrcUnnamedLibrary *a = data_a, *b = data_b;

  if (a->n_samples != b->n_samples)
    return a->n_samples > b->n_samples ? -1 : 1;

  return a->path != b->path ? strcmp (a->path, b->path) : g_strcmp0 (a->build_id, b->build_id);
}

TrcSampleGroup *
trc_call_sites_finish (TrcCallSites *self, TrcStackSamples *samples)
{
  TRC_HOLD (&self->lock);
  g_autofree guint *counts = g_new0 (guint, self->groups->len + 1);

  for (guint i = 0; i < samples->length; i++)
    counts[samples->group_indexes[i]]++;

  for (guint i = 0; i < self->stack_list->len; i++)
    {
      const Stack *stack = self->stack_list->pdata[i];

      count_stack (self, stack, counts[stack->group_index]);
    }
  clear_scratch (self);

  g_array_sort (self->libraries, compare_libraries);
  samples->groups = (const TrcSampleGroup *) self->groups->data;
  samples->n_groups = self->groups->len;
  samples->unnamed = (const TrcUnnamedLibrary *) self->libraries->data;
  samples->n_unnamed = self->libraries->len;
  samples->is_truncated = self->is_truncated;
  trc_places_report (self->places, samples);
  return (TrcSampleGroup *) self->groups->data;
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
