/* Lists of the files that a folder or archive holds, and their names. */

#include <glib/gi18n.h>

#include "document/trc-unpack-private.h"

#define MAX_LISTED_FILES 20

GPtrArray *
trc_inputs_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
}

void
trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes)
{
  g_ptr_array_add (inputs, trc_input_new (name, bytes));
}

/* Bytes that are not UTF-8 are spelled out, so that names which differ in them stay apart. */
static void
append_escaped (GString *name, const char *text, const char *end)
{
  const char *invalid;

  for (; !g_utf8_validate (text, end - text, &invalid); text = invalid + 1)
    g_string_append_printf (g_string_append_len (name, text, invalid - text), "\\x%02x",
                            (guchar) *invalid);

  g_string_append_len (name, text, end - text);
}

char *
trc_dup_member_name (const char *parent, const char *path)
{
  GString *name = g_string_new (parent);

  for (const char *end; *path != '\0'; path = end + strspn (end, "/"))
    {
      end = path + strcspn (path, "/");
      if (end - path > (*path == '.' ? 1 : 0))
        append_escaped (g_string_append_c (name, '/'), path, end);
    }

  return g_string_free (name, FALSE);
}

gboolean
trc_is_part_of_any (const char *name, GHashTable *folders)
{
  g_autofree char *folder = g_path_get_dirname (name);
  g_autofree char *above = g_path_get_dirname (folder);

  return g_hash_table_contains (folders, folder) ||
         (g_str_has_suffix (folder, "/index") && g_hash_table_contains (folders, above));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

void
trc_report_unknown_files (TrcProblems *problems, const char *name, GPtrArray *names)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *text = NULL;

  if (names->len == 0)
    return;

  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < MIN (names->len, MAX_LISTED_FILES); i++)
    {
      const char *path = names->pdata[i], *slash = strchr (path, '/');

      g_string_append_printf (list, i > 0 ? ", %s" : "%s", slash != NULL ? slash + 1 : path);
    }
  if (names->len > MAX_LISTED_FILES)
    g_string_append (list, ", …");

  /* Translators: %s is a list of files. */
  text = g_strdup_printf (
      ngettext ("%'u file is in no format that Tracery reads, and was left out: %s",
                "%'u files are in no format that Tracery reads, and were left out: %s", names->len),
      names->len, list->str);
  trc_problems_add_notice (problems, name, text, TRC_OFFSET_NONE);
}
