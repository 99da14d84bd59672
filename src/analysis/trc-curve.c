#include "analysis/trc-curve.h"

#include "analysis/chart/trc-flame-chart.h"
#include "analysis/frames/trc-phases.h"

/* What a row can tell of busy time, from the worst to the best. */
typedef enum
{
  EVIDENCE_NONE,
  EVIDENCE_MARKS,
  EVIDENCE_SAMPLES,
  EVIDENCE_STATES,
} Evidence;

typedef struct
{
  const TrcModel *model;
  TrcCurve *curve;
  guint *n_samples;  /* By row, as trc_count_chart_samples() gives them. */
  guint8 *is_wait;   /* By signature, plus one. */
  Evidence evidence; /* Of the row that is being added. */

  /* The share of each part that one lane is busy for, and the most of any lane of its row. */
  double lane[TRC_CURVE_LENGTH];
  double row[TRC_CURVE_LENGTH];
  TrcRun used;
} Measure;

/* In parts. */
static double
locate (const TrcCurve *self, gint64 time_ns)
{
  return (double) (time_ns - self->time.begin_ns) * TRC_CURVE_LENGTH /
         ((double) trc_range_get_length (self->time) + 1);
}

static TrcRun
find_parts (const TrcCurve *self, TrcRange time)
{
  return (TrcRun){ (guint) CLAMP (locate (self, time.begin_ns), 0, TRC_CURVE_LENGTH),
                   (guint) CLAMP (locate (self, time.end_ns) + 1, 0, TRC_CURVE_LENGTH) };
}

static gboolean
is_wait (Measure *self, guint32 signature_id)
{
  const TrcSignature *signature = self->model->marks.store->signatures->pdata[signature_id];

  if (self->is_wait[signature_id] == 0)
    self->is_wait[signature_id] = 1 + (trc_get_phase (signature->name) == TRC_PHASE_IDLE);

  return self->is_wait[signature_id] > 1;
}

static void
add_cluster (const TrcCluster *cluster, gpointer user_data)
{
  Measure *self = user_data;
  TrcRun parts = find_parts (self->curve, cluster->time);
  double left = locate (self->curve, cluster->time.begin_ns);
  double right = locate (self->curve, cluster->time.end_ns);
  double share =
      (double) cluster->covered_ns / (double) MAX (trc_range_get_length (cluster->time), 1);

  if (parts.first >= parts.end ||
      trc_model_is_early (self->model, &(TrcMark){ .time = cluster->time }) ||
      (self->evidence == EVIDENCE_MARKS && is_wait (self, cluster->longest_signature_id)))
    return;

  self->used = (TrcRun){ MIN (self->used.first, parts.first), MAX (self->used.end, parts.end) };

  /* A wait is a sample with a duration. Those of a running thread have none. */
  if (self->evidence == EVIDENCE_SAMPLES)
    self->lane[parts.first] += cluster->covered_ns == 0 ? cluster->n_marks : 0;
  else
    for (guint i = parts.first; i < parts.end; i++)
      self->lane[i] += share * (MIN (right, i + 1) - MAX (left, i));
}

/* Marks inside one another take the same time, so a row counts as its busiest lane. */
static void
add_row (Measure *self, const TrcRow *row)
{
  TrcRange time = self->curve->time;

  self->used = (TrcRun){ TRC_CURVE_LENGTH, 0 };

  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      trc_lane_walk (&row->lanes[depth], &self->model->marks, time,
                     trc_range_get_length (time) / TRC_CURVE_LENGTH / 2, add_cluster, self);
      for (guint i = self->used.first; i < self->used.end; i++)
        {
          self->row[i] = MAX (self->row[i], self->lane[i]);
          self->lane[i] = 0;
        }
    }

  for (guint i = self->used.first; i < self->used.end; i++)
    {
      self->curve->levels[i] += self->row[i];
      self->row[i] = 0;
    }
}

static Evidence
get_evidence (const Measure *self, const TrcRow *row)
{
  if (row->kind == TRC_ROW_KIND_STATES)
    return EVIDENCE_STATES;
  if (self->n_samples[row->index] > 1)
    return EVIDENCE_SAMPLES;

  return row->type == TRC_ROW_MARKS && row->kind == TRC_ROW_KIND_PLAIN && !row->is_async
             ? EVIDENCE_MARKS
             : EVIDENCE_NONE;
}

static gboolean
is_flat (const TrcCurve *self)
{
  for (guint i = 0; i < TRC_CURVE_LENGTH; i++)
    if (self->levels[i] > 0)
      return FALSE;

  return TRUE;
}

void
trc_curve_measure_busy_time (TrcCurve *self, const TrcModel *model, GCancellable *cancellable)
{
  g_autofree guint *n_samples = trc_count_chart_samples (model);
  g_autofree guint8 *is_wait = g_new0 (guint8, model->marks.store->signatures->len);
  Measure measure = { model, self, n_samples, is_wait };
  const GPtrArray *rows = model->rows;

  *self = (TrcCurve){ model->time };
  if (!trc_model_has_time (model))
    return;

  for (measure.evidence = EVIDENCE_STATES; measure.evidence > EVIDENCE_NONE && is_flat (self);
       measure.evidence--)
    for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (cancellable); i++)
      if (get_evidence (&measure, rows->pdata[i]) == measure.evidence)
        add_row (&measure, rows->pdata[i]);

  if (is_flat (self))
    for (guint i = 0; i < TRC_CURVE_LENGTH; i++)
      self->levels[i] = model->activity[i];
}

static void
add_stall (TrcCurve *self, TrcRange time, gint64 lost_ns)
{
  TrcRun parts = find_parts (self, time);

  for (guint i = parts.first; i < parts.end; i++)
    self->levels[i] += (double) lost_ns;
}

void
trc_curve_measure_lost_time (TrcCurve *self,
                             const TrcFrameSource *source,
                             GCancellable *cancellable)
{
  TrcRange stall = { -TRC_TIME_LIMIT, -TRC_TIME_LIMIT };
  gint64 lost_ns = 0;

  *self = (TrcCurve){ source->analysis->model->time };

  for (guint i = 0; i < source->slow_frames->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);
      gboolean is_dropped =
          !source->is_instants && trc_frame_source_get_report (source, frame->index).n_dropped > 0;
      gint64 due_ns = trc_time_add (frame->time.begin_ns, is_dropped ? 0 : source->budget_ns);

      if (frame->time.begin_ns - stall.end_ns > source->budget_ns / 2)
        {
          add_stall (self, stall, lost_ns);
          stall = (TrcRange){ frame->time.begin_ns, frame->time.begin_ns };
          lost_ns = 0;
        }

      /* Frames that overlap lose their time once. A producer may fault one that is in budget. */
      lost_ns += MAX (frame->time.end_ns - MAX (due_ns, stall.end_ns), 1);
      stall.end_ns = MAX (stall.end_ns, frame->time.end_ns);
    }

  add_stall (self, stall, lost_ns);
}
