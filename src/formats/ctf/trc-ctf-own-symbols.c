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

void
trc_ctf_own_add_symbols (const TrcSource *source, const TrcStore *store, TrcSymbols *symbols)
{
  GVariant *lines = trc_attributes_lookup (
      &((const TrcCtfSource *) source)->plan->layout->own_entries, TRC_CTF_OWN_SYMBOLS_KEY);
  const char *line, *end;

  if (lines == NULL || !g_variant_is_of_type (lines, G_VARIANT_TYPE_STRING))
    return;

  for (line = g_variant_get_string (lines, NULL); (end = strchr (line, '\n')) != NULL;
       line = end + 1)
    {
      g_autofree char *copy = g_strndup (line, (gsize) (end - line));
      char *rest;
      gint64 pid = g_ascii_strtoll (copy, &rest, 10);
      guint64 address = g_ascii_strtoull (rest, &rest, 16);

      if (*rest == ' ')
        trc_symbols_add_name (symbols, (TrcAddresses){ pid, address, address + 1 }, rest + 1,
                              strlen (rest + 1));
    }
}
