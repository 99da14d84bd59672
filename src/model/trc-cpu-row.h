/* The row of a CPU has a stack of lanes each for its threads, its other spans and its instants. In
 * one stack, an interrupt of an idle CPU would lie among the threads and pass for one. */

#pragma once

#include "model/trc-row.h"

/* Like trc_row_fill(). It takes the marks of @earlier too, which may be NULL. */
void trc_row_fill_cpu (TrcRow *self,
                       const TrcRow *earlier,
                       const TrcMarks *marks,
                       const TrcRoleTable *roles,
                       const TrcMarkId *ids,
                       guint n_ids,
                       GCancellable *cancellable);
