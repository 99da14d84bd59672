#include "document/stored/trc-record-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

static GTree *
read_records (const TrcRecordKind *kind,
              const char *path,
              GBytes **contents,
              GError **damage,
              GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (GTree) records = NULL;
  gsize length;
  char *text;

  if (g_file_get_contents (path, &text, &length, &fault))
    {
      *contents = g_bytes_new_take (text, length);
      records = trc_records_parse (kind, text, length, &fault);
    }
  else if (g_error_matches (fault, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
           g_error_matches (fault, G_FILE_ERROR, G_FILE_ERROR_NOTDIR))
    return trc_records_new (kind);

  if (records == NULL || g_error_matches (fault, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_NEWER))
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return NULL;
    }

  *damage = g_steal_pointer (&fault);
  return g_steal_pointer (&records);
}

GTree *
trc_record_file_read (const TrcRecordKind *kind, const char *path, GError **damage, GError **error)
{
  g_autoptr (GBytes) contents = NULL;

  return read_records (kind, path, &contents, damage, error);
}

static gboolean
save (const char *path, GBytes *contents, GError **error)
{
  return g_file_set_contents_full (
      path, g_bytes_get_data (contents, NULL), (gssize) g_bytes_get_size (contents),
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

/* The copy is named after its content, so it never replaces a different one. */
static gboolean
keep_aside (const char *path, GBytes *contents, GError **damage, GError **error)
{
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, contents);
  g_autofree char *aside = g_strdup_printf ("%s.damaged-%.12s", path, digest);
  g_autofree char *name = g_filename_display_basename (aside);
  /* Translators: "it" is a damaged file. */
  g_autofree char *remark = g_strdup_printf (_ ("It is kept as “%s”."), name);

  if (!save (aside, contents, error))
    return FALSE;

  g_prefix_error (damage, "%s ", remark);
  return TRUE;
}

static GTree *
update (const TrcRecordKind *kind,
        const char *path,
        GTree *changes,
        GError **damage,
        GError **error)
{
  g_autoptr (GBytes) before = NULL;
  g_autoptr (GBytes) after = NULL;
  g_autoptr (GTree) records = read_records (kind, path, &before, damage, error);

  if (records == NULL || (*damage != NULL && !keep_aside (path, before, damage, error)))
    return NULL;

  trc_records_apply (records, changes);
  after = trc_records_serialize (kind, records);
  return save (path, after, error) ? g_steal_pointer (&records) : NULL;
}

/* The file itself is replaced by each write, so it cannot carry the lock. Returns -1 on failure. */
static int
lock_folder (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, ".lock", NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0
               ? open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
               : -1;

  /* On a file system without locks, saving is still better than not saving. */
  while (fd >= 0 && flock (fd, LOCK_EX) != 0 && errno == EINTR)
    continue;

  return fd;
}

GTree *
trc_record_file_update (const TrcRecordKind *kind,
                        const char *path,
                        GTree *changes,
                        GError **damage,
                        GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_filename_display_name (folder);
  int lock = lock_folder (folder);
  int code = errno;
  GTree *records;

  if (lock < 0)
    {
      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "%s: %s", name,
                   g_strerror (code));
      return NULL;
    }

  records = update (kind, path, changes, damage, error);
  close (lock);
  return records;
}
