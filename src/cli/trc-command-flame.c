#include "analysis/calls/trc-functions.h"
#include "analysis/calls/trc-sample-types.h"
#include "cli/trc-report-printer.h"

#define MAX_INDENT 40u

static gboolean is_bottom_up;
static gboolean of_samples;
static gboolean of_allocations;
static char *weight_word;
static TrcWeight weight;
static char *type_name;
static gboolean lists_functions;
static char *related[2]; /* By TrcRelation: the function whose callers or callees to list. */

static void
print_json (const TrcFlame *flame)
{
  g_auto (TrcJson) json = { 0 };

  for (const TrcFlameNode *node = flame->nodes + 1; node < flame->nodes + flame->n_nodes; node++)
    {
      trc_json_begin_object (&json, NULL);
      trc_json_add_unsigned (&json, "depth", node->depth - 1);
      trc_json_add_string (&json, "name", node->name);
      trc_json_add_unsigned (&json, "count", node->count);
      trc_json_add_signed (&json, "total", node->total);
      trc_json_add_signed (&json, "self", node->self);
      trc_json_end_object (&json);
    }
}

static void
print_table (const TrcRequest *request, const TrcFlame *flame)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Total"), TRUE, "total" }, { N_ ("Self"), TRUE, "self" },
    { N_ ("Count"), TRUE, "count" }, { N_ ("Depth"), TRUE, "depth" },
    { N_ ("Name"), FALSE, "name" },
  };
  g_autoptr (TrcTextTable) table = trc_request_new_table (request, columns, G_N_ELEMENTS (columns));

  for (const TrcFlameNode *node = flame->nodes + 1; node < flame->nodes + flame->n_nodes; node++)
    {
      int indent = request->csv ? 0 : 2 * (int) MIN (node->depth - 1, MAX_INDENT);

      trc_text_table_take_integer (table, node->total,
                                   trc_weight_format (flame->weight, node->total));
      trc_text_table_take_integer (table, node->self,
                                   trc_weight_format (flame->weight, node->self));
      trc_text_table_add_count (table, node->count);
      trc_text_table_add_count (table, node->depth - 1);
      trc_text_table_take (table, g_strdup_printf ("%*s%s", indent, "", node->name));
    }
}

static TrcExitStatus
print_functions (const TrcRequest *request, TrcFlame *flame)
{
  TrcRelation relation = related[TRC_CALLERS] != NULL ? TRC_CALLERS : TRC_CALLEES;
  const char *name = related[relation];
  g_autoptr (TrcFunctions) functions = trc_functions_new (flame);
  const TrcFunction *function = name != NULL ? trc_functions_find (functions, name) : NULL;
  g_autoptr (TrcReport) report = NULL;

  if (name != NULL && function == NULL)
    {
      trc_complain (_ ("No stack has “%s”; --functions lists the names"), name);
      return TRC_EXIT_FAILED;
    }

  report =
      function != NULL ? trc_report_calls (function, relation) : trc_report_functions (functions);
  trc_request_print_report (request, report);
  return TRC_EXIT_DONE;
}

static int
count_listings (void)
{
  return lists_functions + (related[TRC_CALLERS] != NULL) + (related[TRC_CALLEES] != NULL);
}

static TrcWeight
choose_weight (guint offered)
{
  gboolean has_samples = (offered & 1u << TRC_WEIGHT_SAMPLES) != 0;

  if (weight_word != NULL)
    return weight;
  if (of_allocations || (of_samples && !has_samples && (offered & 1u << TRC_WEIGHT_BYTES) != 0))
    return TRC_WEIGHT_BYTES;
  if (of_samples)
    return TRC_WEIGHT_SAMPLES;

  /* Whoever asks for functions means those of the samples, where there are any. And a profile
   * has nothing else. */
  return count_listings () > 0 || (offered & 1u << TRC_WEIGHT_MARKS) == 0
             ? trc_choose_weight (offered)
             : TRC_WEIGHT_MARKS;
}

static void
complain_of_gaps (const TrcFlame *flame,
                  const TrcFlameOptions *options,
                  guint offered,
                  gboolean has_time)
{
  const char *caveat = options->heap != NULL ? trc_heap_get_caveat (options->heap) : NULL;

  if (options->weight == TRC_WEIGHT_BLOCKED && (offered & 1u << options->weight) == 0)
    trc_complain ("%s", _ ("The trace has no stacks of blocked threads"));
  else if (options->weight != TRC_WEIGHT_MARKS && (offered & 1u << options->weight) == 0)
    trc_complain_of_no_samples (trc_weight_get_unit (options->weight));
  if (flame->weight != options->weight && (has_time || weight_word != NULL))
    trc_complain ("%s", _ ("The trace does not say how long a sample is, so samples are counted"));
  if (options->weight == TRC_WEIGHT_MARKS && flame->n_nodes <= 1 &&
      (offered & 1u << TRC_WEIGHT_CPU) != 0)
    trc_complain ("%s", _ ("There are no marks to show; --weight=cpu shows the stack samples"));
  if (caveat != NULL)
    trc_complain ("%s", caveat);

  trc_complain_of_stacks (flame->is_truncated, flame->lacks_symbols);
  trc_complain_of_open_marks (flame->n_open);
}

