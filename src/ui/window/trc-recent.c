#include "ui/window/trc-recent.h"

/* The application's name will not do: GTK's chooser lists exported files under it too. */
#define GROUP "tracery-traces"
#define MAX_RECENT 5

void
trc_recent_add (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  char mime_type[] = "application/octet-stream", name[] = "Tracery", command[] = "tracery %u",
       group[] = GROUP;

  if (g_file_is_native (file))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri,
                                 &(GtkRecentData){ .mime_type = mime_type,
                                                   .app_name = name,
                                                   .app_exec = command,
                                                   .groups = (char *[]){ group, NULL } });
}

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

GPtrArray *
trc_recent_list (void)
{
  g_autolist (GtkRecentInfo) items = g_list_sort (
      gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_latest_first);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  for (GList *item = items; item != NULL && files->len < MAX_RECENT; item = item->next)
    if (gtk_recent_info_has_group (item->data, GROUP) && gtk_recent_info_exists (item->data))
      g_ptr_array_add (files, g_file_new_for_uri (gtk_recent_info_get_uri (item->data)));

  return files;
}
