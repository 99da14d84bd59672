/* The stacks of samples, each under its process. */

#include "analysis/calls/trc-call-tree-private.h"
#include "analysis/calls/trc-stack-sums.h"

typedef struct
{
  TrcCallTree *tree;
  const TrcModel *model;
  guint *process_nodes; /* By the id of a signature; the root until it is known. */
  GHashTable *nodes;    /* For each process's node, a table from a call site to its node. */
  GPtrArray *path;
} Builder;

static guint
enter (Builder *self, guint parent, const char *name, TrcEventId sample)
{
  guint index = trc_call_tree_enter (self->tree, parent, name, trc_name_hash (name, strlen (name)));

  trc_flame_node_offer_example (trc_call_tree_get (self->tree, index), sample, 1);
  return index;
}

/* A sample is on no row if it has no time, or begins a span. */
static char *
dup_process_name (const TrcModel *model, const TrcSignature *signature)
{
  const TrcTask *task =
      trc_tasks_lookup (signature->track->trace->tasks, signature->track->pid, TRC_ID_NONE);

  if (model->rows_by_signature[signature->id] != NULL)
    return trc_process_dup_name (model->rows_by_signature[signature->id]->process);

  for (guint i = 0; i < model->processes->len; i++)
    {
      const TrcProcess *process = model->processes->pdata[i];

      if (process->pid == signature->track->pid &&
          process->trace->outermost == signature->track->trace->outermost)
        return trc_process_dup_name (process);
    }

  if (task != NULL && task->name != NULL)
    return g_strdup (task->name);

  return trc_process_dup_name (
      &(TrcProcess){ .pid = signature->track->pid, .trace = signature->track->trace });
}

static guint
find_process_node (Builder *self, TrcEventId sample)
{
  const TrcSignature *signature = trc_store_get_signature (self->model->marks.store, sample);

  if (self->process_nodes[signature->id] == TRC_CALL_TREE_ROOT)
    {
      g_autofree char *name = dup_process_name (self->model, signature);

      self->process_nodes[signature->id] = enter (
          self, TRC_CALL_TREE_ROOT, g_string_chunk_insert_const (self->tree->names, name), sample);
    }

  return self->process_nodes[signature->id];
}

/* Only the call sites that no earlier sample of the process had are walked. */
static guint
find_node (Builder *self, const TrcStackSum *sum)
{
  guint process = find_process_node (self, sum->first);
  GHashTable *nodes = g_hash_table_lookup (self->nodes, GUINT_TO_POINTER (process));
  gpointer node = GUINT_TO_POINTER (process), known = NULL;
  const TrcCallSite *site;

  if (nodes == NULL)
    {
      nodes = g_hash_table_new (NULL, NULL);
      g_hash_table_insert (self->nodes, GUINT_TO_POINTER (process), nodes);
    }

  for (site = sum->site; site != NULL && (known = g_hash_table_lookup (nodes, site)) == NULL;
       site = site->caller)
    g_ptr_array_add (self->path, (gpointer) site);

  for (node = known != NULL ? known : node; self->path->len > 0;)
    {
      site = g_ptr_array_steal_index (self->path, self->path->len - 1);
      node = GUINT_TO_POINTER (enter (self, GPOINTER_TO_UINT (node), site->function, sum->first));
      if (trc_call_tree_get (self->tree, GPOINTER_TO_UINT (node))->name == site->function)
        trc_call_tree_get (self->tree, GPOINTER_TO_UINT (node))->site = site;
      if (!self->tree->is_truncated)
        g_hash_table_insert (nodes, (gpointer) site, node);
    }

  return GPOINTER_TO_UINT (node);
}

/* A box leads to the heaviest sample anywhere below it. */
static void
hand_up_examples (TrcCallTree *self)
{
  for (guint i = self->nodes->len; i-- > 1;)
    {
      const TrcFlameNode *node = trc_call_tree_get (self, i);

      trc_flame_node_offer_example (trc_call_tree_get (self, node->parent), node->example,
                                    node->example_weight);
    }
}

TrcWeight
trc_call_tree_add_samples (TrcCallTree *self,
                           const TrcModel *model,
                           const TrcSelection *selection,
                           const TrcFlameOptions *options,
                           TrcProgress *progress,
                           GCancellable *cancellable)
{
  const TrcStackSamples *all = trc_profile_load (model->profile, progress, cancellable);
  g_autofree guint *process_nodes = g_new0 (guint, model->marks.store->signatures->len + 1);
  g_autoptr (GHashTable) nodes =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  g_autoptr (GArray) sums = NULL;
  Builder builder = { self, model, process_nodes, nodes, path };
  TrcFlameOptions used = *options;

  if (all == NULL)
    return options->weight;

  sums = trc_sum_stacks (model, all, selection, &used, cancellable);
  if (sums == NULL)
    {
      used.weight = TRC_WEIGHT_SAMPLES;
      sums = trc_sum_stacks (model, all, selection, &used, cancellable);
    }

  for (guint i = 0; i < sums->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcStackSum *sum = &g_array_index (sums, TrcStackSum, i);
      TrcFlameNode *node = trc_call_tree_get (self, find_node (&builder, sum));

      node->self = trc_time_add (node->self, sum->weight);
      node->count += sum->count;
      if (trc_weight_get_unit (used.weight) != TRC_UNIT_SAMPLES)
        trc_flame_node_offer_example (node, sum->heaviest, sum->heaviest_weight);
    }

  hand_up_examples (self);
  self->is_truncated |= all->is_truncated;
  self->lacks_symbols = all->lacks_symbols;
  return used.weight;
}
