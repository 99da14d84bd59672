/* tar, zip, zstd, xz and bzip2, through libarchive. All members go into one spool, so their names
 * and links never touch the file system. */

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#include "document/trc-spool.h"
#include "document/trc-unpack-private.h"

typedef struct archive Archive;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  char *name;
  gsize offset;
  gsize size;
} Member;

typedef struct
{
  TrcUnpacking *unpacking;
  const TrcInput *input;
  Archive *archive;
  TrcSpool *spool;
  GArray *members;
} Extraction;

static void
clear_member (gpointer data)
{
  g_free (((Member *) data)->name);
}

static Archive *
new_reader (void)
{
  Archive *archive = archive_read_new ();

  archive_read_support_filter_zstd (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_bzip2 (archive);

  /* Not all formats: libarchive takes many JSON files for mtree. */
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip (archive);
  archive_read_support_format_empty (archive);
  archive_read_support_format_raw (archive);
  return archive;
}

static void
report_damage (const Extraction *self)
{
  const char *detail = archive_error_string (self->archive);
  g_autofree char *valid = g_utf8_make_valid (detail != NULL ? detail : _ ("cut off"), -1);
  g_autofree char *description =
      g_strdup_printf (_ ("It could not be unpacked in full: %s"), valid);
  gint64 offset = archive_filter_bytes (self->archive, -1);

  trc_problems_add (self->unpacking->problems, self->input->name, description,
                    offset >= 0 ? (guint64) offset : TRC_OFFSET_NONE, 0);
}

static char *
dup_member_name (const Extraction *self, struct archive_entry *entry)
{
  const char *path = archive_entry_pathname (entry);
  g_autofree char *valid = g_utf8_make_valid (path != NULL ? path : "?", -1);

  if (archive_format (self->archive) == ARCHIVE_FORMAT_RAW)
    return g_strdup (self->input->name);

  return g_strconcat (self->input->name, "/", valid, NULL);
}

static gboolean
extract_member (Extraction *self, struct archive_entry *entry, gboolean *can_go_on, GError **error)
{
  g_autofree char *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  Member member = { .offset = trc_spool_get_size (self->spool) };
  la_ssize_t n_read;

  /* In small reads, since one that fails returns nothing of what it had. */
  while ((n_read = archive_read_data (self->archive, buffer, TRC_UNPACK_BUFFER_SIZE / 16)) > 0)
    {
      if (g_cancellable_set_error_if_cancelled (self->unpacking->cancellable, error) ||
          !trc_spool_write (self->spool, buffer, (gsize) n_read, error))
        return FALSE;
      self->unpacking->progress->done = (guint64) archive_filter_bytes (self->archive, -1);
    }

  if (n_read < 0)
    report_damage (self);
  *can_go_on = n_read != ARCHIVE_FATAL;

  member.name = dup_member_name (self, entry);
  member.size = trc_spool_get_size (self->spool) - member.offset;
  g_array_append_val (self->members, member);
  return TRUE;
}

static gboolean
extract_members (Extraction *self, GError **error)
{
  gboolean can_go_on = TRUE;

  while (can_go_on)
    {
      struct archive_entry *entry;
      int status = archive_read_next_header (self->archive, &entry);
      gboolean is_plain = archive_format (self->archive) == ARCHIVE_FORMAT_RAW &&
                          archive_filter_count (self->archive) == 1;

      if (status == ARCHIVE_EOF || is_plain)
        break;

      /* A warning is about a name in another encoding or the like, and the data is sound. */
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        {
          report_damage (self);
          can_go_on = status == ARCHIVE_RETRY;
          continue;
        }

      if (archive_entry_filetype (entry) != AE_IFREG)
        continue;
      if (self->spool == NULL)
        self->spool = trc_spool_new (error);
      if (self->spool == NULL || !extract_member (self, entry, &can_go_on, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
trc_unpack_archive (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  g_autoptr (Archive) archive = new_reader ();
  g_autoptr (TrcSpool) spool = NULL;
  g_autoptr (GBytes) all = NULL;
  Extraction extraction = { self, input, archive, NULL, members };
  gboolean extracted;

  g_array_set_clear_func (members, clear_member);

  if (g_bytes_get_size (input->bytes) == 0)
    return TRUE;

  if (archive_read_open_memory (archive, g_bytes_get_data (input->bytes, NULL),
                                g_bytes_get_size (input->bytes)) != ARCHIVE_OK)
    {
      report_damage (&extraction);
      return TRUE;
    }

  extracted = extract_members (&extraction, error);
  spool = extraction.spool;
  if (!extracted || spool == NULL)
    return extracted;

  all = trc_spool_map (spool, error);
  for (guint i = 0; all != NULL && i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);

      trc_inputs_add (contents, member->name,
                      g_bytes_new_from_bytes (all, member->offset, member->size));
    }

  return all != NULL;
}
