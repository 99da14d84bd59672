/* The functions of the addresses in a written trace's stack samples, as lines of "pid address
 * name".
 */

#include "formats/ctf/trc-ctf-own.h"

void
trc_ctf_own_append_symbol (GString *lines, gint64 pid, guint64 address, const char *name)
{
  g_autofree char *one_line = g_strdelimit (g_strdup (name), "\n", ' ');

  g_string_append_printf (lines, "%" G_GINT64_FORMAT " %" G_GINT64_MODIFIER "x %s\n", pid, address,
                          one_line);
}

GVariant *
trc_ctf_own_read_symbols (const char *lines)
{
  GVariantBuilder symbols;
  const char *end;

  g_variant_builder_init (&symbols, G_VARIANT_TYPE (TRC_TRACE_SYMBOLS_TYPE));
  for (const char *line = lines; (end = strchr (line, '\n')) != NULL; line = end + 1)
    {
      g_autofree char *copy = g_strndup (line, (gsize) (end - line));
      char *rest;
      gint64 pid = g_ascii_strtoll (copy, &rest, 10);
      guint64 address = g_ascii_strtoull (rest, &rest, 16);

      if (*rest == ' ')
        g_variant_builder_add (&symbols, "(xts)", pid, address, rest + 1);
    }

  return g_variant_ref_sink (g_variant_builder_end (&symbols));
}
