/* What Tracery itself needs of the writer, beyond the installed header. */

#pragma once

#include "capture/tracery-capture.h"
#include "capture/trc-capture-reader.h"

/* As tracery_capture_writer_copy(), for a frame that was read in place. */
int trc_capture_writer_copy_frame (TraceryCaptureWriter *self, const TrcCaptureFrame *frame);
