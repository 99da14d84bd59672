#include "analysis/chart/trc-chart-tree.h"

#include "analysis/frames/trc-function-kinds.h"

#define ROOT 0

/* Time counts for a caller by this much less with each telling function in between. */
#define DECAY 0.6

/* A person can change the program's own functions, so they count this much more. */
#define OWN_FACTOR 50

/* A function that comes again within so many calls is a recursion, as down a tree of widgets. */
#define MAX_RECURSION_STEP 16

/* A caller is shown only where all of a higher tier have room too. */
typedef enum
{
  TIER_PLUMBING,
  TIER_DETAIL,
  TIER_TELLING,
} Tier;

/* A call site, or a wait in one. A caller has a lower index than its callees. */
typedef struct
{
  const TrcCallSite *site;
  const char *syscall;
  guint caller;
  guint next_wait; /* Chains the waits of a call site, from the site itself on. */
  double score;
  guint n_shown_below; /* The most callers that any stack shows below it. */
  guint size;          /* Of the tree of nodes from it down. */
  guint node;
  guint8 is_leaf;
  guint8 is_caller;
  guint8 runs_main_loop;
  guint8 tier;
  guint8 is_shown; /* As a caller. */
} Branch;

struct _TrcChartTree
{
  GArray *branches;
  GHashTable *indexes; /* Of branches, by call site. NULL once it is fitted. */
  GStringChunk *syscalls;
  guint depth;
  guint usual_lanes;

  TrcChartNode *nodes;
  GPtrArray *lanes; /* For each a GArray with the numbers of its nodes, rising. */
};

TrcChartTree *
trc_chart_tree_new (void)
{
  TrcChartTree *self = g_new0 (TrcChartTree, 1);

  self->branches = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Branch)), 1);
  self->indexes = g_hash_table_new (NULL, NULL);
  self->syscalls = g_string_chunk_new (64);
  self->lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->depth = 1;
  return self;
}

void
trc_chart_tree_free (TrcChartTree *self)
{
  g_array_unref (self->branches);
  g_clear_pointer (&self->indexes, g_hash_table_unref);
  g_string_chunk_free (self->syscalls);
  g_ptr_array_unref (self->lanes);
  g_free (self->nodes);
  g_free (self);
}

static Branch *
get_branch (const TrcChartTree *self, guint index)
{
  return &g_array_index (self->branches, Branch, index);
}

static guint
ensure_site (TrcChartTree *self, const TrcCallSite *innermost)
{
  const TrcCallSite *site = innermost;
  guint known = ROOT, n_new = 0, first = self->branches->len;

  for (; site != NULL; site = site->caller, n_new++)
    if ((known = GPOINTER_TO_UINT (g_hash_table_lookup (self->indexes, site))) != ROOT)
      break;

  if (n_new == 0)
    return known;

  g_array_set_size (self->branches, first + n_new);
  site = innermost;
  for (guint i = first + n_new; i-- > first; site = site->caller)
    {
      *get_branch (self, i) = (Branch){ site, .caller = i > first ? i - 1 : known };
      g_hash_table_insert (self->indexes, (gpointer) site, GUINT_TO_POINTER (i));
    }

  return first + n_new - 1;
}

static guint
ensure_wait (TrcChartTree *self, guint caller, const char *syscall)
{
  const char *kept = g_string_chunk_insert_const (self->syscalls, syscall);
  Branch *site = get_branch (self, caller);
  Branch wait = { site->site, kept, caller, site->next_wait };

  for (guint i = site->next_wait; i != ROOT; i = get_branch (self, i)->next_wait)
    if (get_branch (self, i)->syscall == kept)
      return i;

  site->next_wait = self->branches->len;
  g_array_append_val (self->branches, wait);
  return self->branches->len - 1;
}

guint
trc_chart_tree_add (TrcChartTree *self,
                    const TrcCallSite *site,
                    const char *syscall,
                    gint64 duration_ns)
{
  guint index = ensure_site (self, site);

  if (syscall != NULL)
    index = ensure_wait (self, index, syscall);

  get_branch (self, index)->is_leaf = TRUE;
  get_branch (self, index)->score += (double) MAX (duration_ns, 1);
  self->depth = MAX (self->depth, (site != NULL ? site->depth : 0) + (syscall != NULL));
  return index;
}

