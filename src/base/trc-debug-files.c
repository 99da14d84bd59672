#include "base/trc-debug-files.h"

#include "base/trc-workers.h"

#define SYSTEM_FOLDER "/usr/lib/debug"
#define BY_ID_FOLDER ".build-id"
#define MAX_BUILD_ID_LENGTH 128

struct _TrcDebugFiles
{
  char **folders;
  GHashTable *by_name; /* Arrays of paths. Both are NULL until the folders have been read. */
  GHashTable *by_build_id;
};

static TrcLock folders_lock = PTHREAD_MUTEX_INITIALIZER;
static GPtrArray *user_folders;

void
trc_add_symbol_folder (const char *path)
{
  g_autofree char *folder = g_canonicalize_filename (path, NULL);
  TRC_HOLD (&folders_lock);

  if (user_folders == NULL)
    user_folders = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  if (!g_ptr_array_find_with_equal_func (user_folders, folder, g_str_equal, NULL))
    g_ptr_array_add (user_folders, g_steal_pointer (&folder));
}

guint
trc_count_symbol_folders (void)
{
  TRC_HOLD (&folders_lock);

  return user_folders != NULL ? user_folders->len : 0;
}

gboolean
trc_is_build_id (const char *text)
{
  gsize length = strspn (text, "0123456789abcdef");

  return text[length] == '\0' && length >= 4 && length <= MAX_BUILD_ID_LENGTH && length % 2 == 0;
}

TrcDebugFiles *
trc_debug_files_new (void)
{
  TrcDebugFiles *self = g_new0 (TrcDebugFiles, 1);
  TRC_HOLD (&folders_lock);

  self->folders =
      user_folders != NULL ? g_strdupv ((char **) user_folders->pdata) : g_new0 (char *, 1);
  return self;
}

void
trc_debug_files_free (TrcDebugFiles *self)
{
  g_strfreev (self->folders);
  g_clear_pointer (&self->by_name, g_hash_table_unref);
  g_clear_pointer (&self->by_build_id, g_hash_table_unref);
  g_free (self);
}

static void
add_to_index (GHashTable *index, const char *key, const char *path)
{
  if (!g_hash_table_contains (index, key))
    g_hash_table_insert (index, g_strdup (key), g_ptr_array_new_with_free_func (g_free));

  g_ptr_array_add (g_hash_table_lookup (index, key), g_strdup (path));
}

static void
read_folder (TrcDebugFiles *self, const char *folder, guint depth, guint *n_entries)
{
  g_autoptr (GDir) entries =
      depth < TRC_MAX_SYMBOL_FOLDER_DEPTH ? g_dir_open (folder, 0, NULL) : NULL;
  const char *name;

  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL &&
         (*n_entries)++ < TRC_MAX_SYMBOL_FOLDER_ENTRIES)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autoptr (TrcElf) file = trc_elf_open (path, 0);

      if (file != NULL)
        {
          add_to_index (self->by_name, name, path);
          add_to_index (self->by_build_id, trc_elf_get_build_id (file), path);
        }
      else if (!g_str_equal (name, BY_ID_FOLDER) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        {
          read_folder (self, path, depth + 1, n_entries);
        }
    }
}

static void
read_folders (TrcDebugFiles *self)
{
  if (self->by_name != NULL)
    return;

  self->by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->by_build_id = g_hash_table_new_similar (self->by_name);
  for (char **folder = self->folders; *folder != NULL; folder++)
    read_folder (self, *folder, 0, &(guint){ 0 });
}

static void
add_indexed (GPtrArray *paths, GHashTable *index, const char *key)
{
  const GPtrArray *found = g_hash_table_lookup (index, key);

  for (guint i = 0; found != NULL && i < found->len; i++)
    g_ptr_array_add (paths, g_strdup (found->pdata[i]));
}

static void
add_by_id (GPtrArray *paths, const char *folder, const char *build_id)
{
  char *program = g_strdup_printf ("%s/" BY_ID_FOLDER "/%.2s/%s", folder, build_id, build_id + 2);

  g_ptr_array_add (paths, g_strconcat (program, ".debug", NULL));
  g_ptr_array_add (paths, program);
}

/* libdebuginfod cannot be asked for what it has without its asking the servers for the rest. */
static char *
dup_download_folder (void)
{
  const char *chosen = g_getenv ("DEBUGINFOD_CACHE_PATH");
  g_autofree char *old = g_build_filename (g_get_home_dir (), ".debuginfod_client_cache", NULL);

  if (chosen != NULL)
    return g_canonicalize_filename (chosen, NULL);
  if (g_file_test (old, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&old);

  return g_build_filename (g_get_user_cache_dir (), "debuginfod_client", NULL);
}

GPtrArray *
trc_debug_files_list (TrcDebugFiles *self, const char *path, const char *build_id, const char *link)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  read_folders (self);

  if (trc_is_build_id (build_id))
    {
      g_autofree char *downloads = dup_download_folder ();

      add_indexed (paths, self->by_build_id, build_id);
      for (char **folder = self->folders; *folder != NULL; folder++)
        add_by_id (paths, *folder, build_id);
      add_by_id (paths, SYSTEM_FOLDER, build_id);
      g_ptr_array_add (paths, g_build_filename (downloads, build_id, "debuginfo", NULL));
      g_ptr_array_add (paths, g_build_filename (downloads, build_id, "executable", NULL));
    }

  if (g_path_is_absolute (link))
    {
      g_ptr_array_add (paths, g_strdup (link));
    }
  else if (*link != '\0')
    {
      g_autofree char *folder = g_path_get_dirname (path);

      add_indexed (paths, self->by_name, link);
      g_ptr_array_add (paths, g_build_filename (folder, link, NULL));
      g_ptr_array_add (paths, g_build_filename (folder, ".debug", link, NULL));
      g_ptr_array_add (paths, g_build_filename (SYSTEM_FOLDER, folder, link, NULL));
    }

  return paths;
}

GPtrArray *
trc_debug_files_list_namesakes (TrcDebugFiles *self, const char *path)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_path_get_basename (path);

  read_folders (self);
  add_indexed (paths, self->by_name, name);
  return paths;
}
