/* Time is added up by function rather than along a call tree, so that a function counts as one when
 * it is reached by many paths, calls itself, or lies in stacks that were cut. */

#include "analysis/frames/trc-stack-tally-private.h"

#include "analysis/frames/trc-function-kinds.h"

/* With fewer samples a function is not named, and with fewer than the second it is a guess. */
#define MIN_SAMPLES 3
#define MIN_SURE_SAMPLES 6

/* Of the excess. The second serves where no function has the first. */
#define LEAD_SHARE 0.5
#define MINOR_LEAD_SHARE 0.2

/* A function that is seen less than once in so many frames is not usual at all. */
#define RARE_FRAMES 100.0

/* Of the lead's time. */
#define CALLEE_SHARE 0.25

typedef struct
{
  const TrcCallSite *site;
  TrcSighting sighting;
} Stack;

typedef struct
{
  const char *name;
  TrcFunctionKind kind;
  TrcSighting sighting;
  double height;    /* The sum, by time, of how many calls lie below it. */
  guint last_stack; /* The last that it was counted for, plus one. */
} Function;

struct _TrcStackTally
{
  GArray *stacks;
  GHashTable *stack_positions; /* By site, plus one. */
  GArray *functions;
  GHashTable *function_positions; /* By name, plus one. */
  GHashTable *kinds;              /* Likewise. It outlasts a reset. */
  double total_ns;

  gboolean is_sparse; /* The samples stand for less than half of the time. */
  TrcRange time;
};

TrcStackTally *
trc_stack_tally_new (void)
{
  TrcStackTally *self = g_new0 (TrcStackTally, 1);

  self->stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  self->stack_positions = g_hash_table_new (NULL, NULL);
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->function_positions = g_hash_table_new (NULL, NULL);
  self->kinds = g_hash_table_new (NULL, NULL);
  return self;
}

void
trc_stack_tally_free (TrcStackTally *self)
{
  g_array_unref (self->stacks);
  g_hash_table_unref (self->stack_positions);
  g_array_unref (self->functions);
  g_hash_table_unref (self->function_positions);
  g_hash_table_unref (self->kinds);
  g_free (self);
}

void
trc_stack_tally_reset (TrcStackTally *self)
{
  g_array_set_size (self->stacks, 0);
  g_hash_table_remove_all (self->stack_positions);
  self->total_ns = 0;
  self->is_sparse = FALSE;
}

static guint
look_up (GHashTable *table, gconstpointer key)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (table, key));
}

static void
join (TrcSighting *self, const TrcSighting *other)
{
  self->seen = self->time_ns > 0 ? (TrcRange){ MIN (self->seen.begin_ns, other->seen.begin_ns),
                                               MAX (self->seen.end_ns, other->seen.end_ns) }
                                 : other->seen;
  self->time_ns += other->time_ns;
  self->measured_ns += other->measured_ns;
  self->n_samples += other->n_samples;
}

void
trc_stack_tally_add (TrcStackTally *self, const TrcCallSite *stack, TrcSighting sighting)
{
  guint position = look_up (self->stack_positions, stack);

  if (position == 0)
    {
      position = g_array_append_vals (self->stacks, &(Stack){ stack }, 1)->len;
      g_hash_table_insert (self->stack_positions, (gpointer) stack, GUINT_TO_POINTER (position));
    }

  join (&g_array_index (self->stacks, Stack, position - 1).sighting, &sighting);
  self->total_ns += sighting.time_ns;
}

void
trc_stack_tally_scale (TrcStackTally *self, double total_ns, TrcRange time)
{
  if (self->total_ns <= 0)
    return;

  for (guint i = 0; i < self->stacks->len; i++)
    g_array_index (self->stacks, Stack, i).sighting.time_ns *= total_ns / self->total_ns;

  self->is_sparse = 2 * self->total_ns < total_ns;
  self->time = time;
  self->total_ns = total_ns;
}

static TrcFunctionKind
get_kind (TrcStackTally *self, const TrcCallSite *site)
{
  guint kind = look_up (self->kinds, site->function);

  if (kind == 0)
    {
      kind = trc_call_site_get_kind (site) + 1;
      g_hash_table_insert (self->kinds, (gpointer) site->function, GUINT_TO_POINTER (kind));
    }

  return kind - 1;
}

static Function *
find_function (const TrcStackTally *self, const char *name)
{
  guint position = look_up (self->function_positions, name);

  return position > 0 ? &g_array_index (self->functions, Function, position - 1) : NULL;
}

/* Counts the stack at @index, from its innermost function out to @outermost or else to the main
 * loop that called back. */
