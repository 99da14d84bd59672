#include "formats/ftrace/trc-ftrace-private.h"

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  TrcFtraceSource *self = g_new0 (TrcFtraceSource, 1);
  TrcStreamClass *stream_class = trc_ftrace_add_classes (self, trace_class);

  self->parent =
      (TrcSource){ &trc_ftrace_format, trc_trace_new (trace_class, &self->parent, input->name) };
  self->bytes = g_bytes_ref (input->bytes);
  self->text = trc_ftrace_text_of_bytes (self->bytes);
  self->sections = g_array_new (FALSE, FALSE, sizeof (TrcFtraceText));
  self->stream = trc_trace_add_stream (self->parent.trace, stream_class, 0);
  self->event_classes = g_hash_table_new (g_str_hash, g_str_equal);
  trc_lock_init (&self->lock);
  return &self->parent;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcFtraceSource *self = (TrcFtraceSource *) source;

  trc_ftrace_unwrap (self, intake);
  trc_ftrace_scan (self, intake);
  trc_ftrace_set_roles (self, intake->roles);
}

static void
free_source (TrcSource *source)
{
  TrcFtraceSource *self = (TrcFtraceSource *) source;

  trc_lock_clear (&self->lock);
  g_hash_table_unref (self->event_classes);
  g_array_unref (self->sections);
  g_bytes_unref (self->bytes);
  trc_trace_free (source->trace);
  g_free (self);
}

const TrcFormat trc_ftrace_format = {
  .name = "ftrace",
  .locates_by_offset = TRUE,
  .recognise = trc_ftrace_recognise,
  .open = open_source,
  .read = read_source,
  .decode = trc_ftrace_decode,
  .free = free_source,
};
