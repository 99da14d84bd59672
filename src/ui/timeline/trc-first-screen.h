/* What comes first and what starts folded, so that the first screen of a trace shows what matters
 * most. */

#pragma once

#include "model/trc-model.h"

/* The rows of a process come under up to three headings. */
typedef enum
{
  TRC_SECTION_MARKS,
  TRC_SECTION_SUMMARIES,
  TRC_SECTION_COUNTERS,
  TRC_N_SECTIONS
} TrcSection;

typedef struct
{
  GHashTable *headings[TRC_N_SECTIONS]; /* Sets of TrcProcess. */
  GHashTable *rows;                     /* A set of TrcRow, which show only their top lane. */
  const guint *n_samples;               /* Given, by row: see trc_count_chart_samples(). */
} TrcFolds;

static inline TrcSection
trc_row_get_section (const TrcRow *row)
{
  return row->type == TRC_ROW_COUNTER        ? TRC_SECTION_COUNTERS
         : row->kind == TRC_ROW_KIND_SUMMARY ? TRC_SECTION_SUMMARIES
                                             : TRC_SECTION_MARKS;
}

/* Whether its marks are work that nests. */
static inline gboolean
trc_row_has_work (const TrcRow *row)
{
  return row->type == TRC_ROW_MARKS && row->kind == TRC_ROW_KIND_PLAIN && !row->is_async;
}

/* Lists the processes as the model has them, but with the profilers last. */
GPtrArray *trc_first_screen_order_processes (const TrcModel *model);

/* Adds to the sets of @folds, which are empty. It runs on the main thread, so it may look at each
 * row but not at each mark. */
void
trc_first_screen_choose_folds (const TrcModel *model, const GPtrArray *processes, TrcFolds *folds);

/* Whether a flame chart starts open, if @n_busier threads have more samples, and the busiest has
 * @most. */
gboolean trc_first_screen_opens_chart (guint n_busier, guint n_samples, guint most);

/* For a row of stack samples. That of a whole process counts, since it shows the main thread. */
gboolean trc_row_is_of_main_thread (const TrcRow *row);

/* Lists the rows of @process, with each flame chart under the marks of its thread. Marks of no
 * thread count as those of the main one. Threads without marks follow, the busiest first. */
GPtrArray *trc_first_screen_order_rows (const TrcProcess *process, const guint *n_samples);
