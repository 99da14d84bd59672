#include "document/trc-content.h"

#include <zlib.h>

#include "base/trc-workers.h"
#include "document/trc-fingerprint.h"
#include "formats/trc-settled.h"

/* Enough to rule out most files at next to no cost. */
#define HEAD_SIZE 256

#define BLOCK_SIZE 4096
#define N_BLOCKS 64
#define MIN_BLOCKS 2

/* How much is summed between two looks at the cancellable. */
#define STEP_SIZE ((gsize) 16 << 20)

typedef struct
{
  GBytes *bytes;
  TrcSettled settled;

  /* The last checksum, from which a longer one goes on. */
  gsize summed_size;
  guint32 sum;
} File;

struct _TrcContent
{
  GArray *files;
  char *prefix;
  TrcLock lock; /* For the sums. */
};

static guint32
add_to_sum (guint32 sum, const File *file, gsize begin, gsize end)
{
  const guint8 *data = g_bytes_get_data (file->bytes, NULL);
  gsize before = MIN (end, file->settled.hole_begin), after = MAX (begin, file->settled.hole_end);

  if (begin < before)
    sum = (guint32) crc32_z (sum, data + begin, before - begin);
  if (after < end)
    sum = (guint32) crc32_z (sum, data + after, end - after);

  return sum;
}

static guint32
sum_head (const File *file, gsize size)
{
  return add_to_sum (0, file, 0, MIN (size, HEAD_SIZE));
}

static guint32
sum_samples (const File *file, gsize size, guint n_files)
{
  gsize n_blocks = MAX (N_BLOCKS / n_files, MIN_BLOCKS);
  guint32 sum = 0;

  if (size <= n_blocks * BLOCK_SIZE)
    return add_to_sum (0, file, 0, size);

  for (guint64 i = 0; i < n_blocks; i++)
    {
      gsize begin = (size - BLOCK_SIZE) * i / (n_blocks - 1);

      sum = add_to_sum (sum, file, begin, begin + BLOCK_SIZE);
    }

  return sum;
}

static void
clear_file (gpointer data)
{
  g_bytes_unref (((File *) data)->bytes);
}

/* What comes and goes in a trace's folder: indexes, and what is exported to it. */
static gboolean
is_incidental (const TrcInput *input)
{
  static const char *const suffixes[] = { ".idx", ".notes", ".png", ".svg", ".csv", ".md" };
  g_autofree char *name = g_path_get_basename (input->name);

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_suffix (name, suffixes[i]))
      return TRUE;

  return *name == '.' || g_bytes_get_size (input->bytes) == 0;
}

GPtrArray *
trc_list_telling_inputs (const GPtrArray *inputs)
{
  GPtrArray *telling = g_ptr_array_new ();

  for (guint i = 0; i < inputs->len; i++)
    if (!is_incidental (inputs->pdata[i]))
      g_ptr_array_add (telling, inputs->pdata[i]);

  /* A trace may have any name, even one of those. */
  if (telling->len == 0)
    g_ptr_array_extend (telling, (GPtrArray *) inputs, NULL, NULL);

  return telling;
}

TrcContent *
trc_content_new (const GPtrArray *inputs)
{
  g_autoptr (GPtrArray) telling = trc_list_telling_inputs (inputs);
  TrcContent *self = g_new0 (TrcContent, 1);
  GString *prefix = g_string_new (NULL);

  trc_lock_init (&self->lock);
  self->files = g_array_new (FALSE, FALSE, sizeof (File));
  g_array_set_clear_func (self->files, clear_file);

  for (guint i = 0; i < telling->len; i++)
    {
      GBytes *bytes = ((const TrcInput *) telling->pdata[i])->bytes;
      File file = { g_bytes_ref (bytes), trc_find_settled_bytes (bytes) };

      g_array_append_val (self->files, file);
      g_string_append_printf (prefix, "%s%" G_GSIZE_FORMAT ":%08x:%08x", i > 0 ? " " : "",
                              file.settled.size, sum_head (&file, file.settled.size),
                              sum_samples (&file, file.settled.size, telling->len));
    }

  self->prefix = g_string_free (prefix, FALSE);
  return self;
}

void
trc_content_free (TrcContent *self)
{
  g_array_unref (self->files);
  g_free (self->prefix);
  trc_lock_clear (&self->lock);
  g_free (self);
}

const char *
trc_content_get_prefix (const TrcContent *self)
{
  return self->prefix;
}

/* Returns how much @prefix covers of each file, or NULL. The files of a folder are in the order of
 * their names, so the earlier ones are found in order among any that have joined them. */
static gsize *
match (const TrcContent *self, const char *prefix)
{
  g_auto (GStrv) entries = g_strsplit (prefix, " ", -1);
  g_autofree gsize *sizes = g_new0 (gsize, self->files->len);
  guint n_entries = g_strv_length (entries), index = 0;

  for (guint i = 0; i < n_entries; i++)
    {
      g_auto (GStrv) parts = g_strsplit (entries[i], ":", 3);
      guint64 size, head, samples;

      if (g_strv_length (parts) != 3 ||
          !g_ascii_string_to_unsigned (parts[0], 10, 1, G_MAXSIZE, &size, NULL) ||
          !g_ascii_string_to_unsigned (parts[1], 16, 0, G_MAXUINT32, &head, NULL) ||
          !g_ascii_string_to_unsigned (parts[2], 16, 0, G_MAXUINT32, &samples, NULL))
        return NULL;

      for (; index < self->files->len; index++)
        {
          const File *file = &g_array_index (self->files, File, index);

          if (size <= g_bytes_get_size (file->bytes) && sum_head (file, size) == head &&
              sum_samples (file, size, n_entries) == samples)
            break;
        }

      if (index == self->files->len)
        return NULL;
      sizes[index++] = size;
    }

  return n_entries > 0 ? g_steal_pointer (&sizes) : NULL;
}

gboolean
trc_content_begins_with (const TrcContent *self, const char *prefix)
{
  g_autofree gsize *sizes = match (self, prefix);

  return sizes != NULL;
}

static guint32
sum_all (File *file, gsize size, GCancellable *cancellable)
{
  if (size < file->summed_size)
    {
      file->summed_size = 0;
      file->sum = 0;
    }

  while (file->summed_size < size && !g_cancellable_is_cancelled (cancellable))
    {
      gsize end = MIN (size, file->summed_size + STEP_SIZE);

      file->sum = add_to_sum (file->sum, file, file->summed_size, end);
      file->summed_size = end;
    }

  return file->sum;
}

char *
trc_content_dup_checksum (TrcContent *self, const char *prefix, GCancellable *cancellable)
{
  TRC_HOLD (&self->lock);
  g_autofree gsize *sizes = match (self, prefix);
  guint32 total = 0;

  if (sizes == NULL)
    return NULL;

  for (guint i = 0; i < self->files->len; i++)
    total += sum_all (&g_array_index (self->files, File, i), sizes[i], cancellable);

  /* The files may have been written over meanwhile. */
  return !g_cancellable_is_cancelled (cancellable) && trc_content_begins_with (self, prefix)
             ? g_strdup_printf ("%08x", total)
             : NULL;
}
