#include "ui/timeline/trc-bands.h"

#include "ui/timeline/trc-band-list.h"

#define MAX_STUCK_SHARE 0.7

struct _TrcBands
{
  TrcBandList list;

  double scroll;
  double page_height;
  GArray *stuck; /* guint: indexes of bands, rising. */
  double stuck_height;
};

TrcBands *
trc_bands_new (TrcLayout *layout)
{
  TrcBands *self = g_new0 (TrcBands, 1);

  self->list.layout = layout;
  self->list.frames_are_folded = TRUE;
  self->list.outline = trc_layout_get_outline (layout);
  self->list.bands = g_array_new (FALSE, FALSE, sizeof (TrcBand));
  self->stuck = g_array_new (FALSE, FALSE, sizeof (guint));
  self->list.bands_by_item = g_new (guint, self->list.outline->capacity);
  trc_bands_set_lane_height (self, 1);
  return self;
}

void
trc_bands_free (TrcBands *self)
{
  g_array_unref (self->list.bands);
  g_array_unref (self->stuck);
  g_free (self->list.bands_by_item);
  g_free (self);
}

static TrcBand *
get_band (const TrcBands *self, guint index)
{
  return index < self->list.bands->len ? &g_array_index (self->list.bands, TrcBand, index) : NULL;
}

static int
get_heading_height (const TrcBands *self)
{
  return self->list.lane_height + TRC_HEADING_PADDING;
}

void
trc_bands_lay_out (TrcBands *self)
{
  g_array_set_size (self->stuck, 0);
  trc_band_list_fill (&self->list);
  trc_bands_set_page (self, self->scroll, self->page_height);
}

void
trc_bands_set_lane_height (TrcBands *self, int lane_height)
{
  if (lane_height != self->list.lane_height)
    {
      self->list.lane_height = lane_height;
      trc_bands_lay_out (self);
    }
}

void
trc_bands_set_frames (TrcBands *self, const TrcFrames *frames, const TrcFrameSource *chosen)
{
  gboolean has_changed =
      chosen != self->list.chosen_source || (chosen != NULL && frames != self->list.frames);

  self->list.frames = frames;
  self->list.chosen_source = chosen;
  if (has_changed)
    trc_bands_lay_out (self);
}

void
trc_bands_toggle (TrcBands *self, const TrcBand *band)
{
  if (band->item != NULL)
    {
      band->item->shows_empty_rows = FALSE;
      trc_layout_set_folded (self->list.layout, band->item, !band->is_folded);
      return;
    }

  if (band->type == TRC_BAND_EMPTY_ROWS)
    band->section->shows_empty_rows = TRUE;
  else
    self->list.frames_are_folded = !band->is_folded;
  trc_bands_lay_out (self);
}

static const TrcBand *
find_at_home (const TrcBands *self, double y)
{
  const TrcBand *band = get_band (self, 0);

  if (band == NULL || y < 0 || y >= self->list.height)
    return NULL;

  for (guint length = self->list.bands->len; length > 1; length -= length / 2)
    band += band[length / 2].home_y <= y ? length / 2 : 0;

  return band;
}

static gboolean
has_room (const TrcBands *self, double stuck_height)
{
  return stuck_height <= self->page_height * MAX_STUCK_SHARE;
}

static void
stick (TrcBands *self, guint index)
{
  TrcBand *band = get_band (self, index);

  band->is_stuck = TRUE;
  band->y = self->scroll + self->stuck_height;
  self->stuck_height += band->height;
  g_array_append_val (self->stuck, index);
}

/* The next heading pushes it out of sight. */
static void
stick_heading (TrcBands *self)
{
  double top = self->scroll + self->stuck_height;
  const TrcBand *band = find_at_home (self, top);
  TrcBand *heading = band != NULL ? get_band (self, band->heading) : NULL;

  if (heading == NULL || heading->home_y >= top ||
      !has_room (self, self->stuck_height + heading->height))
    return;

  while (band != NULL && band->heading == heading->heading && band->home_y < top + heading->height)
    band = trc_bands_step (self, band, 1);
  if (band != NULL)
    heading->height = MIN (heading->height, band->home_y - top);

  stick (self, heading->heading);
}

