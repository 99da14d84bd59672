#include "analysis/trc-unnamed.h"

#include <glib/gi18n.h>

#include "base/trc-debug-files.h"
#include "base/trc-text.h"

#define MAX_LISTED 3u
#define MAX_NAME_CHARS 60

char *
trc_list_unnamed_libraries (const TrcUnnamedLibrary *libraries, guint length)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_more = length - MIN (length, MAX_LISTED);

  for (guint i = 0; i < length - n_more; i++)
    {
      g_autofree char *name =
          trc_text_to_line (trc_path_get_name (libraries[i].path), MAX_NAME_CHARS);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
    }

  if (n_more == 0)
    return g_strdup (names->str);

  /* Translators: a list of libraries, and how many are left out of it. */
  return g_strdup_printf (ngettext ("%s and %u more library", "%s and %u more libraries", n_more),
                          names->str, n_more);
}

char *
trc_describe_unnamed (const TrcStackSamples *samples)
{
  g_autofree char *names = trc_list_unnamed_libraries (samples->unnamed, samples->n_unnamed);
  guint n_damaged = samples->n_damaged_symbols;

  if (n_damaged > 0)
    return g_strdup_printf (
        ngettext ("%'u line of the trace’s symbols is damaged, so function names may be missing",
                  "%'u lines of the trace’s symbols are damaged, so function names may be missing",
                  n_damaged),
        n_damaged);

  /* Translators: %s is a list of programs and libraries. */
  return samples->n_unnamed > 0 ? g_strdup_printf (_ ("Function names are missing for %s"), names)
                                : NULL;
}

GArray *
trc_list_downloadable (const TrcStackSamples *samples)
{
  GArray *libraries = g_array_new (FALSE, FALSE, sizeof (TrcUnnamedLibrary));

  for (guint i = 0; i < samples->n_unnamed; i++)
    if (samples->unnamed[i].build_id != NULL && trc_is_build_id (samples->unnamed[i].build_id))
      g_array_append_vals (libraries, &samples->unnamed[i], 1);

  return libraries;
}
