/* The stack samples that are no events of their own: those in the member "samples", and those in
 * V8's CPU profiles. Each becomes an event, whose locator is the offset of what states it. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

/* A deeper stack keeps its innermost functions. */
#define TRC_CHROME_MAX_STACK_DEPTH 1024
#define TRC_CHROME_MAX_FUNCTION_NAME 4096

#define TRC_CHROME_SAMPLES_KEY "samples"
#define TRC_CHROME_STACK_FRAMES_KEY "stackFrames"

/* @profiles has the events that hold samples, and @keys those of the members beside the events. */
void trc_chrome_read_samples (TrcChromeSource *source,
                              const GPtrArray *profiles,
                              const GPtrArray *keys,
                              TrcIntake *intake);
void trc_chrome_samples_free (TrcChromeSamples *self);

/* Returns FALSE if no such sample is at @locator. @self may be NULL. */
gboolean trc_chrome_samples_decode (const TrcChromeSamples *self,
                                    guint64 locator,
                                    TrcField *payload,
                                    TrcArena *arena);
