/* Reads the verdicts that Chromium and Android give on their own frames, as Perfetto does. */

#include "analysis/frames/trc-frames-private.h"

#define CHROMIUM_DROPPED 3

/* Of Android's FrameTimeline. */
#define JANK_DROPPED 1024u
#define PRESENT_DROPPED 4

/* By bit, from the second. The others are states in which the user sees no stutter: a full queue,
 * no animation, or a display that is off or changing. The names are data, and not translated. */
static const struct
{
  const char *name;
  gboolean is_jank;
} jank_types[] = {
  { "Compositor scheduling", TRUE },
  { "Prediction error", TRUE },
  { "Display HAL", TRUE },
  { "Compositor CPU deadline missed", TRUE },
  { "Compositor GPU deadline missed", TRUE },
  { "App deadline missed", TRUE },
  { "Buffer stuffing", FALSE },
  { "Unknown", TRUE },
  { "Compositor stuffing", FALSE },
  { "Dropped", TRUE },
  { "Not animating", FALSE },
  { "App resynced jitter", TRUE },
};

static const TrcField *
read_field (const TrcFrameSource *self, guint index, const char *path, TrcEvent *buffer)
{
  return trc_model_read_mark_field (self->analysis->model, trc_frame_source_get_mark (self, index),
                                    path, buffer);
}

/* A converted trace may hold a boolean, an enumeration or a bit array as a plain number, or as a
 * structure of the number and its labels. */
static gboolean
get_number (const TrcField *field, guint64 *number)
{
  if (field != NULL && field->type == TRC_FIELD_STRUCTURE)
    field = trc_field_find (field, "value");

  if (field != NULL && field->type == TRC_FIELD_BOOLEAN)
    *number = field->boolean;
  else if (field != NULL && (field->type == TRC_FIELD_SIGNED || field->type == TRC_FIELD_UNSIGNED ||
                             field->type == TRC_FIELD_BIT_ARRAY))
    *number = field->unsigned_value;
  else
    return FALSE;

  return TRUE;
}

static gboolean
is_dropped (const TrcField *state)
{
  guint64 number;

  return get_number (state, &number)
             ? number == CHROMIUM_DROPPED
             : g_str_equal (trc_field_get_string (state, ""), "STATE_DROPPED");
}

static gboolean
read_chromium_report (TrcFrameSource *self, guint index, TrcEvent *buffer, TrcFrameReport *report)
{
  const TrcField *state = read_field (self, index, "frame_reporter.state", buffer);
  const char *smoothness = "frame_reporter.affects_smoothness";
  guint64 affects_smoothness = 0;

  if (state == NULL)
    {
      state = read_field (self, index, "chrome_frame_reporter.state", buffer);
      smoothness = "chrome_frame_reporter.affects_smoothness";
    }

  self->states_smoothness |=
      get_number (trc_event_lookup (buffer, smoothness), &affects_smoothness);
  report->n_dropped = is_dropped (state);
  report->is_faulted = affects_smoothness != 0;
  return state != NULL;
}

static gboolean
read_android_report (TrcFrameSource *self, guint index, TrcEvent *buffer, TrcFrameReport *report)
{
  g_autoptr (GString) text = NULL;
  guint64 bits, present_type = 0;

  if (!get_number (read_field (self, index, "jank_type", buffer), &bits))
    return FALSE;

  get_number (trc_event_lookup (buffer, "present_type"), &present_type);
  report->n_dropped = (bits & JANK_DROPPED) != 0 || present_type == PRESENT_DROPPED;
  report->is_faulted = report->n_dropped > 0;

  text = g_string_new (NULL);
  for (guint i = 0; i < G_N_ELEMENTS (jank_types); i++)
    if ((bits & 2u << i) != 0)
      {
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", jank_types[i].name);
        report->is_faulted |= jank_types[i].is_jank;
      }

  if (report->is_faulted && text->len > 0)
    report->jank = g_string_chunk_insert_const (self->texts, text->str);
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

static gboolean
is_pipeline (const TrcFrameSource *source)
{
  return source->reports != NULL && source->producer->report_type == TRC_REPORT_CHROMIUM;
}

static const TrcFrameSource *
find_pipeline (const TrcFrames *self, const TrcProcess *process)
{
  for (guint i = 0; i < self->sources->len; i++)
    if (is_pipeline (self->sources->pdata[i]) &&
        ((const TrcFrameSource *) self->sources->pdata[i])->row->process == process)
      return self->sources->pdata[i];

  return NULL;
}

/* Whether a faulted frame of @pipeline begins in @time, or within a refresh before it. */
static gboolean
has_fault (const TrcFrameSource *pipeline, TrcRange time)
{
  guint end = trc_counter_find_after (pipeline->frames, time.end_ns);

  for (guint i = trc_counter_find_after (pipeline->frames,
                                         trc_time_add (time.begin_ns, -pipeline->pace_ns));
       i < end; i++)
    if (pipeline->reports[i].is_faulted)
      return TRUE;

  return FALSE;
}

/* Drops count unless @pipeline, which may be NULL, says that nobody could see them. */
static void
fault_drops (TrcFrameSource *self, const TrcFrameSource *pipeline)
{
  for (guint i = 0; i < self->frames->length; i++)
    if (self->reports[i].n_dropped > 0)
      self->reports[i].is_faulted =
          pipeline == NULL || has_fault (pipeline, trc_frame_source_get_work (self, i));
}

void
trc_frames_settle_reports (TrcFrames *self)
{
  g_autoptr (GHashTable) stating_traces = g_hash_table_new (NULL, NULL);

  /* Some versions of Chromium write affects_smoothness only where it is true, and older ones never.
   */
  for (guint i = 0; i < self->sources->len; i++)
    if (((const TrcFrameSource *) self->sources->pdata[i])->states_smoothness)
      g_hash_table_add (
          stating_traces,
          (gpointer) ((const TrcFrameSource *) self->sources->pdata[i])->row->track->trace);

  for (guint i = 0; i < self->sources->len; i++)
    {
      TrcFrameSource *source = self->sources->pdata[i];
      gboolean is_stated = g_hash_table_contains (stating_traces, source->row->track->trace);

      if (is_pipeline (source) && !is_stated)
        fault_drops (source, NULL);
      else if (source->reports != NULL && source->producer->drop_mark != NULL)
        fault_drops (source, is_stated ? find_pipeline (self, source->row->process) : NULL);
    }
}
