/* A format that exists only in memory, to try the IR and the model without Sysprof. Each event has
 * a dynamic payload with one member, `value`, which is its locator. */

#pragma once

#include "ir/trc-source.h"
#include "support/trc-test.h"

typedef struct
{
  TrcCatalog *catalog;
  TrcRoleTable *roles;
  GPtrArray *sources;
  TrcStream *stream;
  TrcEventClass *classes[TRC_ROLE_PROCESS_NAME + 1]; /* One for each role. */
  GPtrArray *segments;
  TrcStore *store;
  const char *track; /* Of the events to come. */
  guint64 locator;
} TrcScript;

TrcScript trc_script_new (void);
void trc_script_clear (TrcScript *self);
void trc_script_send (TrcScript *self, TrcMessage message);
void trc_script_add (TrcScript *self,
                     TrcRoleType role,
                     const char *name,
                     gint64 time_ns,
                     gint64 duration_ns);

/* Grows the store by the events added since the last call, and derives its model. */
TrcModel *trc_script_derive (TrcScript *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcScript, trc_script_clear)
