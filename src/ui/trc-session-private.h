#pragma once

#include "ui/trc-session.h"

struct _TrcSession
{
  GObject parent_instance;

  TrcDocument *document;
  TrcModel *model;
  TrcFrameFocus *frame_focus;
  TrcMatches *matches;
  GArray *hits;

  TrcView view;
  GArray *earlier_views;
  GArray *later_views;
  gint64 last_step_us;
  double pointer;

  gboolean has_range;
  TrcRange range;
  TrcEventId event;
  gboolean has_mark;
  TrcMark mark;
};
