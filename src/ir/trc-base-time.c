#include "ir/trc-base-time.h"

#define ATTRIBUTE "base-time-ns"

void
trc_trace_set_base_time (TrcTrace *self, gint64 base_ns)
{
  if (trc_time_is_valid (base_ns))
    trc_attributes_set (&self->attributes, ATTRIBUTE, g_variant_new_int64 (base_ns));
}

gint64
trc_trace_get_base_time (const TrcTrace *self)
{
  GVariant *stated = trc_attributes_lookup (&self->outermost->attributes, ATTRIBUTE);
  const GPtrArray *streams = self->outermost->streams;
  const TrcClockClass *clock =
      streams->len > 0 ? ((const TrcStream *) streams->pdata[0])->stream_class->clock_class : NULL;

  if (stated != NULL && g_variant_is_of_type (stated, G_VARIANT_TYPE_INT64))
    return g_variant_get_int64 (stated);

  return clock != NULL && g_strcmp0 (clock->origin, TRC_UNIX_EPOCH) == 0 ? 0 : TRC_TIME_NONE;
}

gint64
trc_find_base_time (TrcSource *const *sources, guint n_sources)
{
  gint64 base_ns = TRC_TIME_NONE;

  for (guint i = 0; i < n_sources && base_ns == TRC_TIME_NONE; i++)
    base_ns = trc_trace_get_base_time (sources[i]->trace);

  return base_ns;
}

void
trc_move_to_shared_clock (TrcSource *source,
                          const GPtrArray *sources,
                          const GPtrArray *segments,
                          guint first_segment)
{
  TrcTrace *trace = source->trace;
  gint64 own_ns = trc_trace_get_base_time (trace), shift_ns;

  if (own_ns == TRC_TIME_NONE)
    return;

  shift_ns =
      trc_time_add (own_ns, -trc_find_base_time ((TrcSource **) sources->pdata, sources->len));
  for (guint i = first_segment; i < segments->len && shift_ns != 0; i++)
    trc_segment_shift (segments->pdata[i], shift_ns);
  trc_trace_shift (trace, shift_ns);
}
