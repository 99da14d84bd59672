#include "ir/trc-profile.h"
#include "libtracery/tracery-private.h"

/**
 * TracerySample:
 *
 * A call stack with a weight: a profiler's sample, a wait, an allocation, or the stack of a mark.
 * Its time and name are those of its event, whose fields also give a wait's system call and holder.
 */
struct _TracerySample
{
  GObject parent_instance;
  TrcDocument *document;
  TrcProfile *profile;
  TrcStackSample sample;
};

static void
tracery_sample_clear (TracerySample *self)
{
  g_clear_pointer (&self->profile, trc_profile_unref);
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TracerySample, tracery_sample, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TracerySample, tracery_sample)

static TracerySample *
new_sample (TrcDocument *document, TrcProfile *profile)
{
  TracerySample *self = g_object_new (TRACERY_TYPE_SAMPLE, NULL);

  self->document = g_object_ref (document);
  self->profile = trc_profile_ref (profile);
  return self;
}

/* The owner of the list is a sample that stands for none, and only holds the profile. */
static GObject *
wrap_sample (GObject *owner, guint32 handle)
{
  TracerySample *self =
      new_sample (TRACERY_SAMPLE (owner)->document, TRACERY_SAMPLE (owner)->profile);

  self->sample = trc_stack_samples_get (trc_profile_load (self->profile, NULL, NULL), handle);
  return G_OBJECT (self);
}

TraceryList *
trc_wrap_samples (TrcDocument *document, const TrcSelection *selection, GCancellable *cancellable)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *all = trc_profile_load (model->profile, NULL, cancellable);
  g_autoptr (TracerySample) owner = new_sample (document, model->profile);
  GArray *handles;

  if (all == NULL)
    return NULL;

  handles = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < all->length; i++)
    if (trc_selection_has_event (selection, model->marks.store, all->events[i]))
      g_array_append_val (handles, i);

  return trc_wrap_list (owner, TRACERY_TYPE_SAMPLE, wrap_sample, handles, handles->len);
}

/**
 * tracery_sample_dup_event:
 * @self: a sample
 *
 * Returns: (transfer full): the event that states it
 */
TraceryEvent *
tracery_sample_dup_event (TracerySample *self)
{
  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), NULL);

  return TRACERY_EVENT (trc_wrap_event (G_OBJECT (self->document), self->sample.event));
}

/**
 * tracery_sample_get_pid:
 * @self: a sample
 *
 * Returns: the id of its process, or -1 if the trace gives no number
 */
gint64
tracery_sample_get_pid (TracerySample *self)
{
  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), -1);

  return trc_export_id (
      trc_store_get_signature (trc_document_get_model (self->document)->marks.store,
                               self->sample.event)
          ->track->pid);
}

/**
 * tracery_sample_get_tid:
 * @self: a sample
 *
 * Returns: the id of its thread, or -1 if the trace gives no number
 */
gint64
tracery_sample_get_tid (TracerySample *self)
{
  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), -1);

  return trc_export_id (self->sample.tid);
}

/**
 * tracery_sample_get_weight:
 * @self: a sample
 *
 * Returns: how much it counts, in its unit
 */
gint64
tracery_sample_get_weight (TracerySample *self)
{
  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), 0);

  return self->sample.weight;
}

/**
 * tracery_sample_get_unit:
 * @self: a sample
 *
 * Returns: "samples", "bytes", or "blocked_ns" for a wait
 */
const char *
tracery_sample_get_unit (TracerySample *self)
{
  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), NULL);

  return trc_sample_unit_words[self->sample.unit];
}

/**
 * tracery_sample_dup_stack:
 * @self: a sample
 *
 * Returns: (transfer full): its functions, the outermost first
 */
char **
tracery_sample_dup_stack (TracerySample *self)
{
  g_autofree const char **functions = NULL;

  g_return_val_if_fail (TRACERY_IS_SAMPLE (self), NULL);

  functions = trc_call_site_list_functions (self->sample.site);
  return g_strdupv ((char **) functions);
}
