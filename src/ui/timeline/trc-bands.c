#include "ui/timeline/trc-bands.h"
#include "base/trc-self-marks.h"

#include <math.h>

#define HEADING_PADDING 8
#define NO_BAND G_MAXUINT
#define MAX_STUCK_SHARE 0.7

/* With more than FEW_SOURCES frame sources, all but the best start folded away. */
#define FEW_SOURCES 3
#define BEST_SOURCES 2

struct _TrcBands
{
  TrcLayout *layout;
  const TrcOutline *outline;
  const TrcFrames *frames; /* May be NULL. */
  gboolean frames_are_folded;
  int lane_height;
  GArray *bands;
  guint *bands_by_item;
  double height;
  guint n_hidden;

  guint n_pinned;
  double pinned_height;
  double scroll;
  double page_height;
};

TrcBands *
trc_bands_new (TrcLayout *layout)
{
  TrcBands *self = g_new0 (TrcBands, 1);

  self->layout = layout;
  self->frames_are_folded = TRUE;
  self->outline = trc_layout_get_outline (layout);
  self->bands = g_array_new (FALSE, FALSE, sizeof (TrcBand));
  self->bands_by_item = g_new (guint, self->outline->capacity);
  trc_bands_set_lane_height (self, 1);
  return self;
}

void
trc_bands_free (TrcBands *self)
{
  g_array_unref (self->bands);
  g_free (self->bands_by_item);
  g_free (self);
}

static void
add_band (TrcBands *self, TrcBand band)
{
  if (band.item != NULL)
    self->bands_by_item[band.item - self->outline->items] = self->bands->len;

  band.y = self->height;
  self->height += band.height;
  g_array_append_val (self->bands, band);
}

static void
add_row (TrcBands *self, TrcItem *item)
{
  gboolean has_lanes = item->row->type != TRC_ROW_COUNTER;
  guint height = trc_item_get_height (item);
  guint open_height = trc_item_is_chart (item) && item->chart.depth > 0
                          ? MAX (item->chart.usual_lanes, item->choices.height)
                          : trc_item_get_max_height (item);
  TrcBandType type = trc_item_is_chart (item) ? TRC_BAND_CHART
                     : has_lanes              ? TRC_BAND_LANES
                                              : TRC_BAND_COUNTER;

  add_band (self,
            (TrcBand){ type, item, item->row, .can_fold = has_lanes && open_height > 1,
                       .is_folded = has_lanes && height == 1, .n_lanes = has_lanes ? height : 0,
                       .height = (double) height * self->lane_height + 2 * TRC_BAND_PADDING });
}

static TrcBand
get_heading (const TrcBands *self, TrcItem *item, gboolean is_folded)
{
  return (TrcBand){ TRC_BAND_HEADING, item, .can_fold = TRUE, .is_folded = is_folded,
                    .height = self->lane_height + HEADING_PADDING };
}

static void
add_pinned_rows (TrcBands *self)
{
  const GPtrArray *pinned = self->outline->pinned;

  for (guint i = 0; i < pinned->len; i++)
    {
      if (trc_layout_is_hidden (self->layout, pinned->pdata[i]))
        self->n_hidden++;
      else
        add_row (self, pinned->pdata[i]);
    }

  self->n_pinned = self->bands->len;
  self->pinned_height = self->height;
}

static void
add_frame_sources (TrcBands *self)
{
  guint n_sources = self->frames != NULL ? self->frames->sources->len : 0;

  /* A lone frame without a budget would be an empty row. */
  while (n_sources > 0 && !trc_frame_source_is_judged (self->frames->sources->pdata[n_sources - 1]))
    n_sources--;

  for (guint i = 0; i < n_sources; i++)
    {
      if (n_sources > FEW_SOURCES && i == BEST_SOURCES)
        {
          add_band (self, get_heading (self, NULL, self->frames_are_folded));
          if (self->frames_are_folded)
            return;
        }

      add_band (self, (TrcBand){ TRC_BAND_FRAMES, .source = self->frames->sources->pdata[i],
                                 .height = floor (2.6 * self->lane_height) + TRC_BAND_PADDING });
    }
}

