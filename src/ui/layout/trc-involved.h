/* The rows that someone who goes to the selected mark or frame wants to see. */

#pragma once

#include "ui/layout/trc-layout.h"

typedef struct
{
  /* TrcItem: one part of each row, the most telling first. The first is the very part that has the
   * mark, or what was to blame for the frame. */
  GPtrArray *items;
  guint lane; /* Where that is in the first. TRC_LAST_LANE for the innermost call of a chart. */
} TrcInvolved;

/* A mark must be selected. Free the items with g_ptr_array_unref(). */
TrcInvolved trc_session_list_involved (TrcSession *session);
