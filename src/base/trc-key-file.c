#include "base/trc-key-file.h"

#include <glib/gi18n.h>

gboolean
trc_key_file_check_end (GKeyFile *file, const char *group, const char *key, GError **error)
{
  g_autofree char *value = g_key_file_get_value (file, group, key, NULL);
  gboolean is_escaping = FALSE;

  for (const char *at = value; at != NULL && *at != '\0'; at++)
    is_escaping = !is_escaping && *at == '\\';

  if (is_escaping)
    g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE,
                 /* Translators: %s is a key in a file. */
                 _ ("“%s” ends in a lone backslash"), key);

  return !is_escaping;
}
