#include "model/trc-marks.h"

#include "base/trc-sort.h"

/* How many places a mark may move, on average, before sorting by insertion is given up. */
#define MOVES_PER_MARK 12

static int
compare_derived (gconstpointer data_a, gconstpointer data_b, gpointer store)
{
  const TrcDerivedMark *a = data_a, *b = data_b;

  if (a->event == b->event)
    return 0;

  return trc_event_goes_before (store, a->event, b->event) ? -1 : 1;
}

void
trc_sort_derived_marks (GArray *marks, const TrcStore *store)
{
  g_array_sort_with_data (marks, compare_derived, (gpointer) store);
}

static guint64
get_begin_key (guint32 id, gpointer marks)
{
  return trc_key_from_signed (trc_marks_get_time (marks, id).begin_ns);
}

void
trc_marks_sort_by_begin (const TrcMarks *self,
                         TrcMarkId *ids,
                         gsize n_ids,
                         GCancellable *cancellable)
{
  trc_sort_by_key (ids, n_ids, get_begin_key, (gpointer) self, cancellable);
}

/* Rows are nearly in order: a span is written when it ends, just after those inside it. This needs
 * no memory, and gives up if the row turns out otherwise. */
static gboolean
sort_by_insertion (const TrcMarks *self, TrcMarkId *ids, guint n_ids)
{
  TrcRange latest = trc_marks_get_time (self, ids[0]);
  gint64 moves_left = n_ids;

  for (guint i = 1; i < n_ids && moves_left >= 0; i++)
    {
      TrcMarkId id = ids[i];
      TrcRange time = trc_marks_get_time (self, id);
      guint at = i;

      moves_left += MOVES_PER_MARK;
      trc_marks_look_ahead (self, ids, i, n_ids);
      if (!trc_range_goes_before (time, latest))
        {
          latest = time;
          continue;
        }

      do
        ids[at] = ids[at - 1];
      while (--at > 0 && trc_range_goes_before (time, trc_marks_get_time (self, ids[at - 1])));

      ids[at] = id;
      moves_left -= i - at;
    }

  return moves_left >= 0;
}

static guint64
get_longest_first_key (guint32 id, gpointer marks)
{
  return ~(guint64) trc_range_get_length (trc_marks_get_time (marks, id));
}

void
trc_marks_sort_for_layout (const TrcMarks *self,
                           TrcMarkId *ids,
                           guint n_ids,
                           GCancellable *cancellable)
{
  if (n_ids == 0 || sort_by_insertion (self, ids, n_ids))
    return;

  /* That leaves only marks that begin together, which are seldom many. */
  trc_marks_sort_by_begin (self, ids, n_ids, cancellable);
  if (sort_by_insertion (self, ids, n_ids))
    return;

  trc_sort_by_key (ids, n_ids, get_longest_first_key, (gpointer) self, cancellable);
  trc_marks_sort_by_begin (self, ids, n_ids, cancellable);
}
