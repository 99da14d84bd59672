#include "base/trc-text.h"

#include <math.h>

#include "base/trc-controls.h"

char *
trc_text_to_line (const char *text, gsize max_chars)
{
  GString *line = g_string_new (NULL);

  for (; *text != '\0' && max_chars > 0; text = g_utf8_next_char (text), max_chars--)
    {
      gunichar c = g_utf8_get_char (text);

      if (c == '\n')
        c = 0x21b5;
      else if (c == '\t')
        c = ' ';
      else if (trc_measure_control (text) > 0)
        c = trc_picture_control (c);

      g_string_append_unichar (line, c);
    }

  if (*text != '\0')
    g_string_append (line, "…");

  return g_string_free (line, FALSE);
}

char *
trc_format_count (guint64 count)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, count);
}

char *
trc_format_quantity (double value, const char *unit)
{
  g_autofree char *number = NULL;
  double size = fabs (value);

  if (g_strcmp0 (unit, "B") == 0 && value >= 0 && value < 1e18)
    return g_format_size ((guint64) value);

  if (g_strcmp0 (unit, "kHz") == 0 && size >= 1000)
    return size >= 1e6 ? trc_format_quantity (value / 1e6, "GHz")
                       : trc_format_quantity (value / 1000, "MHz");

  if (size < 1e15 && (size >= 1000 || value == floor (value)))
    number = g_strdup_printf ("%'.0f", value);
  else
    number = g_strdup_printf ("%.*g", size >= 100 ? 4 : 3, value);

  return unit != NULL ? g_strdup_printf ("%s\xc2\xa0%s", number, unit) : g_steal_pointer (&number);
}
