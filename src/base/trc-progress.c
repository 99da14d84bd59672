#include <glib/gi18n.h>

#include "base/trc-workers.h"

static const struct
{
  const char *label;
  double from, to;
} stages[] = {
  [TRC_STAGE_UNPACKING] = { N_ ("Unpacking…"), 0, 0.4 },
  [TRC_STAGE_READING] = { N_ ("Reading events…"), 0.4, 0.8 },
  [TRC_STAGE_INDEXING] = { N_ ("Arranging marks…"), 0.8, 1 },
};

void
trc_progress_begin_stage (TrcProgress *self, TrcStage stage, guint64 total)
{
  self->done = 0;
  self->total = total;
  self->stage = stage;
}

void
trc_progress_advance (TrcProgress *self, guint64 amount)
{
  self->done += amount;
}

double
trc_progress_get_fraction (TrcProgress *self)
{
  int stage = self->stage;
  double total = (double) self->total;
  double share = total > 0 ? (double) self->done / total : 0;

  return stages[stage].from + MIN (share, 1) * (stages[stage].to - stages[stage].from);
}

const char *
trc_progress_get_label (TrcProgress *self)
{
  return _ (stages[self->stage].label);
}
