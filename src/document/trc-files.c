/* Reads files and searches folders. */

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/trc-mapping.h"
#include "document/trc-spool.h"
#include "document/trc-unpack-private.h"

static GBytes *
spool_stream (TrcUnpacking *self, GInputStream *stream, GError **error)
{
  g_autoptr (TrcSpool) spool = trc_spool_new (error);
  g_autofree char *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  gssize n_read;

  if (spool == NULL)
    return NULL;

  while ((n_read = g_input_stream_read (stream, buffer, TRC_UNPACK_BUFFER_SIZE, self->cancellable,
                                        error)) > 0)
    if (!trc_spool_write (spool, buffer, (gsize) n_read, error))
      return NULL;

  return n_read == 0 ? trc_spool_map (spool, error) : NULL;
}

static GBytes *
read_path (TrcUnpacking *self, const char *path, GError **error)
{
  /* Opening a pipe would wait for its writer, where reading it can be cancelled. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  g_autoptr (GInputStream) stream = fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
  struct stat info;

  if (fd < 0 || fstat (fd, &info) != 0)
    {
      int code = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }

  if (S_ISREG (info.st_mode))
    return trc_mapping_new (fd, (gsize) info.st_size, error);
  if (S_ISFIFO (info.st_mode))
    return spool_stream (self, stream, error);

  if (S_ISDIR (info.st_mode))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY, g_strerror (EISDIR));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                         _ ("This is a device, not a file"));
  return NULL;
}

GBytes *
trc_read_file (TrcUnpacking *self, GFile *file, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;

  if (g_file_peek_path (file) != NULL)
    return read_path (self, g_file_peek_path (file), error);

  stream = g_file_read (file, self->cancellable, error);
  return stream != NULL ? spool_stream (self, G_INPUT_STREAM (stream), error) : NULL;
}

char *
trc_dup_display_name (GFile *file)
{
  g_autofree char *basename = g_file_get_basename (file);

  return g_filename_display_name (basename != NULL ? basename : "");
}

typedef struct
{
  TrcUnpacking *unpacking;
  guint depth_left;
  GPtrArray *files;      /* TrcInput, of this folder. */
  TrcProblems *refusals; /* Its files that could not be read. */
  GPtrArray *inputs;     /* Of all the traces found. */
} Search;

static void
visit (const Search *search, GFile *child, GFileInfo *info, const char *name)
{
  g_autoptr (GError) error = NULL;
  GBytes *bytes;

  /* A link to a folder is not followed, since it may lead in a circle. */
  if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY && search->depth_left > 0 &&
      !g_file_info_get_is_symlink (info))
    trc_search_folder (search->unpacking, child, name, search->depth_left - 1, search->inputs,
                       &error);

  if (g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR)
    {
      bytes = trc_read_file (search->unpacking, child, &error);
      if (bytes != NULL)
        trc_inputs_add (search->files, name, bytes);
    }

  if (error != NULL)
    trc_problems_add (search->refusals, name, error->message, TRC_OFFSET_NONE, 0);
}

gboolean
trc_search_folder (TrcUnpacking *self,
                   GFile *folder,
                   const char *name,
                   guint depth,
                   GPtrArray *inputs,
                   GError **error)
{
  g_autoptr (GFileEnumerator) children =
      g_file_enumerate_children (folder, "standard::name,standard::type,standard::is-symlink",
                                 G_FILE_QUERY_INFO_NONE, self->cancellable, error);
  g_autoptr (GPtrArray) files = trc_inputs_new ();
  g_autoptr (TrcProblems) refusals = trc_problems_new ();
  GFileInfo *info = NULL;
  GFile *child;

  if (children == NULL)
    return FALSE;

  while (g_file_enumerator_iterate (children, &info, &child, self->cancellable, error))
    {
      g_autofree char *child_name = info != NULL ? trc_dup_display_name (child) : NULL;
      g_autofree char *path = g_strconcat (name, "/", child_name, NULL);

      if (info == NULL)
        {
          if (trc_inputs_hold_folder (files))
            g_ptr_array_extend_and_steal (inputs, g_steal_pointer (&files));
          trc_problems_merge (self->problems, refusals);
          return TRUE;
        }

      if (*child_name != '.')
        visit (&(Search){ self, depth, files, refusals, inputs }, child, info, path);
    }

  return FALSE;
}
