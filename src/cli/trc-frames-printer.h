/* Prints one source of frames. @slow holds positions among its slow frames, in time order. */

#pragma once

#include "analysis/frames/trc-frame-summary.h"
#include "cli/trc-command.h"

void trc_print_frames (const TrcRequest *request,
                       const TrcFrameSource *source,
                       const TrcFrameSummary *summary,
                       const GArray *slow);
void trc_print_frames_as_json (const TrcFrameSource *source,
                               const TrcFrameSummary *summary,
                               const GArray *slow);
