/* tar and zip, through libarchive. A member becomes a slice of the archive or of the spool, so its
 * name and its links never touch the file system. */

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <locale.h>

#include "base/trc-inflate.h"
#include "document/trc-unpack-private.h"

#define MAX_REOPENINGS 100
#define TAR_BLOCK_SIZE 512
#define TAR_MAGIC_OFFSET 257

typedef struct archive Archive;
typedef struct archive_entry Entry;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  TrcUnpacking *unpacking;
  const TrcInput *input;
  Archive *archive;
  GPtrArray *members;
  GHashTable *by_name; /* The TrcInput of @members. */
  gsize n_read;        /* Of the archive. */
  gsize n_unshared;    /* So many more of its bytes can be handed out before some are twice. */
  guint n_headers;
  guint n_reopenings;
  gboolean is_in_damage; /* Damage has been reported, and no sound header has come since. */
} Extraction;

typedef struct
{
  const void *data;
  size_t size;
  la_int64_t offset;
} Block;

static gboolean
has_text_at (GBytes *bytes, gsize offset, const char *text)
{
  const char *found = g_bytes_get_region (bytes, 1, offset, strlen (text));

  return found != NULL && memcmp (found, text, strlen (text)) == 0;
}

gboolean
trc_has_archive_magic (GBytes *bytes)
{
  return has_text_at (bytes, 0, "PK\3\4") || has_text_at (bytes, TAR_MAGIC_OFFSET, "ustar");
}

/* Returns NULL if @bytes is no archive. */
static Archive *
open_archive (GBytes *bytes)
{
  g_autoptr (Archive) archive = NULL;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  /* Zeros would pass for the end of a tar file, and all of them be searched for the next. */
  if (size == 0 || data[0] == '\0')
    return NULL;

  /* Not all formats: libarchive takes many JSON files for mtree. */
  archive = archive_read_new ();
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip (archive);

  /* Zeros in a member whose header is damaged would otherwise end the archive. */
  archive_read_set_options (archive, "tar:read_concatenated_archives");

  return archive_read_open_memory (archive, data, size) == ARCHIVE_OK ? g_steal_pointer (&archive)
                                                                      : NULL;
}

static void
note_position (Extraction *self)
{
  gsize position = (gsize) MAX (archive_filter_bytes (self->archive, -1), 0);

  /* A zip file is read from its end first, so positions are only taken after a header. */
  if (position > self->n_read)
    {
      trc_unpacking_advance (self->unpacking, position - self->n_read);
      self->n_read = position;
    }
}

static void
report_damage (Extraction *self, const char *name, const char *detail)
{
  g_autofree char *valid = NULL;
  g_autofree char *description = NULL;

  if (self->is_in_damage)
    return;

  valid = detail != NULL ? g_strstrip (g_utf8_make_valid (detail, -1)) : NULL;
  /* Translators: "it" is an archive; %s is the reason. */
  description = valid != NULL ? g_strdup_printf (_ ("It could not be unpacked in full: %s"), valid)
                              : g_strdup (_ ("It could not be unpacked in full: cut off"));
  trc_problems_add (self->unpacking->problems, name, description,
                    name == self->input->name ? self->n_read : TRC_OFFSET_NONE, 0);
  self->is_in_damage = TRUE;
}

/* Returns FALSE at the end of the member, where @block has only an offset: that of the end. */
static gboolean
read_block (Extraction *self, const char *name, Block *block)
{
  int status;

  *block = (Block){ 0 };
  status = archive_read_data_block (self->archive, &block->data, &block->size, &block->offset);
  note_position (self);

  /* A wrong checksum is a warning that comes with the last block. */
  if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
    report_damage (self, name, archive_error_string (self->archive));
  if (status == ARCHIVE_OK || (status == ARCHIVE_WARN && block->size > 0))
    return TRUE;

  *block = (Block){ .offset = status == ARCHIVE_EOF ? block->offset : 0 };
  return FALSE;
}

