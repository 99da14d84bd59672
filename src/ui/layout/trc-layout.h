/* The outline of a session's rows, kept from one recording of a program to the next.
 *
 * Signals, all without arguments:
 *  - changed: the order, or what shows of a row.
 *  - current-changed
 *  - reveal: the current row is to be scrolled into sight. */

#pragma once

#include "ui/layout/trc-outline.h"
#include "ui/stored/trc-record-store.h"
#include "ui/trc-session.h"

#define TRC_TYPE_LAYOUT (trc_layout_get_type ())

G_DECLARE_FINAL_TYPE (TrcLayout, trc_layout, TRC, LAYOUT, GObject)

/* For @session itself, which owns the result. Others call trc_session_get_layout(). It takes over
 * @outline. */
TrcLayout *trc_layout_new (TrcSession *session, TrcOutline *outline);

/* To be called just before trc_session_grow(). Fails like trc_outline_grow(). */
gboolean trc_layout_grow (TrcLayout *self, TrcModel *model);

/* Takes in the TrcFlameChart of each of @items: see trc_outline_take_in_chart(). */
void trc_layout_take_in_charts (TrcLayout *self, TrcItem **items, const GPtrArray *charts);

const TrcOutline *trc_layout_get_outline (TrcLayout *self);
TrcRecordStore *trc_layout_get_record_store (TrcLayout *self);

/* The choices, which are stored. Only rows can be pinned and resized. Folding, hiding, pinning and
 * moving take all parts of a thread. A @height of 0 is the usual one. */
void trc_layout_set_folded (TrcLayout *self, TrcItem *item, gboolean is_folded);
void trc_layout_set_hidden (TrcLayout *self, TrcItem *item, gboolean is_hidden);
void trc_layout_hide_part (TrcLayout *self, TrcItem *item);
void trc_layout_set_pinned (TrcLayout *self, TrcItem *item, gboolean is_pinned);
void trc_layout_set_height (TrcLayout *self, TrcItem *item, guint height);
void trc_layout_move (TrcLayout *self, TrcItem *item, const TrcItem *target);
void trc_layout_show_hidden (TrcLayout *self);

/* Forgets all choices for the programs of this trace. Returns them, for trc_layout_restore(). */
GTree *trc_layout_reset (TrcLayout *self);
void trc_layout_restore (TrcLayout *self, GTree *records);

/* Puts the row of @item and its process first, unfolded. That is not stored, and choices win. */
void trc_layout_start_with (TrcLayout *self, TrcItem *item);

/* Puts the rows of some TrcItem at the top, in place of any that are raised, without storing that.
 * Lowering puts them back, and returns whether there were any. */
void trc_layout_raise (TrcLayout *self, const GPtrArray *items);
gboolean trc_layout_lower (TrcLayout *self);

/* Opens what covers a lane, without storing that. A hidden row shows until another is uncovered. */
void trc_layout_uncover (TrcLayout *self, TrcItem *item, guint depth);

/* Whether it or its heading is hidden, and it is not uncovered. */
gboolean trc_layout_is_hidden (TrcLayout *self, const TrcItem *item);

/* The row or heading that keys and menus act on. May be NULL. */
TrcItem *trc_layout_get_current (TrcLayout *self);
void trc_layout_set_current (TrcLayout *self, TrcItem *item);

/* Uncovers @item, makes it current and has it scrolled into sight. */
void trc_layout_reveal (TrcLayout *self, TrcItem *item);
