#include "formats/chrome-json/trc-chrome-limits.h"

#include <glib/gi18n.h>

G_GNUC_PRINTF (4, 5)
static void
report (TrcChromeScanner *scanner, const char *at, gsize n_lost, const char *format, ...)
{
  g_autofree char *description = NULL;
  va_list arguments;

  va_start (arguments, format);
  description = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  trc_chrome_report (scanner, description, at, n_lost);
}

void
trc_chrome_check_size (TrcChromeScanner *scanner, const char *at, const char *end)
{
  TrcJsonReader reader = { at + 1, end };
  gssize n_values = 0;

  G_STATIC_ASSERT (TRC_CHROME_MAX_VALUES <= TRC_CHROME_MAX_STRING);

  if (G_LIKELY (end - at <= TRC_CHROME_MAX_VALUES))
    return;

  /* The event is known to be sound, so its tokens can be counted without following the nesting. */
  for (char next = trc_json_peek_past_commas (&reader); next != '\0';
       next = trc_json_peek_past_commas (&reader))
    {
      TrcJsonValue value;

      if (strchr ("{}[]:", next) != NULL)
        {
          /* A colon shows that what was last counted is a key. */
          n_values += (next == '{' || next == '[') - (next == ':');
          reader.at++;
          continue;
        }

      if (!trc_json_read_value (&reader, &value, FALSE, 0))
        break;

      n_values++;
      if (value.length > TRC_CHROME_MAX_STRING)
        report (scanner, at, value.length - TRC_CHROME_MAX_STRING,
                _ ("A string is longer than the limit of %'d MiB, and was shortened"),
                TRC_CHROME_MAX_STRING_MIB);
    }

  if (n_values > TRC_CHROME_MAX_VALUES)
    report (scanner, at, 0,
            _ ("An event has more values than the limit of %'d; the rest are left out"),
            TRC_CHROME_MAX_VALUES);
}

gboolean
trc_chrome_check_counter (TrcChromeScanner *scanner,
                          const char *at,
                          gsize name_length,
                          gsize n_values)
{
  if (name_length > TRC_CHROME_MAX_COUNTER_NAME)
    report (scanner, at, 0,
            ngettext (
                "A counter’s name is longer than the limit of %'d byte; its event is only listed",
                "A counter’s name is longer than the limit of %'d bytes; its event is only listed",
                TRC_CHROME_MAX_COUNTER_NAME),
            TRC_CHROME_MAX_COUNTER_NAME);
  else if (n_values > TRC_CHROME_MAX_COUNTER_VALUES)
    report (scanner, at, 0,
            _ ("A counter event has more values than the limit of %'d, and is only listed"),
            TRC_CHROME_MAX_COUNTER_VALUES);
  else
    return TRUE;

  return FALSE;
}

void
trc_chrome_report_depth (TrcChromeScanner *scanner, const char *at, gsize n_lost)
{
  report (scanner, at, n_lost, _ ("Some text nests deeper than the limit of %'d, and was skipped"),
          TRC_JSON_MAX_DEPTH);
}
