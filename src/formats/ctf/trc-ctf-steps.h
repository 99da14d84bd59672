/* Spells types out as steps, and ties each length and selector to the field that gives it. */

#pragma once

#include "formats/ctf/trc-ctf-plan.h"

typedef struct _TrcCtfStepper TrcCtfStepper;

TrcCtfStepper *trc_ctf_stepper_new (TrcCtfPlan *plan);
void trc_ctf_stepper_free (TrcCtfStepper *self);

/* Adds the steps of a scope, and returns the first; or TRC_CTF_NO_STEP if @type is NULL. It may
 * refer to the scopes before it that were added last. Errors go to the layout's input. */
guint trc_ctf_stepper_add_scope (TrcCtfStepper *self, TrcScope scope, const TrcCtfType *type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCtfStepper, trc_ctf_stepper_free)
