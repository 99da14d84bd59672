/* Findings as Markdown for a bug tracker. Text from a trace stays text, and a report holds no
 * environment, arguments or messages. Times count from the start of the trace. */

#pragma once

#include "analysis/findings/trc-findings.h"
#include "analysis/frames/trc-stalls.h"

char *trc_findings_to_markdown (const TrcFindings *self);

/* One stall of @source, which is of the frames of @findings, with its causes and their stacks. */
char *trc_stall_to_markdown (const TrcStall *stall,
                             const TrcFrameSource *source,
                             const TrcFindings *findings);

/* "At 2.937 s · editor · main", or "". Times count from @origin_ns. */
char *trc_finding_describe_place (const TrcFinding *self, gint64 origin_ns);

/* "14 slow frames at 7.799 s lost 233 ms." */
char *trc_stall_describe (const TrcStall *self, gint64 origin_ns);
