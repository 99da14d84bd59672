#include "ui/timeline/trc-band-list.h"

#include <math.h>

#include "base/trc-self-marks.h"

#define PART_PADDING 1

/* Of a lane: the height of a thread's states above its other parts. */
#define STRIP_SHARE 0.47

/* With more frame sources, all but the best start folded away. */
#define FEW_SOURCES 2

/* From so many neighbours with nothing in view on, one line stands for them. */
#define MANY_EMPTY_ROWS 2

/* The parts of one thread that are neighbours in a list, or one other row. */
typedef struct
{
  TrcItem **items;
  guint length;
} Parts;

/* Which rows of a list are to be added. */
typedef gboolean (*RowFilter) (const TrcItem *item);

static void
add_band (TrcBandList *self, TrcBand band)
{
  if (band.item != NULL)
    self->bands_by_item[band.item - self->outline->items] = self->bands->len;

  band.heading = self->last_heading;
  band.y = band.home_y = self->height;
  self->height += band.height;
  g_array_append_val (self->bands, band);
}

static void
add_heading (TrcBandList *self, TrcBand band)
{
  self->last_heading = band.item != NULL || band.section != NULL ? self->bands->len : TRC_NO_BAND;
  band.height = self->lane_height + TRC_HEADING_PADDING;
  add_band (self, band);
}

static Parts
get_parts (const GPtrArray *rows, guint first)
{
  Parts parts = { (TrcItem **) rows->pdata + first, 1 };

  while (first + parts.length < rows->len &&
         trc_items_are_one_row (parts.items[0], parts.items[parts.length]))
    parts.length++;

  return parts;
}

static gboolean
is_pinned (const TrcItem *item)
{
  return item->choices.pin > 0;
}

static gboolean
is_unpinned (const TrcItem *item)
{
  return !is_pinned (item);
}

static gboolean
is_shown (const TrcBandList *self, const TrcItem *item, RowFilter filter)
{
  return filter (item) && !trc_layout_is_hidden (self->layout, item);
}

typedef struct
{
  guint n_shown;
  gboolean has_hidden;
  gboolean is_empty; /* Nothing that shows of it is in view. */
} Census;

static Census
count_parts (const TrcBandList *self, Parts parts, RowFilter filter)
{
  Census census = { .is_empty = TRUE };

  for (guint i = 0; i < parts.length; i++)
    if (is_shown (self, parts.items[i], filter))
      {
        census.n_shown++;
        census.is_empty &= parts.items[i]->fit.n_needed == 0 && parts.items[i]->choices.height == 0;
      }
    else
      census.has_hidden |= filter (parts.items[i]);

  return census;
}

static TrcBand
make_part (const TrcBandList *self, TrcItem *item, gboolean is_alone)
{
  gboolean is_counter = item->row->type == TRC_ROW_COUNTER;
  gboolean is_strip = !is_alone && item->row->kind == TRC_ROW_KIND_STATES;
  guint n_lanes = MAX (trc_item_get_shown_height (item), 1);
  int lane_height = is_strip ? (int) round (STRIP_SHARE * self->lane_height) : self->lane_height;

  return (TrcBand){ trc_item_is_chart (item) ? TRC_BAND_CHART
                    : is_counter             ? TRC_BAND_COUNTER
                                             : TRC_BAND_LANES,
                    item,
                    item->row,
                    .n_lanes = is_counter ? 0 : n_lanes,
                    .lane_height = lane_height,
                    .height = (double) n_lanes * lane_height };
}

/* A part with nothing in view takes no room, unless it has to carry the name. */
static void
add_row (TrcBandList *self, Parts parts, RowFilter filter, Census census)
{
  int padding = census.is_empty ? 0 : TRC_BAND_PADDING;
  gboolean can_fold = FALSE, is_open = FALSE;
  double top = self->height, rest;
  guint first = self->bands->len;

  for (guint i = 0; i < parts.length; i++)
    if (is_shown (self, parts.items[i], filter))
      {
        can_fold |= trc_item_can_fold (parts.items[i]);
        is_open |= trc_item_get_height (parts.items[i]) > 1;
      }

  for (guint i = 0; i < parts.length; i++)
    {
      TrcItem *item = parts.items[i];
      gboolean is_joined = self->bands->len > first;
      TrcBand band;

      if (!is_shown (self, item, filter) || (is_joined && trc_item_get_shown_height (item) == 0))
        continue;

      band = make_part (self, item, census.n_shown == 1);
      band.can_fold = can_fold;
      band.is_folded = can_fold && !is_open;
      band.is_joined = is_joined;
      band.padding = is_joined ? PART_PADDING : MAX (padding, PART_PADDING);
      band.height += band.padding;

      /* A group of marks has a name of its own, which needs a line below that of its thread. */
      if (is_joined && item->row->thread == NULL)
        band.height = MAX (band.height, top + padding + 2 * self->lane_height - self->height);
      add_band (self, band);
    }

  rest = MAX (padding, top + self->lane_height + MAX (2 * padding, 1) - self->height);
  g_array_index (self->bands, TrcBand, self->bands->len - 1).height += rest;
  self->height += rest;
}

