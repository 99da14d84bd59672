#include "analysis/trc-matches.h"

static guint64 *
new_bits (gsize n_bits)
{
  return g_new0 (guint64, n_bits / 64 + 1);
}

TrcMatches *
trc_matches_new (const TrcModel *model)
{
  TrcMatches *self = g_atomic_rc_box_new (TrcMatches);

  self->marks = new_bits (model->n_marks);
  self->events = new_bits ((gsize) model->marks.store->n_chunks * TRC_CHUNK_CAPACITY);
  self->n_rows = model->rows->len;
  self->samples = g_new0 (guint64 *, self->n_rows);

  for (guint i = 0; i < self->n_rows; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER)
        self->samples[i] = new_bits (row->counter->length);
    }

  return self;
}

static void
finalize (gpointer data)
{
  TrcMatches *self = data;

  for (guint i = 0; i < self->n_rows; i++)
    g_free (self->samples[i]);
  g_free (self->samples);
  g_free (self->events);
  g_free (self->marks);
}

TrcMatches *
trc_matches_ref (const TrcMatches *self)
{
  return self != NULL ? g_atomic_rc_box_acquire ((TrcMatches *) self) : NULL;
}

void
trc_matches_unref (TrcMatches *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, finalize);
}
