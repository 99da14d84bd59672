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
} TrcNote;

extern const TrcRecordKind trc_note_kind;

TrcNote *trc_note_new (const char *trace, const char *trace_name, TrcRange time, const char *text);
TrcNote *trc_note_ref (const TrcNote *self);
void trc_note_unref (TrcNote *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcNote, trc_note_unref)
