/* The things that the samples of a profile measure at once, as pprof's do. Calls can be weighed by
 * any of them. */

#pragma once

#include "analysis/calls/trc-weight.h"

typedef struct
{
  const char *name; /* It lasts as long as the model's store. */
  TrcWeight weight; /* What it is most like, which says how its amounts are written. */
  gboolean is_default;
} TrcSampleType;

/* Lists them. It is empty unless all events of @model are such samples. It decodes nothing. */
GArray *trc_list_sample_types (const TrcModel *model);

/* Finds the type called @name, or the default one if that is NULL. May return NULL. */
const TrcSampleType *trc_sample_types_find (const GArray *types, const char *name);

/* Finds the type that stands for @weight best. May return NULL. */
const TrcSampleType *trc_sample_types_find_weight (const GArray *types, TrcWeight weight);

/* Decodes the sample. It is 0 if that lacks the type. */
gint64 trc_read_sample_value (const TrcStore *store, TrcEventId sample, const char *type);
