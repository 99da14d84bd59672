/* Holds the record stores of one tab, and shows in a bar when one is damaged or cannot be read or
 * saved. */

#pragma once

#include "ui/stored/trc-record-store.h"
#include "ui/trc-session.h"
#include "ui/window/trc-problem-bar.h"

#define TRC_TYPE_RECORD_STORE_WATCH (trc_record_store_watch_get_type ())

G_DECLARE_FINAL_TYPE (TrcRecordStoreWatch, trc_record_store_watch, TRC, RECORD_STORE_WATCH, GObject)

/* @permanent is watched whichever session the tab shows. */
TrcRecordStoreWatch *trc_record_store_watch_new (TrcProblemBar *bar, TrcRecordStore *permanent);

/* Switches to the record stores of @session, which may be NULL. Earlier ones with changes that are
 * not saved are kept. */
void trc_record_store_watch_set_session (TrcRecordStoreWatch *self, TrcSession *session);

/* Returns an array of TrcRecordStore. */
GPtrArray *trc_record_store_watch_get_record_stores (TrcRecordStoreWatch *self);