static gboolean
is_recursion (const TrcCallSite *site)
{
  for (const TrcCallSite *caller = site->caller;
       caller != NULL && site->depth - caller->depth <= MAX_RECURSION_STEP; caller = caller->caller)
    if (caller->function == site->function)
      return TRUE;

  return FALSE;
}

/* Of pthread_join() and the helpers that it calls, only the first says anything. So it is with a
 * chain of unnamed functions in one library. */
static gboolean
is_inside_of_caller (const TrcCallSite *site, TrcFunctionKind kind)
{
  return site->caller != NULL && trc_call_site_get_kind (site->caller) == kind &&
         (kind == TRC_FUNCTION_PRIMITIVE || g_strcmp0 (site->library, site->caller->library) == 0);
}

static Tier
get_tier (const TrcCallSite *site, TrcFunctionKind kind)
{
  if (kind == TRC_FUNCTION_GLUE || kind == TRC_FUNCTION_LOOP || is_recursion (site))
    return TIER_PLUMBING;
  if (kind == TRC_FUNCTION_PRIMITIVE || kind == TRC_FUNCTION_LIBRARY_UNNAMED)
    return is_inside_of_caller (site, kind) ? TIER_PLUMBING : TIER_DETAIL;

  return TIER_TELLING;
}

/* A function scores the time below it, and the more the nearer to it that time was spent. */
static void
score (TrcChartTree *self)
{
  for (guint i = self->branches->len; i-- > ROOT + 1;)
    {
      Branch *branch = get_branch (self, i), *caller = get_branch (self, branch->caller);
      TrcFunctionKind kind =
          branch->syscall == NULL ? trc_call_site_get_kind (branch->site) : TRC_FUNCTION_GLUE;

      branch->runs_main_loop |= kind == TRC_FUNCTION_LOOP && !trc_loop_is_nested (branch->site);
      branch->tier =
          (guint8) (branch->runs_main_loop ? TIER_PLUMBING : get_tier (branch->site, kind));
      caller->runs_main_loop |= branch->runs_main_loop;
      caller->is_caller = TRUE;
      caller->score += branch->score * (branch->tier == TIER_TELLING ? DECAY : 1);
      if (kind == TRC_FUNCTION_OWN && branch->tier == TIER_TELLING)
        branch->score *= OWN_FACTOR;
    }
}

static guint
count_usual_lanes (const TrcChartTree *self)
{
  g_autofree guint *n_callers = g_new0 (guint, self->branches->len);
  guint most = 0;

  for (guint i = ROOT + 1; i < self->branches->len; i++)
    {
      guint caller = get_branch (self, i)->caller;

      n_callers[i] = n_callers[caller] + (get_branch (self, caller)->tier != TIER_PLUMBING);
      most = MAX (most, n_callers[i]);
    }

  return MIN (most + 1, TRC_USUAL_CHART_LANES);
}

static int
compare_callers (gconstpointer data_a, gconstpointer data_b)
{
  const Branch *a = *(Branch *const *) data_a, *b = *(Branch *const *) data_b;

  if (a->tier != b->tier)
    return b->tier - a->tier;
  if (a->score != b->score)
    return a->score < b->score ? 1 : -1;

  return (a < b) - (a > b);
}

/* Shows @branch, unless some stack would then have more than @most callers. */
static void
offer (TrcChartTree *self, Branch *branch, guint most)
{
  guint n_shown = branch->n_shown_below + 1;

  for (guint i = branch->caller; i != ROOT && n_shown <= most; i = get_branch (self, i)->caller)
    n_shown += get_branch (self, i)->is_shown;
  if (n_shown > most)
    return;

  branch->is_shown = TRUE;
  n_shown = branch->n_shown_below + 1;
  for (guint i = branch->caller; i != ROOT && get_branch (self, i)->n_shown_below < n_shown;
       i = get_branch (self, i)->caller)
    {
      get_branch (self, i)->n_shown_below = n_shown;
      n_shown += get_branch (self, i)->is_shown;
    }
}

