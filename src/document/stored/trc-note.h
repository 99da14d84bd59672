/* A note on a time or range of one trace.
 *
 * A note is known by its trace, time and text, and has no id. So importing one twice adds nothing,
 * and where two people change the same note, both versions are kept. */

#pragma once

#include "base/trc-time.h"
#include "document/stored/trc-records.h"

typedef struct
{
  char *trace;      /* Its fingerprint. */
  char *trace_name; /* Only to tell people which trace is meant. */
  TrcRange time;    /* By the trace's own clock, without any offset. */
  char *text;

  /* The state of the trace on which it was made: see trc-content.h. Either may be NULL: the first
   * release stored neither, and the checksum is added once it is worked out. */
  char *prefix;
  char *checksum;
} TrcNote;

/* The checksum of a note that was first stored without a prefix. Any will do for it. */
#define TRC_CHECKSUM_UNKNOWN "unknown"

extern const TrcRecordKind trc_note_kind;

TrcNote *trc_note_dup (const TrcNote *fields);
TrcNote *trc_note_ref (const TrcNote *self);
void trc_note_unref (TrcNote *self);

/* Whether it is for a trace that has this @checksum over the note's prefix. */
gboolean trc_note_has_checksum (const TrcNote *self, const char *checksum);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcNote, trc_note_unref)
