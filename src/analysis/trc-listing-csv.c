#include "analysis/trc-listing-csv.h"

#include "analysis/frames/trc-frame-text.h"
#include "analysis/trc-listing.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-waker.h"

static void
add_id (TrcCsv *csv, gint64 id)
{
  trc_csv_add_optional (csv, trc_id_is_number (id) ? id : TRC_TIME_NONE);
}

void
trc_csv_add_marks (TrcCsv *csv,
                   const TrcModel *model,
                   const GArray *numbers,
                   GCancellable *cancellable)
{
  g_auto (TrcEvent) buffer = { 0 };

  trc_csv_add_headings (csv, "ts", "dur", "group", "name", "message", "pid", "tid", "depth", "kind",
                        "cpu", "waker", NULL);

  for (guint i = 0; i < numbers->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));
      gint32 cpu = trc_get_state_cpu (model, mark.id);

      trc_csv_add_integer (csv, mark.time.begin_ns);
      trc_csv_add_optional (csv, mark.is_open ? TRC_TIME_NONE : trc_range_get_length (mark.time));
      trc_csv_add_text (csv, trc_row_get_name (mark.row));
      trc_csv_add_text (csv, mark.signature->name->text);
      trc_csv_add_text (csv, trc_model_read_mark_message (model, mark.id, &buffer));
      add_id (csv, trc_model_get_mark_pid (model, &mark));
      add_id (csv, trc_model_get_mark_tid (model, &mark));
      trc_csv_add_integer (csv, mark.depth);
      trc_csv_add_text (csv, trc_mark_kind_get_name (trc_model_get_kind (model, mark.signature)));
      trc_csv_add_optional (csv, cpu != TRC_CPU_NONE ? cpu : TRC_TIME_NONE);
      add_id (csv, trc_model_find_waker_tid (model, &mark, &buffer));
      trc_csv_end_row (csv);
    }
}

void
trc_csv_add_events (TrcCsv *csv,
                    const TrcModel *model,
                    const GArray *events,
                    GCancellable *cancellable)
{
  g_auto (TrcEvent) event = { 0 };

  trc_csv_add_headings (csv, "ts", "pid", "tid", "name", "fields", NULL);

  for (guint i = 0; i < events->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcEventId id = g_array_index (events, TrcEventId, i);
      char *fields = trc_summarise_event (model, id, G_MAXINT, &event);

      trc_csv_add_optional (csv, trc_store_get_time (model->marks.store, id));
      add_id (csv, event.signature->track->pid);
      add_id (csv, event.signature->track->tid);
      trc_csv_add_text (csv, trc_signature_get_event_name (event.signature));
      trc_csv_take_text (csv, fields);
      trc_csv_end_row (csv);
    }
}

void
trc_csv_add_slow_frame_headings (TrcCsv *csv)
{
  trc_csv_add_headings (csv, "source", "index", "ts", "dur", "late", "startup", "dropped", "jank",
                        "cause", "excess", "usual", "message", "state", "function", "waited_for",
                        "guess", NULL);
}

void
trc_csv_add_slow_frame (TrcCsv *csv, const TrcFrameSource *source, guint position)
{
  const TrcModel *model = source->analysis->model;
  const TrcSlowFrame *frame = trc_frame_source_get_slow (source, position);
  const TrcCause *cause = trc_frame_source_get_cause (source, frame, 0);

  trc_csv_add_text (csv, source->name);
  trc_csv_add_integer (csv, frame->index);
  trc_csv_add_integer (csv, frame->time.begin_ns);
  trc_csv_add_integer (csv, trc_range_get_length (frame->time));
  trc_csv_add_text (csv, frame->is_late ? "true" : "false");
  trc_csv_add_text (csv, frame->is_startup ? "true" : "false");
  trc_csv_add_integer (csv, trc_frame_source_get_report (source, frame->index).n_dropped);
  trc_csv_add_text (csv, trc_frame_source_get_report (source, frame->index).jank);
  trc_csv_take_text (csv, cause != NULL ? trc_cause_dup_name (cause, model) : NULL);
  trc_csv_add_optional (csv, cause != NULL ? trc_cause_get_excess (cause) : TRC_TIME_NONE);
  trc_csv_add_optional (csv, cause != NULL ? cause->usual_ns : TRC_TIME_NONE);
  trc_csv_take_text (csv, cause != NULL ? trc_cause_dup_message (cause, model) : NULL);
  trc_csv_add_text (csv, cause != NULL ? trc_cause_get_state_word (cause) : NULL);
  trc_csv_add_text (csv, cause != NULL ? trc_lead_get_name (&cause->lead) : NULL);
  trc_csv_add_text (csv, cause != NULL ? trc_lead_get_name (&cause->holder.lead) : NULL);
  trc_csv_add_text (csv, cause != NULL && trc_cause_has_guess (cause) ? "true" : "false");
  trc_csv_end_row (csv);
}
