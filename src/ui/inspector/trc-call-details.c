#include "ui/inspector/trc-call-details.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-cause-text.h"
#include "analysis/frames/trc-function-kinds.h"
#include "base/trc-text.h"
#include "ir/trc-wait.h"
#include "ui/inspector/trc-facts.h"

/* The rest of a stack is behind an expander, since each key press lays the inspector out anew. */
#define MAX_OPEN_CALLS 16
#define MAX_CALLS 512
#define MAX_CHARS 500
#define SOURCE_INDENT 12

static GtkWidget *
new_line (const char *text, PangoEllipsizeMode ellipsize)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);

  return g_object_new (GTK_TYPE_LABEL, "label", line, "tooltip-text", line, "xalign", 0.0,
                       "ellipsize", ellipsize, "max-width-chars", 20, NULL);
}

static void
add_function (GtkBox *card, const TrcCallSite *site)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  TrcFunctionKind kind = trc_call_site_get_kind (site);
  GtkWidget *name = new_line (site->function, PANGO_ELLIPSIZE_END);
  g_autofree char *source = site->is_system ? NULL : trc_call_site_dup_source (site);

  if (kind != TRC_FUNCTION_OWN && kind != TRC_FUNCTION_LIBRARY)
    gtk_widget_add_css_class (name, "dim-label");
  gtk_box_append (GTK_BOX (row), name);

  if (source != NULL)
    {
      GtkWidget *place = new_line (source, PANGO_ELLIPSIZE_START);

      gtk_widget_add_css_class (place, "dim-label");
      gtk_widget_set_margin_start (place, SOURCE_INDENT);
      gtk_box_append (GTK_BOX (row), place);
    }

  gtk_widget_add_css_class (row, "fact");
  gtk_box_append (card, row);
}

/* Returns the first call that it left out, or NULL. */
static const TrcCallSite *
add_functions (GtkBox *card, const TrcCallSite *site, guint most)
{
  for (guint i = 0; i < most && site != NULL; i++, site = site->caller)
    add_function (card, site);

  return site;
}

static void
fill_rest_cb (GtkExpander *expander, GParamSpec *pspec, const TrcCallSite *site)
{
  GtkWidget *box;

  if (gtk_expander_get_child (expander) != NULL)
    return;

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  add_functions (GTK_BOX (box), site, MAX_CALLS);
  trc_facts_add_rest (GTK_BOX (box), site->depth, MAX_CALLS);
  gtk_expander_set_child (expander, box);
}

static void
add_stack (GtkBox *box, const TrcCallSite *innermost)
{
  GtkBox *card = trc_facts_add_card (box, _ ("Stack"));
  const TrcCallSite *rest = add_functions (card, innermost, MAX_OPEN_CALLS);
  g_autofree char *title = NULL;
  GtkWidget *expander;

  if (rest == NULL)
    return;

  title =
      g_strdup_printf (ngettext ("%'u more caller", "%'u more callers", rest->depth), rest->depth);
  expander = gtk_expander_new (title);
  g_signal_connect (expander, "notify::expanded", G_CALLBACK (fill_rest_cb), (gpointer) rest);
  gtk_box_append (card, expander);
}

static void
add_holder (GtkBox *card, const TrcModel *model, TrcEventId event)
{
  TrcWait wait = trc_store_read_wait (model->marks.store, event);
  const char *name = "Thread";

  if (wait.holder_tid == TRC_ID_NONE)
    return;

  for (guint i = 0; i < model->threads->len; i++)
    {
      const TrcThread *thread = model->threads->pdata[i];

      if (thread->tid == wait.holder_tid && thread->process->pid == wait.holder_pid &&
          thread->name != NULL)
        name = thread->name;
    }

  /* Translators: both are followed by the name of a thread. */
  trc_facts_take (card, wait.holder_is_guess ? _ ("Probably for") : _ ("Waiting for"),
                  g_strdup_printf ("%s %" G_GINT64_FORMAT, name, wait.holder_tid));
}

