#pragma once

#include "ui/trc-session.h"

struct _TrcSession
{
  GObject parent_instance;

  TrcDocument *document;
  TrcModel *model;
  TrcFrameFocus *frame_focus;
  GArray *hits;

  TrcView view;
  GArray *earlier_views;
  GArray *later_views;
  gint64 last_step_us;
  double pointer;

  TrcSelection selection;
  gboolean has_range; /* If not, the range of the selection is TRC_RANGE_ALL. */
  TrcEventId event;
  gboolean has_mark;
  TrcMark mark;
};
