/* What starts folded, so that the first screen of a trace shows what matters most. */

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
} TrcFolds;

static inline TrcSection
trc_row_get_section (const TrcRow *row)
{
  return row->type == TRC_ROW_COUNTER        ? TRC_SECTION_COUNTERS
         : row->kind == TRC_ROW_KIND_SUMMARY ? TRC_SECTION_SUMMARIES
                                             : TRC_SECTION_MARKS;
}

/* Adds to the sets of @folds, which are empty. It runs on the main thread, so it may look at each
 * row but not at each mark. */
void trc_first_screen_choose_folds (const TrcModel *model, TrcFolds *folds);
