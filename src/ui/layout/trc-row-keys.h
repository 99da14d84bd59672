/* Names for programs and their rows that stay the same from one recording to the next, though pids,
 * tids and file names do not. Layouts are stored under them, so they must not change. */

#pragma once

#include "ui/timeline/trc-first-screen.h"

typedef struct _TrcRowKeys TrcRowKeys;

/* Looks at every row and signature, so it belongs on a worker. @known is a set of TrcRowRecord. */
TrcRowKeys *trc_row_keys_new (const TrcModel *model, GTree *known);
void trc_row_keys_free (TrcRowKeys *self);

/* A process is known by the name of its program. Where that says too little, as "python3" does or
 * no name at all, some names of its marks follow in braces; it is then taken for a known program
 * that shares most of them. */
const char *trc_row_keys_get_program (const TrcRowKeys *self, const TrcProcess *process);

/* Such as "1/marks": the marks of the program's first process. */
char *
trc_row_keys_dup_heading (const TrcRowKeys *self, const TrcProcess *process, TrcSection section);

/* Such as "1/marks/worker/2": the second row of that name. */
const char *trc_row_keys_get_row (const TrcRowKeys *self, const TrcRow *row);

/* Such as "1/events/Stack samples/1/thread 2": the second chart that a row has beside its own. */
char *trc_row_keys_dup_chart (const TrcRowKeys *self, const TrcRow *row, guint number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRowKeys, trc_row_keys_free)
