/* Names the stacks of a profile, and interns them as call sites. Each distinct stack is named once.
 * Any threads may call these functions together. */

#pragma once

#include "ir/trc-profile.h"

typedef struct _TrcCallSites TrcCallSites;

/* @store and @roles must outlast it. */
TrcCallSites *trc_call_sites_new (const TrcStore *store, const TrcRoleTable *roles);
void trc_call_sites_free (TrcCallSites *self);

/* Returns the index of the group of a sample that has @stack in @event. @group holds all of it but
 * its call site, and gets the weight that the group has. @key stands for all of the sample but its
 * event, time and weight, or is 0. */
guint32 trc_call_sites_add (TrcCallSites *self,
                            guint64 key,
                            const TrcEvent *event,
                            const TrcField *stack,
                            TrcSampleGroup *group);

/* The same without decoding, if a sample with @key has been added whose names hold at @time_ns. */
gboolean trc_call_sites_find (const TrcCallSites *self,
                              guint64 key,
                              gint64 time_ns,
                              guint32 *group_index,
                              gint64 *group_weight);

/* Starts to bring what the next calls need for these keys into the cache. */
void trc_call_sites_prefetch (const TrcCallSites *self, const guint64 *keys, guint n_keys);

/* Once, when @samples has its columns. It gives the call sites their lines, and @samples its groups
 * and what is missing. Returns the groups, which it keeps. */
TrcSampleGroup *trc_call_sites_finish (TrcCallSites *self, TrcStackSamples *samples);

/* As the profile's functions of these names. @stack must be an array. */
const char **
trc_call_sites_name_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
TrcStackEntry *
trc_call_sites_locate_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
