#include "ui/timeline/trc-first-screen.h"

#define MANY_ROWS 80
#define OPEN_ROWS 20

/* With many rows, only the first processes, which are the busiest, start open. */
static void
fold_the_rest (const TrcModel *model, TrcFolds *folds)
{
  const GPtrArray *processes = model->processes;
  guint n_rows = 0;

  for (guint i = 0; i < processes->len && model->rows->len > MANY_ROWS; i++)
    {
      TrcProcess *process = processes->pdata[i];

      if (!trc_process_is_of_cpus (process) && processes->len > 1 &&
          (n_rows > OPEN_ROWS || process->rows->len > MANY_ROWS))
        g_hash_table_add (folds->headings[TRC_SECTION_MARKS], process);
      else
        n_rows += process->rows->len;
    }
}

void
trc_first_screen_choose_folds (const TrcModel *model, TrcFolds *folds)
{
  for (guint i = 0; i < model->processes->len; i++)
    g_hash_table_add (folds->headings[TRC_SECTION_SUMMARIES], model->processes->pdata[i]);

  fold_the_rest (model, folds);
}
