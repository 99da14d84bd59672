#include "ui/inspector/trc-rank-card.h"

#include <glib/gi18n.h>

#include "analysis/statistics/trc-rank.h"
#include "base/trc-text.h"
#include "ui/inspector/trc-facts.h"
#include "ui/statistics/trc-histogram-view.h"
#include "ui/trc-work.h"

#define HISTOGRAM_HEIGHT 72

/* With fewer marks, a histogram adds nothing to the figures. */
#define MIN_FOR_HISTOGRAM 5

typedef struct
{
  TrcModel *model;
  TrcMark mark;
  TrcSelection selection;
  TrcRank rank;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->rank = trc_find_rank (job->model, &job->selection, &job->mark, cancellable);
}

static void
show_longest_cb (GObject *button, TrcSession *session)
{
  trc_session_reveal_mark (session, GPOINTER_TO_UINT (g_object_get_data (button, "mark")));
}

static void
add_longest (GtkBox *card, const TrcRank *rank)
{
  GtkLabel *label = trc_facts_take (card, _ ("Longest"), trc_format_duration (rank->longest_ns));
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "go-next-symbolic", "has-frame",
                                    FALSE, "tooltip-text", _ ("Show the Longest"), NULL);

  g_object_set_data (G_OBJECT (button), "mark", GUINT_TO_POINTER (rank->longest));
  g_signal_connect_object (button, "clicked", G_CALLBACK (show_longest_cb),
                           g_object_get_data (G_OBJECT (card), "session"), 0);
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (label))), button);
}

static void
add_histogram (GtkBox *card, const TrcRank *rank)
{
  TrcHistogramView *view =
      g_object_new (TRC_TYPE_HISTOGRAM_VIEW, "height-request", HISTOGRAM_HEIGHT, NULL);

  trc_histogram_view_set (view, &rank->histogram);
  trc_histogram_view_point_at (view, trc_histogram_find_bin (&rank->histogram, rank->duration_ns));
  gtk_box_append (card, GTK_WIDGET (view));
}

static char *
describe_rank (const TrcRank *rank)
{
  g_autofree char *place = trc_format_count ((guint64) rank->n_longer + 1);
  g_autofree char *count = trc_format_count (rank->n_namesakes);

  /* Translators: a place in a ranking, as in "3 of 120". */
  return g_strdup_printf (C_ ("rank", "%s of %s"), place, count);
}

static void
finish_job (gpointer card, gpointer data)
{
  const Job *job = data;
  const TrcRank *rank = &job->rank;
  g_autofree char *verdict = trc_rank_describe (rank);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (card)), verdict);
  if (trc_selection_is_filtered (&job->selection))
    gtk_widget_add_css_class (
        GTK_WIDGET (trc_facts_add_text (card,
                                        job->selection.matches != NULL
                                            ? _ ("Among those that match the filter")
                                            : _ ("Among those on the selected rows"),
                                        "fact")),
        "dim-label");
  if (rank->n_namesakes < 2)
    return;

  if (rank->n_namesakes >= MIN_FOR_HISTOGRAM && rank->histogram.n_bins > 1)
    add_histogram (card, rank);

  /* Translators: a noun; a mark's place among those of its name, by duration. */
  trc_facts_take (card, _ ("Rank"), describe_rank (rank));
  trc_facts_take (card, _ ("Median"), trc_format_duration (rank->median_ns));
  if (rank->n_longer > 0)
    add_longest (card, rank);
}

static void
free_job (gpointer job)
{
  trc_selection_clear (&((Job *) job)->selection);
  trc_model_unref (((Job *) job)->model);
  g_free (job);
}

void
trc_add_rank_card (GtkBox *box, TrcSession *session, const TrcMark *mark, GCancellable **slot)
{
  static const TrcWork work = { "Rank mark", run_job, finish_job, free_job };
  TrcModel *model = trc_session_get_model (session);
  TrcSelection all_time =
      trc_selection_with_range (trc_session_get_selection (session), TRC_RANGE_ALL);
  GtkBox *card;

  if (!trc_has_rank (model, mark))
    return;

  card = trc_facts_add_card (box, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (card), "rank");
  g_object_set_data (G_OBJECT (card), "session", session);
  trc_facts_add_text (card, "…", "fact");

  trc_work_start (&work, slot, card,
                  g_memdup2 (&(Job){ trc_model_ref (model), *mark, trc_selection_copy (&all_time) },
                             sizeof (Job)));
}
