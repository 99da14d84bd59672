#include "model/rules/trc-mark-list.h"

#define WITHDRAWN G_MAXUINT32

const TrcSignature *
trc_intern_mark_signature (TrcCatalog *catalog,
                           const TrcSignature *source,
                           TrcPlace place,
                           const char *name,
                           TrcMarkKind kind)
{
  TrcSignatureKey key = {
    .event_class = (TrcEventClass *) source->event_class,
    .stream = source->stream,
    .role_variant = TRC_DERIVED_VARIANT + kind + (place.is_async ? TRC_ASYNC_VARIANT : 0) +
                    (place.is_among_events ? TRC_EVENTS_VARIANT : 0),
    .cpu = place.tid == TRC_ID_NONE ? place.cpu : TRC_CPU_NONE,
    .pid = place.pid,
    .tid = place.tid,
    .track_name = place.row,
    .track_name_length = strlen (place.row),
    .name = name,
    .name_length = strlen (name),
  };

  return trc_catalog_intern_signature (catalog, &key);
}

TrcMarkList
trc_mark_list_new (void)
{
  return (TrcMarkList){ g_array_new (FALSE, FALSE, sizeof (TrcDerivedMark)) };
}

void
trc_mark_list_withdraw (TrcMarkList *self, guint32 index)
{
  trc_mark_list_get (self, index)->signature_id = WITHDRAWN;
  self->has_withdrawn = TRUE;
}

GArray *
trc_mark_list_finish (TrcMarkList *self)
{
  guint n_kept = self->has_withdrawn ? 0 : self->length;

  for (guint i = n_kept; i < self->length; i++)
    if (trc_mark_list_get (self, i)->signature_id != WITHDRAWN)
      *trc_mark_list_get (self, n_kept++) = *trc_mark_list_get (self, i);

  return g_array_set_size (g_steal_pointer (&self->marks), n_kept);
}

/* The longer array grows and is filled from its end, so only the shorter exists twice. */
GArray *
trc_merge_derived_marks (GArray *first, GArray *second, const TrcStore *store)
{
  guint n_first = first->len, n_second = second->len;
  GArray *longer = n_first >= n_second ? first : second;
  g_autoptr (GArray) shorter = longer == first ? second : first;
  const guint *n_left = longer == first ? &n_second : &n_first;
  TrcDerivedMark *out = (TrcDerivedMark *) g_array_set_size (longer, n_first + n_second)->data;
  const TrcDerivedMark *a = (TrcDerivedMark *) first->data, *b = (TrcDerivedMark *) second->data;

  while (n_first > 0 && n_second > 0)
    {
      guint at = n_first + n_second - 1;

      out[at] = trc_event_goes_before (store, b[n_second - 1].event, a[n_first - 1].event)
                    ? a[--n_first]
                    : b[--n_second];
    }

  if (*n_left > 0)
    memcpy (out, shorter->data, *n_left * sizeof *out);
  return longer;
}
