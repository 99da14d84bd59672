/* The messages that rules gave to spans, by the event that each begins with. */

#pragma once

#include "ir/trc-store.h"

typedef struct _TrcMarkMessages TrcMarkMessages;

TrcMarkMessages *trc_mark_messages_new (void);
void trc_mark_messages_free (TrcMarkMessages *self);

/* Events must come in time order, ties in file order. */
void trc_mark_messages_add (TrcMarkMessages *self, TrcEventId event, const char *text);

/* Returns NULL if there is none. */
const char *
trc_mark_messages_find (const TrcMarkMessages *self, const TrcStore *store, TrcEventId event);
