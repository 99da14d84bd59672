/* The marks of one name in one row. */

#pragma once

#include "model/trc-model.h"

typedef struct
{
  const TrcSignature *signature; /* One of those with its name and row. */
  const char *name;
  const TrcRow *row;
  GArray *marks;  /* TrcMarkId, by start. */
  guint n_strays; /* Marks that are left out, since they begin far outside the trace. */
} TrcSeries;

/* Returns the name to list the marks of @signature under, or NULL to leave them out. */
typedef const char *(*TrcSignatureNamer) (const TrcSignature *signature, gpointer user_data);

/* Lists as TrcSeries, by row and name, the marks whose signatures @get_name names, in one pass over
 * the trace. Marks that begin outside it are left out, and so are open ones. No series is
 * empty. */
GPtrArray *trc_list_series (const TrcModel *model,
                            TrcSignatureNamer get_name,
                            gpointer user_data,
                            GCancellable *cancellable);

/* The same, with the open marks. */
GPtrArray *trc_list_series_with_open (const TrcModel *model,
                                      TrcSignatureNamer get_name,
                                      gpointer user_data,
                                      GCancellable *cancellable);
