/* The marks of one name in one row. */

#pragma once

#include "model/trc-model.h"

typedef struct
{
  const TrcTag *tag; /* One of those with its name and row. */
  const TrcRow *row;
  GArray *marks; /* TrcMarkId, by start. */
} TrcSeries;

typedef gboolean (*TrcTagPredicate) (const TrcTag *tag, gpointer user_data);

/* Lists as TrcSeries, by row and name, the marks whose tags @is_wanted accepts, in one pass over
 * the trace. Marks that are open or began before the capture are left out, and no series is empty.
 */
GPtrArray *trc_list_series (const TrcModel *model,
                            TrcTagPredicate is_wanted,
                            gpointer user_data,
                            GCancellable *cancellable);
