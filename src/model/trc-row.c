#include "model/trc-row.h"

#include "model/trc-thread.h"

#define MAX_PLAIN_NAME 24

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

  /* Not translated: filters, SQL, JSON and written traces have these names too. */
  if (self->pid < 0)
    {
      const char *name = self->of_loose_threads          ? "Threads"
                         : trc_process_is_of_cpus (self) ? "CPUs"
                                                         : "System";

      return self->machine != 0 ? g_strdup_printf ("%s of machine %u", name, self->machine)
                                : g_strdup (name);
    }

  return g_strdup_printf ("Process %" G_GINT64_FORMAT, self->pid);
}

gboolean
trc_process_is_of_cpus (const TrcProcess *self)
{
  return self->pid < 0 && self->rows != NULL && self->rows->len > 0 &&
         ((const TrcRow *) self->rows->pdata[0])->cpu != TRC_CPU_NONE;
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

gboolean
trc_row_equal (gconstpointer row_a, gconstpointer row_b)
{
  const TrcRow *a = row_a, *b = row_b;

  if (a->type != b->type || a->process->pid != b->process->pid ||
      a->process->machine != b->process->machine)
    return FALSE;
  if (a->type == TRC_ROW_COUNTER)
    return a->counter->id == b->counter->id && g_str_equal (a->name, b->name) &&
           g_str_equal (a->counter->category, b->counter->category);

  if (a->thread != NULL && b->thread != NULL && a->thread->generation != b->thread->generation)
    return FALSE;

  return a->track == b->track &&
         (a->kind == TRC_ROW_KIND_STATES) == (b->kind == TRC_ROW_KIND_STATES) &&
         a->is_async == b->is_async;
}

guint
trc_row_hash (gconstpointer row)
{
  const TrcRow *self = row;

  return self->track != NULL ? self->track->id
                             : g_str_hash (self->name) + (guint) self->process->pid;
}