/* Bytes that are not copied cost nothing, until links or overlapping members repeat them. */
static GBytes *
share (Extraction *self, GBytes *bytes, gsize offset, gsize size, GError **error)
{
  gsize n_free = MIN (size, self->n_unshared);

  self->n_unshared -= n_free;
  return trc_unpacking_count_size (self->unpacking, size - n_free, error)
             ? g_bytes_new_from_bytes (bytes, offset, size)
             : NULL;
}

/* What lies between the blocks of a sparse member is zeros. */
static gboolean
write_block (Extraction *self, const Block *block, guint64 *n_written, GError **error)
{
  guint64 gap = block->offset > (gint64) *n_written ? (guint64) block->offset - *n_written : 0;

  *n_written += gap + block->size;
  return trc_unpacking_write (self->unpacking, NULL, gap, error) &&
         trc_unpacking_write (self->unpacking, block->data, block->size, error);
}

static GBytes *
read_member (Extraction *self, Entry *entry, const char *name, GError **error)
{
  gsize size;
  const char *start = g_bytes_get_data (self->input->bytes, &size);
  guint64 n_written = 0;
  Block first, block;
  gboolean has_more = read_block (self, name, &first);
  gsize place = (guintptr) first.data - (guintptr) start;

  /* A member that is stored as it is comes as one block, which points into the archive. */
  if (has_more && first.offset == 0 && place < size)
    {
      has_more = read_block (self, name, &block);
      if (!has_more && block.offset <= (gint64) first.size)
        return share (self, self->input->bytes, place, first.size, error);
      if (!write_block (self, &first, &n_written, error))
        return NULL;
    }
  else
    block = first;

  for (; write_block (self, &block, &n_written, error); has_more = read_block (self, name, &block))
    if (!has_more || trc_unpacking_has_enough (self->unpacking, n_written,
                                               (double) n_written /
                                                   (double) MAX (archive_entry_size (entry), 1)))
      return trc_spool_take (self->unpacking->spool, error);

  return NULL;
}

/* Takes over @bytes. Of two members with one name the later counts, as it does for tar. */
static void
add_member (Extraction *self, const char *name, GBytes *bytes)
{
  TrcInput *member = g_hash_table_lookup (self->by_name, name);

  if (member != NULL)
    {
      g_bytes_unref (member->bytes);
      member->bytes = bytes;
      return;
    }

  member = trc_input_new (name, bytes);
  g_ptr_array_add (self->members, member);
  g_hash_table_insert (self->by_name, member->name, member);
}

/* macOS adds a "._NAME" for each file, which holds its attributes. */
static gboolean
is_apple_double (const char *name)
{
  const char *slash = strrchr (name, '/');

  return slash != NULL && g_str_has_prefix (slash, "/._");
}

static const TrcInput *
find_link_target (const Extraction *self, Entry *entry)
{
  const char *path = archive_entry_hardlink (entry);
  g_autofree char *name = path != NULL ? trc_dup_member_name (self->input->name, path) : NULL;

  return name != NULL ? g_hash_table_lookup (self->by_name, name) : NULL;
}

static gboolean
extract_entry (Extraction *self, Entry *entry, GError **error)
{
  const char *path = archive_entry_pathname (entry);
  g_autofree char *name = trc_dup_member_name (self->input->name, path != NULL ? path : "?");
  const TrcInput *target = find_link_target (self, entry);
  GBytes *bytes;

  if (!trc_unpacking_count_member (self->unpacking, name, error))
    return FALSE;
  if (is_apple_double (name))
    return TRUE;

  if (target == NULL &&
      (archive_entry_hardlink (entry) != NULL || archive_entry_filetype (entry) == AE_IFLNK))
    {
      trc_problems_add_notice (self->unpacking->problems, name,
                               _ ("This link in an archive was not followed"), TRC_OFFSET_NONE);
      return TRUE;
    }

  if (target == NULL && archive_entry_filetype (entry) != AE_IFREG)
    return TRUE;

  bytes = target != NULL ? share (self, target->bytes, 0, g_bytes_get_size (target->bytes), error)
                         : read_member (self, entry, name, error);
  if (bytes != NULL)
    add_member (self, name, bytes);

  return bytes != NULL;
}

