#include "ui/flows/trc-flow-lists.h"

#include <glib/gi18n.h>

#include "ui/flows/trc-flow-navigation.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-link-list.h"

#define MAX_LISTED 12u

static void
row_activated_cb (TrcSession *session, GtkListBoxRow *row)
{
  trc_session_show_flow_end (
      session, g_object_get_data (G_OBJECT (row), "flow"),
      (TrcFlowSide) GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "side")));
}

static char *
describe_place (const TrcModel *model, const TrcSignature *signature)
{
  const TrcRow *row = model->rows_by_signature[signature->id];
  g_autofree char *process = row != NULL ? trc_process_dup_name (row->process) : NULL;

  return row != NULL ? g_strconcat (process, " · ", trc_row_get_name (row), NULL)
                     : g_strdup (_ ("Outside any span"));
}

static void
add_flow (GtkListBox *list, const TrcModel *model, guint index, TrcFlowSide side)
{
  const TrcFlow *flow = &g_array_index (model->flows, TrcFlow, index);
  const TrcFlowEnd *end = &flow->ends[side];
  const TrcStore *store = model->marks.store;
  const TrcSignature *signature = end->mark != TRC_MARK_NONE
                                      ? trc_marks_get_signature (&model->marks, end->mark)
                                      : trc_store_get_signature (store, end->event);
  gint64 arrival_ns =
      flow->leads_to_next && flow->ends[TRC_FLOW_TO].mark != TRC_MARK_NONE
          ? trc_marks_get_time (&model->marks, flow->ends[TRC_FLOW_TO].mark).begin_ns
          : trc_store_get_time (store, flow->ends[TRC_FLOW_TO].event);
  g_autofree char *delay = trc_format_duration (
      arrival_ns - trc_store_get_time (store, flow->ends[TRC_FLOW_FROM].event));
  g_autofree char *when =
      /* Translators: %s is a duration. */
      g_strdup_printf (side == TRC_FLOW_TO ? _ ("%s later") : _ ("%s earlier"), delay);
  g_autofree char *place = describe_place (model, signature);
  GObject *row = G_OBJECT (trc_link_list_add (list, signature->name->text, when, place));

  g_object_set_data_full (row, "flow", g_memdup2 (flow, sizeof *flow), g_free);
  g_object_set_data (row, "side", GUINT_TO_POINTER (side));
}

static void
add_list (GtkBox *box, TrcSession *session, TrcFlowSide far_side, const char *title)
{
  guint n_flows;
  const guint32 *flows =
      trc_session_get_flows (session, trc_flow_side_get_other (far_side), &n_flows);
  GtkListBox *list;

  if (n_flows == 0)
    return;

  trc_facts_add_heading (box, title);
  list = trc_link_list_new ();
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  gtk_box_append (box, GTK_WIDGET (list));

  for (guint i = 0; i < MIN (n_flows, MAX_LISTED); i++)
    add_flow (list, trc_session_get_model (session), flows[i], far_side);
  trc_facts_add_rest (box, n_flows, MIN (n_flows, MAX_LISTED));
}

void
trc_add_flow_lists (GtkBox *box, TrcSession *session)
{
  /* Translators: heads the marks that led to this one. */
  add_list (box, session, TRC_FLOW_FROM, _ ("Comes From"));
  /* Translators: heads the marks that this one led to. */
  add_list (box, session, TRC_FLOW_TO, _ ("Leads To"));
}
