/* Gives each of the threads that had one id its own marks. */

#pragma once

#include "model/derive/trc-event-summary.h"
#include "model/derive/trc-thread-table.h"

/* Moves each mark to the thread that had its id at the time. An event that is a whole mark cannot
 * move, so a derived mark replaces it, and its signature's byte in @is_replaced is set. */
void trc_split_reused_ids (TrcMarks *marks,
                           guint8 *is_replaced,
                           const TrcEventSummary *events,
                           const TrcRoleTable *roles,
                           TrcThreadTable *threads);
