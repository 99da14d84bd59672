/* Finds the traces in a folder and below it. */

#include <glib/gi18n.h>

#include "document/trc-unpack-private.h"
#include "formats/trc-formats.h"

#define MAX_DEPTH 32

#define ATTRIBUTES "standard::name,standard::type,standard::is-symlink"

typedef struct
{
  GFile *folder;
  char *name;
} Link;

typedef struct
{
  TrcUnpacking *unpacking;
  gboolean descends;
  GPtrArray *folder_parts;   /* TrcInput: all files of the folders that are traces. */
  GPtrArray *loose_files;    /* TrcInput: what may be a trace in any other folder. */
  GPtrArray *unknown_names;  /* Of the other files there. */
  GHashTable *trace_folders; /* The names of the folders that are traces. */
  GArray *links;             /* To folders. */
  GHashTable *visited;       /* The ids of folders. */
} Search;

static gboolean
search_folder (Search *self, GFile *folder, const char *name, guint depth, GError **error);

static void
clear_link (gpointer data)
{
  g_object_unref (((Link *) data)->folder);
  g_free (((Link *) data)->name);
}

static void
add_notice (Search *self, const char *name, const char *description)
{
  trc_problems_add_notice (self->unpacking->problems, name, description, TRC_OFFSET_NONE);
}

