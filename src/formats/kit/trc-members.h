/* Fills a dynamic structure with members, one after another, when an event is decoded. */

#pragma once

#include "formats/kit/trc-chars.h"
#include "ir/trc-event.h"

typedef struct
{
  TrcArena *arena;
  TrcField *structure;
} TrcMembers;

/* Gives @event a scope that has no members yet. */
TrcMembers trc_members_begin (TrcEvent *event, TrcScope scope);

/* Returns a member that is null, and lasts until the next is added. No @name is copied. */
TrcField *trc_members_add (const TrcMembers *self, const char *name);

void trc_members_add_integer (const TrcMembers *self, const char *name, gint64 value);

/* Copies @text, which may be any bytes. */
void trc_members_add_text (const TrcMembers *self, const char *name, TrcChars text);

/* Adds an array with @length elements that are null, and returns the first. trc-field.h has their
 * setters. */
TrcField *trc_members_add_array (const TrcMembers *self, const char *name, guint length);
