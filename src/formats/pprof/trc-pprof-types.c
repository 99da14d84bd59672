/* What the values of a sample measure. */

#include "formats/pprof/trc-pprof-private.h"

#define MAX_NAME_LENGTH 200

enum
{
  TYPE = 1,
  UNIT
};

static const struct
{
  const char *name;
  const char *base;
  gint64 factor;
} units[] = {
  { "nanoseconds", TRC_SAMPLE_VALUE_NS, 1 },
  { "ns", TRC_SAMPLE_VALUE_NS, 1 },
  { "microseconds", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_US },
  { "us", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_US },
  { "milliseconds", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_MS },
  { "ms", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_MS },
  { "seconds", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_S },
  { "s", TRC_SAMPLE_VALUE_NS, TRC_NS_PER_S },
  { "bytes", TRC_SAMPLE_VALUE_BYTES, 1 },
  { "byte", TRC_SAMPLE_VALUE_BYTES, 1 },
  { "kilobytes", TRC_SAMPLE_VALUE_BYTES, 1 << 10 },
  { "kb", TRC_SAMPLE_VALUE_BYTES, 1 << 10 },
  { "megabytes", TRC_SAMPLE_VALUE_BYTES, 1 << 20 },
  { "mb", TRC_SAMPLE_VALUE_BYTES, 1 << 20 },
};

static char *
dup_word (const TrcPprofSource *self, TrcWire type, guint32 number)
{
  TrcChars text = trc_chars_clip (trc_pprof_get_string (self, trc_wire_find (type, number).value),
                                  MAX_NAME_LENGTH);

  return g_utf8_make_valid (text.begin, (gssize) trc_chars_length (text));
}

static gboolean
is_taken (const TrcPprofSource *self, const TrcFieldClass *values, const char *name)
{
  for (guint i = 0; i < self->n_types; i++)
    if (g_str_equal (name, g_array_index (values->members, TrcMemberClass, i).name))
      return TRUE;

  return FALSE;
}

/* It becomes a step in the path of a field, so it has no dots and is the only one of its name. */
static char *
dup_member_name (const TrcPprofSource *self, TrcWire type, const TrcFieldClass *values)
{
  g_autofree char *word = g_strdelimit (dup_word (self, type, TYPE), ".", '_');
  GString *name = g_string_new (*word != '\0' ? word : "value");

  while (is_taken (self, values, name->str))
    g_string_append_c (name, '_');

  return g_string_free (name, FALSE);
}

static void
add_type (TrcPprofSource *self, TrcWire type, TrcFieldClass *values)
{
  g_autofree char *name = dup_member_name (self, type, values);
  g_autofree char *stated_unit = dup_word (self, type, UNIT);
  TrcFieldClass *value = trc_field_class_new (TRC_FIELD_SIGNED);
  const char *unit = stated_unit;

  self->factors[self->n_types] = 1;
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (stated_unit, units[i].name) == 0)
      {
        unit = units[i].base;
        self->factors[self->n_types] = units[i].factor;
      }

  if (*unit != '\0' && !g_str_equal (unit, "count"))
    trc_attributes_set_text (&value->attributes, "unit", unit, strlen (unit));
  trc_field_class_add_member (values, name, value);
  self->n_types++;
}

/* Returns the index of the default type. */
static guint
add_types (TrcPprofSource *self, TrcFieldClass *values)
{
  TrcChars wanted =
      trc_pprof_get_string (self, trc_wire_find (self->file, TRC_PPROF_DEFAULT_SAMPLE_TYPE).value);
  TrcWire rest = self->file;
  int chosen = -1;

  for (TrcWireField field; self->n_types < TRC_MAX_SAMPLE_TYPES && trc_wire_next (&rest, &field);)
    if (field.number == TRC_PPROF_SAMPLE_TYPE && field.type == TRC_WIRE_BYTES)
      {
        g_autofree char *name = dup_word (self, field.bytes, TYPE);

        if (*name != '\0' && trc_chars_equals (wanted, name))
          chosen = (int) self->n_types;
        add_type (self, field.bytes, values);
      }

  /* The file has changed since it was recognised. */
  if (self->n_types == 0)
    add_type (self, TRC_WIRE_ABSENT, values);

  return chosen >= 0 ? (guint) chosen : self->n_types - 1;
}

static TrcFieldClass *
new_payload_class (TrcFieldClass *values, gboolean has_period)
{
  TrcFieldClass *payload = trc_field_class_new (TRC_FIELD_STRUCTURE);

  trc_field_class_add_member (payload, TRC_SAMPLE_VALUES_KEY, values);
  trc_field_class_add_member (payload, "labels", trc_field_class_new (TRC_FIELD_DYNAMIC));
  trc_field_class_add_member (
      payload, "locations",
      trc_field_class_new_container (TRC_FIELD_ARRAY, trc_field_class_new (TRC_FIELD_UNSIGNED)));
  if (has_period)
    trc_field_class_add_member (payload, "period_ns", trc_field_class_new (TRC_FIELD_SIGNED));
  return payload;
}

void
trc_pprof_add_sample_class (TrcPprofSource *self, TrcStreamClass *stream_class)
{
  TrcFieldClass *values = trc_field_class_new (TRC_FIELD_STRUCTURE);
  guint chosen = add_types (self, values);
  const TrcMemberClass *types = (const TrcMemberClass *) values->members->data;

  self->unit = trc_sample_value_get_unit (&types[chosen]);
  self->weight_path = g_strconcat (TRC_SAMPLE_VALUES_KEY ".", types[chosen].name, NULL);
  self->time_type = -1;
  for (guint i = 0; i < self->n_types && self->unit == TRC_UNIT_SAMPLES; i++)
    if (trc_sample_value_is_running_time (&types[i]) && (self->time_type < 0 || i == chosen))
      self->time_type = (int) i;

  trc_event_class_set_scope (
      trc_stream_class_add_event_class (stream_class, 0, types[chosen].name, TRC_LOG_LEVEL_NONE),
      TRC_SCOPE_PAYLOAD, new_payload_class (values, self->time_type >= 0));
}
