#include "ui/timeline/trc-bands.h"
#include "base/trc-self-marks.h"

#include <math.h>

#define PART_PADDING 1
#define NO_BAND G_MAXUINT
#define MAX_STUCK_SHARE 0.7

/* Of a lane: the height of a thread's states above its other parts. */
#define STRIP_SHARE 0.47

/* With more frame sources, all but the best start folded away. */
#define FEW_SOURCES 2

/* From so many neighbours with nothing in view on, one line stands for them. */
#define MANY_EMPTY_ROWS 2

struct _TrcBands
{
  TrcLayout *layout;
  const TrcOutline *outline;
  const TrcFrames *frames; /* These two may be NULL. */
  const TrcFrameSource *chosen_source;
  gboolean frames_are_folded;
  int lane_height;
  GArray *bands;
  guint *bands_by_item;
  double height;
  guint n_hidden;

  guint n_pinned;
  double pinned_height;
  guint chosen_frames; /* These two are indexes of bands, or NO_BAND. */
  guint last_heading;

  double scroll;
  double page_height;
  GArray *stuck; /* guint: indexes of bands, rising. */
  double stuck_height;
};

/* The parts of one thread that are neighbours in a list, or one other row. */
typedef struct
{
  TrcItem **items;
  guint length;
} Parts;

/* Which rows of a list are to be added. */
typedef gboolean (*RowFilter) (const TrcItem *item);

TrcBands *
trc_bands_new (TrcLayout *layout)
{
  TrcBands *self = g_new0 (TrcBands, 1);

  self->layout = layout;
  self->frames_are_folded = TRUE;
  self->outline = trc_layout_get_outline (layout);
  self->bands = g_array_new (FALSE, FALSE, sizeof (TrcBand));
  self->stuck = g_array_new (FALSE, FALSE, sizeof (guint));
  self->bands_by_item = g_new (guint, self->outline->capacity);
  trc_bands_set_lane_height (self, 1);
  return self;
}

void
trc_bands_free (TrcBands *self)
{
  g_array_unref (self->bands);
  g_array_unref (self->stuck);
  g_free (self->bands_by_item);
  g_free (self);
}

static TrcBand *
get_band (const TrcBands *self, guint index)
{
  return index < self->bands->len ? &g_array_index (self->bands, TrcBand, index) : NULL;
}

static void
add_band (TrcBands *self, TrcBand band)
{
  if (band.item != NULL)
    self->bands_by_item[band.item - self->outline->items] = self->bands->len;

  band.heading = self->last_heading;
  band.y = band.home_y = self->height;
  self->height += band.height;
  g_array_append_val (self->bands, band);
}

static int
get_heading_height (const TrcBands *self)
{
  return self->lane_height + TRC_HEADING_PADDING;
}

static void
add_heading (TrcBands *self, TrcBand band)
{
  self->last_heading = band.item != NULL || band.section != NULL ? self->bands->len : NO_BAND;
  band.height = get_heading_height (self);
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
is_shown (const TrcBands *self, const TrcItem *item, RowFilter filter)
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
count_parts (const TrcBands *self, Parts parts, RowFilter filter)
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
make_part (const TrcBands *self, TrcItem *item, gboolean is_alone)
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
add_row (TrcBands *self, Parts parts, RowFilter filter, Census census)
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
  get_band (self, self->bands->len - 1)->height += rest;
  self->height += rest;
}

static void
add_pinned_rows (TrcBands *self)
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
add_frame_source (TrcBands *self, const TrcFrameSource *source)
{
  if (source == self->chosen_source)
    self->chosen_frames = self->bands->len;

  add_band (self, (TrcBand){ TRC_BAND_FRAMES, .source = source,
                             .height = floor (2.6 * self->lane_height) + TRC_BAND_PADDING });
}

static void
add_frame_sources (TrcBands *self)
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
add_raised_rows (TrcBands *self)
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
skip_empty_rows (const TrcBands *self, const GPtrArray *rows, guint *position)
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
add_section_rows (TrcBands *self, TrcItem *heading)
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
add_section (TrcBands *self, TrcItem *heading)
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
trc_bands_lay_out (TrcBands *self)
{
  TRC_MARK_BLOCK ("Lay out rows");

  g_array_set_size (self->bands, 0);
  g_array_set_size (self->stuck, 0);
  self->height = 0;
  self->n_hidden = 0;
  self->chosen_frames = self->last_heading = NO_BAND;

  for (guint i = 0; i < self->outline->n_items; i++)
    self->bands_by_item[i] = NO_BAND;

  add_pinned_rows (self);
  add_frame_sources (self);
  add_raised_rows (self);
  for (guint i = 0; i < self->outline->headings->len; i++)
    add_section (self, self->outline->headings->pdata[i]);

  if (self->n_hidden > 0)
    add_heading (self, (TrcBand){ TRC_BAND_HIDDEN_ROWS, .n_hidden = self->n_hidden });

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
trc_bands_set_frames (TrcBands *self, const TrcFrames *frames, const TrcFrameSource *chosen)
{
  if (frames != self->frames || chosen != self->chosen_source)
    {
      self->frames = frames;
      self->chosen_source = chosen;
      trc_bands_lay_out (self);
    }
}

void
trc_bands_toggle (TrcBands *self, const TrcBand *band)
{
  if (band->item != NULL)
    {
      band->item->shows_empty_rows = FALSE;
      trc_layout_set_folded (self->layout, band->item, !band->is_folded);
      return;
    }

  if (band->type == TRC_BAND_EMPTY_ROWS)
    band->section->shows_empty_rows = TRUE;
  else
    self->frames_are_folded = !band->is_folded;
  trc_bands_lay_out (self);
}

static const TrcBand *
find_at_home (const TrcBands *self, double y)
{
  const TrcBand *band = get_band (self, 0);

  if (band == NULL || y < 0 || y >= self->height)
    return NULL;

  for (guint length = self->bands->len; length > 1; length -= length / 2)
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
  const TrcBand *frames = get_band (self, self->chosen_frames);

  for (guint i = 0; i < self->stuck->len; i++)
    {
      TrcBand *band = get_band (self, g_array_index (self->stuck, guint, i));

      band->is_stuck = FALSE;
      band->y = band->home_y;
      if (band->heading != NO_BAND)
        band->height = get_heading_height (self);
    }

  g_array_set_size (self->stuck, 0);
  self->stuck_height = 0;
  self->scroll = scroll;
  self->page_height = height;

  for (guint i = 0; i < self->n_pinned && has_room (self, self->pinned_height); i++)
    stick (self, i);
  if (frames != NULL && frames->home_y < scroll + self->stuck_height &&
      has_room (self, self->stuck_height + frames->height))
    stick (self, self->chosen_frames);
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
  const TrcBand *frames = get_band (self, self->chosen_frames);
  const TrcBand *heading = get_band (self, band->heading);
  double height = has_room (self, self->pinned_height) ? self->pinned_height : 0;

  if (frames != NULL && frames < band && has_room (self, height + frames->height))
    height += frames->height;
  if (heading != NULL && heading < band && has_room (self, height + get_heading_height (self)))
    height += get_heading_height (self);

  return height;
}

double
trc_bands_get_height (const TrcBands *self)
{
  return self->height;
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
