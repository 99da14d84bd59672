#include "ui/layout/trc-outline.h"

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "ui/layout/trc-heading-name.h"
#include "ui/layout/trc-thread-parts.h"
#include "ui/timeline/trc-counter-painter.h"

#define COUNTER_HEIGHT 2
#define MAX_COUNTER_HEIGHT 20
#define SPARE_ITEMS 4096
#define MAX_SPARE_CHARTS 250000

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gboolean
is_constant (const TrcRow *row)
{
  return row->type == TRC_ROW_COUNTER && trc_counter_is_constant (row->counter);
}

static TrcItem *
add_item (TrcOutline *self, GPtrArray *siblings, TrcItem item)
{
  TrcItem *added = &self->items[self->n_items++];

  *added = item;
  added->first_part = added;
  added->fit = TRC_FIT_ALL;
  g_ptr_array_add (siblings, added);
  return added;
}

static void
make_chart (TrcItem *item)
{
  item->chart = (TrcItemChart){ item, .tid = item->row->track->tid };
}

static void
add_section (TrcOutline *self, const TrcFolds *folds, const TrcProcess *process, TrcSection section)
{
  g_autoptr (GPtrArray) rows = trc_first_screen_order_rows (process, folds->n_samples);
  TrcItem *heading = NULL;

  /* Counters that never change go last. */
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < rows->len; i++)
      {
        const TrcRow *row = rows->pdata[i];

        if (trc_row_get_section (row) != section || is_constant (row) != pass)
          continue;

        if (heading == NULL)
          heading = add_item (self, self->headings,
                              (TrcItem){ process, section, .rows = g_ptr_array_new (),
                                         .starts_folded = g_hash_table_contains (
                                             folds->headings[section], process) });

        self->by_row[row->index] =
            add_item (self, heading->rows,
                      (TrcItem){ process, section, row, heading,
                                 .starts_folded = g_hash_table_contains (folds->rows, row) });
        if (folds->n_samples[row->index] > 0)
          make_chart (self->by_row[row->index]);
      }
}

/* All marks come before all counters, or one process's graphs would push the next one's marks out
 * of sight. */
static void
add_sections (TrcOutline *self, const TrcFolds *folds, const GPtrArray *processes)
{
  for (guint i = 0; i < processes->len; i++)
    {
      add_section (self, folds, processes->pdata[i], TRC_SECTION_MARKS);
      add_section (self, folds, processes->pdata[i], TRC_SECTION_SUMMARIES);
      if (trc_process_is_of_cpus (processes->pdata[i]))
        add_section (self, folds, processes->pdata[i], TRC_SECTION_COUNTERS);
    }

  for (guint i = 0; i < processes->len; i++)
    if (!trc_process_is_of_cpus (processes->pdata[i]))
      add_section (self, folds, processes->pdata[i], TRC_SECTION_COUNTERS);
}

/* Any sample on the row of a process may turn out to be of another thread. */
static gsize
count_spare_charts (const TrcModel *model, const guint *n_samples)
{
  gsize n_charts = 0;

  for (guint i = 0; i < model->rows->len; i++)
    n_charts += ((const TrcRow *) model->rows->pdata[i])->thread == NULL ? n_samples[i] : 0;

  return MIN (n_charts, MAX_SPARE_CHARTS);
}

