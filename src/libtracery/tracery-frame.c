#include "analysis/frames/trc-frame-text.h"
#include "libtracery/tracery-private.h"

/**
 * TraceryFrameSource:
 *
 * One sequence of frames: those of a window, an output or a thread.
 */
struct _TraceryFrameSource
{
  GObject parent_instance;
  TrcFrames *analysis;
  const TrcFrameSource *source;
};

/**
 * TraceryFrame:
 *
 * One frame, with the verdict on it.
 */
struct _TraceryFrame
{
  GObject parent_instance;
  const TrcFrameSource *source;
  guint index;
};

static void
tracery_frame_source_clear (TraceryFrameSource *self)
{
  g_clear_pointer (&self->analysis, trc_frames_unref);
}

static void
tracery_frame_clear (TraceryFrame *self)
{
  if (self->source != NULL)
    trc_frame_source_unref (self->source);
}

G_DEFINE_FINAL_TYPE (TraceryFrameSource, tracery_frame_source, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryFrameSource, tracery_frame_source)
G_DEFINE_FINAL_TYPE (TraceryFrame, tracery_frame, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryFrame, tracery_frame)

static GObject *
wrap_source (GObject *owner, guint32 handle)
{
  TraceryFrameSource *self = g_object_new (TRACERY_TYPE_FRAME_SOURCE, NULL);

  self->analysis = trc_frames_ref (TRACERY_FRAME_SOURCE (owner)->analysis);
  self->source = self->analysis->sources->pdata[handle];
  return G_OBJECT (self);
}

TraceryList *
trc_wrap_frame_sources (TrcModel *model, const char *mark, GCancellable *cancellable)
{
  /* The list's owner only holds the analysis, and is never handed out. */
  g_autoptr (TraceryFrameSource) owner = g_object_new (TRACERY_TYPE_FRAME_SOURCE, NULL);

  owner->analysis = trc_frames_analyse (model, (TrcFrameOptions){ mark }, cancellable);
  if (owner->analysis == NULL)
    return NULL;

  return trc_wrap_list (owner, TRACERY_TYPE_FRAME_SOURCE, wrap_source, NULL,
                        owner->analysis->sources->len);
}

static GObject *
wrap_frame (GObject *owner, guint32 handle)
{
  TraceryFrame *self = g_object_new (TRACERY_TYPE_FRAME, NULL);

  self->source = trc_frame_source_ref (TRACERY_FRAME_SOURCE (owner)->source);
  self->index = handle;
  return G_OBJECT (self);
}

/**
 * tracery_frame_source_get_name:
 * @self: a source
 *
 * Returns: its name, for people
 */
const char *
tracery_frame_source_get_name (TraceryFrameSource *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME_SOURCE (self), NULL);

  return self->source->name;
}

/**
 * tracery_frame_source_get_budget:
 * @self: a source
 *
 * Returns: its refresh interval, or 0 if there are too few frames to tell
 */
gint64
tracery_frame_source_get_budget (TraceryFrameSource *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME_SOURCE (self), 0);

  return self->source->budget_ns;
}

/**
 * tracery_frame_source_list_frames:
 * @self: a source
 *
 * Returns: (transfer full): a #TraceryFrame for each of its frames, in order
 */
TraceryList *
tracery_frame_source_list_frames (TraceryFrameSource *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME_SOURCE (self), NULL);

  return trc_wrap_list (self, TRACERY_TYPE_FRAME, wrap_frame, NULL, self->source->frames->length);
}

/**
 * tracery_frame_get_time:
 * @self: a frame
 *
 * Returns: when it begins; for a late frame, when the gap before it does
 */
gint64
tracery_frame_get_time (TraceryFrame *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME (self), 0);

  return trc_frame_source_get_time (self->source, self->index).begin_ns;
}

/**
 * tracery_frame_get_duration:
 * @self: a frame
 *
 * Returns: how long it takes; for a late frame, with the gap before it
 */
gint64
tracery_frame_get_duration (TraceryFrame *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME (self), 0);

  return trc_range_get_length (trc_frame_source_get_time (self->source, self->index));
}

/**
 * tracery_frame_is_slow:
 * @self: a frame
 *
 * Returns: whether it was long, late, or faulted by the traced program
 */
gboolean
tracery_frame_is_slow (TraceryFrame *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME (self), FALSE);

  return trc_frame_source_lookup_slow (self->source, self->index) != NULL;
}

/**
 * tracery_frame_dup_causes:
 * @self: a frame
 *
 * Returns: (transfer full): the names of the marks that made it slow, the largest first
 */
char **
tracery_frame_dup_causes (TraceryFrame *self)
{
  const TrcSlowFrame *slow;
  char **names;

  g_return_val_if_fail (TRACERY_IS_FRAME (self), NULL);

  slow = trc_frame_source_lookup_slow (self->source, self->index);
  names = g_new0 (char *, slow != NULL ? slow->n_causes + 1 : 1);
  for (guint rank = 0, length = 0; slow != NULL && rank < slow->n_causes; rank++)
    {
      g_autofree char *name = trc_cause_dup_name (
          trc_frame_source_get_cause (self->source, slow, rank), self->source->analysis->model);

      /* A mark has a cause for each of its functions. */
      if (length == 0 || !g_str_equal (name, names[length - 1]))
        names[length++] = g_steal_pointer (&name);
    }

  return names;
}

static const TrcLead *
get_lead (TraceryFrame *self)
{
  static const TrcLead none = { 0 };
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (self->source, self->index);

  return slow != NULL && slow->n_causes > 0
             ? &trc_frame_source_get_cause (self->source, slow, 0)->lead
             : &none;
}

/**
 * tracery_frame_dup_stack:
 * @self: a frame
 *
 * Returns: (transfer full): the functions in the stack of its main cause, the outermost first; none
 *   if that is not known
 */
char **
tracery_frame_dup_stack (TraceryFrame *self)
{
  g_autofree const char **functions = NULL;

  g_return_val_if_fail (TRACERY_IS_FRAME (self), NULL);

  functions = trc_call_site_list_functions (get_lead (self)->stack);
  return g_strdupv ((char **) functions);
}

/**
 * tracery_frame_get_function:
 * @self: a frame
 *
 * Returns: (nullable): the function of its main cause, which is the one to read first
 */
const char *
tracery_frame_get_function (TraceryFrame *self)
{
  g_return_val_if_fail (TRACERY_IS_FRAME (self), NULL);

  return trc_lead_get_name (get_lead (self));
}

/**
 * tracery_frame_dup_explanation:
 * @self: a frame
 *
 * Returns: (transfer full) (nullable): a sentence for people that says why it was slow, if it was
 */
char *
tracery_frame_dup_explanation (TraceryFrame *self)
{
  const TrcSlowFrame *slow;

  g_return_val_if_fail (TRACERY_IS_FRAME (self), NULL);

  slow = trc_frame_source_lookup_slow (self->source, self->index);
  return slow != NULL ? trc_slow_frame_describe (slow, self->source) : NULL;
}
