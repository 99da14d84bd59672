/* Which functions a person can act on, and which belong to a main loop. It is data: to teach
 * Tracery another runtime, add to the tables in trc-function-kinds.c. */

#pragma once

#include "ir/trc-profile.h"

typedef enum
{
  TRC_FUNCTION_OWN, /* Of the program, or of a library that is not the system's. */
  TRC_FUNCTION_OWN_UNNAMED,
  TRC_FUNCTION_LIBRARY,
  TRC_FUNCTION_LIBRARY_UNNAMED,
  TRC_FUNCTION_PRIMITIVE, /* Copies, allocates, locks or waits, for whoever calls it. */
  TRC_FUNCTION_GLUE,      /* Only passes a call on, or is not known at all. */
  TRC_FUNCTION_LOOP,      /* Runs a main loop, so its callers did not ask for what it calls. */
} TrcFunctionKind;

TrcFunctionKind trc_call_site_get_kind (const TrcCallSite *self);

/* If @stack is a main loop's wait for events, returns the call that runs the loop. */
const TrcCallSite *trc_stack_find_waiting_loop (const TrcCallSite *stack);

/* Whether @loop runs inside a callback of another loop, or to finish a synchronous call. */
gboolean trc_loop_is_nested (const TrcCallSite *loop);

/* Whether @stack waits for events, but is too short to show whose wait that is. */
gboolean trc_stack_is_bare_poll (const TrcCallSite *stack);

/* A script engine samples by the clock. This says whether it was outside any script then. */
gboolean trc_stack_is_outside_script (const TrcCallSite *stack);