static void
count_stack (TrcStackTally *self, guint index, const TrcCallSite *outermost)
{
  const Stack *stack = &g_array_index (self->stacks, Stack, index);

  for (const TrcCallSite *site = stack->site; site != NULL && site != outermost;
       site = site->caller)
    {
      TrcFunctionKind kind = get_kind (self, site);
      Function *function = find_function (self, site->function);

      /* Only a loop's own wait is its caller's doing. */
      if (kind == TRC_FUNCTION_LOOP && trc_stack_find_waiting_loop (stack->site) != site)
        break;

      if (function == NULL)
        {
          g_array_append_vals (self->functions, &(Function){ site->function, kind }, 1);
          g_hash_table_insert (self->function_positions, (gpointer) site->function,
                               GUINT_TO_POINTER (self->functions->len));
          function = find_function (self, site->function);
        }

      if (function->last_stack != index + 1)
        {
          join (&function->sighting, &stack->sighting);
          function->height += stack->sighting.time_ns * (stack->site->depth - site->depth);
          function->last_stack = index + 1;
        }
    }
}

/* Counts all stacks; or, with a @caller, the parts of them that it calls. */
static void
count_functions (TrcStackTally *self, const char *caller)
{
  g_array_set_size (self->functions, 0);
  g_hash_table_remove_all (self->function_positions);

  for (guint i = 0; i < self->stacks->len; i++)
    {
      const Stack *stack = &g_array_index (self->stacks, Stack, i);
      const TrcCallSite *call = caller != NULL ? trc_stack_find_call (stack->site, caller) : NULL;

      if (stack->sighting.time_ns > 0 && (caller == NULL || call != NULL))
        count_stack (self, i, call);
    }
}

GHashTable *
trc_stack_tally_list_usual (TrcStackTally *self, guint n_frames)
{
  GHashTable *usual = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  count_functions (self, NULL);
  for (guint i = 0; i <= self->functions->len && n_frames > 0; i++)
    {
      const Function *function =
          i < self->functions->len ? &g_array_index (self->functions, Function, i) : NULL;
      double time_ns = (function != NULL ? function->sighting.time_ns : self->total_ns) / n_frames;

      if (function == NULL || function->sighting.n_samples * RARE_FRAMES >= n_frames)
        g_hash_table_insert (usual, function != NULL ? (gpointer) function->name : NULL,
                             g_memdup2 (&time_ns, sizeof time_ns));
    }

  return usual;
}

static double
get_usual (GHashTable *usual, const char *name)
{
  const double *time_ns = usual != NULL ? g_hash_table_lookup (usual, name) : NULL;

  return time_ns != NULL ? *time_ns : 0;
}

static gboolean
is_measured (const TrcSighting *sighting)
{
  return 2 * sighting->measured_ns >= sighting->time_ns;
}

/* Time in the kernel may give no samples. The few that there are then say something only if they
 * are spread over that time. */
static gboolean
is_credible (const TrcStackTally *self, const TrcSighting *sighting)
{
  return is_measured (sighting) ||
         (sighting->n_samples >= MIN_SAMPLES &&
          (!self->is_sparse ||
           trc_range_get_length (sighting->seen) >= trc_range_get_length (self->time) / 2));
}

/* A function takes no longer than its caller, so the one with the least time lies deepest. */
static gboolean
is_deeper (const Function *a, const Function *b)
{
  return a->sighting.time_ns != b->sighting.time_ns ? a->sighting.time_ns < b->sighting.time_ns
                                                    : a->height < b->height;
}

/* For each kind, finds the deepest function with at least @least_ns of excess; but the outermost
 * for the kinds from @first_outer on. The outermost primitive is the one that the program called.
 */
static void
find_candidates (const TrcStackTally *self,
                 GHashTable *usual,
                 double least_ns,
                 TrcFunctionKind first_outer,
                 const Function *best[TRC_FUNCTION_GLUE])
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);
      TrcFunctionKind kind = function->kind;

      if (kind < TRC_FUNCTION_GLUE && is_credible (self, &function->sighting) &&
          function->sighting.time_ns - get_usual (usual, function->name) >= least_ns &&
          (best[kind] == NULL || is_deeper (function, best[kind]) == (kind < first_outer)))
        best[kind] = function;
    }
}

/* Returns NULL if there is neither a function of the program nor a library's with a name. */
static const Function *
choose_actionable (const Function *best[TRC_FUNCTION_GLUE])
{
  const Function *unnamed = best[TRC_FUNCTION_OWN_UNNAMED], *library = best[TRC_FUNCTION_LIBRARY];

  if (best[TRC_FUNCTION_OWN] != NULL)
    return best[TRC_FUNCTION_OWN];

  /* A library that only calls back into the program is not where the time went. */
  return unnamed != NULL && (library == NULL || is_deeper (unnamed, library)) ? unnamed : library;
}

