#include "ui/frames/trc-frame-focus.h"

#include "analysis/frames/trc-frame-hints.h"
#include "ui/trc-work.h"

typedef struct
{
  TrcModel *model;
  TrcFrameOptions options;
  TrcFrames *frames;
  GPtrArray *hints;
  gboolean is_refresh;
} Analysis;

struct _TrcFrameFocus
{
  GObject parent_instance;

  TrcModel *model; /* The latest. */
  Analysis *current;
  gboolean is_refreshing;
  const TrcFrameSource *source;
  char *chosen_mark;
  gint64 chosen_budget_ns;
  GCancellable *analysing;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcFrameFocus, trc_frame_focus, G_TYPE_OBJECT)

static Analysis *
new_analysis (TrcModel *model, TrcFrameOptions options)
{
  Analysis *analysis = g_new (Analysis, 1);

  *analysis = (Analysis){ trc_model_ref (model), { g_strdup (options.mark), options.budget_ns } };
  return analysis;
}

static void
free_analysis (gpointer data)
{
  Analysis *analysis = data;

  g_clear_pointer (&analysis->frames, trc_frames_unref);
  g_clear_pointer (&analysis->hints, g_ptr_array_unref);
  g_free ((char *) analysis->options.mark);
  trc_model_unref (analysis->model);
  g_free (analysis);
}

static void
run_analysis (gpointer data, GCancellable *cancellable)
{
  Analysis *analysis = data;

  analysis->frames = trc_frames_analyse (analysis->model, analysis->options, cancellable);
  if (analysis->frames != NULL && analysis->frames->sources->len == 0)
    analysis->hints = trc_list_regular_names (analysis->model, cancellable);
}

static const TrcFrameSource *
find_same_source (const TrcFrames *frames, const TrcFrameSource *old)
{
  for (guint i = 0; old != NULL && i < frames->sources->len; i++)
    {
      const TrcFrameSource *source = frames->sources->pdata[i];

      if (trc_row_equal (source->row, old->row) &&
          g_str_equal (source->mark->text, old->mark->text) &&
          g_str_equal (source->output, old->output))
        return source;
    }

  return frames->sources->len > 0 ? frames->sources->pdata[0] : NULL;
}

static void
finish_analysis (gpointer owner, gpointer data)
{
  TrcFrameFocus *self = owner;
  Analysis *fresh = data;
  Analysis old = *self->current;

  /* Swapped, so that the old one is freed on a worker. */
  self->source = find_same_source (fresh->frames, self->source);
  *self->current = *fresh;
  *fresh = old;

  self->is_refreshing = self->current->is_refresh && old.frames != NULL;
  g_signal_emit (self, changed_signal, 0);
  self->is_refreshing = FALSE;
}

static void
analyse (TrcFrameFocus *self, gboolean is_refresh)
{
  static const TrcWork work = { "Find frames", run_analysis, finish_analysis, free_analysis };
  Analysis *analysis = new_analysis (self->model, trc_frame_focus_get_options (self));

  analysis->is_refresh = is_refresh;
  trc_work_start (&work, &self->analysing, self, analysis);
}

static void
trc_frame_focus_finalize (GObject *object)
{
  TrcFrameFocus *self = TRC_FRAME_FOCUS (object);

  trc_work_cancel (&self->analysing);
  trc_work_clear (&self->current, free_analysis);
  trc_work_clear (&self->model, trc_model_unref);
  g_free (self->chosen_mark);

  G_OBJECT_CLASS (trc_frame_focus_parent_class)->finalize (object);
}

static void
trc_frame_focus_class_init (TrcFrameFocusClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_frame_focus_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_FRAME_FOCUS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
trc_frame_focus_init (TrcFrameFocus *self)
{
}

TrcFrameFocus *
trc_frame_focus_new (TrcModel *model)
{
  TrcFrameFocus *self = g_object_new (TRC_TYPE_FRAME_FOCUS, NULL);

  self->model = trc_model_ref (model);
  self->current = new_analysis (model, (TrcFrameOptions){ 0 });
  return self;
}

void
trc_frame_focus_refresh (TrcFrameFocus *self, TrcModel *model)
{
  trc_work_clear (&self->model, trc_model_unref);
  self->model = trc_model_ref (model);
  analyse (self, TRUE);
}

gboolean
trc_frame_focus_is_refreshing (TrcFrameFocus *self)
{
  return self->is_refreshing;
}

const TrcFrames *
trc_frame_focus_get_frames (TrcFrameFocus *self)
{
  return self->current->frames;
}

const TrcFrameSource *
trc_frame_focus_get_source (TrcFrameFocus *self)
{
  return self->source;
}

void
trc_frame_focus_set_source (TrcFrameFocus *self, const TrcFrameSource *source)
{
  if (source->analysis != self->current->frames)
    source = find_same_source (self->current->frames, source);

  if (source != self->source)
    {
      self->source = source;
      g_signal_emit (self, changed_signal, 0);
    }
}

const GPtrArray *
trc_frame_focus_get_hints (TrcFrameFocus *self)
{
  return self->current->hints;
}

TrcFrameOptions
trc_frame_focus_get_options (TrcFrameFocus *self)
{
  return (TrcFrameOptions){ self->chosen_mark, self->chosen_budget_ns };
}

void
trc_frame_focus_choose_mark (TrcFrameFocus *self, const char *mark)
{
  g_free (self->chosen_mark);
  self->chosen_mark = g_strdup (mark);
  analyse (self, FALSE);
}

void
trc_frame_focus_choose_budget (TrcFrameFocus *self, gint64 budget_ns)
{
  self->chosen_budget_ns = budget_ns;
  analyse (self, FALSE);
}
