#include "document/trc-loader.h"

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "document/trc-unpack.h"
#include "formats/trc-formats.h"

struct _TrcLoader
{
  GObject parent_instance;

  GPtrArray *files;
  TrcProgress progress;
};

G_DEFINE_FINAL_TYPE (TrcLoader, trc_loader, G_TYPE_OBJECT)

static void
trc_loader_finalize (GObject *object)
{
  g_ptr_array_unref (TRC_LOADER (object)->files);

  G_OBJECT_CLASS (trc_loader_parent_class)->finalize (object);
}

static void
trc_loader_class_init (TrcLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_loader_finalize;
}

static void
trc_loader_init (TrcLoader *self)
{
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
}

TrcLoader *
trc_loader_new (GFile *const *files, guint n_files)
{
  TrcLoader *self;

  g_return_val_if_fail (n_files > 0, NULL);

  self = g_object_new (TRC_TYPE_LOADER, NULL);
  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add (self->files, g_object_ref (files[i]));

  return self;
}

char *
trc_loader_dup_title (TrcLoader *self)
{
  g_autofree char *first = NULL;
  guint n_more;

  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  first = trc_dup_display_name (self->files->pdata[0]);
  n_more = self->files->len - 1;
  if (n_more == 0)
    return g_steal_pointer (&first);

  /* Translators: the title of merged traces; %s is the name of the first file. */
  return g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more), first, n_more);
}

TrcProgress *
trc_loader_get_progress (TrcLoader *self)
{
  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  return &self->progress;
}

/* Says why none of @inputs is a trace. @faults is what went wrong in unpacking or opening them. */
static void
explain_refusal (const char *name,
                 const GPtrArray *inputs,
                 const TrcProblems *faults,
                 GError **error)
{
  const char *reason = _ ("This is not a trace in a format that Tracery reads");

  if (trc_problems_get_length (faults) > 0)
    {
      name = trc_problems_get (faults, 0)->file;
      reason = trc_problems_get (faults, 0)->description;
    }
  else if (inputs->len == 0)
    reason = _ ("The folder holds no CTF or LTT trace");
  else if (inputs->len > 1)
    reason = _ ("The archive holds no trace in a format that Tracery reads");
  else if (g_bytes_get_size (((const TrcInput *) inputs->pdata[0])->bytes) == 0)
    reason = _ ("The file is empty");

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", name, reason);
}

/* One bad trace in an archive or folder does not cost the others. */
static void
open_sources (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *faults)
{
  g_autoptr (GPtrArray) folder_formats = g_ptr_array_new ();

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];
      const TrcFormat *format = trc_formats_recognise (input);
      g_autoptr (GError) error = NULL;
      TrcSource *source =
          format != NULL && format->open != NULL ? format->open (input, &error) : NULL;

      if (source != NULL)
        g_ptr_array_add (sources, source);
      else if (error != NULL)
        trc_problems_add (faults, input->name, error->message, TRC_OFFSET_NONE, 0);
      else if (format != NULL && !g_ptr_array_find (folder_formats, format, NULL))
        {
          g_ptr_array_add (folder_formats, (gpointer) format);
          format->open_folders (inputs, sources, faults);
        }
    }
}

static void
read_sources (const GPtrArray *inputs, const GPtrArray *sources, guint first, TrcIntake *intake)
{
  guint64 size = 0;

  for (guint i = 0; i < inputs->len; i++)
    size += g_bytes_get_size (((const TrcInput *) inputs->pdata[i])->bytes);
  trc_progress_begin_stage (intake->progress, TRC_STAGE_READING, size);

  for (guint i = first; i < sources->len && !g_cancellable_is_cancelled (intake->cancellable); i++)
    {
      TrcSource *source = sources->pdata[i];

      source->format->read (source, intake);
    }

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];

      if (trc_mapping_is_stale (input->bytes))
        trc_problems_add (intake->problems, input->name,
                          _ ("The file became shorter while it was read"), TRC_OFFSET_NONE, 0);
    }
}

static gboolean
read_file (GFile *file, TrcIntake *intake, GPtrArray *sources, GError **error)
{
  g_autofree char *name = trc_dup_display_name (file);
  g_autoptr (TrcProblems) faults = trc_problems_new ();
  g_autoptr (GPtrArray) inputs = trc_unpack_file (
      &(TrcUnpacking){ faults, intake->progress, intake->cancellable }, file, name, error);
  guint first = sources->len;

  if (inputs == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }

  open_sources (inputs, sources, faults);
  if (sources->len == first)
    {
      explain_refusal (name, inputs, faults, error);
      return FALSE;
    }

  trc_problems_merge (intake->problems, faults);
  read_sources (inputs, sources, first, intake);
  return !g_cancellable_set_error_if_cancelled (intake->cancellable, error);
}

TrcDocument *
trc_loader_load (TrcLoader *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_source_free);
  g_autoptr (GPtrArray) segments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);
  g_autoptr (TrcCatalog) catalog = trc_catalog_new ();
  g_autoptr (TrcRoleTable) roles = trc_role_table_new ();
  g_autoptr (TrcProblems) problems = trc_problems_new ();
  g_autoptr (TrcStore) store = NULL;
  TrcIntake intake;
  TrcModel *model;

  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  intake = (TrcIntake){ catalog, roles, segments, problems, &self->progress, cancellable };

  for (guint i = 0; i < self->files->len; i++)
    if (!read_file (self->files->pdata[i], &intake, sources, error))
      return NULL;

  store = trc_store_new (NULL, catalog, sources, segments, error);
  if (store == NULL)
    return NULL;

  model = trc_model_derive (store, roles, problems, &self->progress, cancellable);
  if (model == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }

  return trc_document_new (model, g_steal_pointer (&problems));
}

static void
load_in_thread (GTask *task, gpointer loader, gpointer task_data, GCancellable *cancellable)
{
  GError *error = NULL;
  TrcDocument *document = trc_loader_load (loader, cancellable, &error);

  if (document != NULL)
    g_task_return_pointer (task, document, g_object_unref);
  else
    g_task_return_error (task, error);
}

void
trc_loader_load_async (TrcLoader *self,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (TRC_IS_LOADER (self));

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, trc_loader_load_async);
  g_task_run_in_thread (task, load_in_thread);
}

TrcDocument *
trc_loader_load_finish (TrcLoader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
