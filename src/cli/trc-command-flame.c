#include "analysis/flame/trc-flame.h"
#include "cli/trc-report-printer.h"

#define MAX_INDENT 40u

static gboolean is_bottom_up;
static gboolean of_samples;
static gboolean of_allocations;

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
                                   trc_flame_format_weight (flame, node->total));
      trc_text_table_take_integer (table, node->self, trc_flame_format_weight (flame, node->self));
      trc_text_table_add_count (table, node->count);
      trc_text_table_add_count (table, node->depth - 1);
      trc_text_table_take (table, g_strdup_printf ("%*s%s", indent, "", node->name));
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  const TrcModel *model = request->model;
  guint units = trc_find_sample_units (model->marks.store, model->roles);
  TrcSampleUnit unit =
      of_allocations || units == 1u << TRC_UNIT_BYTES ? TRC_UNIT_BYTES : TRC_UNIT_SAMPLES;
  g_autoptr (TrcProfile) profile =
      of_samples || of_allocations ? trc_profile_new (model->marks.store, model->roles) : NULL;
  g_autoptr (TrcFlame) flame = trc_flame_new (
      model, &request->selection, (TrcFlameOptions){ profile, is_bottom_up, unit }, NULL, NULL);

  if (profile != NULL && (units & 1u << unit) == 0)
    trc_complain_of_no_samples (unit);
  trc_complain_of_stacks (flame->is_truncated, flame->lacks_symbols);
  trc_complain_of_open_marks (flame->n_open);

  if (request->json)
    print_json (flame);
  else
    print_table (request, flame);

  return TRC_EXIT_DONE;
}

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up, N_ ("Start from the innermost names"),
    NULL },
  { "samples", 0, 0, G_OPTION_ARG_NONE, &of_samples, N_ ("Merge stack samples instead of marks"),
    NULL },
  { "allocations", 0, 0, G_OPTION_ARG_NONE, &of_allocations,
    N_ ("Merge the stacks of allocations, by their bytes"), NULL },
  { NULL },
};

const TrcCommand trc_flame_command = { .name = "flame",
                                       .summary =
                                           N_ ("Merge the stacks of marks or samples into a tree"),
                                       .run = run,
                                       .options = options };
