#include "ui/flows/trc-flow-lists.h"

#include <glib/gi18n.h>

#include "analysis/trc-flow-chain.h"
#include "analysis/trc-mark-facts.h"
#include "ui/flows/trc-chain-card.h"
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

/* A kernel's span or an instant says less than the work inside it, or the mark around it. */
static void
add_context (GtkListBoxRow *row, const TrcModel *model, TrcMarkId id)
{
  TrcMark mark = trc_model_locate_mark (model, id), other;
  g_autofree char *duration = NULL, *text = NULL;

  if (trc_model_get_kind (model, mark.signature) != TRC_MARK_KERNEL &&
      trc_range_get_length (mark.time) > 0)
    return;

  if (trc_find_longest_inside (model, &mark, &other))
    {
      duration = trc_describe_duration (model, &other);
      /* Translators: the name and the duration of the longest mark inside another. */
      text = g_strdup_printf (_ ("Holds %s (%s)"), other.signature->name->text, duration);
    }
  else if (trc_find_parent (model, &mark, &other))
    /* Translators: %s is the name of the mark around another. */
    text = g_strdup_printf (_ ("Inside %s"), other.signature->name->text);

  if (text != NULL)
    trc_link_list_add_detail (row, text);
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

  if (end->mark != TRC_MARK_NONE)
    add_context (GTK_LIST_BOX_ROW (row), model, end->mark);
  g_object_set_data_full (row, "flow", g_memdup2 (flow, sizeof *flow), g_free);
  g_object_set_data (row, "side", GUINT_TO_POINTER (side));
}

static void
add_list (GtkBox *box,
          TrcSession *session,
          TrcFlowSide far_side,
          const char *title,
          const guint32 *flows,
          guint n_flows)
{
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

static void
add_own_list (GtkBox *box, TrcSession *session, TrcFlowSide far_side, const char *title)
{
  guint n_flows;
  const guint32 *flows =
      trc_session_get_flows (session, trc_flow_side_get_other (far_side), &n_flows);

  add_list (box, session, far_side, title, flows, n_flows);
}

static void
add_inner_list (GtkBox *box, TrcSession *session)
{
  gboolean is_whole = TRUE;
  g_autoptr (GArray) flows = trc_session_list_inner_flows (session, &is_whole);

  /* Translators: heads the marks that those inside this one led to. */
  add_list (box, session, TRC_FLOW_TO, _ ("From Inside It"), (const guint32 *) flows->data,
            flows->len);
  if (!is_whole && flows->len > 0)
    trc_facts_add_text (box, _ ("Only the first of the marks inside it were searched."),
                        "dim-label");
}

void
trc_add_flow_lists (GtkBox *box, TrcSession *session)
{
  /* Translators: heads the marks that led to this one. */
  add_own_list (box, session, TRC_FLOW_FROM, _ ("Comes From"));
  /* Translators: heads the marks that this one led to. */
  add_own_list (box, session, TRC_FLOW_TO, _ ("Leads To"));
  add_inner_list (box, session);
  trc_add_chain_card (box, session);
}
