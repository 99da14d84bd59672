/* The blocks of the metadata that Tracery writes. */

#include "base/trc-controls.h"
#include "formats/ctf/trc-ctf-signatures.h"
#include "formats/ctf/trc-ctf-sink-private.h"
#include "formats/ctf/trc-ctf.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static const char *const keywords[] = {
  "align",   "callsite", "char",    "clock",          "const",  "double",   "enum",
  "env",     "event",    "float",   "floating_point", "int",    "integer",  "long",
  "short",   "signed",   "stream",  "string",         "struct", "trace",    "typealias",
  "typedef", "unsigned", "variant", "void",           "_Bool",  "_Complex", "_Imaginary",
  NULL,
};

void
trc_tsdl_append_string (GString *out, const char *text)
{
  const char *control_end = text;

  g_string_append_c (out, '"');

  for (const char *at = text; *at != '\0'; at++)
    {
      if (at >= control_end)
        control_end = at + trc_measure_control (at);

      if (at < control_end)
        g_string_append_printf (out, "\\%03o", (guchar) *at);
      else if (*at == '"' || *at == '\\')
        g_string_append_printf (out, "\\%c", *at);
      else
        g_string_append_c (out, *at);
    }

  g_string_append_c (out, '"');
}

gboolean
trc_tsdl_is_identifier (const char *name)
{
  return *name != '\0' && !g_ascii_isdigit (*name) && !g_strv_contains (keywords, name) &&
         name[strspn (name, WORD_CHARACTERS)] == '\0';
}

static const char *
take_identifier (GHashTable *taken, const char *name)
{
  g_autofree char *plain = g_strcanon (g_strdup (name), WORD_CHARACTERS, '_');
  gboolean is_usable =
      trc_tsdl_is_identifier (plain) && !g_str_has_prefix (plain, TRC_CTF_OWN_PREFIX);
  const char *prefix = is_usable ? "" : "_";
  char *unique = g_strconcat (prefix, plain, NULL);

  for (guint i = g_hash_table_size (taken); g_hash_table_contains (taken, unique); i++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s%s_%u", prefix, plain, i);
    }

  g_hash_table_add (taken, unique);
  return unique;
}

const char *
trc_tsdl_writer_take_name (TrcTsdlWriter *self, const char *name)
{
  return take_identifier (self->taken_names, name);
}

/* A class with several names goes by the first in the alphabet. */
static void
note_name (gpointer name, gpointer field_class, gpointer given_names)
{
  const char *other = g_hash_table_lookup (given_names, field_class);

  if (g_str_has_prefix (name, "enum "))
    name = (char *) name + strlen ("enum ");
  if (other == NULL || strcmp (name, other) < 0)
    g_hash_table_insert (given_names, field_class, name);
}

/* A CTF trace is read the same way again, unless its events must say that they have no time, or
 * where rules have put them. */
static gboolean
needs_signatures (const TrcFileSink *sink, const TrcTrace *trace, const TrcCtfLayout *layout)
{
  const GPtrArray *classes = trace->trace_class->stream_classes;

  for (guint i = 0; i < classes->len && sink->begin_ns != TRC_TIME_NONE; i++)
    if (((const TrcStreamClass *) classes->pdata[i])->clock_class == NULL)
      return TRUE;

  return layout == NULL || sink->settles_events || trc_ctf_own_has_signatures (layout);
}

void
trc_tsdl_writer_init (TrcTsdlWriter *self, TrcFileSink *sink, guint trace_index)
{
  const TrcTrace *trace = sink->traces->pdata[trace_index];
  const TrcCtfLayout *layout = trace->source->format == &trc_ctf_format
                                   ? ((const TrcCtfSource *) trace->source)->plan->layout
                                   : NULL;

  *self = (TrcTsdlWriter){
    .sink = sink,
    .has_signatures = needs_signatures (sink, trace, layout),
    .bounds = trc_ctf_find_bounds (layout),
    .trace = trace,
    .environment = &sink->environments[trace_index],
    .classes = g_string_new (NULL),
    .enumerations =
        g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_tsdl_enumeration_free),
    .declared_enumerations = g_ptr_array_new (),
    .option_names = g_hash_table_new (g_str_hash, g_str_equal),
    .used_streams = g_hash_table_new (NULL, NULL),
    .symbols = g_string_new (NULL),
    .given_names = g_hash_table_new (NULL, NULL),
    .taken_names = trc_ctf_names_new (),
    .has_dynamic = g_hash_table_new (NULL, NULL),
    .noted = g_hash_table_new (NULL, NULL),
    .clocks = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_clock_class_unref),
  };

  g_variant_builder_init (&self->tasks, G_VARIANT_TYPE (TRC_CTF_OWN_TASKS_TYPE));
  g_hash_table_foreach (trace->trace_class->named_field_classes, note_name, self->given_names);
}

