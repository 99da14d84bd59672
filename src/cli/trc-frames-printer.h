/* Prints one source of frames. */

#pragma once

#include "analysis/frames/trc-frame-summary.h"
#include "cli/trc-command.h"

void trc_print_frames (const TrcRequest *request,
                       const TrcFrameSource *source,
                       const TrcFrameSummary *summary);
void trc_print_frames_as_json (const TrcFrameSource *source, const TrcFrameSummary *summary);
