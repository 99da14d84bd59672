#include "document/trc-growing-file.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/trc-mapping.h"
#include "document/trc-writers.h"

/* After this long without growth or a writer, a file is taken to be finished. */
#define QUIET_US G_TIME_SPAN_SECOND

/* The same, where writers cannot be seen. */
#define BLIND_QUIET_US (5 * G_TIME_SPAN_SECOND)

#define PATIENCE_US (30 * G_TIME_SPAN_SECOND)
#define WAIT_STEP_US (20 * G_TIME_SPAN_MILLISECOND)

/* Short enough to leave out the end time in a capture's header, which its writer fills in later. */
#define SAMPLE_SIZE 80

typedef struct
{
  guint8 first[SAMPLE_SIZE];
  guint8 last[SAMPLE_SIZE];
} Samples;

struct _TrcGrowingFile
{
  char *path;
  int fd;
  gsize size;
  Samples samples; /* Of its first @size bytes. */
  gint64 grown_us; /* When it was last seen to have grown, or 0. */
  GBytes *mapping; /* It reaches beyond the end of the file. */
  TrcWriterSearch search;
  _Atomic TrcWriters writers;
};

static Samples
take_samples (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  Samples samples;

  memcpy (samples.first, data, SAMPLE_SIZE);
  memcpy (samples.last, data + size - SAMPLE_SIZE, SAMPLE_SIZE);
  return samples;
}

/* A file that is written anew may be longer than before by the time it is looked at. */
static gboolean
has_same_samples (const TrcGrowingFile *self)
{
  Samples now;

  return pread (self->fd, now.first, SAMPLE_SIZE, 0) == SAMPLE_SIZE &&
         pread (self->fd, now.last, SAMPLE_SIZE, (off_t) (self->size - SAMPLE_SIZE)) ==
             SAMPLE_SIZE &&
         memcmp (&now, &self->samples, sizeof now) == 0;
}

TrcGrowingFile *
trc_growing_file_open (GFile *file, GBytes *bytes)
{
  const char *path = g_file_peek_path (file);
  TrcGrowingFile *self;
  struct stat info;

  if (path == NULL || g_bytes_get_size (bytes) < SAMPLE_SIZE || stat (path, &info) != 0 ||
      !S_ISREG (info.st_mode))
    return NULL;

  self = g_new (TrcGrowingFile, 1);
  *self = (TrcGrowingFile){ g_strdup (path), open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                            g_bytes_get_size (bytes), take_samples (bytes) };
  if (!has_same_samples (self))
    g_clear_pointer (&self, trc_growing_file_free);

  return self;
}

void
trc_growing_file_free (TrcGrowingFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->mapping, g_bytes_unref);
  g_free (self->search.link);
  g_free (self->path);
  g_free (self);
}

GBytes *
trc_growing_file_map (TrcGrowingFile *self, GError **error)
{
  struct stat info, named;
  GBytes *bytes;
  gsize size;

  if (fstat (self->fd, &info) != 0 || (gsize) info.st_size < self->size ||
      !has_same_samples (self) || (self->mapping != NULL && trc_mapping_is_stale (self->mapping)) ||
      (stat (self->path, &named) == 0 &&
       (named.st_ino != info.st_ino || named.st_dev != info.st_dev)))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                           _ ("The file was truncated or replaced, and is no longer followed"));
      return NULL;
    }

  size = (gsize) info.st_size;
  if (self->mapping == NULL || g_bytes_get_size (self->mapping) < size)
    {
      g_clear_pointer (&self->mapping, g_bytes_unref);
      self->mapping = trc_mapping_new (self->fd, 2 * size, error);
      if (self->mapping == NULL)
        return NULL;
    }

  bytes = g_bytes_new_from_bytes (self->mapping, 0, size);
  if (size > self->size)
    {
      self->grown_us = g_get_monotonic_time ();
      self->size = size;
      self->samples = take_samples (bytes);
    }

  return bytes;
}

/* Before it has been seen to grow, only its time tells whether an unseen writer is at work. */
static gboolean
was_just_written (const TrcGrowingFile *self)
{
  struct stat info;

  return fstat (self->fd, &info) == 0 && ABS (g_get_real_time () / G_USEC_PER_SEC - info.st_mtime) <
                                             BLIND_QUIET_US / G_USEC_PER_SEC;
}

gboolean
trc_growing_file_is_growing (TrcGrowingFile *self)
{
  gint64 quiet_us = self->grown_us != 0 ? g_get_monotonic_time () - self->grown_us : G_MAXINT64;

  if (quiet_us < QUIET_US)
    return TRUE;

  self->writers = trc_find_writers (self->fd, &self->search);
  if (self->writers != TRC_WRITERS_UNKNOWN)
    return self->writers == TRC_WRITERS_SOME;

  return self->grown_us != 0 ? quiet_us < BLIND_QUIET_US : was_just_written (self);
}

gboolean
trc_growing_file_hides_writers (TrcGrowingFile *self)
{
  return self->writers == TRC_WRITERS_UNKNOWN;
}

void
trc_wait_for_file (GFile *file, gsize size, GCancellable *cancellable)
{
  const char *path = g_file_peek_path (file);
  gint64 limit_us = g_get_monotonic_time () + PATIENCE_US;
  struct stat info;

  while (path != NULL && (stat (path, &info) != 0 || (gsize) info.st_size < size) &&
         g_get_monotonic_time () < limit_us && !g_cancellable_is_cancelled (cancellable))
    g_usleep (WAIT_STEP_US);
}
