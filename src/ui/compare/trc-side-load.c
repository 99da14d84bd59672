#include "ui/compare/trc-side-load.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-run-folder.h"
#include "document/trc-unpack.h"

static TrcLoader *
new_loader (const TrcSideLoad *self, GFile *file)
{
  TrcLoader *loader = trc_loader_new (&file, 1);

  trc_loader_set_rules (loader, self->rules);
  return loader;
}

TrcSideLoad *
trc_side_load_new (GFile *file, gboolean is_of_runs, TrcRules *rules)
{
  TrcSideLoad *self = g_new0 (TrcSideLoad, 1);

  self->file = g_object_ref (file);
  self->is_of_runs = is_of_runs;
  self->rules = trc_rules_ref (rules);
  self->loader = is_of_runs ? NULL : new_loader (self, file);
  self->documents = g_ptr_array_new_with_free_func (g_object_unref);
  self->unread = trc_problems_new ();
  return self;
}

static gboolean
add_document (TrcSideLoad *self, TrcLoader *loader, GCancellable *cancellable)
{
  TrcDocument *document = trc_loader_load (loader, cancellable, &self->error);

  if (document != NULL)
    g_ptr_array_add (self->documents, document);
  return document != NULL;
}

static void
add_run (TrcSideLoad *self, GFile *file, GCancellable *cancellable)
{
  g_autoptr (TrcLoader) loader = new_loader (self, file);
  g_autofree char *name = trc_dup_display_name (file);

  g_clear_error (&self->error);
  if (!add_document (self, loader, cancellable))
    trc_problems_add (self->unread, name, _ ("A run cannot be read, and is left out"),
                      TRC_OFFSET_NONE, 0);
}

void
trc_side_load_run (gpointer load, GCancellable *cancellable)
{
  TrcSideLoad *self = load;
  g_autoptr (GPtrArray) files = NULL;

  if (!self->is_of_runs)
    {
      add_document (self, self->loader, cancellable);
      return;
    }

  files = trc_list_runs (self->file, cancellable, &self->error);
  for (guint i = 0; files != NULL && i < files->len && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      self->progress.total = files->len;
      add_run (self, files->pdata[i], cancellable);
      trc_progress_advance (&self->progress, 1);
    }

  if (self->documents->len > 0)
    g_clear_error (&self->error);
}

void
trc_side_load_free (gpointer load)
{
  TrcSideLoad *self = load;

  g_object_unref (self->file);
  trc_rules_unref (self->rules);
  g_clear_object (&self->loader);
  g_ptr_array_unref (self->documents);
  g_clear_pointer (&self->unread, trc_problems_free);
  g_clear_error (&self->error);
  g_free (self);
}

TrcProgress *
trc_side_load_get_progress (TrcSideLoad *self)
{
  return self->is_of_runs ? &self->progress : trc_loader_get_progress (self->loader);
}

char *
trc_side_load_dup_title (const TrcSideLoad *self)
{
  g_autofree char *name = NULL;

  if (!self->is_of_runs)
    return trc_loader_dup_title (self->loader);

  name = trc_dup_display_name (self->file);
  /* Translators: %s is a folder. */
  return g_strdup_printf (ngettext ("%s (%'u run)", "%s (%'u runs)", self->documents->len), name,
                          self->documents->len);
}
