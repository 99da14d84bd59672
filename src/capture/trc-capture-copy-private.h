#pragma once

#include "capture/tracery-capture.h"
#include "capture/trc-capture-counters-private.h"

/* Fills as many bytes of @copy as @frame has, in the host's byte order and with all stale bytes
 * zeroed. Of a type that is not known, only the header changes. */
void trc_capture_copy_frame (uint8_t *copy,
                             const TrcCaptureFrame *frame,
                             const TrcCaptureCounters *counters);

/* The current frame as it is in the file, or NULL. */
const TrcCaptureFrame *trc_capture_get_current_frame (const TraceryCaptureReader *reader);
