/* User attributes: a small ordered map on a class, trace or stream. A constant that holds for all
 * events of a class or a recording lives here, and never in the events. */

#pragma once

#include <glib.h>

typedef struct
{
  char *name;
  GVariant *value;
} TrcAttribute;

/* Starts zeroed, and is frozen with its owner. */
typedef struct
{
  GArray *entries;
  gboolean frozen;
} TrcAttributes;

/* Adds or replaces an attribute, and sinks @value if it is floating. @self must not be frozen. */
void trc_attributes_set (TrcAttributes *self, const char *name, GVariant *value);

/* The same for @text, which is not terminated and may be any bytes. */
void
trc_attributes_set_text (TrcAttributes *self, const char *name, const char *text, gsize length);

/* Returns NULL if there is no such attribute. */
GVariant *trc_attributes_lookup (const TrcAttributes *self, const char *name);

guint trc_attributes_get_length (const TrcAttributes *self);
const TrcAttribute *trc_attributes_get (const TrcAttributes *self, guint index);
void trc_attributes_clear (TrcAttributes *self);
