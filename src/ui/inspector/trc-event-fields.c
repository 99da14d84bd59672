#include "ui/inspector/trc-event-fields.h"

#include <glib/gi18n.h>

#include "analysis/trc-mark-facts.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-settings.h"

#define MAX_ENVIRONMENT 20

typedef struct
{
  TrcSession *session; /* It outlasts the inspector's widgets. */

  /* These hold the fields that are shown. */
  TrcEvent event;
  TrcEvent end_event;
} Fields;

static void
add_times (Fields *self, GtkBox *card)
{
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcEvent *event = &self->event;

  if (mark != NULL && (mark->is_open || trc_range_get_length (mark->time) > 0))
    {
      trc_facts_take (card, _ ("Duration"),
                      trc_describe_duration (trc_session_get_model (self->session), mark));
      trc_facts_take (card, _ ("Start"),
                      trc_session_format_time (self->session, mark->time.begin_ns, 1));
      if (!mark->is_open)
        /* Translators: a noun; the time at which something ends. */
        trc_facts_take (card, _ ("End"),
                        trc_session_format_time (self->session, mark->time.end_ns, 1));
    }
  else if (event->clock.time_ns != TRC_TIME_NONE)
    trc_facts_take (card, _ ("Time"),
                    trc_session_format_time (self->session, event->clock.time_ns, 1));
  else
    trc_facts_add (card, _ ("Time"), C_ ("time", "unknown"));

  if (event->signature->stream->stream_class->clock_class != NULL &&
      (gint64) event->clock.cycles != event->clock.time_ns)
    /* Translators: the time in ticks of the clock. */
    trc_facts_take (card, _ ("Cycles"),
                    g_strdup_printf ("%" G_GUINT64_FORMAT, event->clock.cycles));
  if (mark != NULL && mark->signature->name != event->signature->name)
    trc_facts_add (card, _ ("Event"), event->signature->name->text);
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
add_end_fields (Fields *self, GtkBox *box)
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
add_scopes (Fields *self, GtkBox *box)
{
  static const char *const titles[TRC_N_SCOPES] = {
    N_ ("Packet Header"),  N_ ("Packet Context"),   N_ ("Event Header"),
    N_ ("Common Context"), N_ ("Specific Context"),
  };

  /* The payload says most, so it comes first. */
  for (int scope = TRC_N_SCOPES - 1; scope >= 0; scope--)
    {
      if (trc_field_get_child (self->event.scopes[scope], 0) != NULL)
        trc_facts_add_fields (
            trc_facts_add_card (box, scope != TRC_SCOPE_PAYLOAD ? _ (titles[scope]) : NULL),
            self->event.scopes[scope]);
      if (scope == TRC_SCOPE_PAYLOAD)
        {
          add_end_fields (self, box);
          add_times (self, trc_facts_add_card (box, NULL));
        }
    }

  add_constants (box, self->event.signature);
}

static void
fill_cb (GtkExpander *expander, GParamSpec *pspec, Fields *self)
{
  GtkWidget *box;

  if (!gtk_expander_get_expanded (expander) || gtk_expander_get_child (expander) != NULL)
    return;

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_add_css_class (box, "fact-sheet");
  trc_store_read_event (trc_session_get_model (self->session)->marks.store,
                        trc_session_get_event (self->session), &self->event);
  add_scopes (self, GTK_BOX (box));
  gtk_expander_set_child (expander, box);
}

static void
free_fields (gpointer data)
{
  Fields *self = data;

  trc_event_clear (&self->event);
  trc_event_clear (&self->end_event);
  g_free (self);
}

void
trc_add_event_fields (GtkBox *box, TrcSession *session)
{
  GtkWidget *expander = gtk_expander_new (_ ("Fields"));
  Fields *self = g_new0 (Fields, 1);

  self->session = session;
  g_object_set_data_full (G_OBJECT (expander), "fields", self, free_fields);
  g_signal_connect (expander, "notify::expanded", G_CALLBACK (fill_cb), self);
  g_settings_bind (trc_settings_get (), "show-fields", expander, "expanded",
                   G_SETTINGS_BIND_NO_SENSITIVITY | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET |
                       G_SETTINGS_BIND_GET_NO_CHANGES);
  gtk_widget_add_css_class (expander, "event-fields");
  gtk_box_append (box, expander);
}
