/* Takes the compression off a file. */

#include <glib/gi18n.h>

#include "base/trc-inflate.h"
#include "document/trc-unpack-private.h"

typedef struct
{
  TrcUnpacking *unpacking;
  TrcInflation inflation;
  gsize n_counted;
  GError **error;
} Job;

static gboolean
write_cb (const guint8 *data, gsize size, gpointer user_data)
{
  Job *job = user_data;

  trc_unpacking_advance (job->unpacking, job->inflation.n_read - job->n_counted);
  job->n_counted = job->inflation.n_read;
  return trc_unpacking_write (job->unpacking, data, size, job->error);
}

GBytes *
trc_unpack_compressed (TrcUnpacking *self, const TrcInput *input, GError **error)
{
  Job job = { self,
              { trc_find_compression (input->bytes), g_bytes_get_data (input->bytes, NULL),
                g_bytes_get_size (input->bytes) },
              .error = error };

  trc_inflate (&job.inflation, write_cb, &job);
  if (job.inflation.outcome == TRC_INFLATED_NO_MEMORY)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                         _ ("There is not enough memory to unpack it"));
  if (job.inflation.outcome == TRC_INFLATED_NO_MEMORY ||
      job.inflation.outcome == TRC_INFLATED_STOPPED)
    return NULL;

  trc_problems_add_inflation (self->problems, input->name, &job.inflation, 0);
  return trc_spool_take (self->spool, error);
}
