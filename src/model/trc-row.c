#include "model/trc-row.h"

#include <glib/gi18n.h>

#include "base/trc-sort.h"
#include "model/trc-lane-packer.h"
#include "model/trc-pyramid.h"

/* How many places a mark may move, on average, before sorting by insertion is given up. */
#define MOVES_PER_MARK 12

#define MAX_PLAIN_NAME 24

/* The marks of a lane that are not yet in a page. */
typedef struct
{
  TrcLane lane;
  TrcMarkId *ids;
  guint length;
  guint capacity;
} OpenLane;

static void
free_row (gpointer data)
{
  TrcRow *row = data;

  for (guint i = 0; i < row->n_lanes; i++)
    trc_lane_clear (&row->lanes[i]);
  g_free (row->lanes);
  g_free (row->name);
  g_clear_pointer (&row->counter, trc_counter_free);
  g_free (row);
}

TrcProcess *
trc_process_new (const TrcTrace *trace, gint64 pid)
{
  TrcProcess *self = g_new0 (TrcProcess, 1);

  self->trace = trace;
  self->pid = pid;
  self->rows = g_ptr_array_new_with_free_func (free_row);
  return self;
}

void
trc_process_free (TrcProcess *self)
{
  g_ptr_array_unref (self->rows);
  g_free (self->command_line);
  g_free (self);
}

char *
trc_process_dup_name (const TrcProcess *self)
{
  g_autofree char *text = NULL;

  if (self->command_line != NULL)
    {
      /* A short plain name, such as "GPU Process", has no arguments to cut off. */
      if (self->is_named_by_thread || (strlen (self->command_line) <= MAX_PLAIN_NAME &&
                                       strpbrk (self->command_line, "/-") == NULL))
        return g_strdup (self->command_line);

      text = g_strndup (self->command_line, strcspn (self->command_line, " "));
      return g_path_get_basename (text);
    }

  if (self->pid < 0)
    return g_strdup (self->of_loose_threads          ? _ ("Threads")
                     : trc_process_is_of_cpus (self) ? _ ("CPUs")
                                                     : _ ("System"));

  text = g_strdup_printf ("%" G_GINT64_FORMAT, self->pid);
  return g_strdup_printf (_ ("Process %s"), text);
}

gboolean
trc_process_is_of_cpus (const TrcProcess *self)
{
  return self->pid < 0 && ((const TrcRow *) self->rows->pdata[0])->cpu != TRC_CPU_NONE;
}

TrcRow *
trc_process_add_row (TrcProcess *self, TrcRowType type)
{
  TrcRow *row = g_new0 (TrcRow, 1);

  row->type = type;
  row->cpu = TRC_CPU_NONE;
  row->process = self;
  g_ptr_array_add (self->rows, row);
  return row;
}

const char *
trc_row_get_name (const TrcRow *self)
{
  return self->name;
}

static inline gboolean
goes_before (TrcRange a, TrcRange b)
{
  return a.begin_ns < b.begin_ns || (a.begin_ns == b.begin_ns && a.end_ns > b.end_ns);
}

/* Rows are nearly in order: a span is written when it ends, just after those inside it. This needs
 * no memory, and gives up if the row turns out otherwise. */
static gboolean
sort_by_insertion (const TrcMarks *marks, TrcMarkId *ids, guint n_ids)
{
  TrcRange latest = trc_marks_get_time (marks, ids[0]);
  gint64 moves_left = (gint64) n_ids * MOVES_PER_MARK;

  for (guint i = 1; i < n_ids && moves_left >= 0; i++)
    {
      TrcMarkId id = ids[i];
      TrcRange time = trc_marks_get_time (marks, id);
      guint at = i;

      trc_marks_look_ahead (marks, ids, i, n_ids);
      if (!goes_before (time, latest))
        {
          latest = time;
          continue;
        }

      do
        ids[at] = ids[at - 1];
      while (--at > 0 && goes_before (time, trc_marks_get_time (marks, ids[at - 1])));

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

static void
sort_by_keys (const TrcMarks *marks, TrcMarkId *ids, guint n_ids, GCancellable *cancellable)
{
  trc_sort_by_key (ids, n_ids, get_longest_first_key, (gpointer) marks, cancellable);
  trc_marks_sort_by_begin (marks, ids, n_ids, cancellable);
}

static void
close_page (OpenLane *open, const TrcMarks *marks)
{
  if (open->length > 0)
    trc_lane_add_page (&open->lane, marks, open->ids, open->length);
  open->length = 0;
}

static inline void
add_to_lane (OpenLane *open, const TrcMarks *marks, TrcMarkId id)
{
  if (G_UNLIKELY (open->length == TRC_PAGE_LENGTH))
    close_page (open, marks);

  if (G_UNLIKELY (open->length == open->capacity))
    {
      open->capacity = MAX (4, 2 * open->capacity);
      open->ids = g_renew (TrcMarkId, open->ids, open->capacity);
    }

  open->ids[open->length++] = id;
}

void
trc_row_fill (TrcRow *self,
              const TrcMarks *marks,
              TrcMarkId *ids,
              guint n_ids,
              GCancellable *cancellable)
{
  g_autoptr (GArray) lanes = g_array_new (FALSE, TRUE, sizeof (OpenLane));
  g_autoptr (TrcLanePacker) packer = trc_lane_packer_new ();

  if (n_ids > 0 && !sort_by_insertion (marks, ids, n_ids))
    sort_by_keys (marks, ids, n_ids, cancellable);

  for (guint i = 0; i < n_ids; i++)
    {
      guint depth;

      if (i % TRC_PAGE_LENGTH == 0 && g_cancellable_is_cancelled (cancellable))
        break;

      trc_marks_look_ahead (marks, ids, i, n_ids);
      depth = trc_lane_packer_place (packer, trc_marks_get_time (marks, ids[i]));
      if (depth == lanes->len)
        g_array_set_size (lanes, depth + 1);
      add_to_lane (&g_array_index (lanes, OpenLane, depth), marks, ids[i]);
    }

  self->n_lanes = lanes->len;
  self->lanes = g_new (TrcLane, lanes->len);
  for (guint depth = 0; depth < lanes->len; depth++)
    {
      OpenLane *open = &g_array_index (lanes, OpenLane, depth);

      close_page (open, marks);
      g_free (open->ids);
      self->lanes[depth] = open->lane;
      self->length += open->lane.length;
    }
}