static void
add_pinned_rows (TrcBandList *self)
{
  const GPtrArray *pinned = self->outline->pinned;
  Parts parts;

  for (guint i = 0; i < pinned->len; i += parts.length)
    {
      Census census = count_parts (self, parts = get_parts (pinned, i), is_pinned);

      self->n_hidden += (guint) census.has_hidden;
      if (census.n_shown > 0)
        add_row (self, parts, is_pinned, census);
    }

  self->n_pinned = self->bands->len;
  self->pinned_height = self->height;
}

static void
add_frame_source (TrcBandList *self, const TrcFrameSource *source)
{
  if (source == self->chosen_source)
    self->chosen_frames = self->bands->len;

  add_band (self, (TrcBand){ TRC_BAND_FRAMES, .source = source,
                             .height = floor (2.6 * self->lane_height) + TRC_BAND_PADDING });
}

static void
add_frame_sources (TrcBandList *self)
{
  const GPtrArray *sources = self->frames != NULL ? self->frames->sources : NULL;
  guint n_sources = sources != NULL ? sources->len : 0, chosen = 0;

  /* A lone frame without a budget would be an empty row. */
  while (n_sources > 0 && !trc_frame_source_is_judged (sources->pdata[n_sources - 1]))
    n_sources--;

  for (guint i = 0; i < n_sources; i++)
    chosen = sources->pdata[i] == self->chosen_source ? i : chosen;

  /* While the others are folded away, the one that shows is the chosen. */
  for (guint i = 0; i < n_sources; i++)
    {
      gboolean folds = n_sources > FEW_SOURCES && i == 0;

      add_frame_source (self, sources->pdata[folds && self->frames_are_folded ? chosen : i]);
      if (folds)
        add_heading (self, (TrcBand){ TRC_BAND_HEADING, .can_fold = TRUE,
                                      .is_folded = self->frames_are_folded });
      if (folds && self->frames_are_folded)
        return;
    }
}

static void
add_raised_rows (TrcBandList *self)
{
  const GPtrArray *raised = self->outline->raised;
  const TrcProcess *process = NULL;
  Parts parts;

  for (guint i = 0; i < raised->len; i += parts.length)
    {
      Census census = count_parts (self, parts = get_parts (raised, i), is_unpinned);

      self->n_hidden += (guint) census.has_hidden;
      if (census.n_shown == 0)
        continue;

      if (parts.items[0]->process != process)
        add_heading (self, (TrcBand){ TRC_BAND_RAISED, .section = parts.items[0]->heading });
      process = parts.items[0]->process;
      add_row (self, parts, is_unpinned, census);
    }
}

/* Counts the rows with nothing in view from *@position on, and moves that past them. */
static guint
skip_empty_rows (const TrcBandList *self, const GPtrArray *rows, guint *position)
{
  guint n_empty = 0;

  while (*position < rows->len)
    {
      Parts parts = get_parts (rows, *position);
      Census census = count_parts (self, parts, trc_item_is_at_home);

      if (!census.is_empty)
        break;

      n_empty += census.n_shown > 0;
      *position += parts.length;
    }

  return n_empty;
}

static void
add_section_rows (TrcBandList *self, TrcItem *heading)
{
  const GPtrArray *rows = heading->rows;

  for (guint i = 0; i < rows->len;)
    {
      guint end = i, n_empty = heading->shows_empty_rows ? 0 : skip_empty_rows (self, rows, &end);
      Parts parts;
      Census census;

      if (n_empty >= MANY_EMPTY_ROWS)
        {
          add_band (self, (TrcBand){ TRC_BAND_EMPTY_ROWS, .section = heading, .n_rows = n_empty,
                                     .height = self->lane_height + 1 });
          i = end;
          continue;
        }

      do
        {
          census = count_parts (self, parts = get_parts (rows, i), trc_item_is_at_home);
          if (census.n_shown > 0)
            add_row (self, parts, trc_item_is_at_home, census);
          i += parts.length;
        }
      while (i < end);
    }
}

static void
add_section (TrcBandList *self, TrcItem *heading)
{
  TrcBand band = { TRC_BAND_HEADING, heading, .can_fold = TRUE,
                   .is_folded = trc_item_is_folded (heading) };
  Parts parts;

  for (guint i = 0; i < heading->rows->len; i += parts.length)
    {
      Census census = count_parts (self, parts = get_parts (heading->rows, i), trc_item_is_at_home);

      band.n_rows += census.n_shown > 0;
      band.n_hidden += (guint) census.has_hidden;
    }

  self->n_hidden += band.n_hidden;
  if (band.n_rows == 0)
    return;

  add_heading (self, band);
  if (!band.is_folded)
    add_section_rows (self, heading);
}

void
trc_band_list_fill (TrcBandList *self)
{
  TRC_MARK_BLOCK ("Lay out rows");

  g_array_set_size (self->bands, 0);
  self->height = 0;
  self->n_hidden = 0;
  self->chosen_frames = self->last_heading = TRC_NO_BAND;

  for (guint i = 0; i < self->outline->n_items; i++)
    self->bands_by_item[i] = TRC_NO_BAND;

  add_pinned_rows (self);
  add_frame_sources (self);
  add_raised_rows (self);
  for (guint i = 0; i < self->outline->headings->len; i++)
    {
      trc_outline_look_ahead (self->outline, i);
      add_section (self, self->outline->headings->pdata[i]);
    }

  if (self->n_hidden > 0)
    add_heading (self, (TrcBand){ TRC_BAND_HIDDEN_ROWS, .n_hidden = self->n_hidden });
}
