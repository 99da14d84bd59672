/* What each element of a stack stands for: its location, and the functions that it adds to a call
 * tree. Not for sharing between threads. */

#pragma once

#include "ir/trc-profile.h"

typedef struct
{
  TrcLocation location;
  TrcValidity validity;
  guint n_functions;       /* At least 1. */
  TrcCallSite functions[]; /* The outermost first. They have no caller or depth. */
} TrcPlace;

/* CTF holds a stack of both addresses and names as variants. */
static inline const TrcField *
trc_stack_get_element (const TrcField *stack, guint index)
{
  const TrcField *element = &stack->children[index];

  return G_UNLIKELY (element->type == TRC_FIELD_VARIANT && element->length > 0) ? element->children
                                                                                : element;
}

typedef struct _TrcPlaces TrcPlaces;

/* @store and @roles must outlast it. */
TrcPlaces *trc_places_new (const TrcStore *store, const TrcRoleTable *roles);
void trc_places_free (TrcPlaces *self);

/* The address at @index in @stack, an array in @event. */
TrcCodeAddress trc_stack_get_address (const TrcEvent *event, const TrcField *stack, guint index);

/* Returns NULL for an element that is only a marker. The place lasts as long as @self. */
const TrcPlace *
trc_places_find (TrcPlaces *self, const TrcEvent *event, const TrcField *stack, guint index);

/* Tells in @result which of the traces' symbols could not be read. */
void trc_places_report (TrcPlaces *self, TrcStackSamples *result);
