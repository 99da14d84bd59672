/* Runs one pass of the rule engine over the events that concern it. A pass has two halves:
 *
 * - Reading turns one event into a record. It depends on no other event of the pass, so it runs on
 *   all cores, in any order. Whatever can be done here should be.
 * - Applying takes the records in time order, ties in file order, on one thread at a time. So the
 *   result does not depend on how threads ran.
 *
 * The halves overlap, a batch apart, so only a few batches of records exist at once. */

#pragma once

#include "ir/trc-replay.h"

/* What a pass does with the events of a signature. */
typedef enum
{
  TRC_PASS_SKIP,
  TRC_PASS_APPLY, /* They have no record, and are not decoded. */
  TRC_PASS_READ,
} TrcPassUse;

/* Returns the record of the event at @at, or NULL. It must lie in @arena, and outlasts @event. */
typedef gconstpointer (*TrcPassReadFunc) (gconstpointer data,
                                          const TrcReplayed *at,
                                          const TrcEvent *event,
                                          TrcArena *arena);
typedef void (*TrcPassApplyFunc) (gpointer state,
                                  const TrcReplayed *events,
                                  const gconstpointer *records,
                                  guint n_events);

typedef struct
{
  const TrcStore *store;
  const guint8 *uses; /* TrcPassUse, by signature id. */
  TrcPassReadFunc read;
  gconstpointer read_data;
  TrcPassApplyFunc apply;
  gpointer state;
} TrcPass;

void trc_pass_run (const TrcPass *self, GCancellable *cancellable);

/* Copies a text into a record's arena. */
const char *trc_pass_keep_text (TrcArena *arena, const char *text, gsize length);
