#include "document/trc-fingerprint.h"

#define BLOCK_SIZE 4096

/* The files of a folder share the blocks, but each gives its first and its last. */
#define N_BLOCKS 64
#define MIN_BLOCKS 2

static char *
dup_digest (GBytes *bytes, gsize n_blocks)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  gsize size;
  const guchar *data = g_bytes_get_data (bytes, &size);
  guint64 stored_size = GUINT64_TO_LE (size);

  g_checksum_update (checksum, (const guchar *) &stored_size, sizeof stored_size);

  if (size <= n_blocks * BLOCK_SIZE)
    g_checksum_update (checksum, data, (gssize) size);
  else
    for (guint64 i = 0; i < n_blocks; i++)
      g_checksum_update (checksum, data + (size - BLOCK_SIZE) * i / (n_blocks - 1), BLOCK_SIZE);

  return g_strdup (g_checksum_get_string (checksum));
}

static int
compare_digests (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
trc_dup_fingerprint (const GPtrArray *inputs)
{
  g_autoptr (GPtrArray) telling = trc_list_telling_inputs (inputs);
  g_autoptr (GPtrArray) digests = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < telling->len; i++)
    g_ptr_array_add (digests, dup_digest (((const TrcInput *) telling->pdata[i])->bytes,
                                          MAX (N_BLOCKS / telling->len, MIN_BLOCKS)));

  g_ptr_array_sort (digests, compare_digests);
  for (guint i = 0; i < digests->len; i++)
    g_checksum_update (checksum, digests->pdata[i], -1);

  return g_strndup (g_checksum_get_string (checksum), TRC_FINGERPRINT_LENGTH);
}

void
trc_part_identify (TrcPart *self, const GPtrArray *inputs)
{
  g_free (self->fingerprint);
  self->fingerprint = trc_dup_fingerprint (inputs);
  g_clear_pointer (&self->content, trc_content_free);
  self->content = trc_content_new (inputs);
}
