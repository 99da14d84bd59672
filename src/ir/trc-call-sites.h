/* Names the stacks of a profile, and interns them as call sites. Each distinct stack is named once.
 * Any threads may call these functions together. */

#pragma once

#include "ir/trc-profile.h"

typedef struct _TrcCallSites TrcCallSites;

/* @store and @roles must outlast it. */
TrcCallSites *trc_call_sites_new (const TrcStore *store, const TrcRoleTable *roles);
void trc_call_sites_free (TrcCallSites *self);

/* Counts @sample, which has @stack in @event, and gives it its call site. @key stands for all of it
 * but its event and time, or is 0. */
void trc_call_sites_add (TrcCallSites *self,
                         guint64 key,
                         const TrcEvent *event,
                         const TrcField *stack,
                         TrcStackSample *sample);

/* The same without decoding, if a sample with @key has been added whose names hold at @time_ns. It
 * then fills in all of @sample but its event. */
gboolean
trc_call_sites_repeat (TrcCallSites *self, guint64 key, gint64 time_ns, TrcStackSample *sample);

/* Starts to bring what the next calls need for these keys into the cache. */
void trc_call_sites_prefetch (const TrcCallSites *self, const guint64 *keys, guint n_keys);

/* Once, after the last sample. It gives the call sites their lines, and tells in @result what is
 * missing. */
void trc_call_sites_finish (TrcCallSites *self, TrcStackSamples *result);

/* As the profile's functions of these names. @stack must be an array. */
const char **
trc_call_sites_name_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
TrcStackEntry *
trc_call_sites_locate_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
