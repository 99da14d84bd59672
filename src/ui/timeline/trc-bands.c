#include "ui/timeline/trc-bands.h"

#include <math.h>

#include "ui/timeline/trc-counter-painter.h"

#define HEADING_PADDING 8
#define HIDDEN G_MAXUINT

/* More frame sources than this get a heading, to fold them away by. */
#define FEW_SOURCES 3

struct _TrcBands
{
  const TrcModel *model;
  const TrcFrames *frames; /* May be NULL. */
  int lane_height;
  TrcFolds folds;
  GArray *bands;
  guint *bands_by_row;
  double height;
};

TrcBands *
trc_bands_new (const TrcModel *model)
{
  TrcBands *self = g_new0 (TrcBands, 1);

  self->model = model;
  self->folds.rows = g_hash_table_new (NULL, NULL);
  for (int i = 0; i < TRC_N_SECTIONS; i++)
    self->folds.headings[i] = g_hash_table_new (NULL, NULL);
  self->bands = g_array_new (FALSE, FALSE, sizeof (TrcBand));
  self->bands_by_row = g_new (guint, model->rows->len);
  trc_first_screen_choose_folds (model, &self->folds);
  trc_bands_set_lane_height (self, 1);
  return self;
}

void
trc_bands_free (TrcBands *self)
{
  g_hash_table_unref (self->folds.rows);
  for (int i = 0; i < TRC_N_SECTIONS; i++)
    g_hash_table_unref (self->folds.headings[i]);
  g_array_unref (self->bands);
  g_free (self->bands_by_row);
  g_free (self);
}

static void
add_band (TrcBands *self, TrcBand band)
{
  if (band.row != NULL)
    self->bands_by_row[band.row->index] = self->bands->len;

  band.y = self->height;
  self->height += band.height;
  g_array_append_val (self->bands, band);
}

static gboolean
is_constant (const TrcRow *row)
{
  return row->type == TRC_ROW_COUNTER && trc_counter_is_constant (row->counter);
}

static void
add_row (TrcBands *self, const TrcRow *row)
{
  TrcBand band = { .type = TRC_BAND_COUNTER, .process = row->process, .row = row };
  guint n_lines = is_constant (row) ? 1 : 2;

  if (row->type != TRC_ROW_COUNTER)
    {
      band.type = TRC_BAND_LANES;
      band.can_fold = row->n_lanes > 1;
      band.is_folded = g_hash_table_contains (self->folds.rows, row);
      band.n_lanes = n_lines = band.is_folded ? 1 : row->n_lanes;
    }

  band.height = (double) n_lines * self->lane_height + 2 * TRC_BAND_PADDING;
  add_band (self, band);
}

/* Returns whether its rows show. */
static gboolean
add_heading (TrcBands *self, const TrcProcess *process, TrcSection section, guint n_rows)
{
  TrcBand band = {
    TRC_BAND_HEADING, process,          .section = section,
    .n_rows = n_rows, .can_fold = TRUE, .height = self->lane_height + HEADING_PADDING
  };

  band.is_folded = g_hash_table_contains (self->folds.headings[section], process);
  add_band (self, band);
  return !band.is_folded;
}

static void
add_frame_sources (TrcBands *self)
{
  guint n_sources = self->frames != NULL ? self->frames->sources->len : 0;

  if (n_sources > FEW_SOURCES && !add_heading (self, NULL, TRC_SECTION_MARKS, n_sources))
    return;

  for (guint i = 0; i < n_sources; i++)
    {
      const TrcFrameSource *source = self->frames->sources->pdata[i];

      add_band (self, (TrcBand){ TRC_BAND_FRAMES, source->row->process, .source = source,
                                 .height = floor (2.6 * self->lane_height) + TRC_BAND_PADDING });
    }
}

