#include "ui/window/trc-preview.h"

#include <math.h>

#include "analysis/trc-first-view.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/timeline/trc-ruler.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"
#include "ui/trc-load.h"
#include "ui/trc-session-area.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"
#include "ui/window/trc-side-panel.h"

/* Tens of thousands of events, which fill a screen and load in a few frames' time. */
#define START_SIZE ((gsize) 4 << 20)

struct _TrcPreview
{
  AdwBin parent_instance;

  GtkProgressBar *progress_bar;
  AdwFlap *flap;
  GtkBox *time_box;
  GtkScrolledWindow *scroller;

  GCancellable *loading;
  TrcSession *session;
  TrcRange first_view;
};

enum
{
  READY,
  CANCELLED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcPreview, trc_preview, ADW_TYPE_BIN)

static void
finish_load (gpointer owner, gpointer data)
{
  TrcPreview *self = owner;
  TrcLoad *load = data;
  TrcModel *model = load->document != NULL ? trc_document_get_model (load->document) : NULL;

  /* If the file is at fault, the load of the whole says so. */
  if (model == NULL || model->rows->len == 0 || !trc_model_has_time (model))
    return;

  self->session = trc_session_new (load->document);
  trc_session_set_up_layout (self->session, g_steal_pointer (&load->outline));
  trc_session_show_range (self->session, trc_choose_first_view (model));
  self->first_view = trc_view_to_range (trc_session_get_view (self->session));

  gtk_box_prepend (self->time_box, trc_ruler_new (self->session));
  gtk_scrolled_window_set_child (self->scroller, trc_timeline_new (self->session));
  adw_flap_set_flap (self->flap, trc_side_panel_new (trc_inspector_new (self->session)));
  adw_flap_set_reveal_flap (self->flap,
                            g_settings_get_boolean (trc_settings_get (), "show-inspector"));
  g_signal_emit (self, signals[READY], 0);
}

static void
cancel_clicked_cb (TrcPreview *self)
{
  g_signal_emit (self, signals[CANCELLED], 0);
}

static gboolean
trc_preview_grab_focus (GtkWidget *widget)
{
  GtkWidget *timeline = gtk_scrolled_window_get_child (TRC_PREVIEW (widget)->scroller);

  return timeline != NULL && gtk_widget_grab_focus (timeline);
}

static void
trc_preview_dispose (GObject *object)
{
  TrcPreview *self = TRC_PREVIEW (object);

  trc_work_cancel (&self->loading);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_preview_parent_class)->dispose (object);
}

static void
trc_preview_class_init (TrcPreviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_preview_dispose;
  widget_class->focus = trc_compat_focus_child;
  widget_class->grab_focus = trc_preview_grab_focus;

  signals[READY] = g_signal_new ("ready", TRC_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  signals[CANCELLED] = g_signal_new ("cancelled", TRC_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-preview.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcPreview, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcPreview, flap);
  gtk_widget_class_bind_template_child (widget_class, TrcPreview, time_box);
  gtk_widget_class_bind_template_child (widget_class, TrcPreview, scroller);
  gtk_widget_class_bind_template_callback (widget_class, cancel_clicked_cb);
}

static void
trc_preview_init (TrcPreview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

TrcPreview *
trc_preview_new (TrcLoader *loader, GtkProgressBar *progress)
{
  static const TrcWork work = { "Open start", trc_load_run, finish_load, trc_load_free };
  g_autoptr (TrcLoader) start = trc_loader_new_for_start (loader, START_SIZE);
  TrcPreview *self;

  if (start == NULL)
    return NULL;

  self = g_object_new (TRC_TYPE_PREVIEW, NULL);
  g_object_bind_property (progress, "fraction", self->progress_bar, "fraction", G_BINDING_DEFAULT);
  trc_work_start (&work, &self->loading, self, trc_load_new (start));
  return self;
}

TrcSession *
trc_preview_get_session (TrcPreview *self)
{
  return self->session;
}

/* Names may differ, since some writers leave them to the end. */
static gboolean
is_same_item (const TrcItem *a, const TrcItem *b)
{
  if (a->process->pid != b->process->pid || a->section != b->section ||
      (a->row == NULL) != (b->row == NULL))
    return FALSE;
  if (a->row == NULL)
    return TRUE;

  return a->row->kind == b->row->kind &&
         (a->row->thread != NULL && b->row->thread != NULL
              ? a->row->thread->tid == b->row->thread->tid
              : g_str_equal (trc_row_get_name (a->row), trc_row_get_name (b->row)));
}

static void
hand_over_place (TrcPlace place, TrcViewport *viewport)
{
  const TrcOutline *outline = trc_layout_get_outline (trc_viewport_get_layout (viewport));

  for (guint i = 0; place.item != NULL && i < outline->n_items; i++)
    if (is_same_item (place.item, &outline->items[i]))
      {
        trc_layout_uncover (trc_viewport_get_layout (viewport), &outline->items[i], 0);
        trc_viewport_go_to (viewport, &outline->items[i], TRC_WHOLE_ROW, TRUE);
        return;
      }
}

static void
hand_over_selection (TrcSession *from, TrcSession *to)
{
  const TrcRowSet *rows = trc_session_get_selection (from)->rows;
  TrcEventId event = trc_session_get_event (from);

  if (trc_session_has_area (from))
    trc_session_select_area (to, *trc_session_get_range (from), rows);
  else
    {
      trc_session_select_rows (to, rows);
      trc_session_select_range (to, trc_session_get_range (from));
    }

  if (event != TRC_EVENT_NONE)
    trc_session_select_event (
        to, trc_store_find_same_event (trc_session_get_model (to)->marks.store,
                                       trc_session_get_model (from)->marks.store, event));
}

static TrcViewport *
find_viewport (gpointer widget)
{
  return trc_timeline_get_viewport (trc_find_descendant (widget, TRC_TYPE_TIMELINE));
}

/* Headings come in another order once the whole is there, so a row is the better landmark. */
static TrcPlace
find_first_row (TrcViewport *viewport)
{
  int height = gtk_widget_get_height (trc_viewport_get_widget (viewport));

  for (int y = 0; y < height; y++)
    {
      TrcPlace place = trc_viewport_get_place (viewport, y);

      if (place.item != NULL && place.item->row != NULL)
        return place;
    }

  return trc_viewport_get_place (viewport, 0);
}

void
trc_preview_hand_over (TrcPreview *self, TrcWorkspace *workspace)
{
  TrcSession *whole = trc_workspace_get_session (workspace);
  TrcRange view = trc_view_to_range (trc_session_get_view (self->session));
  TrcPlace place = trc_viewport_get_place (find_viewport (self), NAN);

  if (trc_range_equal (view, self->first_view) && place.item == NULL &&
      trc_session_get_event (self->session) == TRC_EVENT_NONE &&
      trc_session_get_range (self->session) == NULL)
    return;

  trc_session_show_range (whole, view);
  hand_over_selection (self->session, whole);

  hand_over_place (
      place.item != NULL && place.item->row != NULL ? place : find_first_row (find_viewport (self)),
      find_viewport (workspace));
}
