/* Names the stacks of a profile, and interns them as call sites. Each distinct stack is named once.
 * Any threads may call these functions together. */

#pragma once

#include "ir/trc-profile.h"

typedef struct _TrcCallSites TrcCallSites;

/* @store and @roles must outlast it. */
TrcCallSites *trc_call_sites_new (const TrcStore *store, const TrcRoleTable *roles);
void trc_call_sites_free (TrcCallSites *self);

/* Counts a sample with @stack, a field of @event, and returns its innermost call site or NULL. */
const TrcCallSite *
trc_call_sites_add (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);

/* Once, after the last sample. It gives the call sites their lines, and tells in @result what is
 * missing. */
void trc_call_sites_finish (TrcCallSites *self, TrcStackSamples *result);

/* As the profile's functions of these names. @stack must be an array. */
const char **
trc_call_sites_name_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
TrcStackEntry *
trc_call_sites_locate_stack (TrcCallSites *self, const TrcEvent *event, const TrcField *stack);
