#include "model/derive/trc-strays.h"

#include <glib/gi18n.h>

#include "ir/trc-source.h"
#include "model/trc-model.h"

/* No trace has a pause this long, so traces that lie further apart are on different clocks. */
#define OTHER_CLOCK_NS (TRC_NS_PER_S * 3600 * 24 * 365)

/* A trace together with those that are embedded in it. */
typedef struct
{
  const TrcTrace *trace;
  GArray *chunks; /* Their indexes. */
  guint n_events;
  TrcRange range;
  TrcBody body;
} Group;

/* The events that do not lie wholly in a range. */
typedef struct
{
  guint count;
  TrcEventId first;
  gint64 nearest_after_ns; /* The earliest time after the range. */
  gint64 latest_inside_ns;
} Outside;

static void
free_group (gpointer data)
{
  g_array_unref (((Group *) data)->chunks);
  g_free (data);
}

static TrcRange
unite (TrcRange a, TrcRange b)
{
  return (TrcRange){ MIN (a.begin_ns, b.begin_ns), MAX (a.end_ns, b.end_ns) };
}

static const TrcRange nothing = { G_MAXINT64, TRC_TIME_NONE };

/* Fills @by_trace, and returns the groups in file order. A chunk holds the events of one trace. */
static GPtrArray *
list_groups (const TrcStore *store, GHashTable *trace_times, GHashTable *by_trace)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (free_group);

  for (guint i = 0; i < store->n_chunks; i++)
    {
      const TrcTrace *trace =
          trc_store_get_signature (store, trc_event_id_new (i, 0))->stream->trace;
      const TrcRange *range = g_hash_table_lookup (trace_times, trace);
      Group *group = g_hash_table_lookup (by_trace, trace->outermost);

      if (range == NULL)
        continue;

      if (group == NULL)
        {
          group = g_new (Group, 1);
          *group =
              (Group){ trace->outermost, g_array_new (FALSE, FALSE, sizeof (guint)), 0, nothing };
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_trace, (gpointer) trace->outermost, group);
        }

      g_array_append_val (group->chunks, i);
      group->n_events += store->chunks[i].length;
      group->range = unite (group->range, *range);
    }

  return groups;
}

/* Skips the events that are already outside the group's own range. */
static Outside
find_outside (const TrcStore *store, const Group *group, TrcRange range)
{
  Outside outside = { 0, TRC_EVENT_NONE, G_MAXINT64, range.begin_ns };

  for (guint i = 0; i < group->chunks->len; i++)
    {
      guint index = g_array_index (group->chunks, guint, i);
      const TrcChunk *chunk = &store->chunks[index];

      for (guint slot = 0; slot < chunk->length; slot++)
        {
          gint64 begin_ns = chunk->times_ns[slot];
          gint64 end_ns = begin_ns + trc_chunk_get_duration (chunk, slot);

          if (begin_ns < group->range.begin_ns || begin_ns > group->range.end_ns)
            continue;

          end_ns = end_ns <= group->range.end_ns ? end_ns : begin_ns;
          if (begin_ns <= range.end_ns)
            outside.latest_inside_ns =
                MAX (outside.latest_inside_ns, end_ns <= range.end_ns ? end_ns : begin_ns);
          if (end_ns > range.end_ns)
            outside.nearest_after_ns =
                MIN (outside.nearest_after_ns, begin_ns > range.end_ns ? begin_ns : end_ns);
          if ((begin_ns < range.begin_ns || end_ns > range.end_ns) && outside.count++ == 0)
            outside.first = trc_event_id_new (index, slot);
        }
    }

  return outside;
}

/* If many events lie after the end that a file states, or they follow it closely, then it is the
 * statement that is wrong. */
