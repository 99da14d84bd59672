/* The top level of TSDL: trace, env, clock, stream and event. Unknown settings are ignored. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-own.h"
#include "formats/ctf/trc-tsdl-private.h"

#define MAX_LOG_LEVEL 14

static void
set_uuid (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  const char *text = trc_tsdl_get_text (self, setting);
  TrcCtfLayout *layout = self->layout;

  if (!g_uuid_string_is_valid (text))
    {
      trc_parse_fail (&layout->input, setting->offset, _ ("“%s” is not a UUID"), text);
      return;
    }

  layout->has_uuid = TRUE;
  for (int i = 0; i < TRC_CTF_UUID_SIZE; i++, text += 2)
    {
      text += *text == '-';
      layout->uuid[i] = g_ascii_xdigit_value (text[0]) * 16 + g_ascii_xdigit_value (text[1]);
    }
}

static void
take_trace (TrcTsdlParser *self, gsize offset)
{
  TrcTsdlSetting setting;

  while (trc_tsdl_next_setting (self, &setting))
    {
      if (g_str_equal (setting.name, "byte_order"))
        self->layout->byte_order = trc_tsdl_get_byte_order (self, &setting);
      else if (g_str_equal (setting.name, "uuid"))
        set_uuid (self, &setting);
      else if (g_str_equal (setting.name, "packet.header"))
        self->layout->packet_header = setting.type;
    }
}

static void
set_attribute (TrcTsdlParser *self,
               TrcAttributes *attributes,
               const char *name,
               const TrcTsdlSetting *setting)
{
  GVariant *value;

  if (setting->text != NULL)
    value = g_variant_new_string (setting->text);
  else if (setting->is_negative || setting->number <= G_MAXINT64)
    value = g_variant_new_int64 (trc_tsdl_get_signed (self, setting));
  else
    value = g_variant_new_uint64 (setting->number);

  trc_ctf_layout_set_attribute (self->layout, setting->offset, attributes, name, value);
}

static void
take_environment (TrcTsdlParser *self, gsize offset)
{
  TrcCtfLayout *layout = self->layout;
  TrcTsdlSetting setting;

  while (trc_tsdl_next_setting (self, &setting))
    {
      layout->is_own |= g_str_equal (setting.name, TRC_CTF_OWN_VERSION_KEY) &&
                        setting.number == TRC_CTF_OWN_VERSION;
      set_attribute (self,
                     layout->is_own && g_str_has_prefix (setting.name, TRC_CTF_OWN_PREFIX)
                         ? &layout->own_entries
                         : &layout->environment,
                     setting.name, &setting);
    }
}

/* The IR counts cycles forwards only, so a negative offset borrows whole seconds. */
static void
set_negative_offset (TrcClockClass *clock, guint64 magnitude)
{
  guint64 rest = magnitude % clock->frequency_hz;
  guint64 seconds = magnitude / clock->frequency_hz + (rest > 0);

  clock->offset_cycles = rest > 0 ? clock->frequency_hz - rest : 0;
  if (__builtin_sub_overflow (clock->offset_s, seconds, &clock->offset_s))
    clock->offset_s = G_MININT64;
}

/* What is too large for its type must stay impossible, and not turn negative. */
static gint64
get_seconds (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  gint64 seconds = trc_tsdl_get_signed (self, setting);

  return seconds < 0 && !setting->is_negative ? G_MAXINT64 : seconds;
}

static void
take_clock (TrcTsdlParser *self, gsize offset)
{
  TrcClockClass model = { .frequency_hz = TRC_NS_PER_S };
  gboolean is_absolute = FALSE, has_negative_offset = FALSE;
  TrcTsdlSetting setting;
  TrcClockClass *clock;

  while (trc_tsdl_next_setting (self, &setting))
    {
      if (g_str_equal (setting.name, "name"))
        model.name = (char *) trc_tsdl_get_text (self, &setting);
      else if (g_str_equal (setting.name, "freq"))
        model.frequency_hz = trc_tsdl_get_unsigned (self, &setting);
      else if (g_str_equal (setting.name, "offset_s"))
        model.offset_s = get_seconds (self, &setting);
      else if (g_str_equal (setting.name, "offset"))
        {
          model.offset_cycles = (guint64) trc_tsdl_get_signed (self, &setting);
          has_negative_offset = setting.is_negative;
        }
      else if (g_str_equal (setting.name, "absolute"))
        is_absolute = trc_tsdl_get_boolean (self, &setting);
      else if (setting.type == NULL)
        set_attribute (self, &model.attributes, setting.name, &setting);

      if (g_str_equal (setting.name, "uuid"))
        model.origin = (char *) trc_tsdl_get_text (self, &setting);
    }

  if (is_absolute)
    model.origin = (char *) TRC_UNIX_EPOCH;
  if (has_negative_offset && model.frequency_hz > 0)
    set_negative_offset (&model, -model.offset_cycles);

  if (model.name != NULL)
    clock = trc_ctf_layout_add_clock (self->layout, offset, model.name, &model);
  else
    clock = trc_parse_fail (self->lexer.input, offset, _ ("A clock has no name"));

  if (clock != NULL)
    clock->attributes = model.attributes;
  else
    trc_attributes_clear (&model.attributes);
}