/* Returns NULL after a complaint. */
static const TrcSampleType *
choose_type (const GArray *types)
{
  gboolean names_weight = weight_word != NULL || of_samples || of_allocations;
  const TrcSampleType *type =
      !names_weight ? trc_sample_types_find (types, type_name)
                    : trc_sample_types_find_weight (types, weight_word != NULL ? weight
                                                           : of_samples        ? TRC_WEIGHT_SAMPLES
                                                                               : TRC_WEIGHT_BYTES);
  g_autoptr (GString) names = g_string_new (NULL);

  if (type == NULL && (of_samples || of_allocations))
    type = trc_sample_types_find (types, NULL);
  if (type != NULL && (!of_allocations || trc_weight_get_unit (type->weight) == TRC_UNIT_BYTES))
    return type;

  for (guint i = 0; i < types->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            g_array_index (types, TrcSampleType, i).name);

  if (types->len == 0)
    trc_complain ("%s", _ ("Only pprof’s profiles have sample types; use --weight"));
  else
    /* Translators: %s is a list of names. */
    trc_complain (_ ("The profile does not measure that; --sample-type takes %s"), names->str);
  return NULL;
}

static TrcExitStatus
run (const TrcRequest *request)
{
  guint offered = trc_find_weights (request->model);
  g_autoptr (GArray) types = trc_list_sample_types (request->model);
  TrcFlameOptions options = { choose_weight (offered), is_bottom_up };
  g_autoptr (TrcHeap) heap = NULL;
  g_autoptr (TrcFlame) flame = NULL;

  if (types->len > 0 || type_name != NULL)
    {
      const TrcSampleType *type = choose_type (types);

      if (type == NULL)
        return TRC_EXIT_FAILED;

      options.weight = type->weight;
      options.sample_type = type->name;
      offered = 1u << type->weight;
    }
  else if (options.weight == TRC_WEIGHT_UNFREED)
    options.heap = heap = trc_heap_new (request->model, NULL);

  flame = trc_flame_new (request->model, &request->selection, options, NULL, NULL);
  complain_of_gaps (flame, &options, offered, trc_model_has_time (request->model));
  if (count_listings () > 0)
    return print_functions (request, flame);

  if (request->json)
    print_json (flame);
  else
    print_table (request, flame);

  return TRC_EXIT_DONE;
}

static gboolean
check_options (void)
{
  if (weight_word != NULL && !trc_weight_parse (weight_word, &weight))
    /* Translators: do not translate the listed words. */
    trc_complain (_ ("“%s” is no weight; write marks, samples, cpu, blocked, bytes or unfreed"),
                  weight_word);
  else if (weight_word != NULL && (of_samples || of_allocations))
    trc_complain ("%s", _ ("Give only one of --weight, --samples and --allocations"));
  else if (type_name != NULL && (weight_word != NULL || of_samples || of_allocations))
    trc_complain ("%s", _ ("Give either a weight or --sample-type"));
  else if (count_listings () + is_bottom_up > 1)
    trc_complain ("%s", _ ("Give only one of --bottom-up, --functions, --callers and --callees"));
  else
    return TRUE;

  return FALSE;
}

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up, N_ ("Start from the innermost names"),
    NULL },
  { "samples", 0, 0, G_OPTION_ARG_NONE, &of_samples, N_ ("Merge stack samples instead of marks"),
    NULL },
  { "allocations", 0, 0, G_OPTION_ARG_NONE, &of_allocations,
    N_ ("Merge the stacks of allocations, by their bytes"), NULL },
  { "weight", 0, 0, G_OPTION_ARG_FILENAME, &weight_word,
    /* Translators: do not translate the listed words. */
    N_ ("Weigh by marks, samples, cpu, blocked, bytes or unfreed"), N_ ("WEIGHT") },
  { "sample-type", 0, 0, G_OPTION_ARG_FILENAME, &type_name,
    N_ ("Weigh a pprof profile by this sample type"), N_ ("NAME") },
  { "functions", 0, 0, G_OPTION_ARG_NONE, &lists_functions,
    N_ ("List each function once, with its self and total weight"), NULL },
  { "callers", 0, 0, G_OPTION_ARG_FILENAME, &related[TRC_CALLERS],
    N_ ("List the functions that call this one"), N_ ("NAME") },
  { "callees", 0, 0, G_OPTION_ARG_FILENAME, &related[TRC_CALLEES],
    N_ ("List the functions that this one calls"), N_ ("NAME") },
  { NULL },
};

const TrcCommand trc_flame_command = { .name = "flame",
                                       .summary =
                                           N_ ("Merge the stacks of marks or samples into a tree"),
                                       .run = run,
                                       .options = options,
                                       .check_options = check_options };