static const Function *
choose_lead (const TrcStackTally *self, GHashTable *usual, double excess_ns)
{
  const Function *major[TRC_FUNCTION_GLUE] = { NULL }, *minor[TRC_FUNCTION_GLUE] = { NULL };

  find_candidates (self, usual, LEAD_SHARE * excess_ns, TRC_FUNCTION_PRIMITIVE, major);
  if (choose_actionable (major) != NULL)
    return choose_actionable (major);

  /* Among small parts of a library, the largest changes least from frame to frame. */
  find_candidates (self, usual, MINOR_LEAD_SHARE * excess_ns, TRC_FUNCTION_LIBRARY, minor);
  if (choose_actionable (minor) != NULL)
    return choose_actionable (minor);

  return major[TRC_FUNCTION_LIBRARY_UNNAMED] != NULL ? major[TRC_FUNCTION_LIBRARY_UNNAMED]
                                                     : major[TRC_FUNCTION_PRIMITIVE];
}

static const Function *
choose_callee (const TrcStackTally *self, double least_ns)
{
  static const TrcFunctionKind order[] = { TRC_FUNCTION_OWN, TRC_FUNCTION_LIBRARY,
                                           TRC_FUNCTION_PRIMITIVE, TRC_FUNCTION_OWN_UNNAMED,
                                           TRC_FUNCTION_LIBRARY_UNNAMED };
  const Function *best[TRC_FUNCTION_GLUE] = { NULL };

  find_candidates (self, NULL, least_ns, TRC_FUNCTION_PRIMITIVE, best);
  for (gsize i = 0; i < G_N_ELEMENTS (order); i++)
    if (best[order[i]] != NULL)
      return best[order[i]];

  return NULL;
}

/* Leaves off the calls below @call that took less than @least_ns. */
static const TrcCallSite *
trim (const TrcStackTally *self, const TrcCallSite *site, const TrcCallSite *call, double least_ns)
{
  for (; site != call; site = site->caller)
    {
      const Function *function = find_function (self, site->function);

      if (function != NULL && function->sighting.time_ns >= least_ns)
        break;
    }

  return site;
}

/* Takes out the stacks that have the lead, and returns the commonest that has its callee too. */
static const TrcCallSite *
take_stacks (TrcStackTally *self, const char *lead, const char *callee, double least_ns)
{
  g_autoptr (TrcStackTally) trimmed = trc_stack_tally_new ();
  const Stack *best = NULL;

  for (guint i = 0; i < self->stacks->len; i++)
    {
      Stack *stack = &g_array_index (self->stacks, Stack, i);
      const TrcCallSite *call = trc_stack_find_call (stack->site, lead);

      if (call == NULL || stack->sighting.time_ns <= 0)
        continue;

      if (callee == NULL || trc_stack_find_call (stack->site, callee) != NULL)
        trc_stack_tally_add (trimmed, trim (self, stack->site, call, least_ns), stack->sighting);
      self->total_ns -= stack->sighting.time_ns;
      stack->sighting.time_ns = 0;
    }

  for (guint i = 0; i < trimmed->stacks->len; i++)
    if (best == NULL ||
        g_array_index (trimmed->stacks, Stack, i).sighting.time_ns > best->sighting.time_ns)
      best = &g_array_index (trimmed->stacks, Stack, i);

  return best != NULL ? best->site : NULL;
}

static double
measure_excess (const TrcStackTally *self, GHashTable *usual)
{
  double excess_ns = self->total_ns - get_usual (usual, NULL);

  /* The usual total is that of a whole frame, of which this may be a part. */
  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      excess_ns = MAX (excess_ns, function->sighting.time_ns - get_usual (usual, function->name));
    }

  return excess_ns;
}

gboolean
trc_stack_tally_take_lead (TrcStackTally *self,
                           GHashTable *usual,
                           TrcLead *lead,
                           double *time_ns,
                           double *usual_ns)
{
  const Function *found, *callee;
  Function function;
  double excess_ns;

  count_functions (self, NULL);
  excess_ns = measure_excess (self, usual);
  found = choose_lead (self, usual, excess_ns);
  if (found == NULL || excess_ns <= 0)
    return FALSE;

  function = *found;
  *time_ns = function.sighting.time_ns;
  *usual_ns = get_usual (usual, function.name);

  count_functions (self, function.name);
  callee = choose_callee (self, CALLEE_SHARE * *time_ns);

  *lead = (TrcLead){
    .stack = take_stacks (self, function.name, callee != NULL ? callee->name : NULL,
                          CALLEE_SHARE * *time_ns),
    .callee_share = callee != NULL ? (float) (callee->sighting.time_ns / *time_ns) : 0,
    .n_samples = function.sighting.n_samples,
    .is_guess = !is_measured (&function.sighting) &&
                (self->is_sparse || function.sighting.n_samples < MIN_SURE_SAMPLES),
  };
  lead->function = trc_stack_find_call (lead->stack, function.name);
  lead->callee = callee != NULL ? trc_stack_find_call (lead->stack, callee->name) : NULL;
  return lead->function != NULL;
}
