#include "analysis/calls/trc-weight.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

static const struct
{
  const char *word;
  TrcSampleUnit unit;
} weights[] = {
  [TRC_WEIGHT_MARKS] = { "marks" },
  [TRC_WEIGHT_SAMPLES] = { "samples", TRC_UNIT_SAMPLES },
  [TRC_WEIGHT_CPU] = { "cpu", TRC_UNIT_SAMPLES },
  [TRC_WEIGHT_BLOCKED] = { "blocked", TRC_UNIT_BLOCKED },
  [TRC_WEIGHT_BYTES] = { "bytes", TRC_UNIT_BYTES },
  [TRC_WEIGHT_UNFREED] = { "unfreed", TRC_UNIT_BYTES },
  [TRC_WEIGHT_COUNT] = { "count", TRC_UNIT_SAMPLES },
};

const char *
trc_weight_get_word (TrcWeight self)
{
  return weights[self].word;
}

gboolean
trc_weight_parse (const char *word, TrcWeight *weight)
{
  for (TrcWeight each = 0; each < TRC_N_WEIGHTS; each++)
    if (g_str_equal (word, weights[each].word))
      {
        *weight = each;
        return TRUE;
      }

  return FALSE;
}

TrcSampleUnit
trc_weight_get_unit (TrcWeight self)
{
  return weights[self].unit;
}

guint
trc_find_weights (const TrcModel *model)
{
  guint units = trc_find_sample_units (model->marks.store, model->roles);
  guint found = model->n_marks > 0 ? 1u << TRC_WEIGHT_MARKS : 0;

  for (TrcWeight weight = TRC_WEIGHT_SAMPLES; weight < TRC_N_WEIGHTS; weight++)
    if ((units & 1u << weights[weight].unit) != 0)
      found |= 1u << weight;

  return found;
}

TrcWeight
trc_choose_weight (guint offered)
{
  for (TrcWeight weight = TRC_WEIGHT_CPU; weight < TRC_N_WEIGHTS; weight++)
    if ((offered & 1u << weight) != 0)
      return weight;

  return TRC_WEIGHT_MARKS;
}

char *
trc_weight_format (TrcWeight self, gint64 amount)
{
  g_autofree char *count = NULL;

  if (self == TRC_WEIGHT_BYTES || self == TRC_WEIGHT_UNFREED)
    return g_format_size ((guint64) amount);
  if (self == TRC_WEIGHT_COUNT)
    return trc_format_count ((guint64) amount);
  if (self != TRC_WEIGHT_SAMPLES)
    return trc_format_duration (amount);

  count = trc_format_count ((guint64) amount);
  /* Translators: samples of the call stack. */
  return g_strdup_printf (ngettext ("%s sample", "%s samples", (gulong) amount), count);
}