static void
hold_to_stated_end (const TrcStore *store, TrcProblems *problems, Group *group)
{
  gint64 length_ns = group->trace->capture_length_ns, end_ns;
  Outside late;

  if (length_ns == 0)
    return;

  end_ns = trc_time_add (trc_time_add (group->trace->capture_begin_ns, length_ns),
                         TRC_CAPTURE_SLACK_NS / 2);
  if (end_ns < group->range.begin_ns || group->range.end_ns - end_ns < TRC_CAPTURE_SLACK_NS / 2)
    return;

  late = find_outside (store, group, (TrcRange){ group->range.begin_ns, end_ns });
  if (late.count > MAX (1, group->n_events / 10) ||
      late.nearest_after_ns - end_ns < TRC_CAPTURE_SLACK_NS / 2)
    return;

  group->range.end_ns = late.latest_inside_ns;
  trc_report_at_event (
      problems, store, late.first,
      (TrcProblem){ .description =
                        _ ("A time lies after the end of the recording, and cannot be right"),
                    .count = late.count });
}

static void
find_body (const TrcStore *store, TrcProblems *problems, Group *group, TrcOutliers *outliers)
{
  TrcRange usual;
  Outside strays;

  hold_to_stated_end (store, problems, group);
  group->body = trc_outliers_find_body (outliers, group->chunks, group->range);

  /* A time that may be right is reported too, if it squeezes the rest into one bar of the overview.
   */
  usual = trc_range_get_length (group->body.believed) / TRC_ACTIVITY_LENGTH >
                  trc_range_get_length (group->body.main)
              ? group->body.main
              : group->body.believed;
  if (trc_range_equal (usual, group->range))
    return;

  strays = find_outside (store, group, usual);
  if (strays.count > 0)
    trc_report_at_event (
        problems, store, strays.first,
        (TrcProblem){ .description = _ ("A time lies far from the rest of the trace: it "
                                        "may be unset, damaged or on another clock"),
                      .count = strays.count,
                      .is_notice = TRUE });
}

static TrcRange
unite_main_times (const GPtrArray *groups)
{
  const Group *largest = groups->pdata[0];
  TrcRange time = nothing;

  for (guint i = 1; i < groups->len; i++)
    if (((const Group *) groups->pdata[i])->n_events > largest->n_events)
      largest = groups->pdata[i];

  for (guint i = 0; i < groups->len; i++)
    {
      TrcRange own = ((const Group *) groups->pdata[i])->body.main;

      if (own.begin_ns - largest->body.main.end_ns < OTHER_CLOCK_NS &&
          largest->body.main.begin_ns - own.end_ns < OTHER_CLOCK_NS)
        time = unite (time, own);
    }

  return time;
}

TrcBody
trc_exclude_strays (const TrcEventSummary *events, GHashTable *trace_times, TrcProblems *problems)
{
  const TrcStore *store = events->store;
  g_autoptr (GHashTable) by_trace = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) groups = list_groups (store, trace_times, by_trace);
  g_autoptr (TrcOutliers) outliers = trc_outliers_new (store, events->roles);
  TrcRange time = nothing;
  GHashTableIter iter;
  const TrcTrace *trace;
  TrcRange *own;

  if (groups->len == 0)
    return (TrcBody){ { TRC_TIME_NONE, TRC_TIME_NONE }, { TRC_TIME_NONE, TRC_TIME_NONE } };

  for (guint i = 0; i < groups->len; i++)
    {
      find_body (store, problems, groups->pdata[i], outliers);
      time = unite (time, ((const Group *) groups->pdata[i])->body.believed);
    }

  g_hash_table_iter_init (&iter, trace_times);
  while (g_hash_table_iter_next (&iter, (gpointer *) &trace, (gpointer *) &own))
    {
      const Group *group = g_hash_table_lookup (by_trace, trace->outermost);
      TrcRange believed = group != NULL ? group->body.believed : *own;

      *own = (TrcRange){ CLAMP (own->begin_ns, believed.begin_ns, believed.end_ns),
                         CLAMP (own->end_ns, believed.begin_ns, believed.end_ns) };
    }

  return (TrcBody){ time, unite_main_times (groups) };
}
