/* An entry for a filter, which it applies on a worker as it is typed. While that lasts it shows the
 * progress, and its icon or Escape cancels it.
 *
 * "matched" is emitted when it has new matches. After a mistake it keeps the last good ones, marks
 * the place, and says what is wrong in a label. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/trc-matches.h"

#define TRC_TYPE_FILTER_ENTRY (trc_filter_entry_get_type ())

G_DECLARE_FINAL_TYPE (TrcFilterEntry, trc_filter_entry, TRC, FILTER_ENTRY, GtkEntry)

/* @wants_lanes is for matches that will be drawn. Complaints are shown in @complaint_label. */
void trc_filter_entry_set_up (TrcFilterEntry *self,
                              TrcModel *model,
                              gboolean wants_lanes,
                              GtkLabel *complaint_label);

/* NULL while the filter is blank. */
TrcMatches *trc_filter_entry_get_matches (TrcFilterEntry *self);

/* Whether the matches have still to catch up with the text. */
gboolean trc_filter_entry_is_pending (TrcFilterEntry *self);

/* Sets the text, and applies it at once. */
void trc_filter_entry_apply_text (TrcFilterEntry *self, const char *text);

/* Adds @test to the filter that is in force. */
void trc_filter_entry_narrow (TrcFilterEntry *self, const char *test);

/* Takes a later state of the model, with what the applied text keeps of it. Nothing may be pending.
 */
void trc_filter_entry_grow (TrcFilterEntry *self, TrcModel *model, TrcMatches *matches);