/* libarchive does not miss the blocks of zeros that end a tar file. */
static gboolean
is_cut_between_members (const Extraction *self)
{
  return (archive_format (self->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
         g_bytes_get_size (self->input->bytes) < self->n_read + TAR_BLOCK_SIZE;
}

/* After a zip member that does not inflate, libarchive 3.8 reads no further. */
static gboolean
reopen (Extraction *self)
{
  if ((archive_format (self->archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP ||
      !self->is_in_damage || self->n_reopenings++ == MAX_REOPENINGS)
    return FALSE;

  archive_read_free (self->archive);
  self->archive = open_archive (self->input->bytes);
  for (guint i = 0; i < self->n_headers; i++)
    {
      Entry *entry;

      if (self->archive == NULL ||
          archive_read_next_header (self->archive, &entry) == ARCHIVE_FATAL)
        return FALSE;
    }

  return self->archive != NULL;
}

static gboolean
extract_entries (Extraction *self, GError **error)
{
  Entry *entry;
  int status;

  while ((status = archive_read_next_header (self->archive, &entry)) != ARCHIVE_EOF)
    {
      self->n_headers += status != ARCHIVE_FATAL;

      /* A warning is about a name in another encoding or the like, and the data is sound. */
      if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        {
          self->is_in_damage = FALSE;
          note_position (self);
          if (!extract_entry (self, entry, error))
            return FALSE;
          continue;
        }

      report_damage (self, self->input->name, archive_error_string (self->archive));
      if (status == ARCHIVE_FATAL && !reopen (self))
        return TRUE;

      /* A tar file is searched for its next header block by block, and a zip file has a list. */
      if (status == ARCHIVE_RETRY
              ? g_cancellable_set_error_if_cancelled (self->unpacking->cancellable, error)
              : !trc_unpacking_count_member (self->unpacking, "", error))
        return FALSE;
    }

  if (is_cut_between_members (self))
    report_damage (self, self->input->name, NULL);
  return TRUE;
}

/* libarchive gives names in the encoding of the locale, and drops those that it cannot hold. */
static gboolean
extract_in_utf8 (Extraction *self, GError **error)
{
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0);
  locale_t previous = uselocale (utf8);
  gboolean is_done = extract_entries (self, error);

  uselocale (previous);
  if (utf8 != (locale_t) 0)
    freelocale (utf8);
  return is_done;
}

gboolean
trc_unpack_archive (TrcUnpacking *self, const TrcInput *input, GPtrArray *members, GError **error)
{
  g_autoptr (Archive) archive = open_archive (input->bytes);
  g_autoptr (GHashTable) by_name = NULL;
  gsize size = g_bytes_get_size (input->bytes);
  Extraction extraction;
  gboolean is_done;

  if (archive == NULL)
    return TRUE;
  if (!trc_unpacking_check_layers (self, error))
    return FALSE;

  by_name = g_hash_table_new (g_str_hash, g_str_equal);
  trc_progress_begin_stage (self->progress, TRC_STAGE_UNPACKING, size);
  extraction =
      (Extraction){ self, input, g_steal_pointer (&archive), members, by_name, .n_unshared = size };
  is_done = extract_in_utf8 (&extraction, error);
  archive_read_free (extraction.archive);
  return is_done;
}

gboolean
trc_is_packed (GBytes *bytes)
{
  return trc_find_compression (bytes) != TRC_UNCOMPRESSED || trc_has_archive_magic (bytes) ||
         trc_is_utf16 (bytes);
}
