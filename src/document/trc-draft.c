#include "document/trc-draft.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "document/trc-unpack.h"
#include "formats/trc-formats.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FTS, fts_close)

static char *_Atomic latest_path;

const TrcSinkFormat *const *
trc_draft_get_formats (void)
{
  return trc_formats_get_sinks ();
}

static gboolean
fail_with_errno (GError **error)
{
  int number = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
  return FALSE;
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_EXISTS, reason);
  return FALSE;
}

static FTS *
walk (const char *path, int options)
{
  return fts_open ((char *[]){ (char *) path, NULL }, options | FTS_NOCHDIR, NULL);
}

/* Like realpath(), but the last part need not exist. */
static char *
resolve (const char *path)
{
  char *whole = realpath (path, NULL);
  g_autofree char *trimmed = g_strdup (path);
  g_autofree char *folder = NULL;
  g_autofree char *real_folder = NULL;
  g_autofree char *name = g_path_get_basename (path);

  if (whole != NULL || errno != ENOENT || *path == '\0')
    return whole;

  for (gsize length = strlen (trimmed); length > 1 && trimmed[length - 1] == '/'; length--)
    trimmed[length - 1] = '\0';

  folder = g_path_get_dirname (trimmed);
  real_folder = realpath (folder, NULL);
  return real_folder != NULL ? g_build_filename (real_folder, name, NULL) : NULL;
}

/* Whether @path, which is resolved, is the file or folder @other or lies inside it. */
static gboolean
is_within (const char *path, const struct stat *other)
{
  g_autofree char *parent = g_path_get_dirname (path);
  struct stat status;

  if (stat (path, &status) == 0 && status.st_dev == other->st_dev && status.st_ino == other->st_ino)
    return TRUE;

  return !g_str_equal (parent, path) && is_within (parent, other);
}

/* Links inside an input folder may lead anywhere, so each is followed. */
static gboolean
touches_input (const char *place, GFile *input)
{
  g_autoptr (GFile) folder = trc_find_trace_folder (input);
  g_autoptr (FTS) tree = walk (g_file_peek_path (folder != NULL ? folder : input), FTS_LOGICAL);
  struct stat of_place;
  gboolean exists = stat (place, &of_place) == 0;
  const FTSENT *entry;

  while (tree != NULL && (entry = fts_read (tree)) != NULL)
    {
      g_autofree char *real = NULL;

      if (entry->fts_info != FTS_F && entry->fts_info != FTS_D)
        continue;

      real = exists ? realpath (entry->fts_path, NULL) : NULL;
      if (is_within (place, entry->fts_statp) || (real != NULL && is_within (real, &of_place)))
        return TRUE;
    }

  return FALSE;
}

static gboolean
may_replace (const char *place, const TrcSinkFormat *format, GError **error)
{
  struct stat status;

  if (stat (place, &status) != 0)
    return errno == ENOENT || fail_with_errno (error);

  if (format->wrote_folder == NULL && !S_ISREG (status.st_mode))
    return refuse (error, S_ISDIR (status.st_mode) ? _ ("That is a folder. Name a file.")
                                                   : _ ("That is not a regular file."));
  if (format->wrote_folder != NULL && !S_ISDIR (status.st_mode))
    return refuse (error, _ ("That is a file, and this format is a folder. Choose another name."));
  if (format->wrote_folder != NULL && !format->wrote_folder (place))
    return refuse (error, _ ("That folder holds files that are not from an earlier conversion. "
                             "Choose another name."));

  return access (place, W_OK) == 0 || fail_with_errno (error);
}

static char *
make_name_beside (const char *place)
{
  g_autofree char *folder = g_path_get_dirname (place);

  return g_build_filename (folder, ".tracery-XXXXXX", NULL);
}

static gboolean
make_file (char *pattern)
{
  int fd = g_mkstemp_full (pattern, O_WRONLY | O_CLOEXEC, 0666);

  return fd >= 0 && close (fd) == 0;
}

