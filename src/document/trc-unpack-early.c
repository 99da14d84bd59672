/* Unpacks a compressed file on a thread of its own, so that it can be read meanwhile. */

#include "base/trc-inflate.h"
#include "document/trc-unpack-private.h"

/* More than any format looks at to recognise a file. */
#define BEGINNING_SIZE ((gsize) 8 << 20)

typedef struct
{
  TrcUnpacking *unpacking;
  GFile *file;
  const char *name;
  GPtrArray *inputs;
  GError **error;
} Job;

static void *
unpack (void *data)
{
  Job *job = data;

  job->inputs = trc_unpacking_run (job->unpacking, job->file, job->name, job->error);
  trc_arrival_end (job->unpacking->arrival);
  return NULL;
}

static gboolean
is_compressed (GFile *file)
{
  g_autoptr (GBytes) bytes = trc_peek_at_file (g_file_peek_path (file));

  return bytes != NULL && trc_find_compression (bytes) != TRC_UNCOMPRESSED;
}

GPtrArray *
trc_unpacking_run_beside (TrcUnpacking *self,
                          GFile *file,
                          const char *name,
                          const TrcEarlyReader *reader,
                          GError **error)
{
  g_auto (TrcArrival) arrival = TRC_ARRIVAL_INIT;
  TrcUnpacking own = *self;
  Job job = { &own, file, name, .error = error };
  pthread_t thread;

  own.arrival = &arrival;
  if (!is_compressed (file) || pthread_create (&thread, NULL, unpack, &job) != 0)
    return trc_unpacking_run (self, file, name, error);

  if (trc_arrival_wait (&arrival, BEGINNING_SIZE) >= BEGINNING_SIZE)
    {
      g_autoptr (GBytes) beginning = g_bytes_new_from_bytes (arrival.room, 0, BEGINNING_SIZE);

      if (!trc_is_packed (beginning))
        reader->func (&(TrcInput){ (char *) name, beginning }, &arrival, reader->user_data);
    }

  pthread_join (thread, NULL);
  return job.inputs;
}