void
trc_bands_set_page (TrcBands *self, double scroll, double height)
{
  const TrcBand *frames = get_band (self, self->list.chosen_frames);

  for (guint i = 0; i < self->stuck->len; i++)
    {
      TrcBand *band = get_band (self, g_array_index (self->stuck, guint, i));

      band->is_stuck = FALSE;
      band->y = band->home_y;
      if (band->heading != TRC_NO_BAND)
        band->height = get_heading_height (self);
    }

  g_array_set_size (self->stuck, 0);
  self->stuck_height = 0;
  self->scroll = scroll;
  self->page_height = height;

  for (guint i = 0; i < self->list.n_pinned && has_room (self, self->list.pinned_height); i++)
    stick (self, i);
  if (frames != NULL && frames->home_y < scroll + self->stuck_height &&
      has_room (self, self->stuck_height + frames->height))
    stick (self, self->list.chosen_frames);
  stick_heading (self);
}

double
trc_bands_get_stuck_height (const TrcBands *self)
{
  return self->stuck_height;
}

double
trc_bands_get_height_over (const TrcBands *self, const TrcBand *band)
{
  const TrcBand *frames = get_band (self, self->list.chosen_frames);
  const TrcBand *heading = get_band (self, band->heading);
  double height = has_room (self, self->list.pinned_height) ? self->list.pinned_height : 0;

  if (frames != NULL && frames < band && has_room (self, height + frames->height))
    height += frames->height;
  if (heading != NULL && heading < band && has_room (self, height + get_heading_height (self)))
    height += get_heading_height (self);

  return height;
}

double
trc_bands_get_height (const TrcBands *self)
{
  return self->list.height;
}

const TrcBand *
trc_bands_step_stuck (const TrcBands *self, const TrcBand *band)
{
  for (guint i = 0; i < self->stuck->len; i++)
    {
      const TrcBand *stuck = get_band (self, g_array_index (self->stuck, guint, i));

      if (band == NULL || stuck > band)
        return stuck;
    }

  return NULL;
}

const TrcBand *
trc_bands_find_at (const TrcBands *self, double y)
{
  for (guint i = 0; i < self->stuck->len; i++)
    {
      const TrcBand *band = get_band (self, g_array_index (self->stuck, guint, i));

      if (y >= band->y && y < band->y + band->height)
        return band;
    }

  return find_at_home (self, y);
}

const TrcBand *
trc_bands_find_item (const TrcBands *self, const TrcItem *item)
{
  return item != NULL ? get_band (self, self->list.bands_by_item[item - self->list.outline->items])
                      : NULL;
}

const TrcBand *
trc_bands_find_row (const TrcBands *self, const TrcRow *row)
{
  return trc_bands_find_item (self, self->list.outline->by_row[row->index]);
}

const TrcBand *
trc_bands_find_source (const TrcBands *self, const TrcFrameSource *source)
{
  const TrcBand *band;

  for (guint i = self->list.n_pinned; (band = get_band (self, i)) != NULL && band->item == NULL;
       i++)
    if (source != NULL && band->source == source)
      return band;

  return NULL;
}

const TrcBand *
trc_bands_step (const TrcBands *self, const TrcBand *band, int step)
{
  return get_band (self, (guint) (band - get_band (self, 0) + step));
}

const TrcBand *
trc_bands_get_first_part (const TrcBands *self, const TrcBand *band)
{
  while (band->is_joined)
    band = trc_bands_step (self, band, -1);

  return band;
}

const TrcBand *
trc_bands_get_last_part (const TrcBands *self, const TrcBand *band)
{
  const TrcBand *next;

  while ((next = trc_bands_step (self, band, 1)) != NULL && next->is_joined)
    band = next;

  return band;
}

double
trc_bands_get_lane_y (const TrcBands *self, const TrcBand *band, guint depth)
{
  return band->y + band->padding +
         (band->row->kind == TRC_ROW_KIND_STATES ? 0 : (double) depth * band->lane_height);
}

guint
trc_bands_get_lane_at (const TrcBands *self, const TrcBand *band, double y)
{
  double depth = (y - band->y - band->padding) / band->lane_height;

  return (guint) CLAMP (depth, 0, band->n_lanes - 1);
}
