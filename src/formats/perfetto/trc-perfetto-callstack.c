#include "formats/perfetto/trc-perfetto-callstack.h"

#include <glib/gi18n.h>

#include "base/trc-demangle.h"
#include "formats/perfetto/trc-perfetto-track-event.h"
#include "ir/trc-profile.h"

enum
{
  INLINE_FRAME = 1,
  INLINE_FUNCTION = 1,
  CALLSTACK_FRAME_IID = 2,
  FRAME_FUNCTION_IID = 2,
  FRAME_MAPPING_IID = 3,
  FRAME_ADDRESS = 4,
  MAPPING_BUILD_ID_IID = 2,
  MAPPING_PATH_IID = 7,

  MODULE_PATH = 1,
  MODULE_BUILD_ID = 2,
  MODULE_ADDRESS = 3,
  ADDRESS_VALUE = 1,
  ADDRESS_LINE = 2,
  LINE_FUNCTION = 1,
};

typedef struct
{
  TrcWire name;
  gboolean is_file; /* The function has no name, and that of its file stands for it. */
} Function;

static guint64
make_module_key (TrcWire path, TrcWire build_id)
{
  const guint8 *slash = memrchr (trc_wire_get_text (path), '/', trc_wire_get_length (path));

  path.at = slash != NULL ? slash + 1 : path.at;
  return trc_key_add_text (
      trc_key_add_text (0, trc_wire_get_text (path), trc_wire_get_length (path)),
      trc_wire_get_text (build_id), trc_wire_get_length (build_id));
}

void
trc_perfetto_add_symbols (TrcPerfettoSource *source, TrcWire module)
{
  guint64 key = make_module_key (trc_wire_find (module, MODULE_PATH).bytes,
                                 trc_wire_find (module, MODULE_BUILD_ID).bytes);

  for (TrcWireField address; trc_wire_next (&module, &address);)
    if (address.number == MODULE_ADDRESS)
      trc_perfetto_describe (source, TRC_DESCRIBED_ADDRESS,
                             trc_key_add (key, trc_wire_find (address.bytes, ADDRESS_VALUE).value),
                             address.bytes);
}

void
trc_perfetto_check_callstack (TrcPerfettoScanner *scanner,
                              const TrcPerfettoEntry *entry,
                              guint64 iid)
{
  if (trc_interned_lookup (entry->state->interned, TRC_INTERNED_CALLSTACK, iid, entry->position)
          .at == NULL)
    trc_scanner_notice (&scanner->parent, _ ("A sample refers to a stack that was never defined"),
                        trc_perfetto_get_offset (scanner->source, entry->position));
}

static TrcWire
look_up (const TrcPerfettoDecoder *decoder, TrcInternedKind kind, TrcWire message, guint32 number)
{
  return trc_perfetto_decoder_lookup (decoder, kind, trc_wire_find (message, number).value);
}

/* Symbols that were added later win. They also have the inlined functions, the innermost first. */
static void
add_frame (const TrcPerfettoSource *source,
           TrcPerfettoDecoder *decoder,
           GArray *functions,
           TrcWire frame)
{
  TrcWire name = look_up (decoder, TRC_INTERNED_FUNCTION, frame, FRAME_FUNCTION_IID);
  TrcWire mapping = look_up (decoder, TRC_INTERNED_MAPPING, frame, FRAME_MAPPING_IID);
  TrcWireValues parts = { mapping, MAPPING_PATH_IID };
  TrcWire file = TRC_WIRE_ABSENT, lines;
  guint first = functions->len;
  guint64 iid;

  for (guint i = 0; i < TRC_MAX_ANCESTORS && trc_wire_values_next (&parts, &iid); i++)
    file = trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_PATH_PART, iid);

  lines = trc_perfetto_find_description (
      source, TRC_DESCRIBED_ADDRESS,
      trc_key_add (make_module_key (file, look_up (decoder, TRC_INTERNED_BUILD_ID, mapping,
                                                   MAPPING_BUILD_ID_IID)),
                   trc_wire_find (frame, FRAME_ADDRESS).value));

  for (TrcWireField line; functions->len - first < TRC_MAX_DEPTH && trc_wire_next (&lines, &line);)
    if (line.number == ADDRESS_LINE &&
        !trc_wire_is_empty (trc_wire_find (line.bytes, LINE_FUNCTION).bytes))
      g_array_insert_vals (functions, first,
                           &(Function){ trc_wire_find (line.bytes, LINE_FUNCTION).bytes }, 1);

  if (functions->len == first)
    g_array_append_vals (
        functions, trc_wire_is_empty (name) ? &(Function){ file, TRUE } : &(Function){ name }, 1);
}

static void
decode_function (TrcPerfettoDecoder *decoder, TrcField *field, Function function)
{
  TrcWire name = trc_wire_clip (function.name, TRC_MAX_NAME_LENGTH);
  g_autofree char *text = NULL, *symbol = NULL;

  if (trc_wire_is_empty (name))
    name = trc_wire_from_text (TRC_UNKNOWN_FUNCTION);
  else if (function.is_file)
    text = g_strdup_printf ("[%.*s]", (int) trc_wire_get_length (name), trc_wire_get_text (name));
  else if (*name.at == '_')
    {
      symbol = g_strndup (trc_wire_get_text (name), trc_wire_get_length (name));
      text = trc_demangle (symbol);
    }

  trc_perfetto_decode_text (decoder, field, text != NULL ? trc_wire_from_text (text) : name);
}

/* @functions has the outermost first. */
static void
decode_functions (TrcPerfettoDecoder *decoder, TrcField *field, const GArray *functions)
{
  guint length = trc_perfetto_decoder_reserve (decoder, functions->len);
  TrcField *elements = trc_field_set_elements (field, decoder->arena, length);

  for (guint i = 0; i < length; i++)
    decode_function (decoder, &elements[length - 1 - i], g_array_index (functions, Function, i));
}

void
trc_perfetto_decode_interned_callstack (const TrcPerfettoSource *source,
                                        TrcPerfettoDecoder *decoder,
                                        TrcField *field,
                                        guint64 iid)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Function));
  TrcWireValues frames = { trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_CALLSTACK, iid),
                           CALLSTACK_FRAME_IID };

  while (functions->len <= TRC_MAX_ELEMENTS && trc_wire_values_next (&frames, &iid))
    add_frame (source, decoder, functions,
               trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_FRAME, iid));

  decode_functions (decoder, field, functions);
}

void
trc_perfetto_decode_callstack (const TrcPerfettoSource *source,
                               TrcPerfettoDecoder *decoder,
                               TrcField *field,
                               TrcWire message)
{
  TrcWireField stated = trc_wire_find (message, TRC_EVENT_CALLSTACK), frame;
  g_autoptr (GArray) functions = NULL;

  if (stated.number == 0)
    {
      trc_perfetto_decode_interned_callstack (
          source, decoder, field, trc_wire_find (message, TRC_EVENT_CALLSTACK_IID).value);
      return;
    }

  functions = g_array_new (FALSE, FALSE, sizeof (Function));
  while (functions->len <= TRC_MAX_ELEMENTS && trc_wire_next (&stated.bytes, &frame))
    if (frame.number == INLINE_FRAME)
      g_array_append_vals (functions,
                           &(Function){ trc_wire_find (frame.bytes, INLINE_FUNCTION).bytes }, 1);

  decode_functions (decoder, field, functions);
}
