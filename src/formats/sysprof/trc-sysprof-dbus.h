/* The messages in a capture's D-Bus frames. */

#pragma once

#include <gio/gio.h>

#include "capture/trc-capture-frame.h"

#define TRC_SYSPROF_N_BUSES 4
#define TRC_DBUS_MAX_BODY_CHARS 16384

extern const char *const trc_sysprof_bus_names[TRC_SYSPROF_N_BUSES];

/* Returns NULL if the message is damaged or missing. */
GDBusMessage *trc_dbus_message_parse (TrcCaptureBytes bytes);

/* A field of the header, or "". */
const char *trc_dbus_message_get_text (GDBusMessage *self, GDBusMessageHeaderField field);
const char *trc_dbus_message_get_type_name (GDBusMessage *self);

/* Its interface and member, or its error, or else its type. */
char *trc_dbus_message_dup_name (GDBusMessage *self);

/* Its arguments in GVariant's text format, or NULL if it has none. */
char *trc_dbus_message_dup_body (GDBusMessage *self);

/* A call is known by its bus, its sender and its serial. These name the call that waits for a
 * reply, and the one that a reply or error answers. They return NULL for any other message. */
char *trc_dbus_message_dup_awaited (GDBusMessage *self, guint bus);
char *trc_dbus_message_dup_answered (GDBusMessage *self, guint bus);
