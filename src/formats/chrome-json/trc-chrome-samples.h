/* The stack samples that are no events of their own: those in the member "samples", and those in
 * V8's CPU profiles. Each becomes an event, whose locator is the offset of what states it. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

#define TRC_CHROME_SAMPLES_KEY "samples"
#define TRC_CHROME_STACK_FRAMES_KEY "stackFrames"

/* @profiles has the events that hold samples, and @keys those of the members beside the events. */
void trc_chrome_read_samples (TrcChromeSource *source,
                              const GPtrArray *profiles,
                              const GPtrArray *keys,
                              TrcIntake *intake);
