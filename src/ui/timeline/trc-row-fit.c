#include "ui/timeline/trc-row-fit.h"

#include <math.h>

#include "ui/layout/trc-lanes-in-view.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"

/* A gesture has ended after so long a pause. */
#define PAUSE_MS 250

#define BUTTONS (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK)

struct _TrcRowFitter
{
  GObject parent_instance;

  TrcViewport *viewport;
  TrcSession *session;

  /* What the rows are fitted to, or about to be. The matches are only compared. */
  TrcView view;
  const TrcMatches *matches;

  guint timer;
  GCancellable *fitting;
  TrcFit *fits; /* By the index of a row. NULL while rows have all their lanes. */
  double pointer_y;
};

typedef struct
{
  TrcModel *model;
  TrcMatches *matches;
  TrcRange view;
  TrcFit *fits;
} Job;

G_DEFINE_FINAL_TYPE (TrcRowFitter, trc_row_fitter, G_TYPE_OBJECT)

static TrcFit
choose_fit (TrcRowFitter *self, const TrcItem *item)
{
  TrcFit fit = self->fits != NULL ? self->fits[item->row->index] : TRC_FIT_ALL;
  const TrcFlameChart *chart = self->fits != NULL && trc_item_is_chart (item)
                                   ? trc_charts_get (trc_viewport_get_charts (self->viewport), item)
                                   : NULL;

  return chart != NULL && chart->n_lanes == trc_item_get_height (item)
             ? trc_fit_chart (chart, trc_view_to_range (self->view))
             : fit;
}

/* The selected mark and the current row keep their place, wherever the view is. */
static void
apply (TrcRowFitter *self, gboolean follows_pointer)
{
  TrcLayout *layout = trc_viewport_get_layout (self->viewport);
  const TrcOutline *outline = trc_layout_get_outline (layout);
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcCall *call = trc_session_get_call (self->session);
  const TrcItem *selected =
      mark != NULL ? trc_outline_find_mark (outline, trc_session_get_model (self->session), mark)
                   : NULL;
  const TrcItem *current = trc_layout_get_current (layout);
  gboolean has_changed = FALSE;

  for (TrcItem *item = outline->items; item < outline->items + outline->n_items; item++)
    {
      TrcFit old = item->fit;

      if (item->row == NULL)
        continue;

      item->fit = choose_fit (self, item);
      if (item == selected)
        trc_item_need_lane (item, call != NULL ? call->node->lane : mark->depth);
      if (item == current)
        trc_item_need_lane (item, 0);
      has_changed |= item->fit.n_needed != old.n_needed || item->fit.n_used != old.n_used;
    }

  if (has_changed)
    trc_viewport_rearrange (self->viewport, follows_pointer ? self->pointer_y : NAN);
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const GPtrArray *rows = job->model->rows;
  g_autofree guint *n_samples = trc_count_chart_samples (job->model);

  job->fits = g_new (TrcFit, MAX (rows->len, 1));
  for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcRow *row = rows->pdata[i];

      job->fits[i] = row->type == TRC_ROW_COUNTER ? TRC_FIT_ALL
                     : n_samples[i] > 0           ? trc_fit_samples (job->model, row, job->view)
                                        : trc_fit_lanes (job->model, job->matches, row, job->view);
    }
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcRowFitter *self = owner;

  g_free (self->fits);
  self->fits = g_steal_pointer (&((Job *) data)->fits);
  apply (self, trc_session_is_view_from_gesture (self->session));
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->fits);
  trc_matches_unref (job->matches);
  trc_model_unref (job->model);
  g_free (job);
}

static void
stop (TrcRowFitter *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  trc_work_cancel (&self->fitting);
}

/* While the view follows a growing trace, rows would never hold still. */
static gboolean
is_wanted (TrcRowFitter *self)
{
  return g_settings_get_boolean (trc_settings_get (), "fit-rows") &&
         !(trc_document_is_growing (trc_session_get_document (self->session)) &&
           trc_session_is_at_end (self->session));
}

static void
fit (TrcRowFitter *self)
{
  static const TrcWork work = { "Fit rows", run_job, finish_job, free_job };
  TrcMatches *matches = trc_session_get_matches (self->session);

  stop (self);
  self->view = trc_session_get_view (self->session);
  self->matches = matches;

  if (is_wanted (self))
    trc_work_start (&work, &self->fitting, self,
                    g_memdup2 (&(Job){ trc_model_ref (trc_session_get_model (self->session)),
                                       trc_matches_ref (matches), trc_view_to_range (self->view) },
                               sizeof (Job)));
  else if (self->fits != NULL)
    {
      g_clear_pointer (&self->fits, g_free);
      apply (self, FALSE);
    }
}

