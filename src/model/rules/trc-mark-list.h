/* The marks that one pass derives. They are known by their index. */

#pragma once

#include "model/trc-marks.h"

typedef struct
{
  GArray *marks; /* TrcDerivedMark. It is longer than @length, which makes adding cheap. */
  guint length;
  gboolean has_withdrawn;
} TrcMarkList;

/* The track that a mark goes to. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  const char *row;
  gint32 cpu; /* Ignored on a thread. */
  gboolean is_async;
  gboolean is_among_events; /* Its row is one of events. */
} TrcPlace;

/* The signature for a mark that begins with an event of @source. */
const TrcSignature *trc_intern_mark_signature (TrcCatalog *catalog,
                                               const TrcSignature *source,
                                               TrcPlace place,
                                               const char *name,
                                               TrcMarkKind kind);

TrcMarkList trc_mark_list_new (void);

static inline TrcDerivedMark *
trc_mark_list_get (const TrcMarkList *self, guint32 index)
{
  return &g_array_index (self->marks, TrcDerivedMark, index);
}

#define TRC_MARK_LIST_GROWTH 1024

/* Adds a mark that is open until its end_event is set. */
static inline guint32
trc_mark_list_begin (TrcMarkList *self, guint32 signature_id, TrcEventId event)
{
  if (self->length == self->marks->len)
    g_array_set_size (self->marks, self->length + TRC_MARK_LIST_GROWTH);

  *trc_mark_list_get (self, self->length) =
      (TrcDerivedMark){ signature_id, event, TRC_EVENT_NONE, .queue = TRC_CPU_NONE };
  return self->length++;
}

/* Leaves a mark out of the result. */
void trc_mark_list_withdraw (TrcMarkList *self, guint32 index);

/* Ends the list, and hands over its marks. */
GArray *trc_mark_list_finish (TrcMarkList *self);

/* Takes two arrays of marks in the order of TrcMarks.derived, and returns one. Of marks that begin
 * with one event, those of @first come first. */
GArray *trc_merge_derived_marks (GArray *first, GArray *second, const TrcStore *store);