static void
add_function_facts (GtkBox *card, const TrcCall *call)
{
  const TrcCallSite *site = call->node->site;
  char *source = trc_call_site_dup_source (site);

  if (call->running_ns < trc_range_get_length (call->time))
    trc_facts_take (card, C_ ("time on a CPU", "Running"), trc_format_duration (call->running_ns));
  trc_facts_take (card, C_ ("of stacks", "Samples"),
                  trc_format_count (call->slices.end - call->slices.first));

  if (site->library != NULL)
    trc_facts_add (card, _ ("Library"), site->library);
  if (source != NULL)
    {
      g_autofree char *path = trc_text_to_line (site->file, MAX_CHARS);

      gtk_widget_set_tooltip_text (
          GTK_WIDGET (trc_facts_take (card, C_ ("code", "Source"), source)), path);
    }
}

static char *
describe_thread (const TrcFlameChart *chart)
{
  const TrcThread *thread = chart->row->thread;
  g_autofree char *process = trc_process_dup_name (chart->row->process);

  if (!trc_id_is_number (chart->tid))
    return g_strjoin (" · ", process, trc_row_get_name (chart->row), NULL);

  return g_strdup_printf ("%s · %s %" G_GINT64_FORMAT, process,
                          thread != NULL && thread->name != NULL ? thread->name : "Thread",
                          chart->tid);
}

static char *
describe_call (const TrcCall *call)
{
  gint64 length_ns = trc_range_get_length (call->time);
  g_autofree char *length = trc_format_duration (length_ns);
  g_autofree char *running = trc_format_duration (call->running_ns);

  /* Translators: in these three, %s is a duration. The first two rest on stack samples. */
  if (call->running_ns >= length_ns)
    return g_strdup_printf (_ ("The thread ran here for about %s."), length);
  if (call->running_ns > 0)
    return g_strdup_printf (_ ("The thread was here for about %s, and ran for %s of it."), length,
                            running);

  return g_strdup_printf (_ ("The thread waited here for %s."), length);
}

GVariant *
trc_call_to_action_target (const TrcCall *call)
{
  g_autofree const char **functions = trc_call_site_list_functions (call->node->site);

  return g_variant_new ("(s^as)", call->running_ns > 0 ? "cpu" : "blocked", functions);
}

static void
add_calls_button (GtkBox *box, const TrcCall *call)
{
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show in Calls"), "action-target",
                                     trc_call_to_action_target (call), "action-name",
                                     "workspace.show-calls", "margin-top", 12, NULL));
}

void
trc_add_call_details (GtkBox *box, TrcSession *session)
{
  const TrcCall *call = trc_session_get_call (session);
  const TrcFlameChart *chart = trc_session_get_call_chart (session);
  g_autofree char *name = trc_chart_node_dup_name (call->node);
  g_autofree char *thread = describe_thread (chart);
  g_autofree char *sentence = describe_call (call);
  GtkBox *card;

  gtk_label_set_selectable (trc_facts_add_text (box, name, "title-4"), TRUE);
  trc_facts_add_text (box, thread, "dim-label");

  trc_facts_add_text (box, sentence, "message");

  card = trc_facts_add_card (box, NULL);
  trc_facts_take (card, _ ("Duration"), trc_format_duration (trc_range_get_length (call->time)));
  if (call->node->syscall != NULL)
    add_holder (card, chart->model, call->first_event);
  else
    add_function_facts (card, call);
  trc_facts_take (card, _ ("Start"),
                  trc_session_format_time (session, call->time.begin_ns, TRC_NS_PER_US));
  trc_facts_take (card, _ ("End"),
                  trc_session_format_time (session, call->time.end_ns, TRC_NS_PER_US));

  if (call->node->site == NULL)
    return;

  if (!trc_session_is_partial (session))
    add_calls_button (box, call);
  add_stack (box, call->node->site);
}
