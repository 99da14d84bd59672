#include "ui/trc-load.h"

TrcLoad *
trc_load_new (TrcLoader *loader)
{
  return g_memdup2 (&(TrcLoad){ g_object_ref (loader), g_get_real_time () }, sizeof (TrcLoad));
}

void
trc_load_run (gpointer load, GCancellable *cancellable)
{
  TrcLoad *self = load;

  self->document = self->recall != NULL
                       ? trc_recall_load (self->recall, self->loader, cancellable, &self->error)
                       : trc_loader_load (self->loader, cancellable, &self->error);
  if (self->document != NULL)
    self->outline = trc_outline_new (trc_document_get_model (self->document));
}

void
trc_load_free (gpointer load)
{
  TrcLoad *self = load;

  g_object_unref (self->loader);
  g_clear_pointer (&self->recall, trc_recall_free);
  g_clear_pointer (&self->outline, trc_outline_free);
  g_clear_object (&self->document);
  g_clear_error (&self->error);
  g_free (self);
}
