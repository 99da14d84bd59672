#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/trc-mapping.h"
#include "document/trc-spool.h"
#include "document/trc-unpack-private.h"
#include "formats/trc-formats.h"

/* Enough for a compressed trace in a compressed archive, and an end to one that holds itself. */
#define MAX_LAYERS 4

static void
free_input (gpointer data)
{
  TrcInput *input = data;

  g_free (input->name);
  g_bytes_unref (input->bytes);
  g_free (input);
}

void
trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes)
{
  TrcInput *input = g_new (TrcInput, 1);

  *input = (TrcInput){ g_strdup (name), bytes };
  g_ptr_array_add (inputs, input);
}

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
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                         _ ("This is a folder; choose a capture in it"));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                         _ ("This is a device, not a file"));
  return NULL;
}

static GBytes *
read_file (TrcUnpacking *self, GFile *file, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;

  if (g_file_peek_path (file) != NULL)
    return read_path (self, g_file_peek_path (file), error);

  stream = g_file_read (file, self->cancellable, error);
  return stream != NULL ? spool_stream (self, G_INPUT_STREAM (stream), error) : NULL;
}

static gboolean
unpack (TrcUnpacking *self, const TrcInput *input, guint layer, GPtrArray *unpacked, GError **error)
{
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func (free_input);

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
    if (!unpack (self, contents->pdata[i], layer + 1, unpacked, error))
      return FALSE;

  return TRUE;
}

GPtrArray *
trc_unpack_file (TrcUnpacking *self, GFile *file, const char *name, GError **error)
{
  g_autoptr (GPtrArray) unpacked = g_ptr_array_new_with_free_func (free_input);
  g_autoptr (GBytes) bytes = read_file (self, file, error);

  if (bytes == NULL || !unpack (self, &(TrcInput){ (char *) name, bytes }, 0, unpacked, error))
    return NULL;

  return g_steal_pointer (&unpacked);
}
