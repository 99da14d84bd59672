/* Recognises an earlier output, which is the only kind of folder that a conversion may replace. */

#include "formats/ctf/trc-ctf-sink-private.h"

static gboolean
is_numbered (const char *name, const char *prefix)
{
  return g_str_has_prefix (name, prefix) &&
         g_ascii_string_to_unsigned (name + strlen (prefix), 10, 0, G_MAXUINT, NULL, NULL);
}

static gboolean
has_signature (const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  gsize length = strlen (TRC_TSDL_SIGNATURE);

  return file != NULL && g_mapped_file_get_length (file) >= length &&
         memcmp (g_mapped_file_get_contents (file), TRC_TSDL_SIGNATURE, length) == 0;
}

gboolean
trc_ctf_wrote_folder (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  gboolean has_streams = FALSE, has_metadata = FALSE;
  const char *name;

  if (folder == NULL)
    return FALSE;

  while ((name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);
      gboolean is_file = g_file_test (child, G_FILE_TEST_IS_REGULAR);

      if (g_file_test (child, G_FILE_TEST_IS_SYMLINK))
        return FALSE;

      if (is_file && is_numbered (name, "stream_"))
        has_streams = TRUE;
      else if (is_file && g_str_equal (name, "metadata") && has_signature (child))
        has_metadata = TRUE;
      else if (!is_numbered (name, "trace_") || !trc_ctf_wrote_folder (child))
        return FALSE;
    }

  return has_metadata || !has_streams;
}
