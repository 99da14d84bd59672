#include "formats/kit/trc-parse-error.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

#define MAX_REASON_CHARS 300

gpointer
trc_parse_fail (TrcParsedText *self, gsize offset, const char *format, ...)
{
  g_autofree char *reason = NULL;
  g_autofree char *valid = NULL;
  g_autofree char *shown = NULL;
  gsize line = 1, column = 1;
  va_list arguments;

  if (self->error != NULL)
    return NULL;

  for (gsize at = 0; at < MIN (offset, self->length); at++)
    {
      gboolean continues_character = (self->text[at] & 0xc0) == 0x80;

      line += self->text[at] == '\n';
      column = self->text[at] == '\n' ? 1 : column + !continues_character;
    }

  va_start (arguments, format);
  reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  valid = g_utf8_make_valid (reason, -1);
  shown = trc_text_to_line (valid, MAX_REASON_CHARS);

  /* Translators: %s says what is wrong there. */
  g_set_error (&self->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("Line %zu, column %zu: %s"),
               line, column, shown);
  return NULL;
}
