#include "formats/sysprof/trc-sysprof-dbus.h"

#define FIXED_HEADER_SIZE 16

/* Sysprof's header has constants for these, but its monitor writes a GBusType. */
const char *const trc_sysprof_bus_names[TRC_SYSPROF_N_BUSES] = { "unknown", "system", "session",
                                                                 "other" };

GDBusMessage *
trc_dbus_message_parse (TrcCaptureBytes bytes)
{
  g_autoptr (GDBusMessage) self =
      bytes.length >= FIXED_HEADER_SIZE
          ? g_dbus_message_new_from_blob ((guchar *) bytes.data, bytes.length,
                                          G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING, NULL)
          : NULL;
  GVariant *serial =
      self != NULL ? g_dbus_message_get_header (self, G_DBUS_MESSAGE_HEADER_FIELD_REPLY_SERIAL)
                   : NULL;

  /* Older versions of GLib do not check the types of all fields. */
  return serial == NULL || g_variant_is_of_type (serial, G_VARIANT_TYPE_UINT32)
             ? g_steal_pointer (&self)
             : NULL;
}

const char *
trc_dbus_message_get_text (GDBusMessage *self, GDBusMessageHeaderField field)
{
  GVariant *value = g_dbus_message_get_header (self, field);

  return value != NULL && (g_variant_is_of_type (value, G_VARIANT_TYPE_STRING) ||
                           g_variant_is_of_type (value, G_VARIANT_TYPE_OBJECT_PATH))
             ? g_variant_get_string (value, NULL)
             : "";
}

const char *
trc_dbus_message_get_type_name (GDBusMessage *self)
{
  static const char *const names[] = { "unknown", "call", "reply", "error", "signal" };
  guint type = g_dbus_message_get_message_type (self);

  return names[type < G_N_ELEMENTS (names) ? type : 0];
}

char *
trc_dbus_message_dup_name (GDBusMessage *self)
{
  const char *interface = trc_dbus_message_get_text (self, G_DBUS_MESSAGE_HEADER_FIELD_INTERFACE);
  const char *member = trc_dbus_message_get_text (self, G_DBUS_MESSAGE_HEADER_FIELD_MEMBER);
  const char *error = trc_dbus_message_get_text (self, G_DBUS_MESSAGE_HEADER_FIELD_ERROR_NAME);

  if (*member != '\0')
    return g_strconcat (interface, *interface != '\0' ? "." : "", member, NULL);

  return g_strdup (*error != '\0' ? error : trc_dbus_message_get_type_name (self));
}

char *
trc_dbus_message_dup_body (GDBusMessage *self)
{
  GVariant *body = g_dbus_message_get_body (self);
  g_autofree char *text = body != NULL ? g_variant_print (body, FALSE) : NULL;

  if (text == NULL || g_utf8_strlen (text, -1) <= TRC_DBUS_MAX_BODY_CHARS)
    return g_steal_pointer (&text);

  *g_utf8_offset_to_pointer (text, TRC_DBUS_MAX_BODY_CHARS) = '\0';
  return g_strconcat (text, "…", NULL);
}

static char *
name_call (GDBusMessage *self, guint bus, GDBusMessageHeaderField caller, guint32 serial)
{
  return g_strdup_printf ("%s %s #%u", trc_sysprof_bus_names[bus],
                          trc_dbus_message_get_text (self, caller), serial);
}

char *
trc_dbus_message_dup_awaited (GDBusMessage *self, guint bus)
{
  if (g_dbus_message_get_message_type (self) != G_DBUS_MESSAGE_TYPE_METHOD_CALL ||
      (g_dbus_message_get_flags (self) & G_DBUS_MESSAGE_FLAGS_NO_REPLY_EXPECTED) != 0)
    return NULL;

  return name_call (self, bus, G_DBUS_MESSAGE_HEADER_FIELD_SENDER,
                    g_dbus_message_get_serial (self));
}

char *
trc_dbus_message_dup_answered (GDBusMessage *self, guint bus)
{
  GDBusMessageType type = g_dbus_message_get_message_type (self);

  if (type != G_DBUS_MESSAGE_TYPE_METHOD_RETURN && type != G_DBUS_MESSAGE_TYPE_ERROR)
    return NULL;

  return name_call (self, bus, G_DBUS_MESSAGE_HEADER_FIELD_DESTINATION,
                    g_dbus_message_get_reply_serial (self));
}
