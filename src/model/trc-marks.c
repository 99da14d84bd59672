#include "model/trc-marks.h"

#include "base/trc-sort.h"

static guint64
get_begin_key (guint32 id, gpointer marks)
{
  return trc_key_from_signed (trc_marks_get_time (marks, id).begin_ns);
}

void
trc_marks_sort_by_begin (const TrcMarks *self,
                         TrcMarkId *ids,
                         gsize n_ids,
                         GCancellable *cancellable)
{
  trc_sort_by_key (ids, n_ids, get_begin_key, (gpointer) self, cancellable);
}
