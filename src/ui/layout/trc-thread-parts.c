#include "ui/layout/trc-thread-parts.h"

/* The parts of a thread, from the top. */
typedef enum
{
  PART_STATES,
  PART_MARKS,
  PART_STACKS,
  PART_OTHER,
} Part;

static Part
get_part (const TrcItem *item)
{
  return item->row->kind == TRC_ROW_KIND_STATES ? PART_STATES
         : trc_row_has_work (item->row)         ? PART_MARKS
         : trc_item_is_chart (item)             ? PART_STACKS
                                                : PART_OTHER;
}

/* The marks of a capture are in groups, and of no thread. A group counts as the main thread's,
 * unless it is named after another, as in "worker 4711". */
typedef struct
{
  const TrcThread *main;
  GHashTable *by_name; /* NULL if the marks have threads. */
} Owners;

static Owners
find_owners (const GPtrArray *rows)
{
  Owners owners = { 0 };
  gboolean has_groups = FALSE;

  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *row = ((const TrcItem *) rows->pdata[i])->row;

      if (trc_row_has_work (row) && row->thread != NULL)
        return owners;
      has_groups |= trc_row_has_work (row);
    }

  owners.by_name = has_groups ? g_hash_table_new (g_str_hash, g_str_equal) : NULL;
  for (guint i = 0; has_groups && i < rows->len; i++)
    {
      const TrcRow *row = ((const TrcItem *) rows->pdata[i])->row;

      if (row->kind != TRC_ROW_KIND_STATES || row->thread == NULL)
        continue;

      g_hash_table_insert (owners.by_name, row->name, row->thread);
      if (trc_row_is_of_main_thread (row))
        owners.main = row->thread;
    }

  return owners;
}

static const TrcThread *
get_owner (const Owners *owners, const TrcRow *row)
{
  const TrcThread *named;

  if (row->thread != NULL || owners->by_name == NULL || !trc_row_has_work (row))
    return row->thread;

  named = g_hash_table_lookup (owners->by_name, row->name);
  return named != NULL ? named : owners->main;
}

static void
insert_part (TrcItem **link, TrcItem *item)
{
  while (*link != NULL && get_part (*link) <= get_part (item))
    link = &(*link)->next_part;

  item->next_part = *link;
  *link = item;
}

void
trc_join_thread_parts (TrcItem *heading)
{
  GPtrArray *rows = heading->rows;
  Owners owners = find_owners (rows);
  g_autoptr (GHashTable) slots = g_hash_table_new (NULL, NULL);
  g_autofree TrcItem **firsts = g_new0 (TrcItem *, rows->len);
  guint n_threads = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      TrcItem *item = rows->pdata[i];
      const TrcThread *thread = get_owner (&owners, item->row);
      gboolean has_parts = thread != NULL && (thread->rows->len > 1 || owners.by_name != NULL);
      TrcItem **slot = has_parts ? g_hash_table_lookup (slots, thread) : NULL;

      if (slot == NULL)
        slot = &firsts[n_threads++];
      if (has_parts)
        g_hash_table_insert (slots, (gpointer) thread, slot);
      insert_part (slot, item);
    }

  for (guint i = 0, at = 0; i < n_threads; i++)
    for (TrcItem *part = firsts[i]; part != NULL; part = part->next_part)
      {
        part->first_part = firsts[i];
        part->is_later_part = part != firsts[i];
        rows->pdata[at++] = part;
      }

  g_clear_pointer (&owners.by_name, g_hash_table_unref);
}

TrcItem *
trc_find_main_thread (const TrcItem *heading)
{
  for (guint i = 0; i < heading->rows->len; i++)
    {
      const TrcItem *item = heading->rows->pdata[i];

      if (item->row->thread != NULL && trc_row_is_of_main_thread (item->row))
        return item->first_part;
    }

  return NULL;
}

TrcRun
trc_find_thread_parts (const GPtrArray *rows, const TrcItem *item)
{
  TrcItem **items = (TrcItem **) rows->pdata;
  TrcRun run = { 0 };

  if (!g_ptr_array_find ((GPtrArray *) rows, item, &run.first))
    g_return_val_if_reached (run);

  run.end = run.first + 1;
  while (run.first > 0 && trc_items_are_one_row (items[run.first - 1], item))
    run.first--;
  while (run.end < rows->len && trc_items_are_one_row (items[run.end], item))
    run.end++;

  return run;
}

void
trc_move_thread_parts (GPtrArray *rows, const TrcItem *item, guint position)
{
  TrcRun run = trc_find_thread_parts (rows, item);
  guint length = run.end - run.first;
  g_autofree gpointer *parts = g_memdup2 (rows->pdata + run.first, length * sizeof *parts);

  g_ptr_array_remove_range (rows, run.first, length);
  for (guint i = 0; i < length; i++)
    g_ptr_array_insert (rows, (int) (position + i), parts[i]);
}
