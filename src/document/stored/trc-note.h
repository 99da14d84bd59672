/* A note on a time or range of one trace.
 *
 * A note is known by its trace, time and text, and has no id. So importing one twice adds nothing,
 * and where two people change the same note, both versions are kept. */

#pragma once

#include "base/trc-time.h"
#include "document/stored/trc-records.h"

typedef struct
{
  char *trace;      /* The trace's fingerprint. */
  char *trace_name; /* Only to tell people which trace is meant. */
  TrcRange time;    /* By the trace's own clock, without any offset. */
  char *text;

  /* The state of the trace on which it was made: see trc-content.h. Either may be NULL: the first
   * release stored neither, and the checksum is added once it is worked out. */
  char *prefix;
  char *checksum;
} TrcNote;

/* The checksum of a note that was first stored without a prefix. It matches every checksum. */
#define TRC_CHECKSUM_UNKNOWN "unknown"

extern const TrcRecordKind trc_note_kind;

TrcNote *trc_note_dup (const TrcNote *fields);
TrcNote *trc_note_ref (const TrcNote *self);
void trc_note_unref (TrcNote *self);

/* Whether the note belongs to a trace. @checksum is the trace's over the note's prefix, and
 * decides. It is NULL if the note has no prefix or the trace does not begin with it, and then the
 * trace's
 * @fingerprint decides. */
gboolean trc_note_is_on_trace (const TrcNote *self, const char *fingerprint, const char *checksum);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcNote, trc_note_unref)
