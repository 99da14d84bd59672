/* Finds the lines of all runs that belong together. */

#include "analysis/compare/trc-comparison-private.h"

typedef struct
{
  TrcComparison *comparison;
  GHashTable *by_name[TRC_LINE_MEMORY + 1]; /* The index of a change, plus 1. */
  GArray *of_frames;                        /* The indexes of the changes. */
} Pairing;

static TrcChange *
get_change (const Pairing *self, guint index)
{
  return &g_array_index (self->comparison->changes, TrcChange, index);
}

static gboolean
are_same_frames (const TrcRunLine *a, const TrcRunLine *b)
{
  return g_str_equal (a->mark_and_output, b->mark_and_output) &&
         (a->command_line == NULL || b->command_line == NULL ||
          g_str_equal (a->command_line, b->command_line));
}

/* Returns the index of a change plus 1, or 0. */
static guint
find_frames (const Pairing *self, const TrcRunLine *line, guint run)
{
  guint found = 0;

  for (guint i = self->of_frames->len; i-- > 0;)
    {
      guint index = g_array_index (self->of_frames, guint, i);
      const TrcRunLine *const *lines = get_change (self, index)->lines;

      for (guint k = 0; k < run && lines[run] == NULL; k++)
        if (lines[k] != NULL && g_str_equal (lines[k]->name, line->name))
          return index + 1;
        else if (lines[k] != NULL && are_same_frames (lines[k], line))
          found = index + 1;
    }

  return found;
}

static void
add_line (Pairing *self, const TrcRunLine *line, guint run)
{
  TrcComparison *comparison = self->comparison;
  guint number =
      line->type == TRC_LINE_FRAMES
          ? find_frames (self, line, run)
          : GPOINTER_TO_UINT (g_hash_table_lookup (self->by_name[line->type], line->name));

  if (number == 0)
    {
      TrcChange change = { line->type, .unit = line->unit };

      change.lines =
          trc_arena_alloc (&comparison->arena, comparison->runs->len * sizeof (TrcRunLine *));
      if (line->type == TRC_LINE_FRAMES)
        g_array_append_val (self->of_frames, comparison->changes->len);
      number = g_array_append_val (comparison->changes, change)->len;
      g_hash_table_insert (self->by_name[line->type], (gpointer) line->name,
                           GUINT_TO_POINTER (number));
    }

  get_change (self, number - 1)->name = line->name;
  get_change (self, number - 1)->lines[run] = line;
}

/* @values has room for a value from each run. */
static void
sum_up_side (TrcChange *self, TrcSide side, TrcRun runs, double *values)
{
  guint length;

  for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
    {
      length = 0;
      for (guint i = runs.first; i < runs.end; i++)
        if (self->lines[i] != NULL && !isnan (self->lines[i]->readings[measure].value))
          values[length++] = self->lines[i]->readings[measure].value;

      self->values[measure][side] = length > 0 ? trc_find_median (values, length) : NAN;
    }

  length = 0;
  for (guint i = runs.first; i < runs.end; i++)
    if (self->lines[i] != NULL)
      {
        values[length++] = self->lines[i]->count;
        if (self->type == TRC_LINE_MARKS)
          self->self_ns[side] += (double) self->lines[i]->statistic->figures_ns[TRC_FIGURE_SELF] /
                                 (runs.end - runs.first);
      }

  if (length > 0)
    self->counts[side] = (guint) trc_find_median (values, length);
  else
    self->verdict = side == TRC_BEFORE ? TRC_VERDICT_NEW : TRC_VERDICT_GONE;
}

static void
sum_up (TrcComparison *self, GCancellable *cancellable)
{
  g_autofree double *values = g_new (double, self->runs->len);

  for (guint i = self->changes->len; i-- > 0 && !g_cancellable_is_cancelled (cancellable);)
    {
      TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      change->verdict = TRC_VERDICT_SAME;
      change->measure = trc_change_get_main_measure (change);
      for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
        sum_up_side (change, side, trc_comparison_get_side (self, side), values);

      /* If a source of frames is new or gone, its frame mark is too. */
      if (change->type == TRC_LINE_FRAMES && change->verdict != TRC_VERDICT_SAME)
        g_array_remove_index_fast (self->changes, i);
      else if (change->type == TRC_LINE_FRAMES)
        self->has_frames = TRUE;
    }
}

void
trc_comparison_pair_lines (TrcComparison *self, GCancellable *cancellable)
{
  g_autoptr (GArray) of_frames = g_array_new (FALSE, FALSE, sizeof (guint));
  Pairing pairing = { self, .of_frames = of_frames };

  for (gsize i = 0; i < G_N_ELEMENTS (pairing.by_name); i++)
    pairing.by_name[i] = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint run = 0; run < self->runs->len && !g_cancellable_is_cancelled (cancellable); run++)
    {
      const GArray *lines = ((const TrcRunFigures *) self->runs->pdata[run])->lines;

      for (guint i = 0; i < lines->len; i++)
        add_line (&pairing, &g_array_index (lines, TrcRunLine, i), run);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (pairing.by_name); i++)
    g_hash_table_unref (pairing.by_name[i]);
  sum_up (self, cancellable);
}
