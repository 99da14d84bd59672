/* One tab: a load in progress, and then its workspace or the reason that there is none.
 *
 * It emits "previewed" when it shows the start of a large trace, "loaded" when the load has ended
 * either way, and "cancelled" if the user gives up. */

#pragma once

#include "document/trc-loader.h"
#include "ui/stored/trc-choices.h"
#include "ui/window/trc-workspace.h"

#define TRC_TYPE_TAB (trc_tab_get_type ())

G_DECLARE_FINAL_TYPE (TrcTab, trc_tab, TRC, TAB, AdwBin)

/* Starts to load. @offsets, as from trc_range_parse(), is the range to show first. */
TrcTab *trc_tab_new (TrcLoader *loader, TrcRange offsets);

/* Loads again, with the rules of its choices. If that fails or is cancelled, the workspace stays as
 * it was. */
void trc_tab_reload (TrcTab *self, TrcLoader *loader);

/* Makes a new model of the same events, for other rules or new debug files. */
void trc_tab_derive_again (TrcTab *self);

/* Reloads the files of its document, with the same offsets and rules. */
void trc_tab_read_again (TrcTab *self);

/* Stores the offset of one of its merged traces, and reloads. */
void trc_tab_set_offset (TrcTab *self, guint part, gint64 offset_ns);

void trc_tab_show_error (TrcTab *self, const GError *error);

/* Ends its load with @error or, if it has none, lets go of its trace and shows that instead. */
void trc_tab_give_up (TrcTab *self, const GError *error);

/* Before closing: stores a note that is being typed, and tries failed saves again. */
void trc_tab_save (TrcTab *self);

/* For closing: stops the load, if it still runs, and lets go of the trace. */
void trc_tab_clear (TrcTab *self);

const char *trc_tab_get_title (TrcTab *self);
gboolean trc_tab_is_loading (TrcTab *self);

/* NULL unless the load has failed. */
const GError *trc_tab_get_error (TrcTab *self);

/* NULL unless a trace with events has loaded. */
TrcWorkspace *trc_tab_get_workspace (TrcTab *self);

/* That of the workspace, or else of the start that is shown meanwhile; or NULL. */
TrcSession *trc_tab_get_session (TrcTab *self);

/* NULL unless a trace has loaded. */
TrcDocument *trc_tab_get_document (TrcTab *self);

TrcChoices *trc_tab_get_choices (TrcTab *self);
AdwToastOverlay *trc_tab_get_toasts (TrcTab *self);

/* The TrcRecordStore that it has changes in, or may have. */
GPtrArray *trc_tab_list_record_stores (TrcTab *self);
