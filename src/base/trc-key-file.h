#pragma once

#include <glib.h>

/* Fails if the value ends in a lone backslash. Call it before reading a string: GLib 2.74 sets its
 * error twice, and warns, if such a value has another bad escape too. */
gboolean
trc_key_file_check_end (GKeyFile *file, const char *group, const char *key, GError **error);