TrcOutline *
trc_outline_new (const TrcModel *model)
{
  TRC_MARK_BLOCK ("List rows");

  gsize n_rows = model->rows->len;
  g_autofree guint *n_samples = trc_count_chart_samples (model);
  gsize capacity = n_rows + MIN (n_rows, (gsize) model->processes->len * TRC_N_SECTIONS) +
                   SPARE_ITEMS + count_spare_charts (model, n_samples);
  g_autoptr (GPtrArray) processes = trc_first_screen_order_processes (model);
  TrcOutline *self = g_new (TrcOutline, 1);
  TrcFolds folds = { .rows = g_hash_table_new (NULL, NULL), .n_samples = n_samples };

  *self = (TrcOutline){
    .items = g_new (TrcItem, capacity),
    .capacity = (guint) capacity,
    .by_row = g_new (TrcItem *, n_rows),
    .headings = g_ptr_array_new (),
    .pinned = g_ptr_array_new (),
    .raised = g_ptr_array_new (),
  };

  for (int i = 0; i < TRC_N_SECTIONS; i++)
    folds.headings[i] = g_hash_table_new (NULL, NULL);

  trc_first_screen_choose_folds (model, processes, &folds);
  add_sections (self, &folds, processes);
  trc_outline_arrange (self);

  for (int i = 0; i < TRC_N_SECTIONS; i++)
    g_hash_table_unref (folds.headings[i]);
  g_hash_table_unref (folds.rows);
  return self;
}

void
trc_outline_free (TrcOutline *self)
{
  for (guint i = 0; i < self->headings->len; i++)
    g_ptr_array_unref (((TrcItem *) self->headings->pdata[i])->rows);

  g_ptr_array_unref (self->headings);
  g_ptr_array_unref (self->pinned);
  g_ptr_array_unref (self->raised);
  g_free (self->by_row);
  g_free (self->items);
  g_free (self);
}

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return COMPARE ((*(TrcItem *const *) a)->choices.position,
                  (*(TrcItem *const *) b)->choices.position);
}

static int
compare_pins (gconstpointer a, gconstpointer b)
{
  return COMPARE ((*(TrcItem *const *) a)->choices.pin, (*(TrcItem *const *) b)->choices.pin);
}

/* Those with a position only trade places, so that a row that is new in this recording, or belongs
 * to another program, stays where it would be anyway. */
static void
trade_places (GPtrArray *siblings)
{
  g_autoptr (GPtrArray) moved = g_ptr_array_new ();

  for (guint i = 0; i < siblings->len; i++)
    if (((TrcItem *) siblings->pdata[i])->choices.position > 0)
      g_ptr_array_add (moved, siblings->pdata[i]);

  g_ptr_array_sort (moved, compare_positions);

  for (guint i = 0, next = 0; next < moved->len; i++)
    if (((TrcItem *) siblings->pdata[i])->choices.position > 0)
      siblings->pdata[i] = moved->pdata[next++];
}

static gboolean
goes_last (const TrcItem *heading)
{
  return heading->section == TRC_SECTION_COUNTERS && !trc_process_is_of_cpus (heading->process);
}

static int
compare_sections (gconstpointer a, gconstpointer b)
{
  return goes_last (*(TrcItem *const *) a) - goes_last (*(TrcItem *const *) b);
}

/* Puts @item first, unless the user has given that place to another. */
static void
promote (GPtrArray *siblings, const TrcItem *item)
{
  for (guint i = 0; i < siblings->len && item->choices.position == 0; i++)
    if (((TrcItem *) siblings->pdata[i])->choices.position == 1)
      return;

  trc_move_thread_parts (siblings, item, 0);
}

static void
arrange_rows (TrcOutline *self, TrcItem *heading)
{
  const TrcItem *main_thread, *first = heading->rows->pdata[0];
  gboolean has_moved = FALSE;

  if (heading->section != TRC_SECTION_MARKS)
    {
      trade_places (heading->rows);
      return;
    }

  trc_join_thread_parts (heading);

  if (self->lead != NULL && self->lead->heading == heading &&
      self->lead->first_part->row->thread != NULL)
    promote (heading->rows, self->lead->first_part);

  /* A trace may ask for an order of its own. */
  main_thread = trc_find_main_thread (heading);
  if (main_thread != NULL && main_thread->row->rank <= first->row->rank)
    promote (heading->rows, main_thread);

  for (guint i = 0; i < heading->rows->len; i++)
    has_moved |= ((TrcItem *) heading->rows->pdata[i])->choices.position > 0;

  /* A stored layout may have moved only one part of a thread. */
  if (has_moved)
    {
      trade_places (heading->rows);
      trc_join_thread_parts (heading);
    }
}

