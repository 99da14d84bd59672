#include "base/trc-inflate.h"
#include "base/trc-self-marks.h"
#include "document/trc-unpack-private.h"
#include "formats/trc-formats.h"

static gboolean
unpack (TrcUnpacking *self, const TrcInput *input, GPtrArray *unpacked, GError **error);

static gboolean
unpack_members (TrcUnpacking *self, const GPtrArray *members, GPtrArray *unpacked, GError **error)
{
  g_autoptr (GHashTable) trace_folders =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < members->len; i++)
    if (trc_formats_is_folder_part (members->pdata[i]))
      g_hash_table_add (trace_folders, g_path_get_dirname (((TrcInput *) members->pdata[i])->name));

  for (guint i = 0; i < members->len; i++)
    {
      const TrcInput *member = members->pdata[i];
      g_autofree char *folder = g_path_get_dirname (member->name);
      guint position = unpacked->len;

      /* The files of a folder trace are raw data, whatever their first bytes look like. */
      if (g_hash_table_contains (trace_folders, folder))
        trc_inputs_add (unpacked, member->name, g_bytes_ref (member->bytes));
      else if (!unpack (self, member, unpacked, error))
        return FALSE;
      else if (trc_find_compression (member->bytes) != TRC_UNCOMPRESSED &&
               unpacked->len == position + 1)
        {
          /* After "gzip -r", they must get their names back to be a folder trace again. */
          char *name = ((TrcInput *) unpacked->pdata[position])->name;

          name[trc_measure_uncompressed_name (name)] = '\0';
        }
    }

  return TRUE;
}

static gboolean
unpack_layer (TrcUnpacking *self, const TrcInput *input, GPtrArray *unpacked, GError **error)
{
  g_autoptr (GBytes) content = NULL;
  gboolean is_done;

  trc_progress_begin_stage (self->progress, TRC_STAGE_UNPACKING, g_bytes_get_size (input->bytes));
  if (trc_unpacking_check_layers (self, error))
    content = trc_is_utf16 (input->bytes) ? trc_unpack_utf16 (self, input, error)
                                          : trc_unpack_compressed (self, input, error);
  if (content == NULL)
    return FALSE;

  self->n_layers++;
  is_done = unpack (self, &(TrcInput){ input->name, content }, unpacked, error);
  self->n_layers--;
  return is_done;
}

/* Packing goes first, since a format without a magic number may recognise its text in a tar file.
 */
static gboolean
unpack (TrcUnpacking *self, const TrcInput *input, GPtrArray *unpacked, GError **error)
{
  g_autoptr (GPtrArray) members = NULL;
  gboolean is_done;

  if (trc_find_compression (input->bytes) != TRC_UNCOMPRESSED || trc_is_utf16 (input->bytes))
    return unpack_layer (self, input, unpacked, error);

  members = trc_inputs_new ();
  if ((trc_has_archive_magic (input->bytes) || trc_formats_recognise (input) == NULL) &&
      !trc_unpack_archive (self, input, members, error))
    return FALSE;

  if (members->len == 0)
    trc_inputs_add (unpacked, input->name, g_bytes_ref (input->bytes));

  self->n_layers++;
  is_done = unpack_members (self, members, unpacked, error);
  self->n_layers--;
  return is_done;
}

static gboolean
gather (TrcUnpacking *self, GFile *file, const char *name, GPtrArray *inputs, GError **error)
{
  g_autoptr (GPtrArray) members = trc_inputs_new ();
  g_autoptr (GFile) folder = trc_find_trace_folder (file);
  g_autoptr (GError) read_error = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (folder != NULL)
    {
      g_autofree char *folder_name = trc_dup_display_name (folder);

      return trc_search_folder (self, folder, folder_name, FALSE, members, error) &&
             unpack_members (self, members, inputs, error);
    }

  bytes = trc_read_file (self, file, &read_error);
  if (bytes != NULL)
    return unpack (self, &(TrcInput){ (char *) name, bytes }, inputs, error);

  if (g_error_matches (read_error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    return trc_search_folder (self, file, name, TRUE, members, error) &&
           unpack_members (self, members, inputs, error);

  g_propagate_error (error, g_steal_pointer (&read_error));
  return FALSE;
}

static int
compare_inputs (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcInput *const *) a)->name, (*(TrcInput *const *) b)->name);
}

GPtrArray *
trc_unpacking_run (TrcUnpacking *self, GFile *file, const char *name, GError **error)
{
  TRC_MARK_BLOCK ("Unpack");
  g_autoptr (GPtrArray) inputs = trc_inputs_new ();

  if (!gather (self, file, name, inputs, error))
    return NULL;

  g_ptr_array_sort (inputs, compare_inputs);
  return g_steal_pointer (&inputs);
}

GPtrArray *
trc_unpack_file (GFile *file,
                 const char *name,
                 TrcUnpackOptions options,
                 TrcProblems *problems,
                 TrcProgress *progress,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (TrcSpool) spool = trc_spool_new ();
  TrcUnpacking self = { problems, progress, cancellable, spool, options.start };

  return options.early_reader != NULL
             ? trc_unpacking_run_beside (&self, file, name, options.early_reader, error)
             : trc_unpacking_run (&self, file, name, error);
}
