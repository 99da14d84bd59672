/* Gets at the bytes of one file, be it on a disk, a pipe or a share. */

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/trc-mapping.h"
#include "document/trc-unpack-private.h"
#include "formats/trc-formats.h"

#define DESCRIPTOR_PREFIX "/dev/fd/"

static GBytes *
spool_stream (TrcUnpacking *self, GInputStream *stream, GError **error)
{
  g_autofree char *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  gssize n_read;

  do
    {
      n_read =
          g_input_stream_read (stream, buffer, TRC_UNPACK_BUFFER_SIZE, self->cancellable, error);
      if (n_read == 0)
        return trc_spool_take (self->spool, error);
      trc_unpacking_advance (self, (guint64) MAX (n_read, 0));
    }
  while (n_read > 0 && trc_unpacking_write (self, buffer, (gsize) n_read, error));

  /* In a folder, the work goes on after a file that failed halfway. */
  trc_spool_discard (self->spool);
  return NULL;
}

/* Returns the descriptor of this process that @path names, or -1. */
static int
parse_descriptor (const char *path)
{
  guint64 number;

  if (g_str_equal (path, "/dev/stdin"))
    return STDIN_FILENO;
  if (g_str_has_prefix (path, DESCRIPTOR_PREFIX) &&
      g_ascii_string_to_unsigned (path + strlen (DESCRIPTOR_PREFIX), 10, 0, G_MAXINT, &number,
                                  NULL))
    return (int) number;

  return -1;
}

static int
open_path (const char *path)
{
  int inherited = parse_descriptor (path);

  /* It cannot be opened again if it is a socket, or the pipe of another user. */
  if (inherited >= 0)
    return fcntl (inherited, F_DUPFD_CLOEXEC, 0);

  /* Opening a pipe would wait for its writer, where reading it can be cancelled. */
  return open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* A folder may have more files than a process has mappings, and copies in the spool share one. What
 * only claims to be empty, as in /proc, is never read. */
static gboolean
deserves_mapping (off_t size)
{
  return trc_mapping_has_room () || size == 0 || size >= TRC_SPOOL_WINDOW_SIZE;
}

static GBytes *
read_path (TrcUnpacking *self, const char *path, GError **error)
{
  int fd = open_path (path);
  g_autoptr (GInputStream) stream = fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
  struct stat info;

  if (fd < 0 || fstat (fd, &info) != 0)
    {
      int code = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }

  if (S_ISREG (info.st_mode) && deserves_mapping (info.st_size))
    return trc_mapping_new (fd, (gsize) info.st_size, error);
  if (S_ISREG (info.st_mode) || S_ISFIFO (info.st_mode) || S_ISSOCK (info.st_mode))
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

GBytes *
trc_peek_at_file (const char *path)
{
  int fd = path != NULL && parse_descriptor (path) < 0 && g_file_test (path, G_FILE_TEST_IS_REGULAR)
               ? open_path (path)
               : -1;
  GBytes *bytes = NULL;
  struct stat info;

  if (fd < 0)
    return NULL;

  if (fstat (fd, &info) == 0)
    bytes = trc_mapping_new (fd, (gsize) info.st_size, NULL);
  close (fd);
  return bytes;
}

GFile *
trc_find_trace_folder (GFile *file)
{
  g_autoptr (GBytes) bytes = trc_peek_at_file (g_file_peek_path (file));
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = trc_dup_display_name (file);
  g_autoptr (GFile) key = NULL;
  const TrcFormat *format;

  if (bytes == NULL || folder == NULL || trc_is_packed (bytes))
    return NULL;

  format = trc_formats_recognise (&(TrcInput){ name, bytes });
  if (format != NULL)
    return format->open_folders != NULL ? g_steal_pointer (&folder) : NULL;

  key = g_file_get_child (folder, trc_formats_get_key_file_name ());
  return g_file_test (g_file_peek_path (key), G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&folder)
                                                                      : NULL;
}
