#include "analysis/calls/trc-functions.h"

#include <glib/gi18n.h>

typedef struct
{
  TrcFunctions *list;
  GArray *functions;
} Calls;

static TrcFunction *
get_function (const GArray *functions, guint index)
{
  return &g_array_index (functions, TrcFunction, index);
}

/* Nodes come before their descendants, so one below @counted_until lies inside a counted one. */
static void
add_node (TrcFunction *self, guint index, guint *counted_until)
{
  const TrcFlame *flame = self->list->flame;
  const TrcFlameNode *node = &flame->nodes[index];
  gboolean is_outermost = index >= *counted_until;

  self->self = trc_time_add (self->self, node->self);
  if (is_outermost || flame->weight == TRC_WEIGHT_MARKS)
    self->count += node->count;
  if (!is_outermost)
    return;

  self->total = trc_time_add (self->total, node->total);
  *counted_until = node->end;
  if (self->heaviest == 0 || node->total > flame->nodes[self->heaviest].total)
    self->heaviest = index;
}

static guint
ensure_function (TrcFunctions *self, GHashTable *numbers, const char *name)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, name));

  if (number == 0)
    {
      number = g_array_append_vals (self->functions, &(TrcFunction){ self, name }, 1)->len;
      g_hash_table_insert (numbers, (gpointer) name, GUINT_TO_POINTER (number));
    }

  return number - 1;
}

/* The samples that have no stack, so that the self weights add up to the whole. */
static void
add_stackless (TrcFunctions *self, GHashTable *numbers, guint process)
{
  const TrcFlameNode *nodes = self->flame->nodes;
  guint index = ensure_function (self, numbers, TRC_UNKNOWN_FUNCTION);
  TrcFunction *unknown = get_function (self->functions, index);

  unknown->self = trc_time_add (unknown->self, nodes[process].self);
  unknown->total = trc_time_add (unknown->total, nodes[process].self);
  unknown->count += nodes[process].count;
  for (guint i = process + 1; i < nodes[process].end; i = nodes[i].end)
    unknown->count -= nodes[i].count;
  if (unknown->heaviest == 0)
    unknown->heaviest = process;
}

TrcFunctions *
trc_functions_new (TrcFlame *flame)
{
  TrcFunctions *self = g_atomic_rc_box_new0 (TrcFunctions);
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint *counted_until = g_new0 (guint, flame->n_nodes);

  self->flame = trc_flame_ref (flame);
  self->functions = g_array_new (FALSE, FALSE, sizeof (TrcFunction));
  self->by_node = g_new (guint32, flame->n_nodes);

  for (guint i = 0; i < flame->n_nodes; i++)
    {
      const TrcFlameNode *node = &flame->nodes[i];
      gboolean is_process = flame->weight != TRC_WEIGHT_MARKS && node->depth == 1;
      guint index =
          i == 0 || is_process ? TRC_FUNCTION_NONE : ensure_function (self, numbers, node->name);

      self->by_node[i] = index;
      if (index != TRC_FUNCTION_NONE)
        add_node (get_function (self->functions, index), i, &counted_until[index]);
      else if (is_process && node->self > 0)
        add_stackless (self, numbers, i);
    }

  return self;
}

TrcFunctions *
trc_functions_ref (const TrcFunctions *self)
{
  return g_atomic_rc_box_acquire ((TrcFunctions *) self);
}

static void
finalize (gpointer data)
{
  TrcFunctions *self = data;

  g_free (self->by_node);
  g_array_unref (self->functions);
  trc_flame_unref (self->flame);
}

