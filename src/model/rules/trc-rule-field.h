/* Finds the fields that rules name. A rule gives a list of paths, and means the first of them that
 * the event has, in any scope. */

#pragma once

#include "ir/trc-event.h"

/* A list of paths, with what an event class tells of it beforehand. */
typedef struct
{
  char *const *paths; /* NULL if no event of the class has the field. */
  TrcScope scope;     /* Where to look first, or TRC_N_SCOPES. */
  guint member;
  gboolean is_plain; /* Each path is only a name, which is quicker to look up. */
} TrcRuleField;

/* @paths may be NULL, and must outlast the result. */
TrcRuleField trc_rule_field_locate (const TrcEventClass *event_class, char *const *paths);

/* Both return NULL if @event lacks the field. For the first it must be of the located class. */
const TrcField *trc_rule_field_find (const TrcRuleField *self, const TrcEvent *event);
const TrcField *trc_find_first_field (const TrcEvent *event, char *const *paths);

/* A number that stands for the value of @field, which may be NULL: an integer itself, and a 64-bit
 * hash of anything else. */
gint64 trc_field_to_match_key (const TrcField *field);
