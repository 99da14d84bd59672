#include "ui/inspector/trc-inspector.h"

#include <glib/gi18n.h>

#include "analysis/trc-mark-facts.h"
#include "base/trc-self-marks.h"
#include "base/trc-text.h"
#include "ui/flows/trc-flow-lists.h"
#include "ui/frames/trc-frame-details.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-area-details.h"
#include "ui/inspector/trc-call-details.h"
#include "ui/inspector/trc-facts.h"
#include "ui/inspector/trc-rank-card.h"
#include "ui/path/trc-path-details.h"
#include "ui/path/trc-path-focus.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"

#define MAX_ENVIRONMENT 20

struct _TrcInspector
{
  AdwBin parent_instance;

  GtkViewport *viewport;

  TrcSession *session;

  /* These hold the fields that are shown. */
  TrcEvent event;
  TrcEvent end_event;

  GtkLabel *self_time_label;
  GCancellable *measuring;
  GCancellable *explaining;
  GCancellable *ranking;
};

G_DEFINE_FINAL_TYPE (TrcInspector, trc_inspector, ADW_TYPE_BIN)

typedef struct
{
  TrcModel *model;
  TrcMark mark;
  gint64 self_ns;
} Measurement;

static void
run_measurement (gpointer data, GCancellable *cancellable)
{
  Measurement *job = data;

  job->self_ns = trc_measure_self_time (job->model, &job->mark, cancellable);
}

static void
finish_measurement (gpointer self, gpointer job)
{
  g_autofree char *text = trc_format_duration (((Measurement *) job)->self_ns);

  gtk_label_set_text (TRC_INSPECTOR (self)->self_time_label, text);
}

static void
free_measurement (gpointer job)
{
  trc_model_unref (((Measurement *) job)->model);
  g_free (job);
}

static void
add_span_times (TrcInspector *self, GtkBox *card, const TrcMark *mark)
{
  static const TrcWork work = { "Measure self time", run_measurement, finish_measurement,
                                free_measurement };
  TrcModel *model = trc_session_get_model (self->session);

  trc_facts_take (card, _ ("Duration"), trc_describe_duration (model, mark));

  if (!mark->is_open && !trc_model_is_early (model, mark))
    {
      /* Translators: the time in a mark, less that in the marks inside it. */
      self->self_time_label = trc_facts_add (card, _ ("Self time"), "…");
      trc_work_start (
          &work, &self->measuring, self,
          g_memdup2 (&(Measurement){ trc_model_ref (model), *mark }, sizeof (Measurement)));
    }

  trc_facts_take (card, _ ("Start"),
                  trc_session_format_time (self->session, mark->time.begin_ns, 1));
  if (!mark->is_open)
    /* Translators: a noun; the time at which something ends. */
    trc_facts_take (card, _ ("End"), trc_session_format_time (self->session, mark->time.end_ns, 1));
}

static void
add_attribute_card (GtkBox *box, const char *title, const TrcAttributes *const *all, gsize n_all)
{
  GtkBox *card = NULL;

  for (gsize i = 0; i < n_all; i++)
    {
      if (card == NULL && trc_attributes_get_length (all[i]) > 0)
        card = trc_facts_add_card (box, title);
      trc_facts_add_attributes (card, all[i]);
    }
}

/* What holds for all the events of its class, stream or trace. */
static void
add_constants (GtkBox *box, const TrcSignature *signature)
{
  const TrcTrace *trace = signature->stream->trace;
  const TrcAttributes *attributes[] = { &signature->event_class->base.attributes,
                                        &signature->stream->attributes,
                                        &signature->stream->stream_class->base.attributes,
                                        &trace->trace_class->base.attributes, &trace->attributes };

  add_attribute_card (box, _ ("Attributes"), attributes, G_N_ELEMENTS (attributes));

  /* A browser states pages of it, which is slow to lay out. Trace Details has it all. */
  if (trc_attributes_get_length (&trace->environment) <= MAX_ENVIRONMENT)
    add_attribute_card (box, _ ("Environment"), &(const TrcAttributes *){ &trace->environment }, 1);
}

