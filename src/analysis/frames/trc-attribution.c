#include "analysis/frames/trc-attribution-private.h"

#define NO_SPAN G_MAXUINT32
#define FEW_SPANS 48

/* Every frame visits every lane, which is quadratic if the frames themselves all overlap. */
#define MAX_LANES 256u

typedef struct
{
  const TrcLane *lane;
  guint index;
} Cursor;

TrcAttribution
trc_attribution_new (const TrcFrames *analysis)
{
  return (TrcAttribution){ analysis, g_array_new (FALSE, FALSE, sizeof (Cursor)) };
}

void
trc_attribution_clear (TrcAttribution *self)
{
  g_array_unref (self->cursors);
  g_free (self->spans);
}

void
trc_attribution_add_row (TrcAttribution *self, const TrcRow *row)
{
  for (guint depth = 0; depth < MIN (row->n_lanes, MAX_LANES); depth++)
    g_array_append_vals (self->cursors, &(Cursor){ &row->lanes[depth], 0 }, 1);
}

static TrcTier
get_tier (TrcMeaning meaning, gboolean is_nested)
{
  /* Pacing and main-loop marks enclose other work, so they get only the time that is left. */
  if (meaning == TRC_MEANING_PACING || meaning == TRC_MEANING_LOOP)
    return meaning == TRC_MEANING_PACING ? TRC_TIER_PACING : TRC_TIER_LOOP;

  return is_nested                     ? TRC_TIER_NESTED
         : meaning == TRC_MEANING_WAIT ? TRC_TIER_STRADDLING_WAIT
                                       : TRC_TIER_STRADDLING;
}

static void
add_span (TrcAttribution *self, TrcMarkId mark, TrcRange time, TrcRange around)
{
  guint32 signature_id = trc_marks_get_signature_id (&self->analysis->model->marks, mark);
  guint8 meaning = self->analysis->meanings[signature_id];

  if (self->n_spans == self->capacity)
    {
      self->capacity = MAX (FEW_SPANS, 2 * self->capacity);
      self->spans = g_renew (TrcSpan, self->spans, self->capacity);
    }

  self->spans[self->n_spans++] = (TrcSpan){
    time,
    mark,
    signature_id,
    NO_SPAN,
    meaning,
    get_tier (meaning, time.begin_ns >= around.begin_ns && time.end_ns <= around.end_ns)
  };
}

static int
compare_spans (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcSpan *a = data_a, *b = data_b;

  if (a->time.begin_ns != b->time.begin_ns)
    return a->time.begin_ns < b->time.begin_ns ? -1 : 1;

  return (a->time.end_ns < b->time.end_ns) - (a->time.end_ns > b->time.end_ns);
}

static void
sort_spans (TrcAttribution *self)
{
  if (self->n_spans > FEW_SPANS)
    {
      g_qsort_with_data (self->spans, (int) self->n_spans, sizeof (TrcSpan), compare_spans, NULL);
      return;
    }

  for (guint i = 1; i < self->n_spans; i++)
    {
      TrcSpan span = self->spans[i];
      guint at = i;

      for (; at > 0 && compare_spans (&span, &self->spans[at - 1], NULL) < 0; at--)
        self->spans[at] = self->spans[at - 1];
      self->spans[at] = span;
    }
}

/* All calls through the kernel to another process have one name, so the mark that made one says
 * more. */
static gboolean
is_kernel_call (const TrcModel *model, TrcMarkId mark)
{
  guint n_flows;

  return model->flows->len > 0 &&
         trc_model_get_kind (model, trc_marks_get_signature (&model->marks, mark)) ==
             TRC_MARK_KERNEL &&
         trc_model_find_flows (model, mark, TRC_FLOW_FROM, &n_flows) != NULL;
}

void
trc_attribution_collect (TrcAttribution *self, TrcRange time)
{
  const TrcModel *model = self->analysis->model;

  self->n_spans = 0;

  for (guint i = 0; i < self->cursors->len; i++)
    {
      Cursor *cursor = &g_array_index (self->cursors, Cursor, i);

      cursor->index =
          trc_lane_find_first_near (cursor->lane, &model->marks, time.begin_ns, cursor->index);

      for (guint index = cursor->index; index < cursor->lane->length; index++)
        {
          TrcMarkId mark = trc_lane_get_mark (cursor->lane, index);
          TrcRange mark_time = trc_marks_get_time (&model->marks, mark);

          if (mark_time.begin_ns >= time.end_ns)
            break;
          if (mark_time.begin_ns >= model->time.begin_ns && !is_kernel_call (model, mark))
            add_span (self, mark, mark_time, time);
        }
    }

  self->n_collected += self->n_spans;
  sort_spans (self);
}

/* Each tier is a stack with the latest start on top, so spans that have ended need only be dropped
 * when they come to the top. */
static const TrcSpan *
find_winner (const TrcAttribution *self, guint32 *tops, gint64 now_ns)
{
  for (guint tier = 0; tier < TRC_N_TIERS; tier++)
    {
      while (tops[tier] != NO_SPAN && self->spans[tops[tier]].time.end_ns <= now_ns)
        tops[tier] = self->spans[tops[tier]].under;
      if (tops[tier] != NO_SPAN)
        return &self->spans[tops[tier]];
    }

  return NULL;
}

void
trc_attribution_sweep (TrcAttribution *self,
                       TrcRange time,
                       TrcAttributionFunc func,
                       gpointer user_data)
{
  guint32 tops[TRC_N_TIERS + 1];
  const TrcSpan *holder = NULL;
  gint64 held_since_ns = time.begin_ns;
  guint next = 0;

  memset (tops, 0xff, sizeof tops);

  for (gint64 now_ns = time.begin_ns; now_ns < time.end_ns;)
    {
      const TrcSpan *winner;

      for (; next < self->n_spans && self->spans[next].time.begin_ns <= now_ns; next++)
        {
          self->spans[next].under = tops[self->spans[next].tier];
          tops[self->spans[next].tier] = next;
        }

      winner = find_winner (self, tops, now_ns);
      if (winner != holder)
        {
          if (now_ns > held_since_ns)
            func (holder, (TrcRange){ held_since_ns, now_ns }, user_data);
          holder = winner;
          held_since_ns = now_ns;
        }

      now_ns = MIN (winner != NULL ? winner->time.end_ns : time.end_ns,
                    next < self->n_spans ? self->spans[next].time.begin_ns : time.end_ns);
    }

  if (time.end_ns > held_since_ns)
    func (holder, (TrcRange){ held_since_ns, time.end_ns }, user_data);
}
