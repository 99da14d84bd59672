#include "formats/perfetto/trc-perfetto.h"

#include "formats/perfetto/trc-perfetto-packet.h"
#include "formats/perfetto/trc-perfetto-private.h"

typedef struct
{
  guint64 key;
  TrcWire message;
} Description;

static gboolean
recognise (const TrcInput *input)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (input->bytes, &size);

  return size > 0 && trc_perfetto_looks_like_trace ((TrcWire){ data, data + size });
}

static void
add_classes (TrcFieldClass **field_classes, TrcTraceClass *trace_class)
{
  g_autoptr (TrcClockClass) clock_class = trc_clock_class_new ("main", NULL, TRC_NS_PER_S, 0, 0);
  TrcStreamClass *stream_classes[TRC_PERFETTO_N_STREAMS];

  for (guint i = 0; i < TRC_PERFETTO_N_STREAMS; i++)
    {
      stream_classes[i] = trc_trace_class_add_stream_class (trace_class, i, clock_class);
      if (i == TRC_PERFETTO_TRACK_EVENTS || i == TRC_PERFETTO_FTRACE)
        trc_stream_class_set_scope (stream_classes[i], TRC_SCOPE_COMMON_CONTEXT,
                                    trc_field_class_new (TRC_FIELD_DYNAMIC));
    }

  field_classes[TRC_VALUE_RAW] = trc_field_class_new (TRC_FIELD_DYNAMIC);
  field_classes[TRC_VALUE_ADDRESS] = trc_field_class_new_integer (FALSE, 64, 16);

  trc_perfetto_add_track_event_classes (stream_classes[TRC_PERFETTO_TRACK_EVENTS]);
  trc_perfetto_add_ftrace_classes (stream_classes[TRC_PERFETTO_FTRACE]);
  trc_perfetto_add_frame_classes (stream_classes[TRC_PERFETTO_FRAMES], field_classes);
  trc_perfetto_add_probe_classes (stream_classes[TRC_PERFETTO_PROBES]);

  for (guint i = 0; i < TRC_N_VALUE_KINDS; i++)
    trc_field_class_freeze (field_classes[i]);
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  TrcFieldClass *field_classes[TRC_N_VALUE_KINDS] = { NULL };
  TrcPerfettoSource *self;

  add_classes (field_classes, trace_class);
  self = trc_source_new (&trc_perfetto_format, trace_class, input->name, input->bytes);
  memcpy (self->field_classes, field_classes, sizeof field_classes);
  memcpy (self->streams, self->parent.trace->streams->pdata, sizeof self->streams);
  self->blocks = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoBlock));
  self->runs = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoRun));
  self->totals = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoTotal));
  self->bundles = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoBundle));
  self->bundle_index = g_array_new (FALSE, FALSE, sizeof (guint));
  self->scan_arenas = g_array_new (FALSE, FALSE, sizeof (TrcArena));
  self->inflated = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->interned = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_interned_free);
  self->tracks = trc_perfetto_tracks_new (self->parent.trace->tasks);
  self->descriptions = trc_set_new (NULL);
  self->kernel_events = trc_set_new (NULL);
  self->spaces = trc_set_new (NULL);
  self->heap_sums = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoHeapSum));
  g_array_set_clear_func (self->scan_arenas, (GDestroyNotify) trc_arena_clear);
  return &self->parent;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcPerfettoSource *self = (TrcPerfettoSource *) source;
  g_autoptr (TrcPerfettoClocks) clocks = trc_perfetto_clocks_new ();
  g_autoptr (GArray) pieces = trc_perfetto_survey (self, clocks, intake);

  trc_perfetto_set_track_event_roles (self, intake->roles);
  trc_perfetto_set_ftrace_roles (self, intake->roles);
  trc_perfetto_set_frame_roles (self, intake->roles);
  trc_perfetto_set_probe_roles (self, intake->roles);
  trc_perfetto_scan (self, clocks, pieces, intake);
}

void
trc_perfetto_describe (TrcPerfettoSource *self, TrcDescribedKind kind, guint64 id, TrcWire message)
{
  Description *description = trc_set_ensure_row (self->descriptions, &self->arena,
                                                 sizeof *description, trc_key_add (kind, id));

  description->message = trc_wire_clip (message, TRC_MAX_INTERNED_LENGTH);
}

TrcWire
trc_perfetto_find_description (const TrcPerfettoSource *self, TrcDescribedKind kind, guint64 id)
{
  const Description *description = trc_set_lookup_row (self->descriptions, trc_key_add (kind, id));

  return description != NULL ? description->message : TRC_WIRE_ABSENT;
}

guint64
trc_perfetto_get_offset (const TrcPerfettoSource *self, guint64 position)
{
  const TrcPerfettoBlock *block = TRC_FIND_LATEST (self->blocks, TrcPerfettoBlock, position);

  return block->is_inflated ? block->offset : block->offset + (position - block->position);
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcPerfettoSource *self = (const TrcPerfettoSource *) source;
  TrcPerfettoDecoder decoder = { self->field_classes, NULL, locator, &event->arena };

  if (event->signature->stream->stream_class->id == TRC_PERFETTO_FTRACE)
    trc_perfetto_decode_ftrace (self, &decoder, event);
  else if (event->signature->stream->id == TRC_PERFETTO_TRACK_EVENTS)
    trc_perfetto_decode_track_event (self, &decoder, trc_perfetto_get_field (self, locator).bytes,
                                     event);
  else if (event->signature->stream->id == TRC_PERFETTO_PROBES)
    trc_perfetto_decode_probe (self, &decoder, event);
  else
    trc_perfetto_decode_frame (&decoder, trc_perfetto_get_field (self, locator).bytes, event);

  trc_perfetto_decoder_finish (&decoder, event->scopes[TRC_SCOPE_PAYLOAD]);
}

static void
clear_source (TrcSource *source)
{
  TrcPerfettoSource *self = (TrcPerfettoSource *) source;

  for (guint i = 0; i < TRC_N_VALUE_KINDS; i++)
    g_clear_pointer (&self->field_classes[i], trc_field_class_unref);

  g_clear_pointer (&self->v8_samples, trc_stack_tree_free);
  g_array_unref (self->heap_sums);
  trc_set_free (self->spaces);
  trc_set_free (self->kernel_events);
  trc_set_free (self->descriptions);
  trc_perfetto_tracks_free (self->tracks);
  g_ptr_array_unref (self->interned);
  trc_arena_clear (&self->arena);
  g_ptr_array_unref (self->inflated);
  g_array_unref (self->scan_arenas);
  g_array_unref (self->bundle_index);
  g_array_unref (self->bundles);
  g_array_unref (self->totals);
  g_array_unref (self->runs);
  g_array_unref (self->blocks);
}

const TrcFormat trc_perfetto_format = {
  .name = "perfetto",
  .size = sizeof (TrcPerfettoSource),
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
  .hash_sample = trc_perfetto_hash_sample,
  .clear = clear_source,
};
