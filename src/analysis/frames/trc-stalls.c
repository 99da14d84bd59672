#include "analysis/frames/trc-stalls.h"

#include "analysis/frames/trc-blame-private.h"
#include "analysis/frames/trc-cause-text.h"
#include "analysis/frames/trc-frame-summary.h"
#include "base/trc-sort.h"

gint64
trc_slow_frame_measure_lost (const TrcSlowFrame *self,
                             const TrcFrameSource *source,
                             gint64 *reach_ns)
{
  gboolean is_dropped =
      !source->is_instants && trc_frame_source_get_report (source, self->index).n_dropped > 0;
  gint64 allowed_ns = is_dropped ? 0 : self->is_late ? source->pace_ns : source->budget_ns;
  gint64 begin_ns = MAX (trc_time_add (self->time.begin_ns, allowed_ns), *reach_ns);

  *reach_ns = MAX (*reach_ns, self->time.end_ns);
  return MAX (self->time.end_ns - begin_ns, 0);
}

const TrcCause *
trc_stall_get_cause (const TrcStall *self, const TrcFrameSource *source)
{
  return trc_frame_source_get_cause (source, trc_frame_source_get_slow (source, self->worst), 0);
}

/* A frame without a cause of its own was only held up by those around it. */
static gboolean
is_same_cause (const TrcCause *a, const TrcCause *b, const TrcModel *model)
{
  if (a == NULL || b == NULL)
    return TRUE;
  if (a->lead.function != NULL || b->lead.function != NULL)
    return trc_lead_get_name (&a->lead) == trc_lead_get_name (&b->lead);

  return trc_cause_get_key (a, model) == trc_cause_get_key (b, model);
}

static gboolean
continues (const TrcStall *stall, const TrcSlowFrame *frame, const TrcFrameSource *source)
{
  return frame->is_startup == stall->is_startup &&
         frame->time.begin_ns - stall->time.end_ns < source->pace_ns &&
         (frame->time.begin_ns <= stall->time.end_ns ||
          frame->index == trc_frame_source_get_slow (source, stall->slow.end - 1)->index + 1) &&
         is_same_cause (trc_stall_get_cause (stall, source),
                        trc_frame_source_get_cause (source, frame, 0), source->analysis->model);
}

static gboolean
is_worse (const TrcSlowFrame *a, const TrcSlowFrame *b)
{
  if ((a->n_causes > 0) != (b->n_causes > 0))
    return a->n_causes > 0;

  return trc_range_get_length (a->time) > trc_range_get_length (b->time);
}

GArray *
trc_find_stalls (const TrcFrameSource *source)
{
  GArray *stalls = g_array_new (FALSE, FALSE, sizeof (TrcStall));
  gint64 reach_ns = -TRC_TIME_LIMIT;
  TrcStall *stall = NULL;

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);

      if (stall == NULL || !continues (stall, frame, source))
        {
          g_array_append_vals (stalls,
                               &(TrcStall){ { i, i }, i, frame->time, 0, frame->is_startup }, 1);
          stall = &g_array_index (stalls, TrcStall, stalls->len - 1);
        }

      stall->slow.end++;
      stall->time.begin_ns = MIN (stall->time.begin_ns, frame->time.begin_ns);
      stall->time.end_ns = MAX (stall->time.end_ns, frame->time.end_ns);
      stall->lost_ns += trc_slow_frame_measure_lost (frame, source, &reach_ns);
      if (is_worse (frame, trc_frame_source_get_slow (source, stall->worst)))
        stall->worst = i;
    }

  return stalls;
}

guint
trc_frame_source_find_stall (const TrcFrameSource *self, guint position)
{
  return TRC_COUNT_WHILE (i, self->stalls->len,
                          trc_frame_source_get_stall (self, i)->slow.end <= position);
}

const TrcStall *
trc_frame_source_lookup_stall (const TrcFrameSource *self, guint index)
{
  if (trc_frame_source_lookup_slow (self, index) == NULL)
    return NULL;

  return trc_frame_source_get_stall (
      self, trc_frame_source_find_stall (self, trc_frame_source_find_slow (self, index)));
}

typedef struct
{
  const TrcFrameSource *source;
  TrcOrder order;
} Sorting;

static guint64
get_order_key (guint32 number, gpointer user_data)
{
  const Sorting *sorting = user_data;
  const TrcStall *stall = trc_frame_source_get_stall (sorting->source, number);

  if (sorting->order == TRC_ORDER_DURATION)
    return (guint64) stall->lost_ns;
  if (sorting->order == TRC_ORDER_GROUP)
    return stall->slow.end - stall->slow.first;

  return stall->is_startup
             ? 2
             : (guint64) trc_frame_source_get_slow (sorting->source, stall->worst)->is_late;
}

static const char *
get_cause_text (guint32 number, gpointer user_data)
{
  const TrcFrameSource *source = user_data;
  const TrcCause *cause = trc_stall_get_cause (trc_frame_source_get_stall (source, number), source);

  if (cause != NULL && cause->lead.function != NULL)
    return cause->lead.function->function;
  if (cause == NULL || cause->type == TRC_CAUSE_UNMARKED)
    return "";

  return cause->type == TRC_CAUSE_WAITING
             ? "waiting"
             : trc_marks_get_signature (&source->analysis->model->marks, cause->mark)->name->text;
}

GArray *
trc_list_stalls (const TrcFrameSource *source,
                 const TrcSelection *selection,
                 TrcSortOrder sort,
                 GCancellable *cancellable)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint32));
  TrcRun frames = trc_frame_source_find_frames (source, selection->range);
  guint end = trc_frame_source_find_slow (source, frames.end);
  guint32 *items;

  for (guint position = trc_frame_source_find_slow (source, frames.first);
       position < end && !g_cancellable_is_cancelled (cancellable); position++)
    if (trc_selection_matches_slow_frame (selection, source, position))
      {
        guint32 number = trc_frame_source_find_stall (source, position);

        g_array_append_val (numbers, number);
        position = trc_frame_source_get_stall (source, number)->slow.end - 1;
      }

  items = (guint32 *) numbers->data;
  if (sort.order == TRC_ORDER_NAME)
    trc_sort_by_text (items, numbers->len, get_cause_text, (gpointer) source, cancellable);
  else if (sort.order != TRC_ORDER_TIME)
    trc_sort_by_key (items, numbers->len, get_order_key, &(Sorting){ source, sort.order },
                     cancellable);
  if (sort.descending)
    trc_reverse (items, numbers->len);

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&numbers);
}