static void
add_end_fields (TrcInspector *self, GtkBox *box)
{
  const TrcModel *model = trc_session_get_model (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcDerivedMark *derived =
      mark != NULL ? trc_marks_get_derived (&model->marks, mark->id) : NULL;
  g_autofree char *title = NULL;

  if (derived == NULL || derived->end_event == TRC_EVENT_NONE ||
      derived->end_event == derived->event)
    return;

  trc_store_read_event (model->marks.store, derived->end_event, &self->end_event);
  title = self->end_event.signature->name->length > 0 &&
                  self->end_event.signature->name != mark->signature->name
              /* Translators: %s is an event's name. */
              ? g_strdup_printf (_ ("Ended by %s"), self->end_event.signature->name->text)
              : g_strdup (_ ("Fields at Its End"));
  if (trc_field_get_child (self->end_event.scopes[TRC_SCOPE_PAYLOAD], 0) != NULL)
    trc_facts_add_fields (trc_facts_add_card (box, title),
                          self->end_event.scopes[TRC_SCOPE_PAYLOAD]);
}

static void
add_scopes (TrcInspector *self, GtkBox *box)
{
  static const char *const titles[TRC_N_SCOPES] = {
    N_ ("Packet Header"),  N_ ("Packet Context"),   N_ ("Event Header"),
    N_ ("Common Context"), N_ ("Specific Context"), N_ ("Fields"),
  };

  /* The payload says most, so it comes first. */
  for (int scope = TRC_N_SCOPES - 1; scope >= 0; scope--)
    {
      if (trc_field_get_child (self->event.scopes[scope], 0) != NULL)
        trc_facts_add_fields (trc_facts_add_card (box, _ (titles[scope])),
                              self->event.scopes[scope]);
      if (scope == TRC_SCOPE_PAYLOAD)
        add_end_fields (self, box);
    }

  add_constants (box, self->event.signature);
}

static void
describe_event (TrcInspector *self, GtkBox *box, TrcEventId id)
{
  const TrcModel *model = trc_session_get_model (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  const char *message = mark != NULL ? trc_model_read_mark_message (model, mark->id, &self->event)
                                     : trc_model_read_message (model, id, &self->event);
  const char *name =
      (mark != NULL ? mark->signature : trc_store_get_signature (model->marks.store, id))
          ->name->text;
  guint frame;
  const TrcFrameSource *source = trc_session_get_frame (self->session, &frame);
  GtkBox *card;

  if (source != NULL)
    {
      trc_add_frame_details (box, self->session, source, frame, &self->explaining);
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

  if (source == NULL)
    trc_add_path_button (box, self->session);
  if (*message != '\0')
    gtk_label_set_selectable (trc_facts_add_text (box, message, "message"), TRUE);
  if (mark != NULL && trc_model_is_early (model, mark))
    trc_facts_add_text (box,
                        _ ("This mark says that it began before the recording did, so its duration "
                           "cannot be trusted."),
                        "warning");

  trc_store_read_event (model->marks.store, id, &self->event);

  card = trc_facts_add_card (box, NULL);
  if (mark != NULL && (mark->is_open || trc_range_get_length (mark->time) > 0))
    add_span_times (self, card, mark);
  else if (self->event.clock.time_ns != TRC_TIME_NONE)
    trc_facts_take (card, _ ("Time"),
                    trc_session_format_time (self->session, self->event.clock.time_ns, 1));
  else
    trc_facts_add (card, _ ("Time"), C_ ("time", "unknown"));

  if (self->event.signature->stream->stream_class->clock_class != NULL &&
      (gint64) self->event.clock.cycles != self->event.clock.time_ns)
    /* Translators: the time in ticks of the clock. */
    trc_facts_take (card, _ ("Cycles"),
                    g_strdup_printf ("%" G_GUINT64_FORMAT, self->event.clock.cycles));
  if (mark != NULL && mark->signature->name != self->event.signature->name)
    trc_facts_add (card, _ ("Event"), self->event.signature->name->text);

  if (mark != NULL)
    trc_add_rank_card (box, self->session, mark, &self->ranking);
  trc_add_flow_lists (box, self->session);
  add_scopes (self, box);
}

static void
describe_trace (TrcInspector *self, GtkBox *box)
{
  const TrcModel *model = trc_session_get_model (self->session);
  guint64 n_discarded =
      trc_document_count_discarded_events (trc_session_get_document (self->session), TRC_RANGE_ALL);
  GtkBox *card;

  trc_facts_add_text (box, _ ("Trace"), "title-4");
  trc_facts_add_text (box,
                      _ ("Click a mark to inspect it, or drag to select a range. W and S zoom, and "
                         "N goes to the next slow frame."),
                      "dim-label");

  card = trc_facts_add_card (box, NULL);
  trc_facts_take (card, _ ("Format"),
                  trc_document_dup_format (trc_session_get_document (self->session)));
  if (trc_model_has_time (model))
    trc_facts_take (card, _ ("Duration"), trc_format_duration (trc_range_get_length (model->time)));
  trc_facts_take (card, _ ("Events"), trc_format_count (model->marks.store->n_events));
  trc_facts_take (card, _ ("Marks"), trc_format_count (model->n_marks));
  trc_facts_take (card, _ ("Counter samples"), trc_format_count (model->n_samples));

  if (n_discarded > 0)
    trc_facts_take (card, _ ("Discarded events"), trc_format_count (n_discarded));
  trc_facts_add_unfiltered_note (card, self->session);

  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Trace Details"), "action-name",
                                     "win.show-details", "margin-top", 12, NULL));
}

static gboolean
is_about_area (TrcInspector *self)
{
  return trc_session_get_event (self->session) == TRC_EVENT_NONE &&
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

  /* The old widgets go first, since they point into the event that is about to be read over. */
  trc_work_cancel (&self->measuring);
  trc_work_cancel (&self->explaining);
  trc_work_cancel (&self->ranking);
  gtk_widget_add_css_class (box, "fact-sheet");
  gtk_viewport_set_child (self->viewport, box);

  if (is_about_path (self))
    trc_add_path_details (GTK_BOX (box), self->session);
  else if (trc_session_get_call (self->session) != NULL)
    trc_add_call_details (GTK_BOX (box), self->session);
  else if (event != TRC_EVENT_NONE)
    describe_event (self, GTK_BOX (box), event);
  else if (!is_about_area (self))
    describe_trace (self, GTK_BOX (box));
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

/* What is being read stays as it is while the trace grows; only the trace's totals move. */
static void
frames_changed_cb (TrcInspector *self, TrcFrameFocus *focus)
{
  gboolean has_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  gboolean is_about_trace =
      trc_session_get_event (self->session) == TRC_EVENT_NONE && !is_about_area (self);

  if (!trc_frame_focus_is_refreshing (focus) || (is_about_trace && !has_focus))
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

  G_OBJECT_CLASS (trc_inspector_parent_class)->dispose (object);

  trc_event_clear (&self->event);
  trc_event_clear (&self->end_event);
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
  trc_settings_watch_times (G_CALLBACK (refresh), self);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (filter_changed_cb), self);
  fill (self);
  return GTK_WIDGET (self);
}
