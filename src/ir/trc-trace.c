#include "ir/trc-trace.h"

static void
free_stream (gpointer data)
{
  TrcStream *stream = data;

  trc_attributes_clear (&stream->attributes);
  g_free (stream);
}

TrcTrace *
trc_trace_new (TrcTraceClass *trace_class, TrcSource *source, const char *name)
{
  TrcTrace *self = g_new0 (TrcTrace, 1);

  trc_class_base_freeze (&trace_class->base);

  self->trace_class = trc_trace_class_ref (trace_class);
  self->source = source;
  self->name = g_strdup (name);
  self->capture_begin_ns = TRC_TIME_NONE;
  self->outermost = self;
  self->tasks = trc_tasks_new ();
  self->streams = g_ptr_array_new_with_free_func (free_stream);
  return self;
}

void
trc_trace_free (TrcTrace *self)
{
  g_ptr_array_unref (self->streams);
  g_free (self->symbols);
  trc_tasks_free (self->tasks);
  trc_attributes_clear (&self->environment);
  trc_attributes_clear (&self->attributes);
  trc_trace_class_unref (self->trace_class);
  g_free (self->name);
  g_free (self);
}

void
trc_trace_shift (TrcTrace *self, gint64 shift_ns)
{
  self->shift_ns = trc_time_add (self->shift_ns, shift_ns);
  if (self->capture_begin_ns != TRC_TIME_NONE)
    self->capture_begin_ns = trc_time_add (self->capture_begin_ns, shift_ns);
}

TrcStream *
trc_trace_add_stream (TrcTrace *self, TrcStreamClass *stream_class, guint64 id)
{
  TrcStream *stream;

  g_return_val_if_fail (stream_class->trace_class == self->trace_class, NULL);

  trc_class_base_freeze (&stream_class->base);
  if (stream_class->clock_class != NULL)
    stream_class->clock_class->attributes.frozen = TRUE;

  stream = g_new0 (TrcStream, 1);
  stream->stream_class = stream_class;
  stream->trace = self;
  stream->id = id;
  g_ptr_array_add (self->streams, stream);
  return stream;
}
