#include "ui/inspector/trc-inspector.h"

#include "base/trc-self-marks.h"
#include "ui/flows/trc-flow-lists.h"
#include "ui/frames/trc-frame-details.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-area-details.h"
#include "ui/inspector/trc-call-details.h"
#include "ui/inspector/trc-event-fields.h"
#include "ui/inspector/trc-facts.h"
#include "ui/inspector/trc-mark-sentence.h"
#include "ui/inspector/trc-rank-card.h"
#include "ui/inspector/trc-state-card.h"
#include "ui/inspector/trc-summary-view.h"
#include "ui/inspector/trc-summary.h"
#include "ui/inspector/trc-wakeup-card.h"
#include "ui/path/trc-path-details.h"
#include "ui/path/trc-path-focus.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"

struct _TrcInspector
{
  AdwBin parent_instance;

  GtkViewport *viewport;

  TrcSession *session;

  GCancellable *measuring;
  GCancellable *explaining;
  GCancellable *ranking;
  GCancellable *summing;
};

G_DEFINE_FINAL_TYPE (TrcInspector, trc_inspector, ADW_TYPE_BIN)

static void
describe_event (TrcInspector *self, GtkBox *box, TrcEventId id)
{
  const TrcModel *model = trc_session_get_model (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  g_auto (TrcEvent) buffer = { 0 };
  const char *message = mark != NULL ? trc_model_read_mark_message (model, mark->id, &buffer)
                                     : trc_model_read_message (model, id, &buffer);
  const char *name =
      (mark != NULL ? mark->signature : trc_store_get_signature (model->marks.store, id))
          ->name->text;
  gboolean is_partial = trc_session_is_partial (self->session);
  guint frame;
  const TrcFrameSource *source = trc_session_get_frame (self->session, &frame);

  if (source != NULL)
    {
      trc_add_frame_details (box, self->session, source, frame, &self->explaining);
      trc_add_state_card (box, self->session, &self->summing);
      trc_facts_add_heading (box, name);
    }
  else
    trc_facts_add_text (box, name, "title-4");

  if (mark != NULL && source == NULL)
    {
      g_autofree char *process = trc_process_dup_name (mark->row->process);
      g_autofree char *place = g_strconcat (process, " · ", trc_row_get_name (mark->row), NULL);

      trc_facts_add_text (box, place, "dim-label");
    }

  trc_add_mark_sentence (box, self->session, &self->measuring);
  if ((is_partial || !trc_add_state_sentences (box, self->session)) && *message != '\0')
    gtk_label_set_selectable (trc_facts_add_text (box, message, "message"), TRUE);
  if (source == NULL && !is_partial)
    {
      trc_add_path_button (box, self->session);
      trc_add_wakeup_card (box, self->session);
      trc_add_state_card (box, self->session, &self->summing);
    }

  if (mark != NULL && !is_partial)
    trc_add_rank_card (box, self->session, mark, &self->ranking);
  if (!is_partial)
    trc_add_flow_lists (box, self->session);
  trc_add_event_fields (box, self->session);
}

static gboolean
is_about_area (TrcInspector *self)
{
  return !trc_session_is_partial (self->session) &&
         trc_session_get_event (self->session) == TRC_EVENT_NONE &&
         (trc_session_get_range (self->session) != NULL ||
          trc_session_get_selection (self->session)->rows != NULL);
}

static gboolean
is_about_path (TrcInspector *self)
{
  return trc_path_focus_is_inspected (trc_session_get_path_focus (self->session));
}

static void
fill (TrcInspector *self)
{
  TRC_MARK_BLOCK ("Fill inspector");
  TrcEventId event = trc_session_get_event (self->session);
  GtkWidget *box = is_about_area (self) && !is_about_path (self)
                       ? trc_area_details_new (self->session)
                       : gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  /* The focus stays here. GTK 4.22 would crash in moving it from a widget that is gone to a label.
   */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->viewport)) != NULL)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)),
                        adw_bin_get_child (ADW_BIN (self)));

  trc_work_cancel (&self->measuring);
  trc_work_cancel (&self->explaining);
  trc_work_cancel (&self->ranking);
  trc_work_cancel (&self->summing);
  gtk_widget_add_css_class (box, "fact-sheet");
  gtk_viewport_set_child (self->viewport, box);

  if (is_about_path (self))
    trc_add_path_details (GTK_BOX (box), self->session);
  else if (trc_session_get_call (self->session) != NULL)
    trc_add_call_details (GTK_BOX (box), self->session);
  else if (event != TRC_EVENT_NONE)
    describe_event (self, GTK_BOX (box), event);
  else if (!is_about_area (self))
    trc_add_summary (GTK_BOX (box), self->session);
}

/* The sums of a path stay as they are while their lines are followed. */
static void
refresh (TrcInspector *self)
{
  if (!is_about_path (self))
    fill (self);
}

/* The details of an area follow it by themselves. */
static void
range_changed_cb (TrcInspector *self)
{
  if (trc_session_get_event (self->session) == TRC_EVENT_NONE &&
      is_about_area (self) != TRC_IS_AREA_DETAILS (gtk_viewport_get_child (self->viewport)))
    refresh (self);
}

/* A mark's rank follows the filter. */
static void
filter_changed_cb (TrcInspector *self)
{
  if (trc_session_get_mark (self->session) != NULL)
    refresh (self);
  else
    range_changed_cb (self);
}

/* What is being read stays as it is while the trace grows. */
static void
frames_changed_cb (TrcInspector *self, TrcFrameFocus *focus)
{
  if (!trc_frame_focus_is_refreshing (focus))
    refresh (self);
}

/* The verdict follows a growing trace, unless that would take the focus away. */
static void
summary_changed_cb (TrcInspector *self)
{
  gboolean is_in_use = gtk_widget_get_focus_child (GTK_WIDGET (self->viewport)) != NULL &&
                       trc_document_is_growing (trc_session_get_document (self->session));

  if (trc_session_get_event (self->session) == TRC_EVENT_NONE && !is_about_area (self) &&
      !is_in_use)
    refresh (self);
}

static void
trc_inspector_dispose (GObject *object)
{
  TrcInspector *self = TRC_INSPECTOR (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  trc_work_cancel (&self->measuring);
  trc_work_cancel (&self->explaining);
  trc_work_cancel (&self->ranking);
  trc_work_cancel (&self->summing);

  G_OBJECT_CLASS (trc_inspector_parent_class)->dispose (object);

  g_clear_object (&self->session);
}

static void
trc_inspector_class_init (TrcInspectorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_inspector_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "inspector");
}

static void
trc_inspector_init (TrcInspector *self)
{
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);

  self->viewport = g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, NULL);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "child", self->viewport, NULL));
}

GtkWidget *
trc_inspector_new (TrcSession *session)
{
  TrcInspector *self = g_object_new (TRC_TYPE_INSPECTOR, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (trc_session_get_path_focus (session), "changed", G_CALLBACK (fill), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (refresh), self);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_summary (session), "changed",
                           G_CALLBACK (summary_changed_cb), self, G_CONNECT_SWAPPED);
  trc_settings_watch_times (G_CALLBACK (refresh), self);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (filter_changed_cb), self);
  fill (self);
  return GTK_WIDGET (self);
}
