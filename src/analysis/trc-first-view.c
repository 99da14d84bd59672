#include "analysis/trc-first-view.h"

#include "analysis/trc-mark-facts.h"
#include "ir/trc-profile.h"

/* A silence of this share of the trace, with less than that share of the marks beyond it. */
#define LONG_SILENCE 0.25
#define STRAY_SHARE 0.002

static gint64
get_part_begin (const TrcModel *model, int part)
{
  return model->time.begin_ns + trc_range_get_length (model->time) / TRC_ACTIVITY_LENGTH * part;
}

/* Whether a thread is inside a span, or a counter has samples, in a time in which no mark begins.
 */
static gboolean
is_anything_in (const TrcModel *model, TrcRange time)
{
  gint64 middle_ns = time.begin_ns + trc_range_get_length (time) / 2;

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      TrcMark mark;

      if (row->type == TRC_ROW_COUNTER
              ? trc_counter_find_after (row->counter, time.begin_ns) + 1 <
                    trc_counter_find_after (row->counter, time.end_ns)
              : !row->is_async && row->kind != TRC_ROW_KIND_STATES &&
                    trc_find_nearest (model, row, 0, middle_ns, 0, &mark) && !mark.is_open)
        return TRUE;
    }

  return FALSE;
}

/* Walks inwards from the part @edge. Returns the part after a long silence that only strays lie
 * beyond, or else @edge. */
static int
skip_strays (const TrcModel *model, int edge, int step)
{
  guint64 n_all = 0, n_passed = 0;
  int result = edge, last_busy = edge;

  for (int part = 0; part < TRC_ACTIVITY_LENGTH; part++)
    n_all += model->activity[part];

  for (int part = edge;
       part >= 0 && part < TRC_ACTIVITY_LENGTH && (double) n_passed <= STRAY_SHARE * (double) n_all;
       part += step)
    {
      if (model->activity[part] == 0)
        continue;

      if (ABS (part - last_busy) > LONG_SILENCE * TRC_ACTIVITY_LENGTH &&
          !is_anything_in (model, (TrcRange){ get_part_begin (model, MIN (part, last_busy) + 1),
                                              get_part_begin (model, MAX (part, last_busy)) }))
        result = part;
      last_busy = part;
      n_passed += model->activity[part];
    }

  return result;
}

TrcRange
trc_choose_first_view (const TrcModel *model)
{
  TrcRange view = model->main_time;
  int first, last;

  /* Once outliers are left out, the parts of the activity are too coarse to say more. */
  if (!trc_range_equal (view, model->time) || trc_range_get_length (view) < TRC_ACTIVITY_LENGTH)
    return view;

  first = skip_strays (model, 0, 1);
  last = skip_strays (model, TRC_ACTIVITY_LENGTH - 1, -1);
  return (TrcRange){ get_part_begin (model, MAX (first - 1, 0)),
                     last < TRC_ACTIVITY_LENGTH - 2 ? get_part_begin (model, last + 2)
                                                    : model->time.end_ns };
}

gboolean
trc_is_profile (const TrcModel *model)
{
  guint units = trc_find_sample_units (model->marks.store, model->roles);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_MARKS && row->kind != TRC_ROW_KIND_STATES &&
          row->cpu == TRC_CPU_NONE)
        return FALSE;
    }

  return (units & (1u << TRC_UNIT_SAMPLES | 1u << TRC_UNIT_BYTES)) != 0 ||
         (units != 0 && !trc_model_has_time (model));
}
