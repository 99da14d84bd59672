#include "ui/inspector/trc-summary.h"

#include "ui/frames/trc-frame-navigation.h"
#include "ui/layout/trc-layout.h"
#include "ui/trc-work.h"

struct _TrcSummary
{
  GObject parent_instance;

  TrcSession *session; /* It owns this. */
  TrcFindings *findings;
  GCancellable *working;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcSummary, trc_summary, G_TYPE_OBJECT)

typedef struct
{
  TrcDocument *document;
  TrcFrames *frames;
  TrcSelection selection;
  TrcFindings *findings;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->findings = trc_findings_new (job->document, job->frames, &job->selection, cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcSummary *self = owner;
  Job *job = data;
  TrcFindings *old = self->findings;

  /* Swapped, so that the old ones are freed on a worker. */
  self->findings = job->findings;
  job->findings = old;
  g_signal_emit (self, changed_signal, 0);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->findings, trc_findings_unref);
  trc_selection_clear (&job->selection);
  trc_frames_unref (job->frames);
  g_object_unref (job->document);
  g_free (job);
}

static void
update (TrcSummary *self)
{
  static const TrcWork work = { "Sum up trace", run_job, finish_job, free_job };
  const TrcFrames *frames =
      trc_frame_focus_get_frames (trc_session_get_frame_focus (self->session));
  TrcSelection selection = { TRC_RANGE_ALL, trc_session_get_matches (self->session) };

  if (frames != NULL)
    trc_work_start (&work, &self->working, self,
                    g_memdup2 (&(Job){ g_object_ref (trc_session_get_document (self->session)),
                                       trc_frames_ref (frames), trc_selection_copy (&selection) },
                               sizeof (Job)));
}

/* Looking at another source of the same frames changes nothing. */
static void
frames_changed_cb (TrcSummary *self, TrcFrameFocus *focus)
{
  if (self->findings == NULL || self->findings->frames != trc_frame_focus_get_frames (focus))
    update (self);
}

static void
trc_summary_finalize (GObject *object)
{
  TrcSummary *self = TRC_SUMMARY (object);

  trc_work_cancel (&self->working);
  trc_work_clear (&self->findings, trc_findings_unref);

  G_OBJECT_CLASS (trc_summary_parent_class)->finalize (object);
}

static void
trc_summary_class_init (TrcSummaryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_summary_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_SUMMARY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
trc_summary_init (TrcSummary *self)
{
}

TrcSummary *
trc_session_get_summary (TrcSession *session)
{
  TrcSummary *self = g_object_get_data (G_OBJECT (session), "summary");

  if (self != NULL)
    return self;

  self = g_object_new (TRC_TYPE_SUMMARY, NULL);
  self->session = session;
  g_object_set_data_full (G_OBJECT (session), "summary", self, g_object_unref);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

const TrcFindings *
trc_summary_get_findings (TrcSummary *self)
{
  return self->findings;
}

static void
show_row (TrcSession *session, const TrcRow *row)
{
  const GPtrArray *rows = trc_session_get_model (session)->rows;
  TrcLayout *layout = trc_session_get_layout (session);

  for (guint i = 0; i < rows->len; i++)
    if (trc_row_equal (rows->pdata[i], row))
      {
        trc_layout_reveal (layout, trc_layout_get_outline (layout)->by_row[i]);
        break;
      }
}

void
trc_session_show_finding (TrcSession *session,
                          const TrcFindings *findings,
                          const TrcFinding *finding,
                          GtkWidget *widget)
{
  const TrcModel *model = trc_document_get_model (findings->document);
  gint64 margin_ns = trc_range_get_length (finding->time) / 6 + 1;

  if (finding->source != NULL)
    trc_session_show_frame (session, finding->source, finding->frame);
  else if (finding->stack != NULL)
    gtk_widget_activate_action (widget, "workspace.show-calls", "(s^as)", finding->weight,
                                finding->stack);
  else if (finding->mark != TRC_MARK_NONE)
    {
      /* Only events keep their ids as a trace grows. */
      if (model == trc_session_get_model (session))
        trc_session_reveal_mark (session, finding->mark);
      else
        trc_session_reveal_event (session, trc_marks_get_event (&model->marks, finding->mark));
      trc_session_show_event (session);
    }
  else if (finding->time.begin_ns != TRC_TIME_NONE)
    {
      trc_session_show_range (session,
                              (TrcRange){ trc_time_add (finding->time.begin_ns, -margin_ns),
                                          trc_time_add (finding->time.end_ns, margin_ns) });
      if (finding->row != NULL)
        show_row (session, finding->row);
    }
}