gboolean
trc_draft_begin (TrcDraft *self,
                 const char *place,
                 const TrcSinkFormat *format,
                 TrcDocument *document,
                 GError **error)
{
  const GPtrArray *parts = trc_document_get_parts (document);
  g_autofree char *path = NULL;
  struct stat old;

  self->is_folder = format->wrote_folder != NULL;
  self->place = resolve (place);
  if (self->place == NULL)
    return fail_with_errno (error);

  for (guint i = 0; i < parts->len; i++)
    {
      GFile *input = ((const TrcPart *) parts->pdata[i])->file;

      if (g_file_peek_path (input) != NULL && touches_input (self->place, input))
        return refuse (error, _ ("That would write over or into the trace itself. Choose another "
                                 "place."));
    }

  if (!may_replace (self->place, format, error))
    return FALSE;

  path = make_name_beside (self->place);
  if (self->is_folder ? g_mkdtemp_full (path, 0777) == NULL : !make_file (path))
    return fail_with_errno (error);

  /* What was private stays so. */
  if (stat (self->place, &old) == 0)
    chmod (path, (old.st_mode & 0777) | (self->is_folder ? S_IRWXU : S_IWUSR));

  latest_path = self->path = g_steal_pointer (&path);
  return TRUE;
}

/* It allocates nothing, for trc_draft_abandon(). @name is relative to the folder @parent. */
static void
remove_tree (int parent, const char *name)
{
  int fd = openat (parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  _Alignas(struct dirent64) char buffer[4096];
  const struct dirent64 *entry;

  for (gssize size; fd >= 0 && (size = getdents64 (fd, buffer, sizeof buffer)) > 0;)
    for (gssize at = 0; at < size; at += entry->d_reclen)
      {
        entry = (const struct dirent64 *) (buffer + at);
        if (!g_str_equal (entry->d_name, ".") && !g_str_equal (entry->d_name, ".."))
          remove_tree (fd, entry->d_name);
      }

  if (fd >= 0)
    close (fd);
  unlinkat (parent, name, fd >= 0 ? AT_REMOVEDIR : 0);
}

static void
forget_path (TrcDraft *self)
{
  atomic_compare_exchange_strong (&latest_path, &(char *){ self->path }, NULL);
  g_clear_pointer (&self->path, g_free);
}

/* Some file systems only now find that they are full. */
static gboolean
sync_tree (const char *path, GError **error)
{
  g_autoptr (FTS) tree = walk (path, FTS_PHYSICAL);
  gboolean is_safe = TRUE;
  const FTSENT *entry;

  while (is_safe && tree != NULL && (entry = fts_read (tree)) != NULL)
    {
      int fd = entry->fts_info == FTS_F ? open (entry->fts_path, O_WRONLY | O_CLOEXEC) : -1;

      if (fd < 0)
        continue;

      is_safe = fsync (fd) == 0 || errno == EINVAL || fail_with_errno (error);
      close (fd);
    }

  return is_safe;
}

/* A folder with files in it cannot be renamed over, so it steps aside first. */
static gboolean
replace_folder (const TrcDraft *self, GError **error)
{
  g_autofree char *aside = make_name_beside (self->place);

  if (g_mkdtemp (aside) == NULL)
    return fail_with_errno (error);

  if (g_rename (self->place, aside) != 0)
    {
      fail_with_errno (error);
      g_rmdir (aside);
      return FALSE;
    }

  if (g_rename (self->path, self->place) != 0)
    {
      fail_with_errno (error);
      g_rename (aside, self->place);
      return FALSE;
    }

  remove_tree (AT_FDCWD, aside);
  return TRUE;
}

gboolean
trc_draft_commit (TrcDraft *self, const TrcSinkFormat *format, GError **error)
{
  /* The place may have changed while the draft was written. */
  if (!sync_tree (self->path, error) || !may_replace (self->place, format, error))
    return FALSE;

  if (self->is_folder && g_file_test (self->place, G_FILE_TEST_IS_DIR)
          ? !replace_folder (self, error)
          : g_rename (self->path, self->place) != 0 && !fail_with_errno (error))
    return FALSE;

  forget_path (self);
  return TRUE;
}

void
trc_draft_clear (TrcDraft *self)
{
  if (self->path != NULL)
    remove_tree (AT_FDCWD, self->path);

  forget_path (self);
  g_clear_pointer (&self->place, g_free);
}

void
trc_draft_abandon (void)
{
  const char *path = latest_path;

  if (path != NULL)
    remove_tree (AT_FDCWD, path);
}
