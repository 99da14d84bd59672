/* Short ways to describe a trace's classes. */

#pragma once

#include "ir/trc-trace-class.h"

/* Makes a trace class with one stream class, whose clock counts nanoseconds. Its name is only for
 * people. */
TrcTraceClass *trc_trace_class_new_with_clock (const char *clock_name);

/* Adds a class whose id is its index. Its payload is dynamic: each event chooses its own members.
 */
TrcEventClass *trc_stream_class_add_dynamic_class (TrcStreamClass *self, const char *name);

/* Makes a structure from @members: pairs of a member's name and that of a field class of @self,
 * ended by NULL. */
TrcFieldClass *trc_trace_class_new_structure (TrcTraceClass *self, const char *const *members);

/* Names the field classes "int", "uint", "address", "bool", "text", "blob" and "number", which is
 * dynamic. */
void trc_trace_class_name_basic_classes (TrcTraceClass *self);
