#include "ui/flows/trc-chain-card.h"

#include <glib/gi18n.h>

#include "analysis/trc-flow-chain.h"
#include "base/trc-text.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-link-list.h"
#include "ui/trc-work.h"

typedef struct
{
  GtkBox *box;
  TrcSession *session;
  GCancellable *following;
} Card;

typedef struct
{
  TrcModel *model;
  TrcMark mark;
  TrcFlowChain chain;
  gboolean is_found;
} Job;

/* The duration of a call says as much as its chain does. */
static gboolean
is_one_call (const TrcModel *model, const TrcFlowChain *chain)
{
  guint n_flows;
  const guint32 *flows = trc_model_find_flows (model, chain->last.id, TRC_FLOW_FROM, &n_flows);

  return chain->n_flows == 1 && n_flows > 0 &&
         g_array_index (model->flows, TrcFlow, *flows).is_reply;
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->is_found = trc_find_flow_chain (job->model, &job->mark, &job->chain, cancellable) &&
                  !is_one_call (job->model, &job->chain);
}

static void
row_activated_cb (TrcSession *session, GtkListBoxRow *row)
{
  trc_session_reveal_mark (session, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "mark")));
}

static void
add_end (GtkListBox *list, const TrcMark *mark, const char *which)
{
  g_autofree char *process = trc_process_dup_name (mark->row->process);
  g_autofree char *place = g_strconcat (process, " · ", trc_row_get_name (mark->row), NULL);

  g_object_set_data (G_OBJECT (trc_link_list_add (list, mark->signature->name->text, which, place)),
                     "mark", GUINT_TO_POINTER (mark->id));
}

static void
finish_job (gpointer owner, gpointer data)
{
  const Card *self = owner;
  const Job *job = data;
  g_autofree char *latency = NULL;
  GtkListBox *list;
  GtkBox *card;

  if (!job->is_found || job->model != trc_session_get_model (self->session))
    return;

  latency = trc_format_duration (job->chain.latency_ns);
  /* Translators: heads a chain of flows, from its first mark to its last. */
  card = trc_facts_add_card (self->box, _ ("End to End"));
  trc_facts_take (card, _ ("Latency"),
                  job->chain.is_whole ? g_strdup (latency)
                                      /* Translators: %s is a duration. */
                                      : g_strdup_printf (_ ("%s or more"), latency));
  trc_facts_take (card, _ ("Flows"), trc_format_count (job->chain.n_flows));

  list = trc_link_list_new ();
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), self->session,
                           G_CONNECT_SWAPPED);
  add_end (list, &job->chain.first, _ ("First of the chain"));
  add_end (list, &job->chain.last, _ ("Last of the chain"));
  gtk_box_append (card, GTK_WIDGET (list));
  gtk_widget_set_visible (GTK_WIDGET (self->box), TRUE);
}

static void
free_job (gpointer job)
{
  trc_model_unref (((Job *) job)->model);
  g_free (job);
}

static void
destroy_cb (Card *self)
{
  trc_work_cancel (&self->following);
}

void
trc_add_chain_card (GtkBox *box, TrcSession *session)
{
  static const TrcWork work = { "Follow flows", run_job, finish_job, free_job };
  TrcModel *model = trc_session_get_model (session);
  const TrcMark *mark = trc_session_get_mark (session);
  Card *self;

  if (mark == NULL || model->flows->len == 0)
    return;

  self = g_new0 (Card, 1);
  self->session = session;
  self->box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->box), "fact-sheet");
  g_object_set_data_full (G_OBJECT (self->box), "card", self, g_free);
  g_signal_connect_swapped (self->box, "destroy", G_CALLBACK (destroy_cb), self);
  gtk_box_append (box, GTK_WIDGET (self->box));

  trc_work_start (&work, &self->following, self,
                  g_memdup2 (&(Job){ trc_model_ref (model), *mark }, sizeof (Job)));
}
