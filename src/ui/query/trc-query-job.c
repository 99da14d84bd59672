#include "ui/query/trc-query-job.h"

TrcQueryJob *
trc_query_job_new (TrcSession *session, const char *sql)
{
  const TrcFrames *frames = trc_frame_focus_get_frames (trc_session_get_frame_focus (session));
  const TrcModel *model = trc_session_get_model (session);

  /* The ids of derived marks do not carry over from an earlier state of a growing trace. */
  if (frames != NULL && frames->model != model && model->uses_rule_engine)
    frames = NULL;

  return trc_query_job_copy (&(TrcQueryJob){
      (char *) sql,
      { trc_session_get_model (session), *trc_session_get_selection (session), frames } });
}

TrcQueryJob *
trc_query_job_copy (const TrcQueryJob *self)
{
  TrcQueryJob *copy = g_new0 (TrcQueryJob, 1);

  copy->sql = g_strdup (self->sql);
  copy->scope = (TrcQueryScope){
    trc_model_ref (self->scope.model),
    trc_selection_copy (&self->scope.selection),
    self->scope.frames != NULL ? trc_frames_ref (self->scope.frames) : NULL,
  };
  copy->result = self->result != NULL ? trc_query_result_ref (self->result) : NULL;
  return copy;
}

void
trc_query_job_free (gpointer data)
{
  TrcQueryJob *self = data;

  if (self->scope.frames != NULL)
    trc_frames_unref ((TrcFrames *) self->scope.frames);
  trc_selection_clear (&self->scope.selection);
  trc_model_unref (self->scope.model);
  g_clear_pointer (&self->result, trc_query_result_unref);
  g_clear_error (&self->error);
  g_free (self->sql);
  g_free (self);
}

void
trc_query_job_run (gpointer data, GCancellable *cancellable)
{
  TrcQueryJob *self = data;
  g_autoptr (TrcQuery) query =
      trc_query_new (self->scope, self->sql, cancellable, &self->mistake, &self->error);

  if (query != NULL)
    self->result = trc_query_result_new (query, &self->error);
}

void
trc_query_job_write_csv (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  TrcQueryJob *self = data;
  g_autoptr (TrcQuery) query = NULL;

  if (!self->result->is_partial)
    {
      trc_query_result_write_csv (self->result, csv);
      return;
    }

  /* Cancelling is how an export is given up, so that no file with only some rows is left. */
  query = trc_query_new (self->scope, self->sql, cancellable, &self->mistake, NULL);
  if (query == NULL || !trc_query_write_csv (query, csv, NULL))
    g_cancellable_cancel (cancellable);
}
