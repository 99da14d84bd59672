/* Finds the traces among the files of a folder or archive, and opens them. */

#include "formats/ltt/trc-ltt.h"

#include <glib/gi18n.h>

#include "formats/ltt/trc-ltt-private.h"

static gboolean
recognise (const TrcInput *input)
{
  return trc_ltt_has_magic (input->bytes);
}

/* Returns NULL unless the name is CHANNEL_CPU. */
static TrcLttFile *
new_file (const TrcInput *input)
{
  const char *basename = trc_input_get_basename (input);
  const char *separator = strrchr (basename, '_');
  TrcLttFile *file;
  guint64 cpu;

  if (separator == NULL ||
      !g_ascii_string_to_unsigned (separator + 1, 10, 0, G_MAXINT32, &cpu, NULL))
    return NULL;

  file = g_new0 (TrcLttFile, 1);
  file->name = g_strdup (input->name);
  file->bytes = g_bytes_ref (input->bytes);
  file->channel_name = g_strndup (basename, (gsize) (separator - basename));
  file->cpu = (gint32) cpu;
  file->buffer_offsets = g_array_new (FALSE, FALSE, sizeof (guint64));
  return file;
}

static void
free_file (gpointer data)
{
  TrcLttFile *file = data;

  g_array_unref (file->buffer_offsets);
  g_free (file->channel_name);
  g_bytes_unref (file->bytes);
  g_free (file->name);
  g_free (file);
}

static void
free_channel (gpointer data)
{
  g_hash_table_unref (((TrcLttChannel *) data)->markers);
  g_free (data);
}

/* The name decides, so that a file whose first header is damaged is still read. */
static GPtrArray *
list_files (const GPtrArray *inputs, TrcProblems *problems)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (free_file);

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];
      TrcLttFile *file = new_file (input);

      if (file != NULL)
        g_ptr_array_add (files, file);
      else if (recognise (input))
        trc_problems_add (problems, input->name,
                          _ ("The name of an LTT file must be its channel and CPU, like kernel_0"),
                          TRC_OFFSET_NONE, 0);
    }

  return files;
}

/* Finds the header that speaks for the trace: the first sound one of its metadata. */
static gboolean
find_header (const GPtrArray *files, const char *name, TrcLttBuffer *header, TrcProblems *problems)
{
  g_autofree char *reason = NULL;
  const TrcLttFile *metadata = NULL;
  guint major, minor;

  for (guint i = 0; i < files->len; i++)
    {
      const TrcLttFile *file = files->pdata[i];

      if (!g_str_equal (file->channel_name, TRC_LTT_METADATA))
        continue;
      if (trc_ltt_buffer_find (header, file->bytes, 0))
        return TRUE;
      if (metadata == NULL)
        metadata = file;
    }

  if (metadata == NULL)
    reason = g_strdup (_ ("The LTT trace has no metadata file, such as metadata_0"));
  else if (trc_ltt_has_magic (metadata->bytes) &&
           !trc_ltt_read_version (metadata->bytes, &major, &minor))
    reason = g_strdup_printf (
        _ ("The LTT trace has format version %u.%u, and only 2.5 and 2.6 are known"), major, minor);
  else
    reason = g_strdup (_ ("The metadata of the LTT trace is damaged or cut off"));

  trc_problems_add (problems, metadata != NULL ? metadata->name : name, reason,
                    metadata != NULL ? 0 : TRC_OFFSET_NONE, 0);
  return FALSE;
}

static void
set_environment (TrcAttributes *environment, const TrcLttBuffer *header)
{
  g_autoptr (GDateTime) second = NULL;
  g_autoptr (GDateTime) start = NULL;

  trc_attributes_set (environment, "domain", g_variant_new_string ("kernel"));
  trc_attributes_set (environment, "tracer_name", g_variant_new_string ("ltt"));
  trc_attributes_set (environment, "version",
                      g_variant_new_printf ("%u.%u", header->major, header->minor));
  trc_attributes_set (environment, "pointer_size", g_variant_new_int64 (header->pointer_size));

  if (header->start_s <= G_MAXUINT32 && header->start_us < G_USEC_PER_SEC)
    {
      second = g_date_time_new_from_unix_utc ((gint64) header->start_s);
      start = g_date_time_add (second, (GTimeSpan) header->start_us);
      trc_attributes_set (environment, "capture_time",
                          g_variant_new_take_string (g_date_time_format_iso8601 (start)));
    }
}