void
trc_functions_unref (TrcFunctions *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

const TrcFunction *
trc_functions_find (const TrcFunctions *self, const char *name)
{
  for (guint i = 0; i < self->functions->len; i++)
    if (g_str_equal (get_function (self->functions, i)->name, name))
      return get_function (self->functions, i);

  return NULL;
}

enum
{
  SELF,
  TOTAL,
};

static const TrcFlame *
get_flame (gconstpointer line)
{
  return ((const TrcFunction *) line)->list->flame;
}

static TrcCell
get_name (gconstpointer line, int detail)
{
  return (TrcCell){ .text = ((const TrcFunction *) line)->name };
}

static char *
describe_name (gconstpointer line, int detail)
{
  return g_strdup (get_name (line, detail).text);
}

static TrcCell
get_weight (gconstpointer line, int which)
{
  const TrcFunction *self = line;

  return (TrcCell){ .integer = which == SELF ? self->self : self->total };
}

static char *
describe_weight (gconstpointer line, int which)
{
  gint64 amount = get_weight (line, which).integer;

  return amount > 0 ? trc_weight_format (get_flame (line)->weight, amount) : g_strdup ("–");
}

static TrcCell
get_share (gconstpointer line, int which)
{
  return (TrcCell){ .real = (double) get_weight (line, which).integer /
                            (double) MAX (get_flame (line)->nodes[0].total, 1) };
}

static char *
describe_share (gconstpointer line, int which)
{
  return g_strdup_printf ("%.1f%%", 100 * get_share (line, which).real);
}

static TrcCell
get_count (gconstpointer line, int detail)
{
  return (TrcCell){ .integer = ((const TrcFunction *) line)->count };
}

static TrcCell
get_library (gconstpointer line, int detail)
{
  const TrcCallSite *site = get_flame (line)->nodes[((const TrcFunction *) line)->heaviest].site;

  return (TrcCell){ .text = site != NULL ? site->library : NULL };
}

static TrcCell
get_unit (gconstpointer line, int detail)
{
  return (TrcCell){ .text = trc_weight_get_word (get_flame (line)->weight) };
}

static int
compare_by_total (gconstpointer data_a, gconstpointer data_b)
{
  const TrcFunction *a = *(const TrcFunction *const *) data_a;
  const TrcFunction *b = *(const TrcFunction *const *) data_b;

  if (a->total != b->total)
    return a->total > b->total ? -1 : 1;

  return strcmp (a->name, b->name);
}

static int
compare_by_self (gconstpointer data_a, gconstpointer data_b)
{
  const TrcFunction *a = *(const TrcFunction *const *) data_a;
  const TrcFunction *b = *(const TrcFunction *const *) data_b;

  if (a->self != b->self)
    return a->self > b->self ? -1 : 1;

  return compare_by_total (data_a, data_b);
}

TrcReport *
trc_report_functions (const TrcFunctions *self)
{
  static const TrcReportColumn columns[] = {
    { "name", N_ ("Name"), TRC_CELL_TEXT, get_name, describe_name, .is_name = TRUE },
    { "self", N_ ("Self"), TRC_CELL_INTEGER, get_weight, describe_weight, SELF },
    { "total", N_ ("Total"), TRC_CELL_INTEGER, get_weight, describe_weight, TOTAL },
    /* Translators: a noun; the part of the whole that a function's total is. */
    { "share", N_ ("Share"), TRC_CELL_REAL, get_share, describe_share, TOTAL },
    { "count", NULL, TRC_CELL_INTEGER, get_count },
    { "library", NULL, TRC_CELL_TEXT, get_library },
    { "weight", NULL, TRC_CELL_TEXT, get_unit },
  };
  TrcReport *report = trc_report_new (columns, G_N_ELEMENTS (columns), trc_functions_ref (self),
                                      (GDestroyNotify) trc_functions_unref);

  for (guint i = 0; i < self->functions->len; i++)
    g_ptr_array_add (report->lines, get_function (self->functions, i));
  g_ptr_array_sort (report->lines, compare_by_self);
  report->ranked_by = &columns[1];
  return report;
}

static void
free_calls (gpointer data)
{
  Calls *self = data;

  g_array_unref (self->functions);
  trc_functions_unref (self->list);
  g_free (self);
}

/* Gives a TrcFunction for each of the list. Those that @function has no such calls with are zero.
 */
static GArray *
sum_calls (const TrcFunction *function, TrcRelation relation)
{
  const TrcFunctions *list = function->list;
  guint length = list->functions->len;
  GArray *sums = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TrcFunction)), length);
  g_autofree guint *counted_until = g_new0 (guint, length);

  for (guint i = 1; i < list->flame->n_nodes; i++)
    {
      guint callee = list->by_node[i], caller = list->by_node[list->flame->nodes[i].parent];
      guint own = relation == TRC_CALLERS ? callee : caller;
      guint other = relation == TRC_CALLERS ? caller : callee;

      /* A line of the calls is a copy, so it is known by its name. */
      if (caller == TRC_FUNCTION_NONE ||
          get_function (list->functions, own)->name != function->name)
        continue;

      get_function (sums, other)->list = list;
      add_node (get_function (sums, other), i, &counted_until[other]);
    }

  return sums;
}

TrcReport *
trc_report_calls (const TrcFunction *function, TrcRelation relation)
{
#define COLUMNS(title)                                                                   \
  {                                                                                      \
    { "name", title, TRC_CELL_TEXT, get_name, describe_name, .is_name = TRUE },          \
        { "total", N_ ("Total"), TRC_CELL_INTEGER, get_weight, describe_weight, TOTAL }, \
        { "count", NULL, TRC_CELL_INTEGER, get_count },                                  \
        { "library", NULL, TRC_CELL_TEXT, get_library },                                 \
        { "weight", NULL, TRC_CELL_TEXT, get_unit },                                     \
  }
  static const TrcReportColumn columns[2][5] = {
    /* Translators: the functions that call the chosen one. */
    [TRC_CALLERS] = COLUMNS (N_ ("Callers")),
    /* Translators: the functions that the chosen one calls. */
    [TRC_CALLEES] = COLUMNS (N_ ("Callees")),
  };
#undef COLUMNS
  Calls calls = { trc_functions_ref (function->list), sum_calls (function, relation) };
  TrcReport *report = trc_report_new (columns[relation], G_N_ELEMENTS (columns[relation]),
                                      g_memdup2 (&calls, sizeof calls), free_calls);

  for (guint i = 0; i < calls.functions->len; i++)
    {
      TrcFunction *line = get_function (calls.functions, i);

      if (line->list == NULL)
        continue;

      line->name = get_function (calls.list->functions, i)->name;
      line->heaviest = get_function (calls.list->functions, i)->heaviest;
      g_ptr_array_add (report->lines, line);
    }

  g_ptr_array_sort (report->lines, compare_by_total);
  report->ranked_by = &columns[relation][1];
  return report;
}
