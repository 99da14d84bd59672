#include "formats/perfetto/trc-perfetto-callstack.h"

#include "formats/perfetto/trc-perfetto-limits.h"
#include "formats/perfetto/trc-perfetto-track-event.h"
#include "ir/trc-profile.h"

enum
{
  INLINE_FRAME = 1,
  INLINE_FUNCTION = 1,
  CALLSTACK_FRAME_IID = 2,
  FRAME_FUNCTION_IID = 2,
  FRAME_MAPPING_IID = 3,
  MAPPING_PATH_IID = 7,
};

static void
decode_function (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire name)
{
  trc_perfetto_decode_text (decoder, field,
                            trc_wire_is_empty (name) ? trc_wire_from_text (TRC_UNKNOWN_FUNCTION)
                                                     : trc_wire_clip (name, TRC_MAX_NAME_LENGTH));
}

/* Where a function has no name, that of its file stands for it, in brackets. */
static void
decode_frame (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire frame)
{
  TrcWire name = trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_FUNCTION,
                                              trc_wire_find (frame, FRAME_FUNCTION_IID).value);
  TrcWireValues parts = { trc_perfetto_decoder_lookup (
                              decoder, TRC_INTERNED_MAPPING,
                              trc_wire_find (frame, FRAME_MAPPING_IID).value),
                          MAPPING_PATH_IID };
  TrcWire file = TRC_WIRE_ABSENT;
  g_autofree char *text = NULL;
  guint64 iid;

  for (guint i = 0;
       i < TRC_MAX_ANCESTORS && trc_wire_is_empty (name) && trc_wire_values_next (&parts, &iid);
       i++)
    file = trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_PATH_PART, iid);

  if (!trc_wire_is_empty (file))
    {
      text = g_strdup_printf ("[%.*s]", (int) trc_wire_get_length (file), trc_wire_get_text (file));
      name = trc_wire_from_text (text);
    }

  decode_function (decoder, field, name);
}

static guint
count_values (TrcWireValues values)
{
  guint count = 0;

  for (guint64 value; trc_wire_values_next (&values, &value);)
    count++;

  return count;
}

/* Both forms have the outermost function first. */
void
trc_perfetto_decode_callstack (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire message)
{
  TrcWireField stated = trc_wire_find (message, TRC_EVENT_CALLSTACK), frame;
  TrcWireValues iids = { trc_perfetto_decoder_lookup (
                             decoder, TRC_INTERNED_CALLSTACK,
                             trc_wire_find (message, TRC_EVENT_CALLSTACK_IID).value),
                         CALLSTACK_FRAME_IID };
  guint left = trc_perfetto_decoder_reserve (
      decoder,
      stated.number != 0 ? trc_wire_count (stated.bytes, INLINE_FRAME) : count_values (iids));
  TrcField *functions = trc_field_set_elements (field, decoder->arena, left);
  guint64 iid;

  while (left > 0 && stated.number != 0 && trc_wire_next (&stated.bytes, &frame))
    if (frame.number == INLINE_FRAME)
      decode_function (decoder, &functions[--left],
                       trc_wire_find (frame.bytes, INLINE_FUNCTION).bytes);

  while (left > 0 && stated.number == 0 && trc_wire_values_next (&iids, &iid))
    decode_frame (decoder, &functions[--left],
                  trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_FRAME, iid));
}