void
trc_outline_look_ahead (const TrcOutline *self, guint heading)
{
  TrcItem *const *at = (TrcItem *const *) self->headings->pdata + heading;

  if (heading + 32 >= self->headings->len)
    return;

  __builtin_prefetch (at[32]);
  __builtin_prefetch (at[24]->rows);
  __builtin_prefetch (at[16]->rows->pdata);
  __builtin_prefetch (at[8]->rows->pdata[0]);
  __builtin_prefetch (((const TrcItem *) at[4]->rows->pdata[0])->row);
}

void
trc_outline_arrange (TrcOutline *self)
{
  g_ptr_array_set_size (self->headings, 0);
  g_ptr_array_set_size (self->pinned, 0);

  for (TrcItem *item = self->items; item < self->items + self->n_items; item++)
    {
      if (item->row == NULL)
        g_ptr_array_set_size (item->rows, 0);
      else if (item->choices.pin > 0)
        g_ptr_array_add (self->pinned, item);
      g_ptr_array_add (item->row == NULL ? self->headings : item->heading->rows, item);
    }

  g_ptr_array_sort (self->pinned, compare_pins);
  g_ptr_array_sort (self->headings, compare_sections);
  if (self->lead != NULL)
    promote (self->headings, self->lead->heading);
  trade_places (self->headings);
  for (guint i = 0; i < self->headings->len; i++)
    {
      trc_outline_look_ahead (self, i);
      arrange_rows (self, self->headings->pdata[i]);
    }
}

static void
add_new_row (TrcOutline *self, const TrcRow *row)
{
  TrcSection section = trc_row_get_section (row);
  TrcItem *heading = NULL;

  for (guint i = 0; i < self->headings->len; i++)
    {
      TrcItem *each = self->headings->pdata[i];

      if (each->process == row->process && each->section == section)
        heading = each;
    }

  if (heading == NULL)
    heading = add_item (self, self->headings,
                        (TrcItem){ row->process, section, .rows = g_ptr_array_new () });

  self->by_row[row->index] =
      add_item (self, heading->rows, (TrcItem){ row->process, section, row, heading });
}

/* Who is busy is not known yet, so of new charts only those of main threads start open. */
static void
add_new_rows (TrcOutline *self, const TrcModel *model)
{
  g_autofree guint *n_samples = trc_count_chart_samples (model);
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      TrcProcess *process = ((const TrcRow *) model->rows->pdata[i])->process;
      g_autoptr (GPtrArray) rows = NULL;

      if (self->by_row[i] == NULL && g_hash_table_add (processes, process))
        rows = trc_first_screen_order_rows (process, n_samples);

      for (guint k = 0; rows != NULL && k < rows->len; k++)
        {
          const TrcRow *row = rows->pdata[k];

          if (self->by_row[row->index] != NULL)
            continue;

          add_new_row (self, row);
          if (n_samples[row->index] > 0)
            {
              make_chart (self->by_row[row->index]);
              self->by_row[row->index]->starts_folded = !trc_row_is_of_main_thread (row);
            }
        }
    }
}

gboolean
trc_outline_grow (TrcOutline *self, const TrcModel *model)
{
  g_autoptr (GHashTable) unclaimed = g_hash_table_new (trc_row_hash, trc_row_equal);
  g_autofree TrcItem **by_row = g_new0 (TrcItem *, model->rows->len);
  guint n_items = self->n_items, n_new = model->rows->len;

  for (guint i = 0; i < model->rows->len; i++)
    g_hash_table_add (unclaimed, model->rows->pdata[i]);

  for (TrcItem *item = self->items; item < self->items + n_items; item++)
    {
      const TrcRow *row;

      if (item->row == NULL || item->chart.number > 0)
        continue;
      if (!g_hash_table_steal_extended (unclaimed, item->row, (gpointer *) &row, NULL))
        return FALSE;

      by_row[row->index] = item;
      n_new--;
    }

  if (n_items + 2 * n_new > self->capacity)
    return FALSE;

  g_free (self->by_row);
  self->by_row = g_steal_pointer (&by_row);

  for (guint i = 0; i < model->rows->len; i++)
    if (self->by_row[i] != NULL)
      {
        TrcItem *item = self->by_row[i];

        item->row = model->rows->pdata[i];
        item->process = item->heading->process = item->row->process;
      }

  for (TrcItem *item = self->items; item < self->items + n_items; item++)
    if (item->chart.number > 0)
      {
        item->row = item->chart.main->row;
        item->process = item->row->process;
      }

  if (n_new > 0)
    {
      add_new_rows (self, model);
      trc_outline_arrange (self);
    }
  return TRUE;
}

