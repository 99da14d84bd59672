#include "ir/trc-source.h"

TrcInput *
trc_input_new (const char *name, GBytes *bytes)
{
  return g_memdup2 (&(TrcInput){ g_strdup (name), bytes }, sizeof (TrcInput));
}

void
trc_input_free (TrcInput *self)
{
  g_free (self->name);
  g_bytes_unref (self->bytes);
  g_free (self);
}

const char *
trc_input_get_basename (const TrcInput *self)
{
  const char *slash = strrchr (self->name, '/');

  return slash != NULL ? slash + 1 : self->name;
}

void
trc_intake_fail (TrcIntake *self, GError *error)
{
  if (!atomic_compare_exchange_strong (&self->failure, &(GError *){ NULL }, error))
    g_error_free (error);
}

void
trc_intake_add (TrcIntake *self, TrcMessage message)
{
  if (self->late_segment == NULL)
    g_ptr_array_add (self->segments, self->late_segment = trc_segment_new ());

  trc_segment_add (self->late_segment, &message, 1);
}

gpointer
trc_source_new (const TrcFormat *format,
                TrcTraceClass *trace_class,
                const char *name,
                GBytes *bytes)
{
  TrcSource *self = g_malloc0 (MAX (format->size, sizeof *self));

  self->format = format;
  self->trace = trc_trace_new (trace_class, self, name);
  if (bytes == NULL)
    return self;

  for (guint i = 0; i < trace_class->stream_classes->len; i++)
    trc_trace_add_stream (self->trace, trace_class->stream_classes->pdata[i], i);
  self->stream = self->trace->streams->pdata[0];
  self->bytes = g_bytes_ref (bytes);
  return self;
}

void
trc_source_free (TrcSource *self)
{
  if (self->format->clear != NULL)
    self->format->clear (self);

  trc_trace_free (self->trace);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self);
}
