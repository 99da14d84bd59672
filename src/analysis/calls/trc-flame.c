#include <glib/gi18n.h>

#include "analysis/calls/trc-call-tree-private.h"
#include "base/trc-text.h"

#define MAX_CHARS 200

/* A callee with this share of the whole is no fork yet. The search for one ends at this depth. */
#define TRUNK_SHARE 0.8
#define MAX_TRUNK_DEPTH 500u

/* A stack is known by so many of its innermost names, which bounds the search for it. */
#define MAX_STACK_NAMES 64u

static void
finalize (gpointer data)
{
  TrcFlame *self = data;

  g_free (self->nodes);
  g_clear_pointer (&self->profile, trc_profile_unref);
  g_string_chunk_free (self->names);
}

TrcFlame *
trc_flame_new (const TrcModel *model,
               const TrcSelection *selection,
               TrcFlameOptions options,
               TrcProgress *progress,
               GCancellable *cancellable)
{
  g_autoptr (TrcFlame) self = g_atomic_rc_box_new0 (TrcFlame);
  g_auto (TrcCallTree) tree = trc_call_tree_new (g_string_chunk_new (4096));
  g_auto (TrcCallTree) inverse = { 0 };
  gboolean of_samples = options.weight != TRC_WEIGHT_MARKS;

  self->names = tree.names;
  self->is_bottom_up = options.is_bottom_up;
  self->profile = of_samples ? trc_profile_ref (model->profile) : NULL;

  if (progress != NULL && !of_samples)
    progress->total = model->n_marks;
  if (of_samples)
    self->weight =
        trc_call_tree_add_samples (&tree, model, selection, &options, progress, cancellable);
  else
    trc_call_tree_add_marks (&tree, model, selection, options.thread_of, progress, cancellable);

  if (options.is_bottom_up)
    inverse = trc_call_tree_invert (&tree, cancellable);
  trc_call_tree_lay_out (options.is_bottom_up ? &inverse : &tree, self, cancellable);

  /* A sample passes through all the boxes of its stack. An inverted tree already counts it so. */
  for (guint i = self->n_nodes; of_samples && i-- > 1;)
    if (!options.is_bottom_up || self->nodes[i].depth == 1)
      self->nodes[self->nodes[i].parent].count += self->nodes[i].count;

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcFlame *
trc_flame_ref (TrcFlame *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_flame_unref (TrcFlame *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

/* In a bottom-up graph the callers are below a node, so it stands for its name alone. */
char **
trc_flame_dup_stack (const TrcFlame *self, guint index)
{
  guint length = MIN (self->nodes[index].depth, self->is_bottom_up ? 1 : MAX_STACK_NAMES);
  char **stack = g_new0 (char *, length + 1);

  for (; length > 0; index = self->nodes[index].parent)
    stack[--length] = g_strdup (self->nodes[index].name);

  return stack;
}

static guint
count_shared_names (const TrcFlame *self, guint index, const char *const *stack, guint length)
{
  guint limit = MIN (length, self->is_bottom_up ? 1 : MAX_STACK_NAMES), count = 0;

  for (; count < limit && index != 0; index = self->nodes[index].parent, count++)
    if (!g_str_equal (self->nodes[index].name, stack[length - 1 - count]))
      break;

  return count;
}

guint
trc_flame_find_stack (const TrcFlame *self, const char *const *stack)
{
  guint length = g_strv_length ((char **) stack), best = 0, most = 0;

  for (guint i = 1; i < self->n_nodes; i++)
    {
      guint count = count_shared_names (self, i, stack, length);

      if (count > most ||
          (count == most && count > 0 && self->nodes[i].total > self->nodes[best].total))
        {
          best = i;
          most = count;
        }
    }

  return best;
}

guint
trc_flame_find_fork (const TrcFlame *self)
{
  guint index = 0;

  while (!self->is_bottom_up && index < MAX_TRUNK_DEPTH && self->nodes[index].end > index + 1 &&
         (double) self->nodes[index + 1].total >= TRUNK_SHARE * (double) self->nodes[0].total)
    index++;

  return index;
}

char *
trc_flame_node_dup_place (const TrcFlameNode *self)
{
  g_autofree char *file = NULL;

  if (self->site == NULL || self->site->file == NULL)
    return self->site != NULL && self->site->is_named ? g_strdup (self->site->library) : NULL;

  file = g_path_get_basename (self->site->file);
  return self->site->line > 0 ? g_strdup_printf ("%s:%u", file, self->site->line)
                              : g_steal_pointer (&file);
}

char *
trc_flame_describe_node (const TrcFlame *self, guint index)
{
  const TrcFlameNode *node = &self->nodes[index];
  g_autofree char *name = trc_text_to_line (index == 0 ? _ ("All") : node->name, MAX_CHARS);
  g_autofree char *total = trc_weight_format (self->weight, node->total);
  g_autofree char *own = trc_weight_format (self->weight, node->self);
  g_autofree char *count = trc_format_count (node->count);
  g_autofree char *marks = g_strdup_printf (ngettext ("%s mark", "%s marks", node->count), count);
  g_autofree char *place = trc_flame_node_dup_place (node);
  g_autofree char *line = place != NULL ? trc_text_to_line (place, MAX_CHARS) : NULL;
  g_autofree char *text = g_strdup_printf (
      /* Translators: a name, its time or samples, their share, and how much of them is its own. */
      _ ("%s\n%s, %.1f%% of all\nSelf: %s"), name, total,
      100.0 * (double) node->total / (double) MAX (self->nodes[0].total, 1), own);

  return g_strjoin ("\n", text, self->weight != TRC_WEIGHT_MARKS || index == 0 ? line : marks,
                    NULL);
}
