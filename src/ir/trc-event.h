/* One event with its fields decoded, the same way for every format.
 *
 * A TrcEvent is a reusable buffer: start it zeroed, fill it with trc_store_read_event() as often as
 * needed, and clear it. Its fields last until the next read. */

#pragma once

#include "ir/trc-catalog.h"
#include "ir/trc-field.h"

typedef struct
{
  const TrcSignature *signature;
  TrcClockSnapshot clock;
  TrcField *scopes[TRC_N_SCOPES]; /* NULL for a scope that the event does not have. */
  TrcArena arena;
} TrcEvent;

void trc_event_clear (TrcEvent *self);

/* Keeps its memory for the next event. */
void trc_event_forget_fields (TrcEvent *self);

/* Finds a field by its path in the payload. @path may be NULL, which finds nothing. */
const TrcField *trc_event_find_field (const TrcEvent *self, const char *path);

/* Finds a field as people write it: in any scope, the payload first. The path may begin with the
 * name of a scope, such as "common_context.", or with "args." for the payload. */
const TrcField *trc_event_lookup (const TrcEvent *self, const char *path);

/* The same, faster, for the first of some @names that have no dots. */
const TrcField *trc_event_find_member (const TrcEvent *self, const char *const *names);

/* For sources: gives @self a scope, with the class that its event class has for it. */
TrcField *trc_event_add_scope (TrcEvent *self, TrcScope scope);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcEvent, trc_event_clear)
