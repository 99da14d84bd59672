#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "document/trc-unpack-private.h"
#include "formats/trc-formats.h"

/* Enough for a compressed trace in a compressed archive, and an end to one that holds itself. */
#define MAX_LAYERS 4

GPtrArray *
trc_inputs_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
}

gboolean
trc_inputs_hold_folder (const GPtrArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    if (trc_formats_is_folder_part (inputs->pdata[i]))
      return TRUE;

  return FALSE;
}

void
trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes)
{
  g_ptr_array_add (inputs, trc_input_new (name, bytes));
}

static gboolean
unpack (TrcUnpacking *self, const TrcInput *input, guint layer, GPtrArray *unpacked, GError **error)
{
  g_autoptr (GPtrArray) contents = trc_inputs_new ();
  g_autoptr (GHashTable) trace_folders =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (trc_formats_recognise (input) == NULL)
    {
      trc_progress_begin_stage (self->progress, TRC_STAGE_UNPACKING,
                                g_bytes_get_size (input->bytes));
      if (!trc_unpack_gzip (self, input, contents, error))
        return FALSE;
      if (contents->len == 0 && !trc_unpack_archive (self, input, contents, error))
        return FALSE;
    }

  if (contents->len == 0)
    trc_inputs_add (unpacked, input->name, g_bytes_ref (input->bytes));
  else if (layer == MAX_LAYERS)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("It is packed more than %d layers deep"), MAX_LAYERS);
      return FALSE;
    }

  for (guint i = 0; i < contents->len; i++)
    if (trc_formats_is_folder_part (contents->pdata[i]))
      g_hash_table_add (trace_folders,
                        g_path_get_dirname (((TrcInput *) contents->pdata[i])->name));

  for (guint i = 0; i < contents->len; i++)
    {
      const TrcInput *member = contents->pdata[i];
      g_autofree char *folder = g_path_get_dirname (member->name);

      /* The files of a folder trace are raw data, whatever their first bytes look like. */
      if (g_hash_table_contains (trace_folders, folder))
        trc_inputs_add (unpacked, member->name, g_bytes_ref (member->bytes));
      else if (!unpack (self, member, layer + 1, unpacked, error))
        return FALSE;
    }

  return TRUE;
}

static int
compare_inputs (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcInput *const *) a)->name, (*(TrcInput *const *) b)->name);
}

static gboolean
gather (TrcUnpacking *self, GFile *file, const char *name, GPtrArray *inputs, GError **error)
{
  g_autoptr (GError) read_error = NULL;
  g_autoptr (GBytes) bytes = trc_read_file (self, file, &read_error);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  TrcInput input = { (char *) name, bytes };

  if (g_error_matches (read_error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    return trc_search_folder (self, file, name, TRC_MAX_FOLDER_DEPTH, inputs, error);

  if (bytes == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&read_error));
      return FALSE;
    }

  /* People pick a file of a trace where its folder is meant. */
  if (folder != NULL && g_file_is_native (folder) && trc_formats_is_folder_part (&input))
    {
      g_autofree char *folder_name = trc_dup_display_name (folder);

      return trc_search_folder (self, folder, folder_name, 0, inputs, error);
    }

  return unpack (self, &input, 0, inputs, error);
}

GPtrArray *
trc_unpack_file (TrcUnpacking *self, GFile *file, const char *name, GError **error)
{
  TRC_MARK_BLOCK ("unpack");
  g_autoptr (GPtrArray) inputs = trc_inputs_new ();

  if (!gather (self, file, name, inputs, error))
    return NULL;

  g_ptr_array_sort (inputs, compare_inputs);
  return g_steal_pointer (&inputs);
}
