/* Where marks are kept.
 *
 * An event that is a whole mark is stored once, in the event store, and its id is the mark's id.
 * Only marks that are worked out from several events take room here. */

#pragma once

#include "ir/trc-store.h"

/* An event's id, or TRC_MARK_DERIVED with an index. Valid for one model only. */
typedef guint32 TrcMarkId;

#define TRC_MARK_DERIVED 0x80000000u
#define TRC_MARK_NONE G_MAXUINT32
#define TRC_NO_HOLDER G_MAXUINT32

/* The tag of a derived mark has this role variant, plus its TrcMarkKind, plus the second if it is
 * on an async track. */
#define TRC_DERIVED_VARIANT 0x10000u
#define TRC_ASYNC_VARIANT 0x100u

static inline gboolean
trc_tag_is_async (const TrcTag *tag)
{
  return tag->role_variant >= TRC_DERIVED_VARIANT + TRC_ASYNC_VARIANT;
}

typedef struct
{
  TrcRange time;
  guint32 tag_id;
  TrcEventId event;
  TrcEventId end_event; /* TRC_EVENT_NONE if it never ended. */
  union
  {
    guint32 holder_tag_id; /* Of a wait for a CPU: the tag of what ran there last. */
    TrcEventId root;       /* On an async track: the event of the outermost mark around it. */
  };
} TrcDerivedMark;

typedef struct
{
  TrcStore *store;
  GArray *derived; /* TrcDerivedMark, by beginning and then by event. */
} TrcMarks;

/* Returns NULL for a mark that is one event. */
static inline const TrcDerivedMark *
trc_marks_get_derived (const TrcMarks *self, TrcMarkId id)
{
  return id & TRC_MARK_DERIVED
             ? &g_array_index (self->derived, TrcDerivedMark, id & ~TRC_MARK_DERIVED)
             : NULL;
}

/* An open mark reaches to the end of the trace. */
static inline TrcRange
trc_marks_get_time (const TrcMarks *self, TrcMarkId id)
{
  gint64 begin_ns;

  if (id & TRC_MARK_DERIVED)
    return trc_marks_get_derived (self, id)->time;

  begin_ns = trc_store_get_time (self->store, id);
  return (TrcRange){ begin_ns, begin_ns + trc_store_get_duration (self->store, id) };
}

#define TRC_LOOK_AHEAD 32

/* For a loop over @ids that is at @index. A row's marks lie scattered in the store, and waiting for
 * each in turn would double the time. Inlined by force, since GCC drops a call that only
 * prefetches. */
G_ALWAYS_INLINE static inline void
trc_marks_look_ahead (const TrcMarks *self, const TrcMarkId *ids, guint index, guint n_ids)
{
  if (index + TRC_LOOK_AHEAD < n_ids && (ids[index + TRC_LOOK_AHEAD] & TRC_MARK_DERIVED) == 0)
    trc_store_prefetch (self->store, ids[index + TRC_LOOK_AHEAD]);
}

static inline guint32
trc_marks_get_tag_id (const TrcMarks *self, TrcMarkId id)
{
  return id & TRC_MARK_DERIVED ? trc_marks_get_derived (self, id)->tag_id
                               : trc_store_get_tag_id (self->store, id);
}

static inline const TrcTag *
trc_marks_get_tag (const TrcMarks *self, TrcMarkId id)
{
  return self->store->tags->pdata[trc_marks_get_tag_id (self, id)];
}

/* The event that the mark begins with. Unlike the mark's id, it outlasts the model. */
static inline TrcEventId
trc_marks_get_event (const TrcMarks *self, TrcMarkId id)
{
  return id & TRC_MARK_DERIVED ? trc_marks_get_derived (self, id)->event : id;
}

static inline gboolean
trc_marks_is_open (const TrcMarks *self, TrcMarkId id)
{
  return (id & TRC_MARK_DERIVED) != 0 &&
         trc_marks_get_derived (self, id)->end_event == TRC_EVENT_NONE;
}

/* Ties keep their order. */
void trc_marks_sort_by_begin (const TrcMarks *self,
                              TrcMarkId *ids,
                              gsize n_ids,
                              GCancellable *cancellable);