static void
add_other_threads (TrcOutline *self, TrcItem *main, const TrcFlameChart *chart)
{
  g_autoptr (GHashTable) known = g_hash_table_new (g_int64_hash, g_int64_equal);
  const TrcSampledThread *others = (const TrcSampledThread *) chart->others->data;
  guint most = MAX (chart->n_samples, others[0].n_samples);

  for (TrcItem *item = main + 1; item < self->items + self->n_items; item++)
    if (item->chart.main == main)
      g_hash_table_add (known, &item->chart.tid);

  for (guint i = 0; i < chart->others->len && self->n_items < self->capacity; i++)
    if (!g_hash_table_contains (known, &others[i].tid))
      add_item (self, main->heading->rows,
                (TrcItem){ main->process, main->section, main->row, main->heading,
                           .chart = { main, ++main->chart.n_others, .tid = others[i].tid },
                           .starts_folded =
                               !trc_first_screen_opens_chart (i + 1, others[i].n_samples, most) });
}

gboolean
trc_outline_take_in_chart (TrcOutline *self, TrcItem *item, const TrcFlameChart *chart)
{
  guint n_items = self->n_items;
  gboolean is_resized =
      chart->depth != item->chart.depth || chart->usual_lanes != item->chart.usual_lanes;

  item->chart.depth = chart->depth;
  item->chart.usual_lanes = chart->usual_lanes;
  if (item->chart.number == 0)
    item->chart.tid = chart->tid;
  if (chart->others->len > item->chart.n_others)
    add_other_threads (self, item, chart);

  return self->n_items > n_items || is_resized;
}

TrcItem *
trc_outline_find_mark (const TrcOutline *self, const TrcModel *model, const TrcMark *mark)
{
  TrcItem *main = self->by_row[mark->row->index];
  g_auto (TrcEvent) event = { 0 };
  gint64 tid;

  if (main->chart.n_others == 0)
    return main;

  trc_store_read_event (model->marks.store, mark->event, &event);
  tid = trc_event_get_sample_tid (&event);
  for (TrcItem *item = main; item < self->items + self->n_items; item++)
    if (item->chart.main == main && item->chart.tid == tid)
      return item;

  return main;
}

TrcItem *
trc_outline_find_row (const TrcOutline *self, const TrcRow *row)
{
  for (TrcItem *item = self->items; item < self->items + self->n_items; item++)
    if (item->row == row)
      return item;

  for (TrcItem *item = self->items; item < self->items + self->n_items; item++)
    if (item->row != NULL && trc_row_equal (item->row, row))
      return item;

  return NULL;
}

static GPtrArray *
get_siblings (const TrcOutline *self, const TrcItem *item)
{
  if (item->row == NULL)
    return self->headings;

  return item->choices.pin > 0 ? self->pinned : item->heading->rows;
}

gboolean
trc_outline_can_swap (const TrcOutline *self, const TrcItem *item, const TrcItem *target)
{
  return target != NULL && get_siblings (self, item) == get_siblings (self, target) &&
         (item->choices.pin > 0 || (!item->is_raised && !target->is_raised));
}