static void
add_section (TrcBands *self, TrcItem *heading)
{
  TrcBand band = get_heading (self, heading, trc_item_is_folded (heading));
  TrcItem **rows = (TrcItem **) heading->rows->pdata;

  for (guint i = 0; i < heading->rows->len; i++)
    if (rows[i]->choices.pin == 0)
      (*(trc_layout_is_hidden (self->layout, rows[i]) ? &band.n_hidden : &band.n_rows))++;

  self->n_hidden += band.n_hidden;
  if (band.n_rows == 0)
    return;

  add_band (self, band);
  for (guint i = 0; i < heading->rows->len && !band.is_folded; i++)
    if (rows[i]->choices.pin == 0 && !trc_layout_is_hidden (self->layout, rows[i]))
      add_row (self, rows[i]);
}

void
trc_bands_lay_out (TrcBands *self)
{
  TRC_MARK_BLOCK ("Lay out rows");

  g_array_set_size (self->bands, 0);
  self->height = 0;
  self->n_hidden = 0;

  for (guint i = 0; i < self->outline->n_items; i++)
    self->bands_by_item[i] = NO_BAND;

  add_pinned_rows (self);
  add_frame_sources (self);
  for (guint i = 0; i < self->outline->headings->len; i++)
    add_section (self, self->outline->headings->pdata[i]);

  if (self->n_hidden > 0)
    add_band (self, (TrcBand){ TRC_BAND_HIDDEN_ROWS, .n_hidden = self->n_hidden,
                               .height = self->lane_height + HEADING_PADDING });

  trc_bands_set_page (self, self->scroll, self->page_height);
}

void
trc_bands_set_lane_height (TrcBands *self, int lane_height)
{
  if (lane_height != self->lane_height)
    {
      self->lane_height = lane_height;
      trc_bands_lay_out (self);
    }
}

void
trc_bands_set_frames (TrcBands *self, const TrcFrames *frames)
{
  if (frames != self->frames)
    {
      self->frames = frames;
      trc_bands_lay_out (self);
    }
}

void
trc_bands_toggle (TrcBands *self, const TrcBand *band)
{
  if (band->item == NULL)
    {
      self->frames_are_folded = !band->is_folded;
      trc_bands_lay_out (self);
      return;
    }

  if (band->is_folded && band->item->choices.height == 1)
    band->item->choices.height = 0;
  trc_layout_set_folded (self->layout, band->item, !band->is_folded);
}

double
trc_bands_get_stuck_height (const TrcBands *self)
{
  return self->pinned_height <= self->page_height * MAX_STUCK_SHARE ? self->pinned_height : 0;
}

void
trc_bands_set_page (TrcBands *self, double scroll, double height)
{
  gboolean is_stuck;
  double y;

  self->scroll = scroll;
  self->page_height = height;
  is_stuck = trc_bands_get_stuck_height (self) > 0;
  y = is_stuck ? scroll : 0;

  for (guint i = 0; i < self->n_pinned; i++)
    {
      TrcBand *band = &g_array_index (self->bands, TrcBand, i);

      band->is_stuck = is_stuck;
      band->y = y;
      y += band->height;
    }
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
  double stuck_height = trc_bands_get_stuck_height (self);
  guint n_stuck = stuck_height > 0 ? self->n_pinned : 0;
  gboolean is_on_stuck = y >= self->scroll && y < self->scroll + stuck_height;
  const TrcBand *band = get_band (self, is_on_stuck ? 0 : n_stuck);

  if (band == NULL || y < band->y || y >= self->height)
    return NULL;

  for (guint length = is_on_stuck ? n_stuck : self->bands->len - n_stuck; length > 1;
       length -= length / 2)
    band += band[length / 2].y <= y ? length / 2 : 0;

  return band;
}

const TrcBand *
trc_bands_find_item (const TrcBands *self, const TrcItem *item)
{
  return item != NULL ? get_band (self, self->bands_by_item[item - self->outline->items]) : NULL;
}

const TrcBand *
trc_bands_find_row (const TrcBands *self, const TrcRow *row)
{
  return trc_bands_find_item (self, self->outline->by_row[row->index]);
}

const TrcBand *
trc_bands_find_source (const TrcBands *self, const TrcFrameSource *source)
{
  const TrcBand *band;

  for (guint i = self->n_pinned; (band = get_band (self, i)) != NULL && band->item == NULL; i++)
    if (source != NULL && band->source == source)
      return band;

  return NULL;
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
