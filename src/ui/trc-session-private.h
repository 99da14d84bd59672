#pragma once

#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes.h"
#include "ui/trc-session.h"

struct _TrcSession
{
  GObject parent_instance;

  TrcDocument *document;
  TrcModel *model;
  TrcFrameFocus *frame_focus;
  TrcNotes *notes; /* These two are made when they are first asked for. */
  TrcLayout *layout;
  GArray *hits;

  TrcView view;
  GArray *earlier_views;
  GArray *later_views;
  gint64 last_step_us;
  double pointer;

  TrcSelection selection;
  gboolean has_range; /* If not, the range of the selection is TRC_RANGE_ALL. */
  gboolean has_area;  /* The rows were selected with the range, and go with it. */
  TrcEventId event;
  gboolean has_mark;
  TrcMark mark;
  TrcFlameChart *call_chart; /* NULL unless a call is selected. */
  TrcCall call;

  gboolean has_last_flow;
  TrcFlow last_flow; /* The one that was followed last. */
  GCancellable *finding_frame;
};