void
trc_outline_move (TrcOutline *self, TrcItem *item, const TrcItem *target, GHashTable *changed)
{
  GPtrArray *siblings = get_siblings (self, item);
  TrcRun from = trc_find_thread_parts (siblings, item),
         to = trc_find_thread_parts (siblings, target);
  guint position;

  if (from.first != to.first)
    trc_move_thread_parts (siblings, item,
                           to.first < from.first ? to.first : to.end - (from.end - from.first));
  else if (g_ptr_array_find (siblings, target, &position) && g_ptr_array_remove (siblings, item))
    g_ptr_array_insert (siblings, (int) position, item);

  for (guint i = 0; i < siblings->len; i++)
    {
      TrcItem *each = siblings->pdata[i];
      guint *number = siblings == self->pinned ? &each->choices.pin : &each->choices.position;

      if (*number != i + 1 &&
          (*number > 0 || (i >= MIN (from.first, to.first) && i < MAX (from.end, to.end))))
        {
          *number = i + 1;
          g_hash_table_add (changed, each);
        }
    }
}

void
trc_item_need_lane (TrcItem *self, guint lane)
{
  self->fit.n_needed = MAX (self->fit.n_needed, lane < TRC_WHOLE_ROW ? lane + 1 : 1);
}

gboolean
trc_item_can_fold (const TrcItem *self)
{
  if (trc_item_is_chart (self) && self->chart.depth > 0)
    return MAX (self->chart.usual_lanes, self->choices.height) > 1;

  return self->section != TRC_SECTION_COUNTERS && trc_item_get_max_height (self) > 1;
}

gboolean
trc_item_is_folded (const TrcItem *self)
{
  return !self->is_opened &&
         (self->choices.fold != TRC_FOLD_UNCHOSEN ? self->choices.fold == TRC_FOLD_SHUT
                                                  : self->starts_folded && !self->is_raised);
}

gboolean
trc_item_has_usual_height (const TrcItem *self)
{
  return !trc_item_is_folded (self) && self->choices.height == 0;
}

guint
trc_item_get_max_height (const TrcItem *self)
{
  if (self->row == NULL || is_constant (self->row) || self->row->kind == TRC_ROW_KIND_STATES)
    return 1;
  if (trc_item_is_chart (self))
    return self->chart.depth > 0 ? self->chart.depth
                                 : MAX (self->choices.height, TRC_USUAL_CHART_LANES);

  return self->row->type == TRC_ROW_COUNTER ? MAX_COUNTER_HEIGHT : self->row->n_lanes;
}

guint
trc_item_get_height (const TrcItem *self)
{
  guint most = trc_item_get_max_height (self);

  if (trc_item_is_folded (self))
    return 1;
  if (self->choices.height > 0 && !self->is_opened)
    return MIN (self->choices.height, most);

  if (trc_item_is_chart (self))
    return self->chart.depth > 0 ? self->chart.usual_lanes : TRC_USUAL_CHART_LANES;

  return self->section == TRC_SECTION_COUNTERS ? MIN (COUNTER_HEIGHT, most) : most;
}

guint
trc_item_get_shown_height (const TrcItem *self)
{
  guint height = trc_item_get_height (self);

  return self->choices.height > 0 && !self->is_opened ? height : MIN (height, self->fit.n_needed);
}

guint
trc_item_get_height_to_resize (const TrcItem *self)
{
  return trc_item_is_chart (self) ? trc_item_get_height (self)
                                  : MAX (trc_item_get_shown_height (self), 1);
}

char *
trc_item_dup_name (const TrcItem *self)
{
  g_autofree char *process = NULL;

  if (self->chart.number > 0)
    return g_strdup_printf ("Thread %" G_GINT64_FORMAT, self->chart.tid);
  if (self->row != NULL)
    return g_strdup (trc_row_get_name (self->row));

  process = trc_heading_dup_owner (self);
  if (self->section == TRC_SECTION_MARKS)
    return g_steal_pointer (&process);

  return g_strjoin (" · ", process,
                    self->section == TRC_SECTION_COUNTERS ? _ ("Counters") : _ ("Summaries"), NULL);
}
