/* All the views of one session: the timeline, the pages below it and the inspector beside it.
 *
 * Its properties "show-inspector", "show-pages" and "show-search" say which panels are open. */

#pragma once

#include <adwaita.h>

#include "ui/search/trc-filter-entry.h"
#include "ui/trc-session.h"

#define TRC_TYPE_WORKSPACE (trc_workspace_get_type ())

G_DECLARE_FINAL_TYPE (TrcWorkspace, trc_workspace, TRC, WORKSPACE, AdwBin)

TrcWorkspace *trc_workspace_new (TrcSession *session);
TrcSession *trc_workspace_get_session (TrcWorkspace *self);

/* That of its tab, so that exports go on when the workspace is replaced. */
AdwToastOverlay *trc_workspace_get_toasts (TrcWorkspace *self);

/* Appends an item for each page, and for each topic of the Events page. */
void trc_workspace_append_pages (TrcWorkspace *self, GMenu *menu);

/* Asks for a file, and saves the table of the page that is shown: see trc-exportable.h. */
void trc_workspace_export_table (TrcWorkspace *self);

/* The text of the filter's entry. */
const char *trc_workspace_get_filter (TrcWorkspace *self);
void trc_workspace_set_filter (TrcWorkspace *self, const char *text);

/* Takes what the user has typed as the filter and the query. */
void trc_workspace_take_over_texts (TrcWorkspace *self, TrcWorkspace *earlier);

void trc_workspace_focus_filter (TrcWorkspace *self);
void trc_workspace_focus_search (TrcWorkspace *self);

/* Goes to the next or previous hit of the search, for a @step of 1 or -1. */
void trc_workspace_step_search (TrcWorkspace *self, int step);

typedef enum
{
  TRC_ENTRY_FILTER,
  TRC_ENTRY_SEARCH,
  TRC_N_ENTRIES
} TrcEntry;

TrcFilterEntry *trc_workspace_get_entry (TrcWorkspace *self, TrcEntry entry);

/* Takes a later state of its document, with what each entry keeps of that. Fails, and changes
 * nothing, if that state needs a new workspace, as when it has the first marks. */
gboolean trc_workspace_grow (TrcWorkspace *self, TrcDocument *document, TrcMatches *const *matches);