static void
add_section (TrcBands *self, const TrcProcess *process, TrcSection section)
{
  guint n_rows = 0;

  for (guint i = 0; i < process->rows->len; i++)
    n_rows += trc_row_get_section (process->rows->pdata[i]) == section;

  if (n_rows == 0 || !add_heading (self, process, section, n_rows))
    return;

  /* Counters that never change go last. */
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < process->rows->len; i++)
      {
        const TrcRow *row = process->rows->pdata[i];

        if (trc_row_get_section (row) == section && is_constant (row) == pass)
          add_row (self, row);
      }
}

/* All marks come before all counters, or one process's graphs would push the next one's marks out
 * of sight. */
static void
lay_out (TrcBands *self)
{
  const GPtrArray *processes = self->model->processes;

  g_array_set_size (self->bands, 0);
  self->height = 0;

  for (guint i = 0; i < self->model->rows->len; i++)
    self->bands_by_row[i] = HIDDEN;

  add_frame_sources (self);
  for (guint i = 0; i < processes->len; i++)
    {
      add_section (self, processes->pdata[i], TRC_SECTION_MARKS);
      add_section (self, processes->pdata[i], TRC_SECTION_SUMMARIES);
      if (trc_process_is_of_cpus (processes->pdata[i]))
        add_section (self, processes->pdata[i], TRC_SECTION_COUNTERS);
    }

  for (guint i = 0; i < processes->len; i++)
    if (!trc_process_is_of_cpus (processes->pdata[i]))
      add_section (self, processes->pdata[i], TRC_SECTION_COUNTERS);
}

void
trc_bands_set_lane_height (TrcBands *self, int lane_height)
{
  if (lane_height != self->lane_height)
    {
      self->lane_height = lane_height;
      lay_out (self);
    }
}

void
trc_bands_set_frames (TrcBands *self, const TrcFrames *frames)
{
  if (frames != self->frames)
    {
      self->frames = frames;
      lay_out (self);
    }
}

void
trc_bands_toggle (TrcBands *self, const TrcBand *band)
{
  GHashTable *folded = band->row != NULL ? self->folds.rows : self->folds.headings[band->section];
  gconstpointer key = band->row != NULL ? (gconstpointer) band->row : band->process;

  if (!g_hash_table_remove (folded, key))
    g_hash_table_add (folded, (gpointer) key);
  lay_out (self);
}

double
trc_bands_uncover (TrcBands *self, const TrcRow *row, guint depth)
{
  gboolean opened_process =
      g_hash_table_remove (self->folds.headings[trc_row_get_section (row)], row->process);
  gboolean opened_row = depth > 0 && g_hash_table_remove (self->folds.rows, row);

  if (opened_process || opened_row)
    lay_out (self);

  return trc_bands_get_lane_y (self, trc_bands_find_row (self, row), depth);
}

double
trc_bands_get_height (const TrcBands *self)
{
  return self->height;
}

static const TrcBand *
get_band (const TrcBands *self, guint index)
{
  return index < self->bands->len ? &g_array_index (self->bands, TrcBand, index) : NULL;
}

const TrcBand *
trc_bands_find_at (const TrcBands *self, double y)
{
  const TrcBand *band = get_band (self, 0);

  if (band == NULL || y < 0 || y >= self->height)
    return NULL;

  for (guint length = self->bands->len; length > 1; length -= length / 2)
    band += band[length / 2].y <= y ? length / 2 : 0;

  return band;
}

const TrcBand *
trc_bands_find_row (const TrcBands *self, const TrcRow *row)
{
  return get_band (self, self->bands_by_row[row->index]);
}

const TrcBand *
trc_bands_step (const TrcBands *self, const TrcBand *band, int step)
{
  return get_band (self, (guint) (band - get_band (self, 0) + step));
}

double
trc_bands_get_lane_y (const TrcBands *self, const TrcBand *band, guint depth)
{
  return band->y + TRC_BAND_PADDING + (double) depth * self->lane_height;
}

guint
trc_bands_get_lane_at (const TrcBands *self, const TrcBand *band, double y)
{
  double depth = (y - band->y - TRC_BAND_PADDING) / self->lane_height;

  return (guint) CLAMP (depth, 0, band->n_lanes - 1);
}
