#include "ui/layout/trc-outline.h"

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "ui/timeline/trc-counter-painter.h"

#define COUNTER_HEIGHT 2
#define MAX_COUNTER_HEIGHT 20
#define SPARE_ITEMS 4096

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
  g_ptr_array_add (siblings, added);
  return added;
}

static void
add_section (TrcOutline *self, const TrcFolds *folds, const TrcProcess *process, TrcSection section)
{
  TrcItem *heading = NULL;

  /* Counters that never change go last. */
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < process->rows->len; i++)
      {
        const TrcRow *row = process->rows->pdata[i];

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

TrcOutline *
trc_outline_new (const TrcModel *model)
{
  TRC_MARK_BLOCK ("List rows");

  gsize n_rows = model->rows->len;
  gsize capacity =
      n_rows + MIN (n_rows, (gsize) model->processes->len * TRC_N_SECTIONS) + SPARE_ITEMS;
  TrcOutline *self = g_new (TrcOutline, 1);
  TrcFolds folds = { .rows = g_hash_table_new (NULL, NULL) };

  *self = (TrcOutline){
    .items = g_new (TrcItem, capacity),
    .capacity = (guint) capacity,
    .by_row = g_new (TrcItem *, n_rows),
    .headings = g_ptr_array_new (),
    .pinned = g_ptr_array_new (),
  };

  for (int i = 0; i < TRC_N_SECTIONS; i++)
    folds.headings[i] = g_hash_table_new (NULL, NULL);

  trc_first_screen_choose_folds (model, &folds);
  add_sections (self, &folds, model->processes);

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
  trade_places (self->headings);
  for (guint i = 0; i < self->headings->len; i++)
    trade_places (((TrcItem *) self->headings->pdata[i])->rows);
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

      if (item->row == NULL)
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

  for (guint i = 0; i < model->rows->len; i++)
    if (self->by_row[i] == NULL)
      add_new_row (self, model->rows->pdata[i]);

  if (n_new > 0)
    trc_outline_arrange (self);
  return TRUE;
}

GPtrArray *
trc_outline_get_siblings (const TrcOutline *self, const TrcItem *item)
{
  if (item->row == NULL)
    return self->headings;

  return item->choices.pin > 0 ? self->pinned : item->heading->rows;
}

void
trc_outline_move (TrcOutline *self, TrcItem *item, const TrcItem *target, GHashTable *changed)
{
  GPtrArray *siblings = trc_outline_get_siblings (self, item);
  guint from, to;

  if (!g_ptr_array_find (siblings, item, &from) || !g_ptr_array_find (siblings, target, &to))
    g_return_if_reached ();

  g_ptr_array_remove_index (siblings, from);
  g_ptr_array_insert (siblings, (int) to, item);

  for (guint i = 0; i < siblings->len; i++)
    {
      TrcItem *each = siblings->pdata[i];
      guint *number = siblings == self->pinned ? &each->choices.pin : &each->choices.position;

      if (*number != i + 1 && (*number > 0 || (i >= MIN (from, to) && i <= MAX (from, to))))
        {
          *number = i + 1;
          g_hash_table_add (changed, each);
        }
    }
}

gboolean
trc_item_is_folded (const TrcItem *self)
{
  return !self->is_opened &&
         (self->choices.fold != TRC_FOLD_UNCHOSEN ? self->choices.fold == TRC_FOLD_SHUT
                                                  : self->starts_folded);
}

guint
trc_item_get_max_height (const TrcItem *self)
{
  if (self->row == NULL || is_constant (self->row))
    return 1;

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

  return self->section == TRC_SECTION_COUNTERS ? MIN (COUNTER_HEIGHT, most) : most;
}

char *
trc_item_dup_name (const TrcItem *self)
{
  g_autofree char *process = NULL;

  if (self->row != NULL)
    return g_strdup (trc_row_get_name (self->row));

  process = trc_process_dup_name (self->process);
  if (self->section == TRC_SECTION_MARKS)
    return g_steal_pointer (&process);

  return g_strjoin (" · ", process,
                    self->section == TRC_SECTION_COUNTERS ? _ ("Counters") : _ ("Summaries"), NULL);
}
