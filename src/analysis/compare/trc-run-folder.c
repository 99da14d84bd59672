#include "analysis/compare/trc-run-folder.h"

#include <glib/gi18n.h>

#include "document/trc-unpack.h"

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (g_file_peek_path (*(GFile *const *) a), g_file_peek_path (*(GFile *const *) b));
}

static gboolean
may_be_run (const char *name)
{
  return *name != '.' && !g_str_has_suffix (name, ".md") && !g_str_has_prefix (name, "README");
}

static gboolean
add_runs (GPtrArray *runs, GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, G_FILE_ATTRIBUTE_STANDARD_NAME, G_FILE_QUERY_INFO_NONE, cancellable, error);
  GFileInfo *info;
  GFile *child;

  while (children != NULL &&
         g_file_enumerator_iterate (children, &info, &child, cancellable, error))
    {
      g_autoptr (GFile) whole = NULL;

      if (info == NULL && runs->len == 0)
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                             _ ("The folder holds no runs"));
      if (info == NULL)
        return runs->len > 0;
      if (!may_be_run (g_file_info_get_name (info)))
        continue;

      whole = g_file_peek_path (child) != NULL ? trc_find_trace_folder (child) : NULL;
      if (whole != NULL)
        {
          g_set_error_literal (
              error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
              _ ("The folder is one trace; choose a folder with a trace for each run"));
          return FALSE;
        }

      g_ptr_array_add (runs, g_object_ref (child));
    }

  return FALSE;
}

GPtrArray *
trc_list_runs (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *name = trc_dup_display_name (folder);

  if (!add_runs (runs, folder, cancellable, error))
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  g_ptr_array_sort (runs, compare_files);
  return g_steal_pointer (&runs);
}
