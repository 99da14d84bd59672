/* The Events page: the kinds of event in a list, and beside it all events or those of one kind. */

#pragma once

#include "analysis/events/trc-event-kinds.h"
#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_EVENTS_PAGE (trc_events_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcEventsPage, trc_events_page, TRC, EVENTS_PAGE, TrcPage)

GtkWidget *trc_events_page_new (TrcSession *session);

/* @kind is one of the session's model, or NULL for all events. */
void trc_events_page_show_kind (TrcEventsPage *self, const TrcEventKind *kind);