void
trc_tsdl_writer_clear (TrcTsdlWriter *self)
{
  GHashTable *tables[] = { self->enumerations, self->option_names, self->used_streams,
                           self->given_names,  self->taken_names,  self->has_dynamic,
                           self->noted,        self->bounds };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    g_hash_table_unref (tables[i]);
  g_ptr_array_unref (self->declared_enumerations);
  g_string_free (self->symbols, TRUE);
  g_string_free (self->classes, TRUE);
  g_ptr_array_unref (self->clocks);
  g_variant_builder_clear (&self->tasks);
}

const TrcClockClass *
trc_tsdl_writer_add_clock (TrcTsdlWriter *self, const TrcClockClass *model)
{
  TrcClockClass *clock = trc_clock_class_new (
      trc_tsdl_writer_take_name (self, model->name != NULL ? model->name : "default"),
      model->origin, model->frequency_hz, model->offset_s, model->offset_cycles);

  g_ptr_array_add (self->clocks, clock);
  return clock;
}

void
trc_tsdl_writer_begin_stream (TrcTsdlWriter *self, guint id, const TrcClockClass *clock)
{
  g_autofree char *time = g_strdup_printf ("integer { size = 64; map = clock.%s.value; }",
                                           clock != NULL ? clock->name : "");
  GString *out = self->classes;

  g_string_append_printf (out, "\nstream {\n  id = %u;\n  event.header := struct {\n    u32 id;\n",
                          id);
  if (clock != NULL)
    g_string_append_printf (out, "    %s timestamp;\n", time);

  g_string_append (
      out, "  };\n"
           "  packet.context := struct {\n"
           "    u64 packet_size; u64 content_size; u64 events_discarded; u64 packet_seq_num;\n");

  if (clock != NULL)
    g_string_append_printf (out, "    %s timestamp_begin;\n    %s timestamp_end;\n", time, time);
}

void
trc_tsdl_writer_declare_signature (TrcTsdlWriter *self)
{
  g_string_append (
      self->classes,
      "    struct {\n"
      "      u16 tag;\n"
      "      u8 is_new;\n"
      "      struct { i64 pid; i64 tid; i32 cpu; u8 has_time; string track; string name; }\n"
      "        meaning[is_new];\n"
      "      u8 lasts;\n"
      "      i64 duration[lasts];\n"
      "      u16 n_links;\n"
      "      struct { u8 type; u64 key; } links[n_links];\n"
      "    } " TRC_CTF_OWN_PREFIX "event;\n");
}

/* The URI that a class has of its own stays, if a reader would give it this role anyway. */
static char *
dup_uri (const TrcTsdlWriter *self, const TrcSinkEvent *event)
{
  const TrcEventClass *event_class = event->event->signature->event_class;
  GVariant *own = trc_attributes_lookup (&event_class->base.attributes, "emf-uri");
  TrcRole usual = { TRC_ROLE_SPAN,
                    trc_ctf_is_kernel_trace (self->trace) ? TRC_MARK_KERNEL : TRC_MARK_PROGRAM };
  g_autofree char *of_usual = trc_ctf_own_describe_role (&usual, FALSE);
  g_autofree char *uri = trc_ctf_own_describe_role (event->role, event_class->is_generic);

  if (!g_str_equal (uri, of_usual))
    return g_steal_pointer (&uri);

  return own != NULL && g_variant_is_of_type (own, G_VARIANT_TYPE_STRING)
             ? g_variant_dup_string (own, NULL)
             : NULL;
}

void
trc_tsdl_writer_begin_event (TrcTsdlWriter *self,
                             guint stream_id,
                             guint id,
                             const TrcSinkEvent *event)
{
  const TrcEventClass *event_class = event->event->signature->event_class;
  g_autofree char *uri = dup_uri (self, event);
  GString *out = self->classes;

  g_string_append (out, "\nevent {\n  name = ");
  trc_tsdl_append_string (out, event_class->name != NULL ? event_class->name : "");
  g_string_append_printf (out, ";\n  id = %u;\n  stream_id = %u;\n", id, stream_id);

  if (event_class->log_level != TRC_LOG_LEVEL_NONE)
    g_string_append_printf (out, "  loglevel = %d;\n", event_class->log_level);

  if (uri != NULL)
    {
      trc_tsdl_append_string (g_string_append (out, "  model.emf.uri = "), uri);
      g_string_append (out, ";\n");
    }
}

static void
print_entry (GString *out, const char *name, GVariant *value)
{
  g_autofree char *text = trc_attribute_dup_text (&(TrcAttribute){ NULL, value });

  g_string_append_printf (out, "  %s = ", name);
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_INT64))
    g_string_append (out, text);
  else
    trc_tsdl_append_string (out, text);
  g_string_append (out, ";\n");
}

static void
print_file_names (const TrcTsdlWriter *self, GString *out)
{
  const GPtrArray *streams = self->trace->streams;
  g_autoptr (GVariant) names = NULL;
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < streams->len; i++)
    g_variant_builder_add_value (
        &builder,
        self->sink->omits_private && !g_hash_table_contains (self->used_streams, streams->pdata[i])
            ? g_variant_new_string ("")
            : trc_attributes_lookup (&((const TrcStream *) streams->pdata[i])->attributes, "file"));

  names = g_variant_ref_sink (g_variant_builder_end (&builder));
  print_entry (out, TRC_CTF_OWN_FILES_KEY, names);
}

