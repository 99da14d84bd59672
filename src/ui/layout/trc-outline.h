/* The headings and rows of a model in the user's order, with what the user chose for each. */

#pragma once

#include "analysis/chart/trc-flame-chart.h"
#include "document/stored/trc-row-record.h"
#include "ui/timeline/trc-first-screen.h"

typedef struct _TrcItem TrcItem;

/* A row of stack samples is shown as the flame chart of its main thread. Where a row has samples of
 * more threads, each of those gets an item too, once the samples have been read. */
typedef struct
{
  TrcItem *main;  /* The item of the row itself, which may be this one. NULL if it is no chart. */
  guint number;   /* Among the charts of the row: 0 for the main one. */
  guint n_others; /* Of the main one. */
  gint64 tid;     /* TRC_ID_NONE if it is not known. */
  guint depth;    /* The lanes that all calls would take, or 0 until that is known. */
  guint usual_lanes;
} TrcItemChart;

/* How many lanes of a row the view calls for. Both are 0 if it has nothing in view. */
typedef struct
{
  guint n_needed;
  guint n_used; /* With those that only a short burst reaches. */
} TrcFit;

#define TRC_FIT_ALL ((TrcFit){ G_MAXUINT, G_MAXUINT })

/* As a chosen height: all lanes, also in a deeper recording. */
#define TRC_ALL_LANES 9999999u

/* In place of the number of a lane. */
#define TRC_LAST_LANE G_MAXUINT
#define TRC_WHOLE_ROW (G_MAXUINT - 1)

/* A heading, or a row under one. */
struct _TrcItem
{
  const TrcProcess *process;
  TrcSection section;
  const TrcRow *row; /* NULL for a heading. */
  TrcItem *heading;  /* Of a row. */
  GPtrArray *rows;   /* Of a heading: TrcItem. */
  TrcItemChart chart;

  /* The rows of a thread are its parts, from the top. Any other item is its own only part. */
  TrcItem *first_part;
  TrcItem *next_part;
  gboolean is_later_part;

  TrcRowChoices choices;
  gboolean starts_folded;

  /* These are no choices, and are not stored. */
  gboolean is_opened; /* To show a mark. */
  gboolean is_raised;
  gboolean shows_empty_rows; /* Of a heading. */
  TrcFit fit;
};

typedef struct
{
  TrcItem *items; /* In the order that they have without choices. */
  guint n_items;
  guint capacity; /* Items never move, so there is room for those that a growing trace may add. */
  TrcItem **by_row;
  GPtrArray *headings;
  GPtrArray *pinned;
  GPtrArray *raised; /* The rows that are at the top for the time being. */
  TrcItem *lead;     /* The row that matters most, or NULL. Only a main thread comes before it. */
} TrcOutline;

/* @model must outlast it. */
TrcOutline *trc_outline_new (const TrcModel *model);
void trc_outline_free (TrcOutline *self);

/* Turns to a later state of the model. The items stay, in their order, and new rows come after
 * them. Fails, and changes nothing, if a row is gone or there is no room for the new ones. */
gboolean trc_outline_grow (TrcOutline *self, const TrcModel *model);

/* Takes in what the @chart of @item has shown of its depth and of other threads. Returns whether
 * that changes any height or adds an item. */
gboolean trc_outline_take_in_chart (TrcOutline *self, TrcItem *item, const TrcFlameChart *chart);

/* The item that shows @mark of @model. */
TrcItem *trc_outline_find_mark (const TrcOutline *self, const TrcModel *model, const TrcMark *mark);

/* The item of a row of any state of the trace, or NULL. It takes O(rows). */
TrcItem *trc_outline_find_row (const TrcOutline *self, const TrcRow *row);

/* Orders everything anew by its position and pin. */
void trc_outline_arrange (TrcOutline *self);

/* For a loop over the headings that is at @heading: each has its rows several pointers away. */
void trc_outline_look_ahead (const TrcOutline *self, guint heading);

/* Whether both are shown in one list: the pinned rows, the rows of a heading, or the headings.
 * Raised rows are in none. @target may be NULL. */
gboolean trc_outline_can_swap (const TrcOutline *self, const TrcItem *item, const TrcItem *target);

/* Moves the row of @item to the place of a sibling's, or a part to the place of another of its row.
 * Adds to @changed those whose choices now differ. */
void trc_outline_move (TrcOutline *self, TrcItem *item, const TrcItem *target, GHashTable *changed);

static inline gboolean
trc_item_is_chart (const TrcItem *self)
{
  return self != NULL && self->chart.main != NULL;
}

static inline gboolean
trc_items_are_one_row (const TrcItem *a, const TrcItem *b)
{
  return a->first_part == b->first_part;
}

/* Whether a row is under its heading, and neither pinned nor raised. */
static inline gboolean
trc_item_is_at_home (const TrcItem *self)
{
  return self->choices.pin == 0 && !self->is_raised;
}

/* Keeps the lanes down to @lane from being cut for the view. */
void trc_item_need_lane (TrcItem *self, guint lane);

gboolean trc_item_is_folded (const TrcItem *self);
gboolean trc_item_can_fold (const TrcItem *self);

/* Whether it is open, and no height was chosen. */
gboolean trc_item_has_usual_height (const TrcItem *self);

/* How many lanes high a row is, and can be made. */
guint trc_item_get_height (const TrcItem *self);
guint trc_item_get_max_height (const TrcItem *self);

/* Its height, cut to what the view needs unless one was chosen. It may be 0. */
guint trc_item_get_shown_height (const TrcItem *self);

/* The height that resizing starts from. A chart picks its callers by its full height. */
guint trc_item_get_height_to_resize (const TrcItem *self);

char *trc_item_dup_name (const TrcItem *self);
