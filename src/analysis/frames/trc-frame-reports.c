/* Reads the verdicts that Chromium and Android give on their own frames. */

#include "analysis/frames/trc-frames-private.h"

#define CHROMIUM_DROPPED "STATE_DROPPED"

/* Of Android's FrameTimeline. */
#define JANK_NONE 1u
#define JANK_DROPPED 1024u
#define PRESENT_DROPPED 4

static const TrcField *
read_field (const TrcFrameSource *self, guint index, const char *path, TrcEvent *buffer)
{
  return trc_model_read_mark_field (
      self->analysis->model, trc_counter_get_sample (self->frames, index)->event, path, buffer);
}

static gboolean
read_chromium_report (TrcFrameSource *self, guint index, TrcEvent *buffer, TrcFrameReport *report)
{
  const TrcField *state = read_field (self, index, "frame_reporter.state", buffer);

  if (state == NULL)
    state = read_field (self, index, "chrome_frame_reporter.state", buffer);

  report->n_dropped = g_str_equal (trc_field_get_string (state, ""), CHROMIUM_DROPPED);
  return state != NULL;
}

static gboolean
read_android_report (TrcFrameSource *self, guint index, TrcEvent *buffer, TrcFrameReport *report)
{
  const TrcField *jank = read_field (self, index, "jank_type", buffer);
  g_autoptr (GPtrArray) labels = NULL;
  g_autofree char *text = NULL;

  if (jank == NULL || jank->type != TRC_FIELD_BIT_ARRAY)
    return FALSE;

  report->n_dropped =
      (jank->unsigned_value & JANK_DROPPED) != 0 ||
      trc_field_get_integer (trc_event_lookup (buffer, "present_type"), 0) == PRESENT_DROPPED;
  if (jank->unsigned_value <= JANK_NONE)
    return TRUE;

  labels =
      trc_field_class_list_labels (jank->field_class, jank->unsigned_value & ~(guint64) JANK_NONE);
  g_ptr_array_add (labels, NULL);
  text = g_strjoinv (", ", (char **) labels->pdata);
  report->jank = g_string_chunk_insert_const (self->texts, *text != '\0' ? text : "Unknown");
  return TRUE;
}

void
trc_frame_source_read_reports (TrcFrameSource *self)
{
  TrcReportType type = self->producer != NULL ? self->producer->report_type : TRC_REPORT_NONE;
  g_autofree TrcFrameReport *reports = NULL;
  g_auto (TrcEvent) buffer = { 0 };
  gboolean has_any = FALSE;

  if (type == TRC_REPORT_NONE)
    return;

  reports = g_new0 (TrcFrameReport, self->frames->length);
  for (guint i = 0; i < self->frames->length; i++)
    has_any |= (type == TRC_REPORT_CHROMIUM ? read_chromium_report
                                            : read_android_report) (self, i, &buffer, &reports[i]);

  if (has_any)
    self->reports = g_steal_pointer (&reports);
}

void
trc_frame_source_count_drops (TrcFrameSource *self, const GArray *marks)
{
  if (self->reports == NULL)
    self->reports = g_new0 (TrcFrameReport, self->frames->length);

  /* Each belongs to the frame that was drawn after it; a frame reaches back to the one before. */
  for (guint i = 0; i < marks->len; i++)
    {
      TrcRange time =
          trc_marks_get_time (&self->analysis->model->marks, g_array_index (marks, TrcMarkId, i));

      self->reports[MAX (trc_counter_find_after (self->frames, time.begin_ns - 1), 1) - 1]
          .n_dropped++;
    }
}
