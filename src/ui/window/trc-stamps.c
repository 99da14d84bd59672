#include "ui/window/trc-stamps.h"

#include <sys/stat.h>

#include "document/trc-unpack.h"

typedef struct
{
  guint part;
  char *path;
  struct stat info; /* Zeros if it was gone. */
} Stamp;

struct _TrcStamps
{
  GArray *stamps;
  GPtrArray *files;
  GPtrArray *folders;
  GPtrArray *roots; /* By part: its file, or the folder that this stands for. */
  gint64 loaded_us;
  gint64 taken_us;
  gboolean is_followed;
  gboolean was_growing;
};

typedef struct
{
  TrcStamps *stamps;
  guint part;
  GHashTable *trace_names;
  GCancellable *cancellable;
} Search;

static void
clear_stamp (gpointer stamp)
{
  g_free (((Stamp *) stamp)->path);
}

static gboolean
add_stamp (const Search *search, GFile *file)
{
  Stamp stamp = { search->part };

  if (stat (g_file_peek_path (file), &stamp.info) == 0 && !S_ISREG (stamp.info.st_mode))
    return FALSE;

  stamp.path = g_file_get_path (file);
  g_array_append_val (search->stamps->stamps, stamp);
  return TRUE;
}

/* A folder may hold much besides traces, such as the log of a program that still runs. A trace is
 * named by its path from the folder that was opened. */
static void
add_folder (const Search *search, GFile *folder, const char *name, gboolean is_of_trace)
{
  g_autoptr (GFileEnumerator) children =
      g_file_enumerate_children (folder, "standard::name,standard::type",
                                 G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, search->cancellable, NULL);
  gboolean has_stamps = FALSE;
  GFileInfo *info;
  GFile *child;

  while (children != NULL &&
         g_file_enumerator_iterate (children, &info, &child, search->cancellable, NULL) &&
         info != NULL)
    {
      g_autofree char *child_name = trc_dup_display_name (child);
      g_autofree char *path = g_strconcat (name, "/", child_name, NULL);
      gboolean counts = is_of_trace || g_hash_table_contains (search->trace_names, path);

      if (*child_name == '.')
        continue;

      if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY)
        add_folder (search, child, path, counts);
      else if (counts)
        has_stamps |= add_stamp (search, child);
    }

  if (has_stamps)
    g_ptr_array_add (search->stamps->folders, g_object_ref (folder));
}

static void
add_part (TrcStamps *self, TrcDocument *document, guint index, GCancellable *cancellable)
{
  const TrcPart *part = trc_document_get_parts (document)->pdata[index];
  TrcSource **sources =
      (TrcSource **) trc_document_get_model (document)->marks.store->sources->pdata +
      part->first_source;
  g_autoptr (GHashTable) trace_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GFile) parent = g_file_get_parent (part->file);
  g_autofree char *parent_name = parent != NULL ? trc_dup_display_name (parent) : NULL;
  g_autofree char *name = NULL;
  Search search = { self, index, trace_names, cancellable };
  GFile *root = part->file;

  for (guint i = 0; i < part->n_sources; i++)
    g_hash_table_add (trace_names, sources[i]->trace->name);

  /* One file of a trace may have been picked in place of its folder. */
  if (sources[0]->format->open_folders != NULL &&
      g_strcmp0 (sources[0]->trace->name, parent_name) == 0 &&
      g_file_query_file_type (root, G_FILE_QUERY_INFO_NONE, cancellable) == G_FILE_TYPE_REGULAR)
    root = parent;

  g_ptr_array_add (self->roots, g_object_ref (root));
  name = trc_dup_display_name (root);
  if (g_file_peek_path (root) == NULL)
    return;

  if (g_file_test (g_file_peek_path (root), G_FILE_TEST_IS_DIR))
    add_folder (&search, root, name, g_hash_table_contains (trace_names, name));
  else if (!add_stamp (&search, root))
    return;

  g_ptr_array_add (self->files, g_object_ref (root));
}

TrcStamps *
trc_stamps_take (TrcDocument *document, gint64 loaded_us, GCancellable *cancellable)
{
  TrcStamps *self = g_atomic_rc_box_new0 (TrcStamps);

  self->stamps = g_array_new (FALSE, FALSE, sizeof (Stamp));
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  self->folders = g_ptr_array_new_with_free_func (g_object_unref);
  self->roots = g_ptr_array_new_with_free_func (g_object_unref);
  self->is_followed = trc_document_get_follower (document) != NULL;
  self->was_growing = trc_document_is_growing (document);
  g_array_set_clear_func (self->stamps, clear_stamp);

  for (guint i = 0; i < trc_document_get_parts (document)->len; i++)
    add_part (self, document, i, cancellable);

  self->loaded_us = loaded_us;
  self->taken_us = g_get_real_time ();
  return self;
}

TrcStamps *
trc_stamps_ref (TrcStamps *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcStamps *self = data;

  g_array_unref (self->stamps);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->folders);
  g_ptr_array_unref (self->roots);
}

void
trc_stamps_unref (TrcStamps *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

const GPtrArray *
trc_stamps_get_files (const TrcStamps *self)
{
  return self->files;
}

const GPtrArray *
trc_stamps_get_folders (const TrcStamps *self)
{
  return self->folders;
}

static gint64
get_written_us (const struct stat *info)
{
  return info->st_mtim.tv_sec * G_USEC_PER_SEC + info->st_mtim.tv_nsec / 1000;
}

static TrcChange
check_stamp (const TrcStamps *self, const Stamp *stamp)
{
  const struct stat *then = &stamp->info;
  gint64 written_us = get_written_us (then);
  struct stat now;

  if (stat (stamp->path, &now) != 0)
    return g_file_query_exists (self->roots->pdata[stamp->part], NULL) ? TRC_CHANGE_REPLACED
                                                                       : TRC_CHANGE_GONE;
  if (now.st_dev != then->st_dev || now.st_ino != then->st_ino)
    return TRC_CHANGE_REPLACED;

  /* The follower finds out whether such a file is still the same. */
  if (self->is_followed && (self->was_growing || now.st_size > then->st_size))
    return TRC_CHANGE_NONE;

  return now.st_size != then->st_size || get_written_us (&now) != written_us ||
                 (!self->is_followed && written_us > self->loaded_us &&
                  written_us <= self->taken_us)
             ? TRC_CHANGE_REWRITTEN
             : TRC_CHANGE_NONE;
}

TrcChange
trc_stamps_check (const TrcStamps *self, guint *part)
{
  TrcChange gravest = TRC_CHANGE_NONE;

  for (guint i = 0; i < self->stamps->len && gravest != TRC_CHANGE_REWRITTEN; i++)
    {
      const Stamp *stamp = &g_array_index (self->stamps, Stamp, i);
      TrcChange change = check_stamp (self, stamp);

      if (change > gravest)
        {
          gravest = change;
          *part = stamp->part;
        }
    }

  return gravest;
}
