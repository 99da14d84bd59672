/* A query with references to all that it reads, so that a worker can run it. */

#pragma once

#include "analysis/sql/trc-query-result.h"
#include "ui/trc-session.h"

typedef struct
{
  char *sql;
  TrcQueryScope scope;

  /* Once it has run: a result, or an error and its place. */
  TrcQueryResult *result;
  GError *error;
  TrcQueryPlace mistake;
} TrcQueryJob;

/* Takes the range, the filter and the frames as they are now. */
TrcQueryJob *trc_query_job_new (TrcSession *session, const char *sql);
TrcQueryJob *trc_query_job_copy (const TrcQueryJob *self);

/* These have the forms that TrcWork and TrcExport ask for. */
void trc_query_job_free (gpointer data);
void trc_query_job_run (gpointer data, GCancellable *cancellable);

/* For a job with a result. If that is partial, the query runs again for all its rows. */
void trc_query_job_write_csv (gpointer data, TrcCsv *csv, GCancellable *cancellable);