static void
print_environment (TrcTsdlWriter *self, GString *out)
{
  g_autoptr (GHashTable) taken = trc_ctf_names_new ();
  g_autoptr (GVariant) tasks = g_variant_ref_sink (g_variant_builder_end (&self->tasks));
  const TrcTrace *trace = self->trace;

  g_string_append_printf (out, "\nenv {\n  " TRC_CTF_OWN_VERSION_KEY " = %d;\n",
                          TRC_CTF_OWN_VERSION);
  if (trace->capture_begin_ns != TRC_TIME_NONE)
    g_string_append_printf (out, "  " TRC_CTF_OWN_BEGIN_KEY " = %" G_GINT64_FORMAT ";\n",
                            trace->capture_begin_ns);
  if (self->sink->base_time_ns != 0 && trc_trace_get_base_time (trace) != TRC_TIME_NONE)
    g_string_append_printf (out, "  " TRC_CTF_OWN_BASE_TIME_KEY " = %" G_GINT64_FORMAT ";\n",
                            self->sink->base_time_ns);
  if (self->sink->is_damaged)
    g_string_append (out, "  " TRC_CTF_OWN_DAMAGED_KEY " = 1;\n");
  if (self->symbols->len > 0)
    {
      trc_tsdl_append_string (g_string_append (out, "  " TRC_CTF_OWN_SYMBOLS_KEY " = "),
                              self->symbols->str);
      g_string_append (out, ";\n");
    }
  if (self->has_signatures)
    g_string_append (out, "  " TRC_CTF_OWN_SIGNATURES_KEY " = 1;\n");
  else
    print_file_names (self, out);
  if (g_variant_n_children (tasks) > 0)
    print_entry (out, TRC_CTF_OWN_TASKS_KEY, tasks);

  for (guint i = 0; i < trc_attributes_get_length (self->environment); i++)
    {
      const TrcAttribute *entry = trc_attributes_get (self->environment, i);

      print_entry (out, take_identifier (taken, entry->name), entry->value);
    }

  g_string_append (out, "};\n");
}

static gboolean
has_absolute_clock (const GPtrArray *traces)
{
  for (guint i = 0; i < traces->len; i++)
    {
      const GPtrArray *classes = ((const TrcTrace *) traces->pdata[i])->trace_class->stream_classes;

      for (guint k = 0; k < classes->len; k++)
        {
          const TrcClockClass *clock = ((const TrcStreamClass *) classes->pdata[k])->clock_class;

          if (clock != NULL && g_strcmp0 (clock->origin, TRC_UNIX_EPOCH) == 0)
            return TRUE;
        }
    }

  return FALSE;
}

/* The output has one time axis, and Babeltrace refuses clocks that claim different origins. */
static void
print_clocks (const TrcTsdlWriter *self, GString *out)
{
  gboolean is_absolute = has_absolute_clock (self->sink->traces);
  gboolean is_alone = self->clocks->len == 1 && self->sink->traces->len == 1;

  for (guint i = 0; i < self->clocks->len; i++)
    {
      const TrcClockClass *clock = self->clocks->pdata[i];

      g_string_append_printf (
          out,
          "\nclock {\n  name = \"%s\";\n  freq = %" G_GUINT64_FORMAT
          ";\n  offset_s = %" G_GINT64_FORMAT ";\n  offset = %" G_GUINT64_FORMAT ";\n",
          clock->name, clock->frequency_hz, clock->offset_s, clock->offset_cycles);
      if (is_absolute)
        g_string_append (out, "  absolute = true;\n");
      else if (is_alone && clock->origin != NULL && g_uuid_string_is_valid (clock->origin))
        g_string_append_printf (out, "  uuid = \"%s\";\n", clock->origin);
      g_string_append (out, "};\n");
    }
}

GString *
trc_tsdl_writer_print (TrcTsdlWriter *self)
{
  GString *out = g_string_new (TRC_TSDL_SIGNATURE "\n");

  for (guint n_bits = 8; n_bits <= 64; n_bits *= 2)
    g_string_append_printf (out,
                            "typealias integer { size = %u; signed = false; } := u%u;\n"
                            "typealias integer { size = %u; signed = true; } := i%u;\n",
                            n_bits, n_bits, n_bits, n_bits);

  g_string_append (out, "\ntrace {\n  major = 1;\n  minor = 8;\n  byte_order = le;\n"
                        "  packet.header := struct { u32 magic; u32 stream_id; "
                        "u64 stream_instance_id; };\n};\n");
  print_environment (self, out);
  print_clocks (self, out);
  trc_tsdl_writer_print_enumerations (self, out);
  return g_string_append (out, self->classes->str);
}
