/* Picks the warnings out of a program's standard error, and writes them into a capture as logs.
 * Other lines are not stored, since they may hold anything. docs/recording.md says which count. */

#pragma once

#include "capture/tracery-capture.h"
#include "recorder/trc-redactor-private.h"

typedef struct _TrcWarnings TrcWarnings;

/* A warning belongs to the program @pid unless it names another. @writer and @redactor must outlast
 * the result. */
TrcWarnings *trc_warnings_new (TraceryCaptureWriter *writer, TrcRedactor *redactor, GPid pid);
void trc_warnings_free (TrcWarnings *self);

/* Takes the next bytes of the stream, as they arrive. */
void trc_warnings_take (TrcWarnings *self, const char *bytes, gsize length);

/* Takes an unfinished last line, and says in the capture how many warnings were past the limits. */
void trc_warnings_finish (TrcWarnings *self);
