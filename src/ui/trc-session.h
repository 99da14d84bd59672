/* A document as one tab looks at it: the one view and the one selection that its widgets share.
 *
 * Signals, all without arguments:
 *  - view-changed
 *  - pointer-changed: the place under the pointer.
 *  - range-changed: the selected range. It comes all through a drag.
 *  - selection-changed: the selected event.
 *  - filter-changed: what the filter keeps, or the selected rows.
 *  - hits-changed: what the search has found.
 *  - reveal: the selected mark is to be scrolled into sight.
 *  - grown: the document and the selection are of a later state. Pointers into the model are void,
 * but events keep their ids. It comes several times a second.
 *  - catch-up: what was worked out from an earlier state is to be worked out again. It comes only
 *    when no work is pending, so that all work gets to finish. */

#pragma once

#include "analysis/chart/trc-flame-chart.h"
#include "analysis/trc-selection.h"
#include "document/trc-document.h"
#include "ui/frames/trc-frame-focus.h"
#include "ui/layout/trc-outline.h"
#include "ui/trc-view.h"

typedef struct _TrcLayout TrcLayout;
typedef struct _TrcNotes TrcNotes;

#define TRC_TYPE_SESSION (trc_session_get_type ())

G_DECLARE_FINAL_TYPE (TrcSession, trc_session, TRC, SESSION, GObject)

TrcSession *trc_session_new (TrcDocument *document);

/* That of a partial document has no frames and no verdict. */
gboolean trc_session_is_partial (TrcSession *self);

TrcDocument *trc_session_get_document (TrcSession *self);
TrcModel *trc_session_get_model (TrcSession *self);
TrcFrameFocus *trc_session_get_frame_focus (TrcSession *self);
TrcNotes *trc_session_get_notes (TrcSession *self);
TrcLayout *trc_session_get_layout (TrcSession *self);

/* Gives a session that has no layout yet one from an @outline of its model, which it takes over. */
void trc_session_set_up_layout (TrcSession *self, TrcOutline *outline);

/* Takes a later state of the document, with what the filter keeps of that. A view that reaches the
 * end moves along with it. */
void trc_session_grow (TrcSession *self, TrcDocument *document, TrcMatches *matches);
void trc_session_catch_up (TrcSession *self);

gboolean trc_session_is_at_end (TrcSession *self);

/* Moves the view to the end. One of the whole trace narrows to its last few seconds. */
void trc_session_show_end (TrcSession *self);

/* The range, rows and filter that the pages follow. A worker needs a copy of its own. */
const TrcSelection *trc_session_get_selection (TrcSession *self);

/* @rows may be of any model of the trace, or NULL for all rows. */
void trc_session_select_rows (TrcSession *self, const TrcRowSet *rows);

/* What the filter keeps, or NULL for everything. */
TrcMatches *trc_session_get_matches (TrcSession *self);
void trc_session_set_matches (TrcSession *self, TrcMatches *matches);

/* What the search has found, as trc-hits.h has it, or NULL without a search. */
const GArray *trc_session_get_hits (TrcSession *self);
void trc_session_set_hits (TrcSession *self, GArray *hits);

/* What the times that are shown count from: the start of the trace, or the zero of its clock. */
gint64 trc_session_get_time_origin (TrcSession *self);
char *trc_session_format_time (TrcSession *self, gint64 time_ns, gint64 precision_ns);

TrcView trc_session_get_view (TrcSession *self);

/* The whole trace, and never empty. */
TrcRange trc_session_get_bounds (TrcSession *self);

/* Steps of a gesture. Those that follow one another closely are one entry in the history. */
void trc_session_set_view (TrcSession *self, TrcView view);
void trc_session_pan (TrcSession *self, double share);
void trc_session_zoom (TrcSession *self, double factor, double anchor);

/* Whether the last change of the view was such a step. */
gboolean trc_session_is_view_from_gesture (TrcSession *self);

/* Jumps, each with its entry in the history. */
void trc_session_show_range (TrcSession *self, TrcRange range);
void trc_session_show_all (TrcSession *self);

/* Fits the selected mark or event. */
void trc_session_show_event (TrcSession *self);

/* Fits the selected frame with its stall, else the selected mark, else the range. */
void trc_session_show_selection (TrcSession *self);

void trc_session_go_back (TrcSession *self);
void trc_session_go_forward (TrcSession *self);

/* The place in the view that the pointer is over, or NaN. */
double trc_session_get_pointer (TrcSession *self);
void trc_session_set_pointer (TrcSession *self, double place);

/* Where a zoom by key holds still: the pointer, else the selection, else the middle. */
double trc_session_get_anchor (TrcSession *self);

/* Returns NULL if no range is selected. trc-session-area.h says what selecting one replaces. */
const TrcRange *trc_session_get_range (TrcSession *self);
void trc_session_select_range (TrcSession *self, const TrcRange *range);

/* Returns TRC_EVENT_NONE if none is selected. */
TrcEventId trc_session_get_event (TrcSession *self);

/* Returns the selected event's mark, or NULL if it has none. */
const TrcMark *trc_session_get_mark (TrcSession *self);
void trc_session_select_event (TrcSession *self, TrcEventId event);

void trc_session_select_mark (TrcSession *self, TrcMarkId mark);

/* A call of a flame chart. Its first sample is then the selected event, and the mark of that has
 * the time of the whole call. The session holds on to @chart. */
void trc_session_select_call (TrcSession *self, const TrcFlameChart *chart, const TrcCall *call);

/* Both return NULL if no call is selected. */
const TrcCall *trc_session_get_call (TrcSession *self);
const TrcFlameChart *trc_session_get_call_chart (TrcSession *self);

/* These select, and bring the selection into sight, at the same zoom if it fits. */
void trc_session_reveal_event (TrcSession *self, TrcEventId event);
void trc_session_reveal_mark (TrcSession *self, TrcMarkId mark);
void trc_session_reveal_call (TrcSession *self, const TrcFlameChart *chart, const TrcCall *call);
