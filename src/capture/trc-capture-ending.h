/* How Tracery's recorder says in a capture how the recording ended. Each fact is a metadata frame,
 * which other readers pass over. Its id is one of these, and its text is a decimal number. */

#pragma once

/* The first and the last frame. A capture that has only the first was never finished. */
#define TRC_ENDING_BEGAN "tracery.recording-began"
#define TRC_ENDING_FINISHED "tracery.recording-finished"

/* The others are written only if their number is not 0. */
#define TRC_ENDING_STOPPED "tracery.stopped-by-user"
#define TRC_ENDING_EXIT_STATUS "tracery.exit-status"
#define TRC_ENDING_SIGNAL "tracery.signal"
#define TRC_ENDING_DROPPED "tracery.dropped-marks"
#define TRC_ENDING_GAPS "tracery.gaps" /* Times that an unknown number of marks was lost. */
#define TRC_ENDING_LEFT_RUNNING "tracery.processes-left-running"
#define TRC_ENDING_SUCCESSOR "tracery.handed-over-to" /* A pid. */
#define TRC_ENDING_LOST_WARNINGS "tracery.lost-warnings"
#define TRC_ENDING_LOST_SAMPLES "tracery.lost-samples"
#define TRC_ENDING_CUT_STACKS                                        \
  "tracery.cut-stacks" /* Samples and waits that lack outer callers. \
                        */

/* The sampler's remarks. Their text is for people, and may be written at any time. */
#define TRC_REMARK_SAMPLER "tracery.sampler" /* Its method, and why not a better one. */
#define TRC_REMARK_UNSAMPLED                                           \
  "tracery.unsampled" /* Why a program was not sampled, with its name. \
                       */
