/* The stacks of samples, each under its process. */

#include "analysis/flame/trc-call-tree-private.h"
#include "ir/trc-source.h"

struct _TrcStackNames
{
  TrcLock lock;
  GHashTable *by_trace; /* TrcSymbols. */
};

typedef struct
{
  TrcCallTree *tree;
  const TrcModel *model;
  const TrcFlameOptions *options;
  GHashTable *kept_names; /* From those of the symbols to the tree's own. */
  TrcEvent buffer;
} Builder;

TrcStackNames *
trc_stack_names_new (void)
{
  TrcStackNames *self = g_atomic_rc_box_new0 (TrcStackNames);

  trc_lock_init (&self->lock);
  self->by_trace = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_symbols_free);
  return self;
}

TrcStackNames *
trc_stack_names_ref (TrcStackNames *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize_names (gpointer data)
{
  TrcStackNames *self = data;

  g_hash_table_unref (self->by_trace);
  trc_lock_clear (&self->lock);
}

void
trc_stack_names_unref (TrcStackNames *self)
{
  g_atomic_rc_box_release_full (self, finalize_names);
}

static TrcSymbols *
get_symbols (const Builder *self, const TrcTrace *trace)
{
  GHashTable *by_trace = self->options->samples->by_trace;
  TrcSymbols *symbols = g_hash_table_lookup (by_trace, trace);

  if (symbols != NULL)
    return symbols;

  symbols = trc_symbols_new ();
  if (trace->source->format->add_symbols != NULL)
    trace->source->format->add_symbols (trace->source, self->model->marks.store, symbols);
  g_hash_table_insert (by_trace, (gpointer) trace, symbols);
  return symbols;
}

static guint
enter (Builder *self, guint parent, const char *name, TrcEventId sample)
{
  char *kept = g_hash_table_lookup (self->kept_names, name);
  guint index;

  if (kept == NULL)
    {
      kept = g_string_chunk_insert_const (self->tree->names, name);
      g_hash_table_insert (self->kept_names, (gpointer) name, kept);
    }

  index = trc_call_tree_enter (self->tree, parent, kept, 0);
  if (trc_call_tree_get (self->tree, index)->example_weight == 0)
    trc_call_tree_get (self->tree, index)->hash = trc_name_hash (kept, strlen (kept));
  trc_flame_node_offer_example (trc_call_tree_get (self->tree, index), sample, 1);
  return index;
}

static void
add_sample (Builder *self, const char *process, TrcEventId sample, const TrcRole *role)
{
  const TrcTrack *track = trc_store_get_tag (self->model->marks.store, sample)->track;
  TrcSymbols *symbols = get_symbols (self, track->trace);
  guint node = enter (self, TRC_CALL_TREE_ROOT, process, sample);
  const TrcField *stack;
  guint innermost = 0;

  self->tree->lacks_symbols |= trc_symbols_is_past_limit (symbols);
  trc_store_read_event (self->model->marks.store, sample, &self->buffer);
  stack = trc_event_find_field (&self->buffer, role->value_path);

  while (trc_field_get_child (stack, innermost) != NULL &&
         *trc_symbols_lookup (symbols, track->pid, stack->children[innermost].unsigned_value,
                              FALSE) == '\0')
    innermost++;

  for (guint i = trc_field_has_children (stack) ? stack->length : 0; i-- > innermost;)
    {
      const char *name = trc_symbols_lookup (symbols, track->pid, stack->children[i].unsigned_value,
                                             i > innermost);

      if (*name != '\0')
        node = enter (self, node, name, sample);
    }

  trc_call_tree_get (self->tree, node)->self++;
  trc_call_tree_get (self->tree, node)->count++;
}

static const TrcRole *
get_role (const TrcModel *model, TrcEventId event)
{
  return trc_role_table_lookup (model->roles, trc_store_get_tag (model->marks.store, event));
}

static void
add_row (Builder *self, const TrcRow *row, GCancellable *cancellable)
{
  g_autofree char *name = trc_process_dup_name (row->process);
  const char *process = g_string_chunk_insert_const (self->tree->names, name);
  const TrcMarks *marks = &self->model->marks;

  for (const TrcLane *lane = row->lanes; lane < row->lanes + row->n_lanes; lane++)
    {
      guint end = trc_lane_find_after (lane, marks, self->options->range.end_ns);

      for (guint i = trc_lane_find_first (lane, marks, self->options->range.begin_ns);
           i < end && !g_cancellable_is_cancelled (cancellable); i++)
        {
          TrcEventId event = trc_lane_get_mark (lane, i);
          const TrcRole *role = get_role (self->model, event);

          if (role->type == TRC_ROLE_STACK_SAMPLE &&
              trc_matches_has_event (self->options->matches, event))
            add_sample (self, process, event, role);
        }
    }
}

static gboolean
is_of_samples (const TrcModel *model, const TrcRow *row)
{
  return row->type == TRC_ROW_EVENTS &&
         get_role (model, trc_lane_get_mark (&row->lanes[0], 0))->type == TRC_ROLE_STACK_SAMPLE;
}

gboolean
trc_has_stack_samples (const TrcModel *model)
{
  for (guint i = 0; i < model->rows->len; i++)
    if (is_of_samples (model, model->rows->pdata[i]))
      return TRUE;

  return FALSE;
}

void
trc_call_tree_add_samples (TrcCallTree *self,
                           const TrcModel *model,
                           const TrcFlameOptions *options,
                           TrcProgress *progress,
                           GCancellable *cancellable)
{
  TRC_HOLD (&options->samples->lock);
  g_autoptr (GHashTable) kept_names = g_hash_table_new (NULL, NULL);
  Builder builder = { self, model, options, kept_names };

  for (guint i = 0; i < model->rows->len; i++)
    {
      if (is_of_samples (model, model->rows->pdata[i]))
        add_row (&builder, model->rows->pdata[i], cancellable);
      if (progress != NULL)
        trc_progress_advance (progress, 1);
    }

  trc_event_clear (&builder.buffer);
}