static void
choose_callers (TrcChartTree *self, guint most, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) callers = g_ptr_array_new ();
  gboolean takes_plumbing = most >= self->usual_lanes;

  for (guint i = ROOT + 1; i < self->branches->len && most > 0; i++)
    if (get_branch (self, i)->is_caller &&
        (takes_plumbing || get_branch (self, i)->tier != TIER_PLUMBING))
      g_ptr_array_add (callers, get_branch (self, i));

  g_ptr_array_sort (callers, compare_callers);
  for (guint i = 0; i < callers->len && !g_cancellable_is_cancelled (cancellable); i++)
    offer (self, callers->pdata[i], most);
}

static gboolean
has_node (const Branch *branch)
{
  return branch->is_shown || branch->is_leaf;
}

/* From here on, the caller of a branch is the nearest one that is shown. */
static void
skip_hidden_callers (TrcChartTree *self)
{
  for (guint i = ROOT + 1; i < self->branches->len; i++)
    {
      Branch *branch = get_branch (self, i);

      if (!get_branch (self, branch->caller)->is_shown)
        branch->caller = get_branch (self, branch->caller)->caller;
    }

  for (guint i = self->branches->len; i-- > ROOT + 1;)
    {
      Branch *branch = get_branch (self, i);

      branch->size += (guint) has_node (branch);
      get_branch (self, branch->caller)->size += branch->size;
    }
}

static void
add_nodes (TrcChartTree *self)
{
  guint n_nodes = get_branch (self, ROOT)->size;
  g_autofree guint *next_numbers = g_new0 (guint, self->branches->len);

  self->nodes = g_new0 (TrcChartNode, n_nodes + 1);

  for (guint i = ROOT + 1; i < self->branches->len; i++)
    {
      Branch *branch = get_branch (self, i);
      const char *name = branch->syscall != NULL ? branch->syscall : branch->site->function;
      guint lane = branch->caller != ROOT
                       ? self->nodes[get_branch (self, branch->caller)->node].lane + 1
                       : 0;

      if (!has_node (branch))
        continue;

      branch->node = next_numbers[branch->caller];
      next_numbers[branch->caller] += branch->size;
      next_numbers[i] = branch->node + 1;
      self->nodes[branch->node] =
          (TrcChartNode){ branch->site, branch->syscall, trc_name_hash (name, strlen (name)), lane,
                          branch->node + branch->size };
    }

  for (guint node = 0; node < n_nodes; node++)
    {
      if (self->nodes[node].lane == self->lanes->len)
        g_ptr_array_add (self->lanes, g_array_new (FALSE, FALSE, sizeof (guint)));
      g_array_append_val ((GArray *) self->lanes->pdata[self->nodes[node].lane], node);
    }
}

void
trc_chart_tree_fit (TrcChartTree *self, guint n_lanes, GCancellable *cancellable)
{
  g_clear_pointer (&self->indexes, g_hash_table_unref);
  score (self);
  self->usual_lanes = count_usual_lanes (self);
  choose_callers (self, (n_lanes > 0 ? n_lanes : self->usual_lanes) - 1, cancellable);
  skip_hidden_callers (self);
  add_nodes (self);
}

guint
trc_chart_tree_get_depth (const TrcChartTree *self)
{
  return self->depth;
}

guint
trc_chart_tree_get_usual_lanes (const TrcChartTree *self)
{
  return self->usual_lanes;
}

guint
trc_chart_tree_find_leaf (const TrcChartTree *self, guint stack)
{
  return get_branch (self, stack)->node;
}

const TrcChartNode *
trc_chart_tree_get_nodes (const TrcChartTree *self)
{
  return self->nodes;
}

guint
trc_chart_tree_find_in_lane (const TrcChartTree *self, guint node, guint lane)
{
  const GArray *numbers = self->lanes->pdata[lane];
  const guint *found = (const guint *) numbers->data;

  for (guint length = numbers->len; length > 1; length -= length / 2)
    found += found[length / 2] <= node ? length / 2 : 0;

  return *found;
}