static const TrcLttChannel *
get_channel (TrcLttSource *self, const char *name, TrcClockClass *clock_class)
{
  TrcLttChannel *channel = g_hash_table_lookup (self->channels, name);

  if (channel != NULL)
    return channel;

  channel = g_new (TrcLttChannel, 1);
  channel->stream_class = trc_trace_class_add_stream_class (
      self->parent.trace->trace_class, g_hash_table_size (self->channels), clock_class);
  channel->markers = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_ltt_marker_free);
  channel->is_metadata = g_str_equal (name, TRC_LTT_METADATA);
  trc_ltt_set_stream_scopes (channel->stream_class);
  g_hash_table_insert (self->channels, g_strdup (name), channel);
  return channel;
}

static TrcSource *
new_source (const char *name, GPtrArray *files, const TrcLttBuffer *header, TrcProblems *problems)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  g_autoptr (TrcClockClass) clock_class = NULL;
  TrcLttSource *self = trc_source_new (&trc_ltt_format, trace_class, name, NULL);

  self->files = g_ptr_array_ref (files);
  self->channels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_channel);
  self->frequency = header->frequency;
  self->scale = header->scale;
  clock_class = trc_ltt_new_clock_class (self);
  set_environment (&self->parent.trace->environment, header);

  for (guint i = 0; i < files->len; i++)
    {
      TrcLttFile *file = files->pdata[i];

      file->channel = get_channel (self, file->channel_name, clock_class);
      file->stream = trc_trace_add_stream (self->parent.trace, file->channel->stream_class, i);
      trc_attributes_set (&file->stream->attributes, "file",
                          g_variant_new_take_string (g_path_get_basename (file->name)));
    }

  trc_ltt_define_markers (self, header->events.alignment, problems);
  return &self->parent;
}

static void
open_folder (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *problems)
{
  g_autofree char *name = g_path_get_dirname (((const TrcInput *) inputs->pdata[0])->name);
  g_autoptr (GPtrArray) files = list_files (inputs, problems);
  TrcLttBuffer header;

  if (files->len > 0 && find_header (files, name, &header, problems))
    g_ptr_array_add (sources, new_source (name, files, &header, problems));
}

static gboolean
holds_trace (const GPtrArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    if (recognise (inputs->pdata[i]))
      return TRUE;

  return FALSE;
}

static void
open_folders (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *problems)
{
  g_autoptr (GPtrArray) folders =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* Sorting does not keep a folder's files together: a subfolder's may come between them. */
  for (guint i = 0; i < inputs->len; i++)
    {
      g_autofree char *name = g_path_get_dirname (((const TrcInput *) inputs->pdata[i])->name);
      GPtrArray *folder = g_hash_table_lookup (by_name, name);

      if (folder == NULL)
        {
          folder = g_ptr_array_new ();
          g_ptr_array_add (folders, folder);
          g_hash_table_insert (by_name, g_steal_pointer (&name), folder);
        }
      g_ptr_array_add (folder, inputs->pdata[i]);
    }

  for (guint i = 0; i < folders->len; i++)
    if (holds_trace (folders->pdata[i]))
      open_folder (folders->pdata[i], sources, problems);
}

static void
clear_source (TrcSource *source)
{
  TrcLttSource *self = (TrcLttSource *) source;

  g_hash_table_unref (self->channels);
  g_ptr_array_unref (self->files);
}

const TrcFormat trc_ltt_format = {
  .name = "ltt",
  .size = sizeof (TrcLttSource),
  .recognise = recognise,
  .open_folders = open_folders,
  .read = trc_ltt_scan,
  .decode = trc_ltt_decode,
  .clear = clear_source,
};
