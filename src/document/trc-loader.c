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

static char *
dup_file_name (GFile *file)
{
  g_autofree char *basename = g_file_get_basename (file);

  return g_filename_display_name (basename != NULL ? basename : "");
}

char *
trc_loader_dup_title (TrcLoader *self)
{
  g_autofree char *first = NULL;
  guint n_more;

  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  first = dup_file_name (self->files->pdata[0]);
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

/* Says why none of @inputs is a trace. @damage is what went wrong in unpacking them. */
static void
explain_refusal (const GPtrArray *inputs, const TrcProblems *damage, GError **error)
{
  const TrcInput *first = inputs->pdata[0];
  const char *reason = _ ("This is not a trace in a format that Tracery reads");

  if (trc_problems_get_length (damage) > 0)
    reason = trc_problems_get (damage, 0)->description;
  else if (inputs->len > 1)
    reason = _ ("The archive holds no trace in a format that Tracery reads");
  else if (g_bytes_get_size (first->bytes) == 0)
    reason = _ ("The file is empty");

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, reason);
}

static void
read_source (TrcSource *source, const TrcInput *input, TrcIntake *intake)
{
  trc_progress_begin_stage (intake->progress, TRC_STAGE_READING, g_bytes_get_size (input->bytes));
  source->format->read (source, intake);

  if (trc_mapping_is_stale (input->bytes))
    trc_problems_add (intake->problems, input->name,
                      _ ("The file became shorter while it was read"), TRC_OFFSET_NONE, 0);
}

static gboolean
read_file (GFile *file, const char *name, TrcIntake *intake, GPtrArray *sources, GError **error)
{
  g_autoptr (TrcProblems) damage = trc_problems_new ();
  TrcUnpacking unpacking = { damage, intake->progress, intake->cancellable };
  g_autoptr (GPtrArray) inputs = trc_unpack_file (&unpacking, file, name, error);
  g_autoptr (GError) first_error = NULL;
  guint n_before = sources->len;

  if (inputs == NULL)
    return FALSE;

  trc_problems_merge (intake->problems, damage);

  for (guint i = 0; i < inputs->len && !g_cancellable_is_cancelled (intake->cancellable); i++)
    {
      const TrcInput *input = inputs->pdata[i];
      const TrcFormat *format = trc_formats_recognise (input);
      g_autoptr (GError) open_error = NULL;
      TrcSource *source = format != NULL ? format->open (input, &open_error) : NULL;

      if (source != NULL)
        {
          g_ptr_array_add (sources, source);
          read_source (source, input, intake);
        }
      else if (open_error != NULL)
        {
          /* One bad trace in an archive does not cost the others. */
          trc_problems_add (intake->problems, input->name, open_error->message, TRC_OFFSET_NONE,
                            g_bytes_get_size (input->bytes));
          if (first_error == NULL)
            first_error = g_steal_pointer (&open_error);
        }
    }

  if (g_cancellable_set_error_if_cancelled (intake->cancellable, error))
    return FALSE;
  if (sources->len > n_before)
    return TRUE;

  if (first_error != NULL)
    g_propagate_error (error, g_steal_pointer (&first_error));
  else
    explain_refusal (inputs, damage, error);
  return FALSE;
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
    {
      g_autofree char *name = dup_file_name (self->files->pdata[i]);

      if (!read_file (self->files->pdata[i], name, &intake, sources, error))
        {
          g_prefix_error (error, "%s: ", name);
          return NULL;
        }
    }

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
