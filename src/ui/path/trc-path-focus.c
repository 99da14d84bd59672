#include "ui/path/trc-path-focus.h"

#include <glib/gi18n.h>

#include "ui/frames/trc-frame-navigation.h"
#include "ui/trc-session-area.h"
#include "ui/trc-work.h"

/* A path that fills less of the view than this is zoomed to. */
#define MIN_VIEW_SHARE 0.25

typedef struct
{
  TrcModel *model;
  const TrcFrameSource *source; /* With @frame, in place of the thread; or NULL. */
  guint frame;
  const TrcThread *thread;
  TrcRange range;
  TrcPath *path;
} Job;

struct _TrcPathFocus
{
  GObject parent_instance;

  TrcSession *session; /* It owns this. */
  char *title;
  TrcPath *path;
  const TrcThread *thread;
  GCancellable *working;

  gboolean is_inspected;
  gboolean is_revealing;
};

G_DEFINE_FINAL_TYPE (TrcPathFocus, trc_path_focus, G_TYPE_OBJECT)

static guint changed_signal;

static void
drop_path (TrcPathFocus *self)
{
  trc_work_cancel (&self->working);
  trc_work_clear (&self->path, trc_path_free);
  g_clear_pointer (&self->title, g_free);
  self->thread = NULL;
  self->is_inspected = FALSE;
}

static void
trc_path_focus_finalize (GObject *object)
{
  drop_path (TRC_PATH_FOCUS (object));

  G_OBJECT_CLASS (trc_path_focus_parent_class)->finalize (object);
}

