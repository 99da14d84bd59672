/* The marks, events or samples of a selection, in some order: what tables and commands print.
 *
 * The cost grows with the trace, so the window calls these on a worker. */

#pragma once

#include "analysis/trc-selection.h"

typedef enum
{
  TRC_ORDER_TIME,
  TRC_ORDER_DURATION, /* Of marks only. Open and early marks count as the shortest. */
  TRC_ORDER_PROCESS,
  TRC_ORDER_GROUP,
  TRC_ORDER_NAME,
  TRC_ORDER_TYPE,    /* The name of the event's class. */
  TRC_ORDER_MESSAGE, /* For events: their fields as a line of text. */
} TrcOrder;

typedef struct
{
  TrcOrder order;
  gboolean descending;
} TrcSortOrder;

#define TRC_BY_TIME ((TrcSortOrder){ TRC_ORDER_TIME })

/* Each returns a GArray of guint32, or NULL if cancelled. Ties are in time order, and ties in time
 * in file order; descending reverses all of it. */

/* Lists numbers for trc_model_get_mark(). Of marks that begin together, the outer comes first. */
GArray *trc_list_marks (const TrcModel *model,
                        const TrcSelection *selection,
                        TrcSortOrder sort,
                        GCancellable *cancellable);

/* Lists TrcEventId. Events without a time come last, and are only in TRC_RANGE_ALL. */
GArray *trc_list_events (const TrcModel *model,
                         const TrcSelection *selection,
                         TrcSortOrder sort,
                         GCancellable *cancellable);

typedef void (*TrcSampleFunc) (const TrcRow *row,
                               const TrcCounterSample *sample,
                               gpointer user_data);

/* Visits the samples of the counters in time order. */
void trc_foreach_sample (const TrcModel *model,
                         const TrcSelection *selection,
                         TrcSampleFunc func,
                         gpointer user_data);

guint trc_count_events (const TrcModel *model, const TrcSelection *selection);

/* Counts in a row of marks or a counter, in O(lanes × log n) if there is no filter. */
guint trc_count_in_row (const TrcModel *model, const TrcSelection *selection, const TrcRow *row);

/* The message of a mark; or, where its format has no messages, the fields of its event. */
char *
trc_summarise_mark (const TrcModel *model, const TrcMark *mark, gsize max_chars, TrcEvent *buffer);

/* The fields of @event that say most about it, on one line. */
char *
trc_summarise_event (const TrcModel *model, TrcEventId event, gsize max_chars, TrcEvent *buffer);
