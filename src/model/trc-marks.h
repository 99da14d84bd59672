/* Where marks are kept.
 *
 * An event that is a whole mark is stored once, in the event store, and its id is the mark's id.
 * Only marks that are worked out from several events take room here. */

#pragma once

#include "ir/trc-role.h"
#include "ir/trc-store.h"

/* An event's id, or TRC_MARK_DERIVED with an index. Valid for one model only. */
typedef guint32 TrcMarkId;

#define TRC_MARK_DERIVED 0x80000000u
#define TRC_MARK_NONE G_MAXUINT32

/* The role variant of a derived mark's signature is the sum of TRC_DERIVED_VARIANT, its
 * TrcMarkKind, TRC_ASYNC_VARIANT if it is on an async track, and the shifted generation of its
 * thread. */
#define TRC_DERIVED_VARIANT 0x10000u
#define TRC_ASYNC_VARIANT 0x100u
#define TRC_EVENTS_VARIANT 0x200u /* Added for a span on a row of events. */
#define TRC_GENERATION_SHIFT 17
#define TRC_MAX_GENERATION (G_MAXUINT32 >> TRC_GENERATION_SHIFT)

static inline gboolean
trc_signature_is_async (const TrcSignature *signature)
{
  return signature->role_variant >= TRC_DERIVED_VARIANT &&
         (signature->role_variant & TRC_ASYNC_VARIANT) != 0;
}

static inline guint
trc_signature_get_generation (const TrcSignature *signature)
{
  return signature->role_variant >> TRC_GENERATION_SHIFT;
}

static inline TrcMarkKind
trc_signature_get_mark_kind (const TrcSignature *signature, const TrcRoleTable *roles)
{
  if (signature->role_variant >= TRC_DERIVED_VARIANT)
    return (TrcMarkKind) (signature->role_variant % TRC_ASYNC_VARIANT);

  return trc_role_table_lookup (roles, signature)->mark_kind;
}

/* It lasts from one event to another. If both are the same event, it has that event's duration. */
typedef struct
{
  guint32 signature_id;
  TrcEventId event;
  TrcEventId end_event; /* TRC_EVENT_NONE if it never ended. */
  union
  {
    gint32 queue; /* Of a wait for a CPU: the first that it was seen queued on, or TRC_CPU_NONE. */
    TrcEventId root; /* On an async track: the event of the outermost mark around it. */
  };
} TrcDerivedMark;

typedef struct
{
  TrcStore *store;
  GArray *derived; /* TrcDerivedMark, by beginning and then by event. */
  gint64 end_ns;   /* Of the trace, and so of open marks. */
} TrcMarks;

/* Returns NULL for a mark that is one event. */
static inline const TrcDerivedMark *
trc_marks_get_derived (const TrcMarks *self, TrcMarkId id)
{
  return id & TRC_MARK_DERIVED
             ? &g_array_index (self->derived, TrcDerivedMark, id & ~TRC_MARK_DERIVED)
             : NULL;
}

static inline TrcRange
trc_marks_get_event_time (const TrcMarks *self, TrcEventId event)
{
  gint64 begin_ns = trc_store_get_time (self->store, event);

  return (TrcRange){ begin_ns, begin_ns + trc_store_get_duration (self->store, event) };
}

/* An open mark reaches to the end of the trace, unless a stray time puts it after that. */
static inline TrcRange
trc_marks_get_time (const TrcMarks *self, TrcMarkId id)
{
  const TrcDerivedMark *mark;
  gint64 begin_ns;

  if ((id & TRC_MARK_DERIVED) == 0)
    return trc_marks_get_event_time (self, id);

  mark = trc_marks_get_derived (self, id);
  if (mark->end_event == mark->event)
    return trc_marks_get_event_time (self, mark->event);

  begin_ns = trc_store_get_time (self->store, mark->event);
  return (TrcRange){ begin_ns, mark->end_event != TRC_EVENT_NONE
                                   ? trc_store_get_time (self->store, mark->end_event)
                                   : MAX (self->end_ns, begin_ns) };
}

#define TRC_LOOK_AHEAD 32

/* For a loop over @ids that is at @index. A row's marks lie scattered in the store, and waiting for
 * each in turn would double the time. Inlined by force, since GCC drops a call that only
 * prefetches. */
G_ALWAYS_INLINE static inline void
trc_marks_look_ahead (const TrcMarks *self, const TrcMarkId *ids, guint index, guint n_ids)
{
  const TrcDerivedMark *nearer;

  if (index + TRC_LOOK_AHEAD >= n_ids)
    return;

  if ((ids[index + TRC_LOOK_AHEAD] & TRC_MARK_DERIVED) == 0)
    {
      trc_store_prefetch (self->store, ids[index + TRC_LOOK_AHEAD]);
      return;
    }

  /* A derived mark takes two steps: itself, and then its events. */
  __builtin_prefetch (trc_marks_get_derived (self, ids[index + TRC_LOOK_AHEAD]));
  nearer = trc_marks_get_derived (self, ids[index + TRC_LOOK_AHEAD / 2]);
  if (nearer != NULL && nearer->end_event != TRC_EVENT_NONE)
    {
      trc_store_prefetch_time (self->store, nearer->event);
      trc_store_prefetch_time (self->store, nearer->end_event);
    }
}

static inline guint32
trc_marks_get_signature_id (const TrcMarks *self, TrcMarkId id)
{
  return id & TRC_MARK_DERIVED ? trc_marks_get_derived (self, id)->signature_id
                               : trc_store_get_signature_id (self->store, id);
}

static inline const TrcSignature *
trc_marks_get_signature (const TrcMarks *self, TrcMarkId id)
{
  return self->store->signatures->pdata[trc_marks_get_signature_id (self, id)];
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

/* The order of TrcMarks.derived. */
static inline gboolean
trc_event_goes_before (const TrcStore *store, TrcEventId a, TrcEventId b)
{
  gint64 a_ns = trc_store_get_time (store, a), b_ns = trc_store_get_time (store, b);

  return a_ns < b_ns || (a_ns == b_ns && a < b);
}

/* Sorts an array of TrcDerivedMark into that order. Ties keep theirs. */
void trc_sort_derived_marks (GArray *marks, const TrcStore *store);

/* Ties keep their order. */
void trc_marks_sort_by_begin (const TrcMarks *self,
                              TrcMarkId *ids,
                              gsize n_ids,
                              GCancellable *cancellable);

/* The order of a layout: by beginning, and the longer first. */
static inline gboolean
trc_range_goes_before (TrcRange a, TrcRange b)
{
  return a.begin_ns < b.begin_ns || (a.begin_ns == b.begin_ns && a.end_ns > b.end_ns);
}

/* Sorts into that order, quickly if @ids are nearly in it. Ties keep their order. */
void trc_marks_sort_for_layout (const TrcMarks *self,
                                TrcMarkId *ids,
                                guint n_ids,
                                GCancellable *cancellable);
