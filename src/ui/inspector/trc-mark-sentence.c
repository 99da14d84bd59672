#include "ui/inspector/trc-mark-sentence.h"

#include <glib/gi18n.h>

#include "analysis/trc-mark-facts.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-work.h"

typedef struct
{
  TrcModel *model;
  TrcMark mark;
  gint64 self_ns;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->self_ns = trc_measure_self_time (job->model, &job->mark, cancellable);
}

static void
finish_job (gpointer label, gpointer data)
{
  const Job *job = data;
  g_autofree char *time = trc_format_duration (job->self_ns);
  /* Translators: %s is the time in a mark, less that in the marks inside it. */
  g_autofree char *more = g_strdup_printf (_ ("Its self time is %s."), time);
  g_autofree char *text = g_strjoin (" ", gtk_label_get_text (label), more, NULL);

  if (job->self_ns < trc_range_get_length (job->mark.time))
    gtk_label_set_text (label, text);
}

static void
free_job (gpointer job)
{
  trc_model_unref (((Job *) job)->model);
  g_free (job);
}

static char *
describe_span (TrcSession *session, const TrcMark *mark, const char *start)
{
  const TrcModel *model = trc_session_get_model (session);
  TrcThreadState state = trc_model_get_state (model, mark->signature->id);
  g_autofree char *length = trc_format_duration (trc_range_get_length (mark->time));

  if (trc_model_is_early (model, mark))
    return g_strdup (_ ("This mark says that it began before the recording did, so its duration "
                        "cannot be trusted."));
  if (mark->is_open && trc_session_is_partial (session))
    /* Translators: %s is a time. */
    return g_strdup_printf (_ ("Started at %s. Its end has not loaded yet."), start);
  if (mark->is_open)
    /* Translators: a time, and a duration. */
    return g_strdup_printf (_ ("Started at %s, and had not ended when the trace did, %s later."),
                            start, length);

  /* Translators: in these, a duration and a time. */
  return g_strdup_printf (
      state == TRC_THREAD_RUNNING    ? _ ("The thread ran for %s, starting at %s.")
      : state == TRC_THREAD_RUNNABLE ? _ ("The thread waited %s for a CPU, starting at %s.")
      : state == TRC_THREAD_SLEEPING ? _ ("The thread slept for %s, starting at %s.")
      : state == TRC_THREAD_BLOCKED  ? _ ("The thread was blocked for %s, starting at %s.")
                                     : _ ("Took %s, starting at %s."),
      length, start);
}

void
trc_add_mark_sentence (GtkBox *box, TrcSession *session, GCancellable **slot)
{
  static const TrcWork work = { "Measure self time", run_job, finish_job, free_job };
  TrcModel *model = trc_session_get_model (session);
  const TrcMark *mark = trc_session_get_mark (session);
  gint64 time_ns = mark != NULL
                       ? mark->time.begin_ns
                       : trc_store_get_time (model->marks.store, trc_session_get_event (session));
  gboolean is_span = mark != NULL && (mark->is_open || trc_range_get_length (mark->time) > 0);
  g_autofree char *start =
      time_ns != TRC_TIME_NONE ? trc_session_format_time (session, time_ns, TRC_NS_PER_US) : NULL;
  g_autofree char *text = start == NULL ? g_strdup (_ ("The trace gives it no time."))
                          : is_span     ? describe_span (session, mark, start)
                                    /* Translators: %s is a time. */
                                    : g_strdup_printf (_ ("Happened at %s."), start);
  GtkLabel *label = trc_facts_add_text (box, text, "message");

  gtk_label_set_selectable (label, TRUE);
  if (is_span && trc_model_is_early (model, mark))
    gtk_widget_add_css_class (GTK_WIDGET (label), "warning");
  else if (is_span && !mark->is_open && !trc_session_is_partial (session))
    trc_work_start (&work, slot, label,
                    g_memdup2 (&(Job){ trc_model_ref (model), *mark }, sizeof (Job)));
}
