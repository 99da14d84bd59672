/* Reads what a program writes to standard error, which still goes where the caller's does.
 *
 * The copying is done by tee(1), in a process that lives until the last writer has gone. So the
 * program notices nothing if the recorder ends first. */

#pragma once

#include "recorder/trc-warnings-private.h"

typedef struct _TrcErrorTap TrcErrorTap;

/* Gives what is to be the program's standard error in @program_fd. That is a terminal if the
 * caller's is one. Returns NULL on failure. */
TrcErrorTap *trc_error_tap_new (int *program_fd);
void trc_error_tap_free (TrcErrorTap *self);

/* Hands what has arrived to @warnings, without waiting. */
void trc_error_tap_drain (TrcErrorTap *self, TrcWarnings *warnings);

/* Once the program has ended: waits a moment for the rest, which has then been passed on too. */
void trc_error_tap_finish (TrcErrorTap *self, TrcWarnings *warnings);

/* The last lines, as valid UTF-8 that is safe to show. Returns NULL if there are none. */
char *trc_error_tap_dup_last_lines (const TrcErrorTap *self);
