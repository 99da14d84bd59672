#include "formats/sysprof/trc-sysprof.h"

#include <glib/gi18n.h>

#include "formats/sysprof/trc-sysprof-private.h"
#include "ir/trc-trace-symbols.h"

static gboolean
recognise (const TrcInput *input)
{
  return trc_capture_has_magic (g_bytes_get_data (input->bytes, NULL),
                                g_bytes_get_size (input->bytes));
}

static gboolean
read_header (const TrcInput *input, TrcCaptureReader *reader, GError **error)
{
  TrcCaptureStatus status = trc_capture_reader_init (reader, g_bytes_get_data (input->bytes, NULL),
                                                     g_bytes_get_size (input->bytes));

  if (status == TRC_CAPTURE_NEW_VERSION)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("The Sysprof capture has format version %u, and only version %u is known"),
                 reader->version, TRC_CAPTURE_VERSION);
  else if (status != TRC_CAPTURE_OK)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                 _ ("The Sysprof capture is cut off inside its header, at byte %zu"), reader->size);

  return status == TRC_CAPTURE_OK;
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = NULL;
  TrcCaptureReader reader;
  TrcSysprofSource *self;
  TrcTrace *trace;

  if (!read_header (input, &reader, error))
    return NULL;

  trace_class = trc_sysprof_new_classes ();
  self = trc_source_new (&trc_sysprof_format, trace_class, input->name, input->bytes);
  trace = self->parent.trace;
  if (trc_time_is_valid (reader.begin_ns))
    trace->capture_begin_ns = reader.begin_ns;
  trc_attributes_set (
      &trc_source_get_class (&self->parent, TRC_CAPTURE_DBUS_MESSAGE)->base.attributes, "protocol",
      g_variant_new_string ("D-Bus"));
  if (reader.big_endian)
    trc_attributes_set (&trace->attributes, TRC_BIG_ENDIAN_KEY, g_variant_new_boolean (TRUE));
  if (reader.wall_clock.length > 0)
    trc_attributes_set_text (&trace->environment, "capture_time", reader.wall_clock.data,
                             reader.wall_clock.length);

  self->mappings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_ptr_array_add (self->mappings, g_bytes_ref (input->bytes));
  self->data = reader.data;
  self->size = reader.size;
  self->resume_offset = TRC_CAPTURE_HEADER_SIZE;
  self->doubtful_sets = g_array_new (FALSE, FALSE, sizeof (gsize));
  self->reader = reader;
  self->counters = trc_sysprof_counters_new ();
  return &self->parent;
}

/* A writer fills in the header's end when it finishes, or each time that it flushes. */
static void
read_length (TrcSysprofSource *self, const TrcIntake *intake)
{
  TrcCaptureReader header;
  gboolean is_stated =
      !intake->is_growing &&
      trc_capture_reader_init (&header, self->data, self->size) == TRC_CAPTURE_OK &&
      header.begin_ns == self->reader.begin_ns && trc_time_is_valid (header.begin_ns) &&
      trc_time_is_valid (header.end_ns) && header.end_ns > MAX (header.begin_ns, 0);

  self->parent.trace->capture_length_ns = is_stated ? header.end_ns - header.begin_ns : 0;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  trc_sysprof_set_roles ((TrcSysprofSource *) source, intake->roles);
  read_length ((TrcSysprofSource *) source, intake);
  trc_sysprof_scan (source, intake);
}

static void
resume (TrcSource *source, GBytes *bytes, TrcIntake *intake)
{
  TrcSysprofSource *self = (TrcSysprofSource *) source;
  const guint8 *data = g_bytes_get_data (bytes, NULL);

  g_ptr_array_add (self->mappings, g_bytes_ref (bytes));
  if (data == self->data)
    g_ptr_array_remove_index (self->mappings, self->mappings->len - 2);

  self->data = data;
  self->size = g_bytes_get_size (bytes);
  read_length (self, intake);
  trc_sysprof_scan (source, intake);
}

static void
clear_source (TrcSource *source)
{
  TrcSysprofSource *self = (TrcSysprofSource *) source;

  trc_sysprof_counters_free (self->counters);
  g_ptr_array_unref (self->mappings);
  g_array_unref (self->doubtful_sets);
}

const TrcFormat trc_sysprof_format = {
  .name = "sysprof",
  .size = sizeof (TrcSysprofSource),
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .resume = resume,
  .decode = trc_sysprof_decode,
  .find_message = trc_sysprof_find_message,
  .hash_sample = trc_sysprof_hash_sample,
  .clear = clear_source,
};
