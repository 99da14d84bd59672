#include "ui/window/trc-file-states.h"

#include <sys/stat.h>

#include "document/trc-unpack.h"

typedef struct
{
  guint part;
  char *path;
  struct stat info; /* Zeros if it was gone. */
} FileState;

struct _TrcFileStates
{
  GArray *states;
  GPtrArray *files;
  GPtrArray *folders;
  GPtrArray *roots; /* For each part, its file or its trace's folder. */
  gint64 loaded_us;
  gint64 taken_us;
  gboolean is_followed;
  gboolean was_growing;
};

typedef struct
{
  TrcFileStates *file_states;
  guint part;
  GHashTable *trace_names;
  GCancellable *cancellable;
} Search;

static void
clear_state (gpointer state)
{
  g_free (((FileState *) state)->path);
}

static gboolean
add_state (const Search *search, GFile *file)
{
  FileState state = { search->part };

  if (stat (g_file_peek_path (file), &state.info) == 0 && !S_ISREG (state.info.st_mode))
    return FALSE;

  state.path = g_file_get_path (file);
  g_array_append_val (search->file_states->states, state);
  return TRUE;
}

/* Adds only the files that belong to a trace: a folder may also hold others that change, such as
 * the log of a running program. @name is the path from the folder that was opened, which is how
 * traces are named. */
static void
add_folder (const Search *search, GFile *folder, const char *name, gboolean is_in_trace)
{
  g_autoptr (GFileEnumerator) children =
      g_file_enumerate_children (folder, "standard::name,standard::type",
                                 G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, search->cancellable, NULL);
  gboolean has_trace_files = FALSE;
  GFileInfo *info;
  GFile *child;

  while (children != NULL &&
         g_file_enumerator_iterate (children, &info, &child, search->cancellable, NULL) &&
         info != NULL)
    {
      g_autofree char *child_name = trc_dup_display_name (child);
      g_autofree char *path = g_strconcat (name, "/", child_name, NULL);
      gboolean counts = is_in_trace || g_hash_table_contains (search->trace_names, path);

      if (*child_name == '.')
        continue;

      if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY)
        add_folder (search, child, path, counts);
      else if (counts)
        has_trace_files |= add_state (search, child);
    }

  if (has_trace_files)
    g_ptr_array_add (search->file_states->folders, g_object_ref (folder));
}

static void
add_part (TrcFileStates *self, TrcDocument *document, guint index, GCancellable *cancellable)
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
  else if (!add_state (&search, root))
    return;

  g_ptr_array_add (self->files, g_object_ref (root));
}

TrcFileStates *
trc_file_states_take (TrcDocument *document, gint64 loaded_us, GCancellable *cancellable)
{
  TrcFileStates *self = g_atomic_rc_box_new0 (TrcFileStates);

  self->states = g_array_new (FALSE, FALSE, sizeof (FileState));
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  self->folders = g_ptr_array_new_with_free_func (g_object_unref);
  self->roots = g_ptr_array_new_with_free_func (g_object_unref);
  self->is_followed = trc_document_get_follower (document) != NULL;
  self->was_growing = trc_document_is_growing (document);
  g_array_set_clear_func (self->states, clear_state);

  for (guint i = 0; i < trc_document_get_parts (document)->len; i++)
    add_part (self, document, i, cancellable);

  self->loaded_us = loaded_us;
  self->taken_us = g_get_real_time ();
  return self;
}

TrcFileStates *
trc_file_states_ref (TrcFileStates *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcFileStates *self = data;

  g_array_unref (self->states);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->folders);
  g_ptr_array_unref (self->roots);
}

void
trc_file_states_unref (TrcFileStates *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

const GPtrArray *
trc_file_states_get_files (const TrcFileStates *self)
{
  return self->files;
}

const GPtrArray *
trc_file_states_get_folders (const TrcFileStates *self)
{
  return self->folders;
}

static gint64
get_written_us (const struct stat *info)
{
  return info->st_mtim.tv_sec * G_USEC_PER_SEC + info->st_mtim.tv_nsec / 1000;
}

static TrcFileChange
check_state (const TrcFileStates *self, const FileState *state)
{
  const struct stat *then = &state->info;
  gint64 written_us = get_written_us (then);
  struct stat now;

  if (stat (state->path, &now) != 0)
    return g_file_query_exists (self->roots->pdata[state->part], NULL) ? TRC_FILE_REPLACED
                                                                       : TRC_FILE_GONE;
  if (now.st_dev != then->st_dev || now.st_ino != then->st_ino)
    return TRC_FILE_REPLACED;

  /* A followed file is expected to grow. The follower itself notices if it is rewritten. */
  if (self->is_followed && (self->was_growing || now.st_size > then->st_size))
    return TRC_FILE_UNCHANGED;

  return now.st_size != then->st_size || get_written_us (&now) != written_us ||
                 (!self->is_followed && written_us > self->loaded_us &&
                  written_us <= self->taken_us)
             ? TRC_FILE_REWRITTEN
             : TRC_FILE_UNCHANGED;
}

TrcFileChange
trc_file_states_check (const TrcFileStates *self, guint *part)
{
  TrcFileChange worst = TRC_FILE_UNCHANGED;

  for (guint i = 0; i < self->states->len && worst != TRC_FILE_REWRITTEN; i++)
    {
      const FileState *state = &g_array_index (self->states, FileState, i);
      TrcFileChange change = check_state (self, state);

      if (change > worst)
        {
          worst = change;
          *part = state->part;
        }
    }

  return worst;
}
