/* What a sequence has interned between two clearings of its state. It is kept after reading, since
 * fields are decoded on demand. */

#pragma once

#include "base/trc-arena.h"
#include "formats/kit/trc-wire.h"

/* Numbered as the fields of InternedData. */
typedef enum
{
  TRC_INTERNED_CATEGORY = 1,
  TRC_INTERNED_EVENT_NAME = 2,
  TRC_INTERNED_ANNOTATION_NAME = 3,
  TRC_INTERNED_SOURCE_LOCATION = 4,
  TRC_INTERNED_FUNCTION = 5,
  TRC_INTERNED_FRAME = 6,
  TRC_INTERNED_CALLSTACK = 7,
  TRC_INTERNED_BUILD_ID = 16,
  TRC_INTERNED_PATH_PART = 17,
  TRC_INTERNED_MAPPING = 19,
  TRC_INTERNED_LOG_MESSAGE = 20,
  TRC_INTERNED_KERNEL_SYMBOL = 26,
  TRC_INTERNED_ANNOTATION_STRING = 29,
} TrcInternedKind;

typedef struct _TrcInterned TrcInterned;

typedef struct
{
  gboolean redefines; /* An iid got another meaning. */
  gboolean is_cut_short;
} TrcInternedNews;

TrcInterned *trc_interned_new (void);
void trc_interned_free (TrcInterned *self);

/* Takes in the InternedData of the packet at @position, or the tables of a heap profile, which
 * Android 10 has in its place. The bytes and @arena must outlast @self. */
TrcInternedNews trc_interned_add (TrcInterned *self,
                                  TrcArena *arena,
                                  TrcWire data,
                                  gboolean is_heap_profile,
                                  guint64 position);

/* Returns what @iid stood for at @position: a text, or else the whole message. It is absent if
 * nothing did. @self may be NULL. */
TrcWire
trc_interned_lookup (const TrcInterned *self, TrcInternedKind kind, guint64 iid, guint64 position);
