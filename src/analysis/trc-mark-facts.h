/* What can be said about one mark. */

#pragma once

#include "model/trc-model.h"

/* Its duration for people, or why it has none. */
char *trc_describe_duration (const TrcModel *model, const TrcMark *mark);

/* Each of these leaves @found alone and returns FALSE if there is no such mark. */

/* The next or previous mark in its lane, for a @step of 1 or -1. */
gboolean trc_find_neighbour (const TrcModel *model, const TrcMark *mark, int step, TrcMark *found);

/* The innermost mark of its row that contains it. */
gboolean trc_find_parent (const TrcModel *model, const TrcMark *mark, TrcMark *found);

/* The first mark inside it, in the nearest lane that has one. */
gboolean trc_find_child (const TrcModel *model, const TrcMark *mark, TrcMark *found);

/* The mark of a lane that covers @time_ns, else the nearest within @reach_ns. */
gboolean trc_find_nearest (const TrcModel *model,
                           const TrcRow *row,
                           guint depth,
                           gint64 time_ns,
                           gint64 reach_ns,
                           TrcMark *found);

/* The part of its duration that no mark inside it covers. The cost grows with the marks inside. */
gint64
trc_measure_self_time (const TrcModel *model, const TrcMark *mark, GCancellable *cancellable);
