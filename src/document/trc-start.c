#include "document/trc-start.h"

#include <errno.h>

#include "document/trc-unpack.h"
#include "formats/trc-formats.h"

/* The whole must be so many times its start. */
#define MIN_RATIO 24

/* A trace's metadata, and the packets of a quiet stream, are of no use in part. */
#define MIN_FILE_SIZE ((gsize) 64 << 10)

static gpointer
refuse (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, g_strerror (ENOTSUP));
  return NULL;
}

static gboolean
can_be_read_twice (GFile *file)
{
  GFileType type = g_file_is_native (file)
                       ? g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL)
                       : G_FILE_TYPE_UNKNOWN;

  return type == G_FILE_TYPE_REGULAR || type == G_FILE_TYPE_DIRECTORY;
}

static gboolean
may_cut (const TrcInput *input)
{
  const TrcFormat *format = trc_formats_recognise (input);

  return (format == NULL || !format->finds_own_start) &&
         !g_str_has_prefix (trc_input_get_basename (input), trc_formats_get_key_file_name ());
}

GPtrArray *
trc_unpack_start (GFile *file,
                  const char *name,
                  gsize size,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (TrcProblems) problems = trc_problems_new ();
  g_autoptr (GPtrArray) inputs = NULL;
  TrcStart start = { size };
  guint64 total = 0;

  if (!can_be_read_twice (file))
    return refuse (error);

  inputs = trc_unpack_file (file, name, (TrcUnpackOptions){ &start }, problems, &(TrcProgress){ 0 },
                            cancellable, error);
  if (inputs == NULL)
    return NULL;

  for (guint i = 0; i < inputs->len; i++)
    total += g_bytes_get_size (((const TrcInput *) inputs->pdata[i])->bytes);
  if ((total + start.left_out) / MIN_RATIO < size)
    return refuse (error);

  /* Each file keeps the same share, so that all streams end at about one time. */
  for (guint i = 0; i < inputs->len; i++)
    {
      TrcInput *input = inputs->pdata[i];
      gsize whole = g_bytes_get_size (input->bytes);
      gsize kept = MAX ((gsize) ((double) whole * (double) size / (double) total), MIN_FILE_SIZE);

      if (kept < whole && may_cut (input))
        {
          g_autoptr (GBytes) bytes = input->bytes;

          input->bytes = g_bytes_new_from_bytes (bytes, 0, kept);
        }
    }

  return g_steal_pointer (&inputs);
}
