#include "document/trc-follower.h"

#include "base/trc-self-marks.h"
#include "document/trc-fingerprint.h"
#include "document/trc-growing-file.h"

struct _TrcFollower
{
  TrcLock lock;
  TrcGrowingFile *file;
  TrcSource *source; /* The store keeps it alive. */
  TrcStore *store;
  TrcProblems *problems;
  TrcProblems *mendable;
  GBytes *bytes; /* As they were last read; NULL until the file has changed. */
  gsize size;
  atomic_bool is_growing;

  /* A model with fewer events than this holds samples that now decode differently. */
  guint n_events_at_revision;
};

TrcFollower *
trc_follower_new (GFile *file, const TrcInput *input, TrcSource *source)
{
  TrcGrowingFile *growing =
      source->format->resume != NULL ? trc_growing_file_open (file, input->bytes) : NULL;
  TrcFollower *self;

  if (growing == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (TrcFollower);
  trc_lock_init (&self->lock);
  self->file = growing;
  self->source = source;
  self->problems = trc_problems_new ();
  self->mendable = trc_problems_new ();
  self->size = g_bytes_get_size (input->bytes);
  self->is_growing = trc_growing_file_is_growing (growing);
  return self;
}

TrcFollower *
trc_follower_ref (TrcFollower *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcFollower *self = data;

  g_clear_pointer (&self->store, trc_store_unref);
  trc_growing_file_free (self->file);
  trc_problems_free (self->problems);
  trc_problems_free (self->mendable);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  trc_lock_clear (&self->lock);
}

void
trc_follower_unref (TrcFollower *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

void
trc_follower_prepare (TrcFollower *self, TrcIntake *intake)
{
  intake->is_growing = self->is_growing;
  intake->mendable = self->mendable;
}

void
trc_follower_begin (TrcFollower *self, TrcStore *store, TrcProblems *problems)
{
  self->store = trc_store_ref (store);
  trc_problems_merge (self->problems, problems);
  trc_problems_merge (problems, self->mendable);
}

gboolean
trc_follower_is_growing (TrcFollower *self)
{
  return self->is_growing;
}

gboolean
trc_follower_needs_polling (TrcFollower *self)
{
  return trc_growing_file_hides_writers (self->file);
}

/* It cannot be cancelled, since the source would have moved on without its events being kept. */
static gboolean
read_on (TrcFollower *self, GError **error)
{
  g_autoptr (GPtrArray) segments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);

  /* Asked first, so that the last bytes of a writer that ends just now are not missed. */
  gboolean is_growing = trc_growing_file_is_growing (self->file);
  g_autoptr (GBytes) bytes = trc_growing_file_map (self->file, error);
  TrcProgress progress = { 0 };
  TrcIntake intake = { self->store->catalog, NULL, segments, self->problems, &progress };
  TrcStore *store;

  if (bytes == NULL)
    return FALSE;
  if (g_bytes_get_size (bytes) == self->size && (is_growing || !self->is_growing))
    return TRUE;

  self->is_growing = g_bytes_get_size (bytes) > self->size;
  self->size = g_bytes_get_size (bytes);
  trc_problems_free (self->mendable);
  self->mendable = trc_problems_new ();
  trc_follower_prepare (self, &intake);
  self->source->format->resume (self->source, bytes, &intake);

  store = trc_store_extend (self->store, segments, error);
  if (store == NULL)
    return FALSE;

  trc_store_unref (self->store);
  self->store = store;
  if (intake.revises)
    self->n_events_at_revision = store->n_events;
  g_clear_pointer (&self->bytes, g_bytes_unref);
  self->bytes = g_steal_pointer (&bytes);
  return TRUE;
}

static TrcModel *
update_model (const TrcFollower *self, TrcModel *model, GCancellable *cancellable)
{
  guint n_events = model->marks.store->n_events;
  TrcProgress progress = { 0 };

  if (n_events == self->store->n_events)
    return trc_model_ref (model);
  if (n_events < self->n_events_at_revision)
    return trc_model_derive (self->store, model->roles, model->rules, &progress, cancellable);

  return trc_model_extend (model, self->store, &progress, cancellable);
}

static GPtrArray *
update_parts (const TrcFollower *self, GPtrArray *earlier)
{
  const TrcPart *old = earlier->pdata[0];
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  TrcInput input = { self->source->trace->name, self->bytes };
  GPtrArray *parts;
  TrcPart *part;

  if (self->bytes == NULL)
    return g_ptr_array_ref (earlier);

  g_ptr_array_add (inputs, &input);
  part = trc_part_new (old->file, 0);
  part->n_sources = old->n_sources;
  trc_part_identify (part, inputs);
  parts = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_part_free);
  g_ptr_array_add (parts, part);
  return parts;
}

TrcDocument *
trc_document_update (TrcDocument *document, GCancellable *cancellable, GError **error)
{
  TRC_MARK_BLOCK ("Follow");
  TrcFollower *self = trc_document_get_follower (document);
  TRC_HOLD (&self->lock);
  TrcModel *model = trc_document_get_model (document);
  TrcProblems *problems;

  if (!read_on (self, error))
    return NULL;
  if (model->marks.store->n_events == self->store->n_events &&
      trc_document_is_growing (document) == self->is_growing)
    return g_object_ref (document);

  model = update_model (self, model, cancellable);
  if (model == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }

  problems = trc_problems_new ();
  trc_problems_merge (problems, self->problems);
  trc_problems_merge (problems, self->mendable);
  trc_problems_merge (problems, model->problems);
  document =
      trc_document_new (model, problems, update_parts (self, trc_document_get_parts (document)));
  trc_document_set_follower (document, self, self->is_growing);
  return document;
}
