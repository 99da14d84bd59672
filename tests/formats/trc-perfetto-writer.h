/* Writes Perfetto traces from text, such as
 *
 *   packet { time 10 event { type 1 name 'draw' } }
 *
 * A field is a name from the table in the .c file, or a number, and then its value: an integer, a
 * real with a point, #7 for a fixed 64 bits, a 'text', [packed varints] or a { message }. The
 * fields `deflated` and `zstd` compress their contents. */

#pragma once

#include "support/trc-test.h"

/* Describes the thread 11 of the process 10, as the track 1. */
#define THREAD_TRACK "packet { seq 1 track { uuid 1 thread { pid 10 tid 11 thread_name 'main' } } }"

GByteArray *trc_perfetto_write (const char *text);

/* Loads what @text describes. */
TrcDocument *trc_perfetto_load (const char *text);

/* The marks by start, as "process/row: name begin+duration", joined by "; ". */
char *trc_perfetto_describe_marks (TrcDocument *document);

/* A scope of each event in time order, joined by "; ". */
char *trc_perfetto_describe_fields (TrcDocument *document, TrcScope scope);

/* The samples in time order, as "category/name time=value" and the unit, joined by "; ". */
char *trc_perfetto_describe_samples (TrcDocument *document);

#define assert_marks(document, expected) \
  assert_made_string (trc_perfetto_describe_marks (document), expected)
#define assert_payloads(document, expected) \
  assert_made_string (trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD), expected)
#define assert_problems(document, expected) \
  assert_made_string (trc_test_describe_problems (document), expected)
