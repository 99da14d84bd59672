/* The stacks of samples, each under its process. */

#include "analysis/flame/trc-call-tree-private.h"

typedef struct
{
  TrcCallTree *tree;
  const TrcModel *model;
  guint *process_nodes; /* By the id of a signature; the root until it is known. */
  GHashTable *nodes;    /* For each process's node, a table from a call site to its node. */
  GHashTable *names;    /* Maps a name of the profile to the tree's copy. */
  GPtrArray *path;
} Builder;

static guint
enter (Builder *self, guint parent, const char *kept_name, TrcEventId sample)
{
  guint index = trc_call_tree_enter (self->tree, parent, kept_name,
                                     trc_name_hash (kept_name, strlen (kept_name)));

  trc_flame_node_offer_example (trc_call_tree_get (self->tree, index), sample, 1);
  return index;
}

/* A sample is on no row if it has no time, or begins a span. */
static char *
dup_process_name (const TrcModel *model, const TrcSignature *signature)
{
  if (model->rows_by_signature[signature->id] != NULL)
    return trc_process_dup_name (model->rows_by_signature[signature->id]->process);

  for (guint i = 0; i < model->processes->len; i++)
    {
      const TrcProcess *process = model->processes->pdata[i];

      if (process->pid == signature->track->pid &&
          process->trace->outermost == signature->track->trace->outermost)
        return trc_process_dup_name (process);
    }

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

static const char *
keep_name (Builder *self, const char *function)
{
  char *kept = g_hash_table_lookup (self->names, function);

  if (kept == NULL)
    {
      kept = g_string_chunk_insert_const (self->tree->names, function);
      g_hash_table_insert (self->names, (gpointer) function, kept);
    }

  return kept;
}

/* Only the call sites that no earlier sample of the process had are walked. */
static guint
find_node (Builder *self, const TrcStackSample *sample)
{
  guint process = find_process_node (self, sample->event);
  GHashTable *nodes = g_hash_table_lookup (self->nodes, GUINT_TO_POINTER (process));
  gpointer node = GUINT_TO_POINTER (process), known = NULL;
  const TrcCallSite *site;

  if (nodes == NULL)
    {
      nodes = g_hash_table_new (NULL, NULL);
      g_hash_table_insert (self->nodes, GUINT_TO_POINTER (process), nodes);
    }

  for (site = sample->site; site != NULL && (known = g_hash_table_lookup (nodes, site)) == NULL;
       site = site->caller)
    g_ptr_array_add (self->path, (gpointer) site);

  for (node = known != NULL ? known : node; self->path->len > 0;)
    {
      site = g_ptr_array_steal_index (self->path, self->path->len - 1);
      node = GUINT_TO_POINTER (
          enter (self, GPOINTER_TO_UINT (node), keep_name (self, site->function), sample->event));
      if (!self->tree->is_truncated)
        g_hash_table_insert (nodes, (gpointer) site, node);
    }

  return GPOINTER_TO_UINT (node);
}

gboolean
trc_has_stack_samples (const TrcModel *model)
{
  return trc_find_sample_units (model->marks.store, model->roles) != 0;
}

void
trc_call_tree_add_samples (TrcCallTree *self,
                           const TrcModel *model,
                           const TrcSelection *selection,
                           const TrcFlameOptions *options,
                           TrcProgress *progress,
                           GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  const TrcStackSamples *all = trc_profile_load (options->profile, progress, cancellable);
  g_autofree guint *process_nodes = g_new0 (guint, store->signatures->len + 1);
  g_autoptr (GHashTable) nodes =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  Builder builder = { self, model, process_nodes, nodes, names, path };

  if (all == NULL)
    return;

  for (guint i = 0; i < all->length && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcStackSample *sample = &all->samples[i];
      TrcFlameNode *node;

      if (sample->unit != options->unit || sample->weight == 0 ||
          !trc_selection_has_event (selection, store, sample->event))
        continue;

      node = trc_call_tree_get (self, find_node (&builder, sample));
      node->self = trc_time_add (node->self, sample->weight);
      node->count++;
    }

  self->is_truncated |= all->is_truncated;
  self->lacks_symbols = all->lacks_symbols;
}