/* One file or folder that cannot be read is a problem, and only a limit ends the search. */
static gboolean
tolerate (Search *self, const char *name, const GError *fault, GError **error)
{
  if (g_error_matches (fault, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE) ||
      g_error_matches (fault, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_propagate_error (error, g_error_copy (fault));
      return FALSE;
    }

  if (fault != NULL)
    trc_problems_add (self->unpacking->problems, name, fault->message, TRC_OFFSET_NONE, 0);
  return TRUE;
}

static gboolean
visit (Search *self,
       GFile *child,
       GFileInfo *info,
       const char *name,
       guint depth,
       GPtrArray *files,
       GError **error)
{
  GFileType type = g_file_info_get_file_type (info);
  g_autoptr (GError) fault = NULL;

  if (type == G_FILE_TYPE_REGULAR)
    {
      GBytes *bytes = trc_read_file (self->unpacking, child, &fault);

      if (bytes != NULL)
        trc_inputs_add (files, name, bytes);
    }
  else if (type == G_FILE_TYPE_SYMBOLIC_LINK)
    add_notice (self, name, _ ("This link leads nowhere"));
  else if (type != G_FILE_TYPE_DIRECTORY || !self->descends)
    return TRUE;
  else if (g_file_info_get_is_symlink (info))
    g_array_append_vals (self->links, &(Link){ g_object_ref (child), g_strdup (name) }, 1);
  else if (depth < MAX_DEPTH)
    search_folder (self, child, name, depth + 1, &fault);
  else
    g_set_error (&fault, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("This folder lies deeper than the limit of %'d, and was not searched"),
                 MAX_DEPTH);

  return tolerate (self, name, fault, error);
}

static void
report_hidden (Search *self, GFile *file, char *name)
{
  g_autoptr (GBytes) bytes = trc_peek_at_file (g_file_peek_path (file));

  if (bytes != NULL && trc_formats_recognise (&(TrcInput){ name, bytes }) != NULL)
    add_notice (self, name, _ ("This trace was left out, since its name starts with a dot"));
}

static void
sort_out (Search *self, const char *name, const GPtrArray *files)
{
  gboolean is_trace = FALSE;

  for (guint i = 0; i < files->len && !is_trace; i++)
    is_trace = trc_formats_is_folder_part (files->pdata[i]);
  if (is_trace)
    g_hash_table_add (self->trace_folders, g_strdup (name));

  for (guint i = 0; i < files->len; i++)
    {
      const TrcInput *file = files->pdata[i];

      if (is_trace || trc_is_packed (file->bytes) || trc_formats_recognise (file) != NULL)
        trc_inputs_add (is_trace ? self->folder_parts : self->loose_files, file->name,
                        g_bytes_ref (file->bytes));
      else if (g_bytes_get_size (file->bytes) > 0)
        g_ptr_array_add (self->unknown_names, g_strdup (file->name));
    }
}

/* Returns NULL if its file system gives it none. */
static char *
dup_id (Search *self, GFile *folder)
{
  g_autoptr (GFileInfo) info = g_file_query_info (
      folder, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, self->unpacking->cancellable, NULL);

  return info != NULL ? g_file_info_get_attribute_as_string (info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

static gboolean
is_first_visit (Search *self, GFile *folder)
{
  char *id = dup_id (self, folder);

  return id == NULL || g_hash_table_add (self->visited, id);
}

static void
report_left_out (Search *self, const char *name, gboolean has_used_loose_files)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < self->loose_files->len && !has_used_loose_files; i++)
    add_notice (self, ((const TrcInput *) self->loose_files->pdata[i])->name,
                _ ("This file was left out, since the folder holds a CTF or LTT trace; open it by "
                   "its own name"));

  for (guint i = 0; i < self->links->len; i++)
    {
      const Link *link = &g_array_index (self->links, Link, i);
      g_autofree char *id = dup_id (self, link->folder);

      if (id == NULL || !g_hash_table_contains (self->visited, id))
        add_notice (self, link->name, _ ("This link to a folder was not followed"));
    }

  for (guint i = 0; i < self->unknown_names->len; i++)
    if (!trc_is_part_of_any (self->unknown_names->pdata[i], self->trace_folders))
      g_ptr_array_add (names, self->unknown_names->pdata[i]);
  trc_report_unknown_files (self->unpacking->problems, name, names);
}

static gboolean
search_folder (Search *self, GFile *folder, const char *name, guint depth, GError **error)
{
  GCancellable *cancellable = self->unpacking->cancellable;
  g_autoptr (GFileEnumerator) children = NULL;
  g_autoptr (GPtrArray) files = trc_inputs_new ();
  GFileInfo *info = NULL;
  GFile *child;

  if (!is_first_visit (self, folder))
    return TRUE;

  children =
      g_file_enumerate_children (folder, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, cancellable, error);
  while (children != NULL &&
         g_file_enumerator_iterate (children, &info, &child, cancellable, error))
    {
      g_autofree char *path = NULL;

      if (info == NULL)
        {
          sort_out (self, name, files);
          return TRUE;
        }

      path = trc_dup_member_name (name, g_file_info_get_name (info));

      /* This also leaves out the "._NAME" files of macOS. */
      if (*g_file_info_get_name (info) == '.')
        {
          report_hidden (self, child, path);
          continue;
        }

      if (!trc_unpacking_count_member (self->unpacking, path, error) ||
          !visit (self, child, info, path, depth, files, error))
        return FALSE;
    }

  return FALSE;
}

/* Links are a last resort, as one to ".." would bring in the traces next door. Those that are met
 * behind a link are not followed. */
static gboolean
follow_links (Search *self, GError **error)
{
  guint n_links = self->folder_parts->len + self->loose_files->len == 0 ? self->links->len : 0;

  for (guint i = 0; i < n_links; i++)
    {
      Link link = g_array_index (self->links, Link, i);
      g_autoptr (GError) fault = NULL;

      search_folder (self, link.folder, link.name, 0, &fault);
      if (!tolerate (self, link.name, fault, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
trc_search_folder (TrcUnpacking *self,
                   GFile *folder,
                   const char *name,
                   gboolean descends,
                   GPtrArray *members,
                   GError **error)
{
  g_autoptr (GPtrArray) loose_files = trc_inputs_new ();
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) trace_folders =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) unknown_names = g_ptr_array_new_with_free_func (g_free);
  Search search = { self,          descends,      members, loose_files,
                    unknown_names, trace_folders, links,   visited };

  g_array_set_clear_func (links, clear_link);
  if (!search_folder (&search, folder, name, 0, error) || !follow_links (&search, error))
    return FALSE;

  if (members->len + loose_files->len > 0)
    report_left_out (&search, name, members->len == 0);
  if (members->len == 0)
    g_ptr_array_extend_and_steal (members, g_steal_pointer (&loose_files));
  return TRUE;
}
