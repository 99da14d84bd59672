/* The headings and rows of a model in the user's order, with what the user chose for each. */

#pragma once

#include "document/stored/trc-row-record.h"
#include "ui/timeline/trc-first-screen.h"

typedef struct _TrcItem TrcItem;

/* A heading, or a row under one. */
struct _TrcItem
{
  const TrcProcess *process;
  TrcSection section;
  const TrcRow *row; /* NULL for a heading. */
  TrcItem *heading;  /* Of a row. */
  GPtrArray *rows;   /* Of a heading: TrcItem. */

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

/* Orders everything anew by its position and pin. */
void trc_outline_arrange (TrcOutline *self);

/* The list that @item is shown in: the pinned rows, the rows of its heading, or the headings. */
GPtrArray *trc_outline_get_siblings (const TrcOutline *self, const TrcItem *item);

/* Moves @item to the place of a sibling, and adds to @changed those whose choices now differ. */
void trc_outline_move (TrcOutline *self, TrcItem *item, const TrcItem *target, GHashTable *changed);

gboolean trc_item_is_folded (const TrcItem *self);

/* How many lanes high a row is, and can be made. */
guint trc_item_get_height (const TrcItem *self);
guint trc_item_get_max_height (const TrcItem *self);

char *trc_item_dup_name (const TrcItem *self);
