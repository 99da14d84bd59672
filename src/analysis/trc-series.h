/* The marks of one name in one row. */

#pragma once

#include "model/trc-model.h"

typedef struct
{
  const TrcTag *tag; /* One of those with its name and row. */
  const char *name;
  const TrcRow *row;
  GArray *marks;  /* TrcMarkId, by start. */
  guint n_strays; /* Marks that are left out, since they begin far outside the trace. */
} TrcSeries;

/* Returns the name to list the marks of @tag under, or NULL to leave them out. */
typedef const char *(*TrcTagNamer) (const TrcTag *tag, gpointer user_data);

/* Lists as TrcSeries, by row and name, the marks whose tags @get_name names, in one pass over
 * the trace. Marks that begin outside it are left out, and so are open ones. No series is
 * empty. */
GPtrArray *trc_list_series (const TrcModel *model,
                            TrcTagNamer get_name,
                            gpointer user_data,
                            GCancellable *cancellable);

/* The same, with the open marks. */
GPtrArray *trc_list_series_with_open (const TrcModel *model,
                                      TrcTagNamer get_name,
                                      gpointer user_data,
                                      GCancellable *cancellable);