static gboolean
is_button_down (TrcRowFitter *self)
{
  GtkWidget *widget = trc_viewport_get_widget (self->viewport);
  GdkSeat *seat = gdk_display_get_default_seat (gtk_widget_get_display (widget));
  GdkDevice *pointer = seat != NULL ? gdk_seat_get_pointer (seat) : NULL;
  GdkModifierType state = 0;

  if (pointer != NULL && gtk_widget_get_mapped (widget))
    gdk_surface_get_device_position (gtk_native_get_surface (gtk_widget_get_native (widget)),
                                     pointer, NULL, NULL, &state);

  return (state & BUTTONS) != 0;
}

/* A drag may rest for as long as it likes, and that is no pending work. */
static gboolean
paused_cb (gpointer user_data)
{
  TrcRowFitter *self = user_data;

  self->timer = 0;
  if (is_button_down (self))
    self->timer = g_timeout_add (PAUSE_MS, paused_cb, self);
  else
    fit (self);

  return G_SOURCE_REMOVE;
}

static void
view_changed_cb (TrcRowFitter *self)
{
  TrcView view = trc_session_get_view (self->session);

  if (view.begin_ns == self->view.begin_ns && view.length_ns == self->view.length_ns)
    return;

  if (!trc_session_is_view_from_gesture (self->session) || !is_wanted (self))
    {
      fit (self);
      return;
    }

  stop (self);
  self->view = view;
  self->timer = trc_work_add_delayed (PAUSE_MS, paused_cb, self);
}

static void
filter_changed_cb (TrcRowFitter *self)
{
  if (self->timer == 0 && self->matches != trc_session_get_matches (self->session))
    fit (self);
}

/* The fits are by the rows of the earlier model. */
static void
grown_cb (TrcRowFitter *self)
{
  gboolean was_fitted = self->fits != NULL;

  g_clear_pointer (&self->fits, g_free);
  if (was_fitted && !is_wanted (self))
    apply (self, FALSE);
  if (self->timer == 0)
    fit (self);
}

static void
charts_changed_cb (TrcRowFitter *self)
{
  if (self->fits != NULL && self->timer == 0 && self->fitting == NULL)
    apply (self, FALSE);
}

static void
motion_cb (TrcRowFitter *self, double x, double y)
{
  self->pointer_y = y;
}

static void
leave_cb (TrcRowFitter *self)
{
  self->pointer_y = NAN;
}

static void
trc_row_fitter_dispose (GObject *object)
{
  TrcRowFitter *self = TRC_ROW_FITTER (object);

  stop (self);
  g_clear_pointer (&self->fits, g_free);
  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_row_fitter_parent_class)->dispose (object);
}

static void
trc_row_fitter_class_init (TrcRowFitterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_row_fitter_dispose;
}

static void
trc_row_fitter_init (TrcRowFitter *self)
{
  self->pointer_y = NAN;
}

static void
watch (TrcRowFitter *self, gpointer source, const char *signal, GCallback func)
{
  g_signal_connect_object (source, signal, func, self, G_CONNECT_SWAPPED);
}

TrcRowFitter *
trc_row_fitter_new (TrcViewport *viewport)
{
  TrcRowFitter *self = g_object_new (TRC_TYPE_ROW_FITTER, NULL);
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->viewport = g_object_ref (viewport);
  self->session = trc_viewport_get_session (viewport);

  watch (self, motion, "enter", G_CALLBACK (motion_cb));
  watch (self, motion, "motion", G_CALLBACK (motion_cb));
  watch (self, motion, "leave", G_CALLBACK (leave_cb));
  gtk_widget_add_controller (trc_viewport_get_widget (viewport), motion);

  watch (self, self->session, "view-changed", G_CALLBACK (view_changed_cb));
  watch (self, self->session, "filter-changed", G_CALLBACK (filter_changed_cb));
  watch (self, self->session, "grown", G_CALLBACK (grown_cb));
  watch (self, trc_viewport_get_charts (viewport), "changed", G_CALLBACK (charts_changed_cb));
  watch (self, trc_settings_get (), "changed::fit-rows", G_CALLBACK (fit));
  fit (self);
  return self;
}