static void
take_stream (TrcTsdlParser *self, gsize offset)
{
  TrcCtfDeclaration *stream = trc_ctf_layout_declare (self->layout, self->layout->streams, offset);
  TrcTsdlSetting setting;

  while (trc_tsdl_next_setting (self, &setting))
    {
      if (g_str_equal (setting.name, "id"))
        stream->id = trc_tsdl_get_unsigned (self, &setting);
      else if (g_str_equal (setting.name, "packet.context"))
        stream->scopes[TRC_SCOPE_PACKET_CONTEXT] = setting.type;
      else if (g_str_equal (setting.name, "event.header"))
        stream->scopes[TRC_SCOPE_EVENT_HEADER] = setting.type;
      else if (g_str_equal (setting.name, "event.context"))
        stream->scopes[TRC_SCOPE_COMMON_CONTEXT] = setting.type;
    }
}

static void
take_event (TrcTsdlParser *self, gsize offset)
{
  TrcCtfDeclaration *event = trc_ctf_layout_declare (self->layout, self->layout->events, offset);
  TrcTsdlSetting setting;

  while (trc_tsdl_next_setting (self, &setting))
    {
      if (g_str_equal (setting.name, "name"))
        event->name = trc_tsdl_get_text (self, &setting);
      else if (g_str_equal (setting.name, "id"))
        event->id = trc_tsdl_get_unsigned (self, &setting);
      else if (g_str_equal (setting.name, "stream_id"))
        {
          event->stream_id = trc_tsdl_get_unsigned (self, &setting);
          event->has_stream_id = TRUE;
        }
      else if (g_str_equal (setting.name, "context"))
        event->scopes[TRC_SCOPE_SPECIFIC_CONTEXT] = setting.type;
      else if (g_str_equal (setting.name, "fields"))
        event->scopes[TRC_SCOPE_PAYLOAD] = setting.type;
      else if (g_str_equal (setting.name, "model.emf.uri"))
        set_attribute (self, &event->attributes, "emf-uri", &setting);
      else if (g_str_equal (setting.name, "loglevel") && setting.text == NULL &&
               setting.number <= MAX_LOG_LEVEL)
        event->log_level = (int) setting.number;
    }

  trc_ctf_layout_check_name (self->layout, offset, event->name);

  /* Babeltrace insists on a name, so Tracery writes an empty one for none. */
  if (self->layout->is_own && g_strcmp0 (event->name, "") == 0)
    event->name = NULL;
}

static void
skip_block (TrcTsdlParser *self, gsize offset)
{
  TrcTsdlSetting setting;

  while (trc_tsdl_next_setting (self, &setting))
    continue;
}

static void
take_block (TrcTsdlParser *self)
{
  static const struct
  {
    const char *keyword;
    void (*take) (TrcTsdlParser *self, gsize offset);
  } blocks[] = {
    { "trace", take_trace },   { "env", take_environment }, { "clock", take_clock },
    { "stream", take_stream }, { "event", take_event },     { "callsite", skip_block },
  };
  gsize offset = self->lexer.offset;

  for (gsize i = 0; i < G_N_ELEMENTS (blocks); i++)
    if (trc_tsdl_accept (&self->lexer, blocks[i].keyword))
      {
        trc_tsdl_open_scope (self);
        blocks[i].take (self, offset);
        trc_tsdl_close_scope (self);
        trc_tsdl_expect (&self->lexer, ";");
        return;
      }

  trc_parse_fail (self->lexer.input, offset, _ ("Expected a declaration of CTF metadata"));
}

/* LTTng offsets its monotonic clock to the Unix epoch, whether or not it says so. */
static void
mend_lttng_clock (TrcCtfLayout *self)
{
  GVariant *tracer = trc_attributes_lookup (&self->environment, "tracer_name");
  TrcClockClass *clock = g_hash_table_lookup (self->clocks, "monotonic");

  if (clock != NULL && !self->has_dropped_clock_offset && tracer != NULL &&
      g_variant_is_of_type (tracer, G_VARIANT_TYPE_STRING) &&
      g_str_has_prefix (g_variant_get_string (tracer, NULL), "lttng"))
    {
      g_free (clock->origin);
      clock->origin = g_strdup (TRC_UNIX_EPOCH);
    }
}

void
trc_ctf_layout_parse_tsdl (TrcCtfLayout *self)
{
  g_autoptr (GPtrArray) scopes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  TrcTsdlParser parser = { .layout = self, .scopes = scopes };

  g_ptr_array_add (scopes, g_hash_table_new (g_str_hash, g_str_equal));
  trc_tsdl_lexer_init (&parser.lexer, &self->input);

  while (parser.lexer.kind != TRC_TSDL_END && self->input.error == NULL)
    if (!trc_tsdl_accept (&parser.lexer, ";") && !trc_tsdl_accept_declaration (&parser))
      take_block (&parser);

  if (self->byte_order == TRC_CTF_ORDER_OF_TRACE)
    trc_parse_fail (&self->input, self->input.length,
                    _ ("The metadata has no “trace” block with a byte order"));
  if (self->streams->len == 0)
    trc_ctf_layout_declare (self, self->streams, 0);

  mend_lttng_clock (self);
}
