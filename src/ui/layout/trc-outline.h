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

/* A heading, or a row under one. */
struct _TrcItem
{
  const TrcProcess *process;
  TrcSection section;
  const TrcRow *row; /* NULL for a heading. */
  TrcItem *heading;  /* Of a row. */
  GPtrArray *rows;   /* Of a heading: TrcItem. */
  TrcItemChart chart;

  TrcRowChoices choices;
  gboolean starts_folded;
  gboolean is_opened; /* To show a mark. That is no choice, and is not stored. */
};

typedef struct
{
  TrcItem *items; /* In the order that they have without choices. */
  guint n_items;
  guint capacity; /* Items never move, so there is room for those that a growing trace may add. */
  TrcItem **by_row;
  GPtrArray *headings;
  GPtrArray *pinned;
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

/* Orders everything anew by its position and pin. */
void trc_outline_arrange (TrcOutline *self);

/* The list that @item is shown in: the pinned rows, the rows of its heading, or the headings. */
GPtrArray *trc_outline_get_siblings (const TrcOutline *self, const TrcItem *item);

/* Moves @item to the place of a sibling, and adds to @changed those whose choices now differ. */
void trc_outline_move (TrcOutline *self, TrcItem *item, const TrcItem *target, GHashTable *changed);

static inline gboolean
trc_item_is_chart (const TrcItem *self)
{
  return self != NULL && self->chart.main != NULL;
}

gboolean trc_item_is_folded (const TrcItem *self);

/* Whether it is open, and no height was chosen. */
gboolean trc_item_has_usual_height (const TrcItem *self);

/* How many lanes high a row is, and can be made. */
guint trc_item_get_height (const TrcItem *self);
guint trc_item_get_max_height (const TrcItem *self);

char *trc_item_dup_name (const TrcItem *self);