static void
trc_path_focus_class_init (TrcPathFocusClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_path_focus_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_PATH_FOCUS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
trc_path_focus_init (TrcPathFocus *self)
{
}

static void
selection_changed_cb (TrcPathFocus *self)
{
  if (!self->is_inspected || self->is_revealing)
    return;

  self->is_inspected = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

TrcPathFocus *
trc_session_get_path_focus (TrcSession *self)
{
  TrcPathFocus *focus = g_object_get_data (G_OBJECT (self), "path-focus");

  if (focus == NULL)
    {
      focus = g_object_new (TRC_TYPE_PATH_FOCUS, NULL);
      focus->session = self;
      g_object_set_data_full (G_OBJECT (self), "path-focus", focus, g_object_unref);
      g_signal_connect_swapped (self, "selection-changed", G_CALLBACK (selection_changed_cb),
                                focus);
      g_signal_connect_swapped (self, "range-changed", G_CALLBACK (selection_changed_cb), focus);
    }

  return focus;
}

static gboolean
has_states (const TrcProcess *process)
{
  for (guint i = 0; i < process->rows->len; i++)
    if (((const TrcRow *) process->rows->pdata[i])->kind == TRC_ROW_KIND_STATES)
      return TRUE;

  return FALSE;
}

/* Fills in what is selected, without references. */
static gboolean
find_subject (TrcSession *session, Job *job)
{
  const TrcMark *mark = trc_session_get_mark (session);
  const TrcRange *range = trc_session_get_range (session);

  job->model = trc_session_get_model (session);
  job->source = trc_session_get_frame (session, &job->frame);
  if (job->source != NULL)
    {
      job->model = job->source->analysis->model;
      job->range = trc_frame_source_get_time (job->source, job->frame);
      return has_states (job->source->row->process);
    }

  job->thread = mark != NULL ? mark->row->thread : trc_session_get_only_thread (session);
  job->range = mark != NULL ? mark->time : range != NULL ? *range : (TrcRange){ 0 };
  return job->thread != NULL && job->thread->states != NULL &&
         job->range.end_ns > job->range.begin_ns;
}

gboolean
trc_session_can_show_path (TrcSession *self)
{
  return find_subject (self, &(Job){ 0 });
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (GArray) no_steps = g_array_new (FALSE, FALSE, sizeof (TrcPathStep));

  if (job->source != NULL)
    job->thread = trc_frame_source_find_thread (job->source, job->frame);

  job->path = job->thread != NULL ? trc_path_new (job->model, job->thread, job->range, cancellable)
                                  : trc_path_new_for_steps (job->model, no_steps, cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcPathFocus *self = owner;
  Job *job = data;

  self->path = g_steal_pointer (&job->path);
  self->thread = job->thread;
  g_signal_emit (self, changed_signal, 0);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->path, trc_path_free);
  g_clear_pointer (&job->source, trc_frame_source_unref);
  trc_model_unref (job->model);
  g_free (job);
}

static void
bring_into_view (TrcSession *session, TrcRange range)
{
  TrcView view = trc_session_get_view (session);
  double begin = trc_view_locate (&view, range.begin_ns),
         end = trc_view_locate (&view, range.end_ns);
  gint64 margin_ns = trc_range_get_length (range) / 12;

  if (begin < 0 || end > 1 || end - begin < MIN_VIEW_SHARE)
    trc_session_show_range (session, (TrcRange){ trc_time_add (range.begin_ns, -margin_ns),
                                                 trc_time_add (range.end_ns, margin_ns) });
}

gboolean
trc_path_focus_show (TrcPathFocus *self)
{
  static const TrcWork work = { "Find critical path", run_job, finish_job, free_job };
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcCall *call = trc_session_get_call (self->session);
  Job job = { 0 };

  if (!find_subject (self->session, &job))
    return FALSE;

  drop_path (self);
  self->is_inspected = TRUE;
  self->title = job.source != NULL ? g_strdup_printf (_ ("Frame %u"), job.frame)
                : call != NULL && call->node->site != NULL ? g_strdup (call->node->site->function)
                : mark != NULL                             ? g_strdup (mark->signature->name->text)
                                                           : g_strdup (_ ("Selected Range"));

  trc_model_ref (job.model);
  if (job.source != NULL)
    trc_frame_source_ref (job.source);
  trc_work_start (&work, &self->working, self, g_memdup2 (&job, sizeof job));

  bring_into_view (self->session, job.range);
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
trc_path_focus_clear (TrcPathFocus *self)
{
  if (self->title == NULL)
    return FALSE;

  drop_path (self);
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

const char *
trc_path_focus_get_title (TrcPathFocus *self)
{
  return self->title;
}

const TrcPath *
trc_path_focus_get_path (TrcPathFocus *self)
{
  return self->path;
}

const TrcThread *
trc_path_focus_get_thread (TrcPathFocus *self)
{
  return self->thread;
}

gboolean
trc_path_focus_is_inspected (TrcPathFocus *self)
{
  return self->is_inspected;
}

void
trc_path_focus_inspect (TrcPathFocus *self)
{
  self->is_inspected = self->title != NULL;
  g_signal_emit (self, changed_signal, 0);
}

void
trc_path_focus_reveal (TrcPathFocus *self, TrcPathPlace place, gboolean keeps_inspector)
{
  TrcView view = trc_session_get_view (self->session);
  const TrcModel *model = self->path->model;

  self->is_revealing = keeps_inspector;

  /* The trace may have grown since, and only events keep their ids. */
  if (place.mark != TRC_MARK_NONE && model == trc_session_get_model (self->session))
    trc_session_select_mark (self->session, place.mark);
  else if (place.mark != TRC_MARK_NONE)
    trc_session_select_event (self->session, trc_marks_get_event (&model->marks, place.mark));

  /* The mark may be far longer than its part of the path, so it does not decide the view. */
  if (trc_view_locate (&view, place.time.end_ns) <= 0 ||
      trc_view_locate (&view, place.time.begin_ns) >= 1)
    bring_into_view (self->session, place.time);
  if (place.mark != TRC_MARK_NONE)
    g_signal_emit_by_name (self->session, "reveal");

  self->is_revealing = FALSE;
}
