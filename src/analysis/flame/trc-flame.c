#include <glib/gi18n.h>

#include "analysis/flame/trc-call-tree-private.h"
#include "base/trc-text.h"

static void
finalize (gpointer data)
{
  TrcFlame *self = data;

  g_free (self->nodes);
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

  self->names = tree.names;
  self->of_samples = options.profile != NULL;
  self->unit = options.unit;

  if (progress != NULL && !self->of_samples)
    progress->total = model->n_marks;
  if (self->of_samples)
    trc_call_tree_add_samples (&tree, model, selection, &options, progress, cancellable);
  else
    trc_call_tree_add_marks (&tree, model, selection, progress, cancellable);

  if (options.is_bottom_up)
    inverse = trc_call_tree_invert (&tree, cancellable);
  trc_call_tree_lay_out (options.is_bottom_up ? &inverse : &tree, self, cancellable);

  /* A sample passes through all the boxes of its stack. An inverted tree already counts it so. */
  for (guint i = self->n_nodes; self->of_samples && i-- > 1;)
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

char *
trc_flame_format_weight (const TrcFlame *self, gint64 weight)
{
  g_autofree char *count = trc_format_count ((guint64) weight);

  if (self->of_samples && self->unit == TRC_UNIT_BYTES)
    return g_format_size ((guint64) weight);

  return self->of_samples
             /* Translators: samples of the call stack. */
             ? g_strdup_printf (ngettext ("%s sample", "%s samples", (gulong) weight), count)
             : trc_format_duration (weight);
}
