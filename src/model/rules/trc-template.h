/* Text with placeholders, as in "job {kind}", which docs/rules.md describes. A template never
 * changes, so any thread may expand it. */

#pragma once

#include "model/rules/trc-name-table.h"

typedef struct _TrcTemplate TrcTemplate;

/* Any text is a template. It must outlast the result. */
TrcTemplate *trc_template_new (const char *text);
void trc_template_free (TrcTemplate *self);

/* Adds the list of paths of each placeholder to @lists. @self may be NULL. */
void trc_template_list_fields (const TrcTemplate *self, GPtrArray *lists);

/* Returns the text for @event, in @arena. @stem is what "{*}" stands for, or NULL. */
const char *trc_template_expand (const TrcTemplate *self,
                                 const char *stem,
                                 const TrcEvent *event,
                                 TrcNameTable *names,
                                 const TrcMoment *at,
                                 TrcArena *arena);
