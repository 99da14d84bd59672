/* A trace may order rows that are no threads. It then has a task for each, with the row's process,
 * its rank, and an id that stands for the row's name. */

#pragma once

#include "base/trc-hash.h"
#include "ir/trc-tasks.h"

/* Only a counter has a @category. For other rows it is empty. */
static inline gint64
trc_get_row_task_id (const char *category, const char *name)
{
  guint64 key =
      trc_key_add_text (trc_key_add_text (0, category, strlen (category)), name, strlen (name));

  return TRC_LEAST_NUMERIC_ID - 1 - (gint64) (key >> 3);
}

static inline gint64
trc_find_row_rank (const TrcTasks *tasks, gint64 pid, const char *category, const char *name)
{
  const TrcTask *task = trc_tasks_lookup (tasks, pid, trc_get_row_task_id (category, name));

  return task != NULL ? task->rank : 0;
}
