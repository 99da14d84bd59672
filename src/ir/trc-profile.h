/* The stack samples of a store, with their stacks named and interned as call sites.
 *
 * Any event whose role has a stack is a sample. Nothing is decoded or named until it is asked for,
 * so loading a trace costs nothing here. Any thread may call these functions. */

#pragma once

#include "base/trc-location.h"
#include "base/trc-run.h"
#include "base/trc-workers.h"
#include "ir/trc-json.h"
#include "ir/trc-role.h"
#include "ir/trc-store.h"

/* What a stack has for a function that nothing names. */
#define TRC_UNKNOWN_FUNCTION "[unknown]"

/* Past so many, further stacks end at the call sites that there are. */
#define TRC_MAX_CALL_SITES 4000000u

/* A function together with all its callers. Equal ones have equal pointers, as do their names. */
typedef struct _TrcCallSite
{
  const struct _TrcCallSite *caller; /* NULL for the outermost. */
  const char *function;              /* Valid UTF-8. */
  guint depth;                       /* 1 for the outermost. */

  const char *library; /* The program or library, without its folders; or NULL. */
  const char *file;    /* With @line, where most of its samples were in the source; or NULL. */
  guint line;

  guint is_named : 1;   /* If not, @function is "libz.so.1+0x3c20", or in brackets. */
  guint is_inlined : 1; /* Into its caller. */
  guint is_system : 1;  /* It is part of the kernel, a system library or a standard header. */
} TrcCallSite;

/* Its time, process and name are those of its event. */
typedef struct
{
  TrcEventId event;
  TrcSampleUnit unit;
  gint64 tid; /* Or TRC_ID_NONE. */
  gint64 weight;
  const TrcCallSite *site; /* The innermost, or NULL if it has no stack. */

  /* The time that it stands for: all of a wait, or the sampling period as its trace states it or
   * else as it is measured. 0 for an allocation, the stack of a mark, or where it is not known. */
  gint64 duration_ns;
} TrcStackSample;

/* What samples share that differ only in their times and weights. */
typedef struct
{
  const TrcCallSite *site;
  gint64 tid;
  gint64 weight;    /* Of one of them. */
  gint64 period_ns; /* The duration of each, unless they are waits. */
  guint32 signature_id;
  guint unit : 8;
  guint has_time : 1;
} TrcSampleGroup;

/* A program or library that has functions without a name, for want of its debug file. */
typedef struct
{
  const char *path;
  const char *build_id; /* Or NULL. */
  guint n_samples;      /* That have such a function in their stack. */
} TrcUnnamedLibrary;

/* Columns, by time. Samples without a time come last. */
typedef struct
{
  guint length;
  const TrcEventId *events;
  const guint32 *group_indexes;
  const gint64 *extra_weights; /* Beyond that of the group. NULL if no sample has any. */

  const TrcSampleGroup *groups; /* In no order. Some may be equal. */
  guint n_groups;

  gboolean is_truncated;   /* There are more than TRC_MAX_CALL_SITES. */
  gboolean lacks_symbols;  /* A trace has more than TRC_SYMBOLS_MAX_BYTES of them. */
  guint n_damaged_symbols; /* Lines of the traces' symbol tables that could not be read. */

  const TrcUnnamedLibrary *unnamed; /* The one with the most samples first. */
  guint n_unnamed;
} TrcStackSamples;

static inline TrcStackSample
trc_stack_samples_get (const TrcStackSamples *self, guint index)
{
  const TrcSampleGroup *group = &self->groups[self->group_indexes[index]];
  gint64 weight = group->weight + (self->extra_weights != NULL ? self->extra_weights[index] : 0);

  return (TrcStackSample){
    self->events[index], (TrcSampleUnit) group->unit,
    group->tid,          weight,
    group->site,         group->unit == TRC_UNIT_BLOCKED ? weight : group->period_ns
  };
}

/* Finds the samples whose times are in @range. Only TRC_RANGE_ALL has those without a time. */
TrcRun trc_stack_samples_find (const TrcStackSamples *self, const TrcStore *store, TrcRange range);

typedef struct _TrcProfile TrcProfile;

TrcProfile *trc_profile_new (const TrcStore *store, const TrcRoleTable *roles);
TrcProfile *trc_profile_ref (TrcProfile *self);
void trc_profile_unref (TrcProfile *self);

/* The first call decodes every sample. If it is cancelled before that is done it returns NULL, and
 * the next call goes on from there. The result lasts as long as @self. @progress may be NULL. */
const TrcStackSamples *
trc_profile_load (TrcProfile *self, TrcProgress *progress, GCancellable *cancellable);

/* Lists the functions of @stack, an array in @event, from the innermost on, and ends with NULL.
 * Returns NULL if @stack is no array. Free only the list. */
const char **
trc_profile_name_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack);

typedef struct
{
  TrcCodeAddress address;      /* Its address is 0 if the stack has a name. */
  const TrcLocation *location; /* NULL for a marker. It lasts as long as the profile. */
} TrcStackEntry;

/* The same, with an entry for each element of @stack. */
TrcStackEntry *
trc_profile_locate_stack (TrcProfile *self, const TrcEvent *event, const TrcField *stack);

/* Has the bit `1 << unit` for each unit that there are samples of. It decodes nothing. */
guint trc_find_sample_units (const TrcStore *store, const TrcRoleTable *roles);

/* For an event whose role has a stack. */
gint64 trc_event_get_sample_weight (const TrcEvent *self, const TrcRole *role);
gint64 trc_event_get_sample_tid (const TrcEvent *self);
gint64 trc_event_get_sample_period (const TrcEvent *self); /* 0 if it states none. */

/* Lists the functions from the outermost on, and ends with NULL. @self may be NULL. Free only the
 * list. */
const char **trc_call_site_list_functions (const TrcCallSite *self);

/* Adds the same list as an array. */
void trc_json_add_call_site (TrcJson *json, const char *key, const TrcCallSite *site);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcProfile, trc_profile_unref)
