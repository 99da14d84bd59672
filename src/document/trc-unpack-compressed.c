/* Takes the compression off a file. */

#include <glib/gi18n.h>

#include "base/trc-inflate.h"
#include "document/trc-unpack-private.h"

typedef struct
{
  TrcUnpacking *unpacking;
  TrcInflation inflation;
  gsize n_counted;
  guint64 n_written;
  gboolean has_enough;
  TrcArrival *arrival; /* Or NULL. */
  GError **error;
} Job;

static void
announce (const Job *job)
{
  if (job->arrival != NULL)
    trc_arrival_advance (job->arrival, trc_spool_get_end (job->unpacking->spool));
}

static gboolean
write_cb (const guint8 *data, gsize size, gpointer user_data)
{
  Job *job = user_data;

  trc_unpacking_advance (job->unpacking, job->inflation.n_read - job->n_counted);
  job->n_counted = job->inflation.n_read;
  if (!trc_unpacking_write (job->unpacking, data, size, job->error))
    return FALSE;

  announce (job);
  job->n_written += size;
  job->has_enough = trc_unpacking_has_enough (
      job->unpacking, job->n_written, (double) job->n_counted / (double) job->inflation.size);
  return !job->has_enough;
}

GBytes *
trc_unpack_compressed (TrcUnpacking *self, const TrcInput *input, GError **error)
{
  Job job = { self,
              { trc_find_compression (input->bytes), g_bytes_get_data (input->bytes, NULL),
                g_bytes_get_size (input->bytes), .allows_long_window = TRUE },
              .error = error };
  GBytes *bytes;

  if (self->arrival != NULL && self->n_layers == 0 && self->unpacked_size == 0)
    {
      self->arrival->room = trc_spool_map_ahead (
          self->spool, (gsize) MIN (trc_get_disk_inflation_limit (job.inflation.size), G_MAXSIZE));
      job.arrival = self->arrival->room != NULL ? self->arrival : NULL;
    }

  trc_inflate (&job.inflation, write_cb, &job);
  if (job.has_enough)
    return trc_spool_take (self->spool, error);

  if (job.inflation.outcome == TRC_INFLATED_NO_MEMORY)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                         _ ("There is not enough memory to unpack it"));
  if (job.inflation.outcome == TRC_INFLATED_NO_MEMORY ||
      job.inflation.outcome == TRC_INFLATED_STOPPED)
    return NULL;

  trc_problems_add_inflation (self->problems, input->name, &job.inflation, 0);
  bytes = trc_spool_take (self->spool, error);
  announce (&job);
  return bytes;
}
