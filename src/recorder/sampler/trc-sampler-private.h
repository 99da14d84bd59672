/* Records the stacks, waits and states of a process and its descendants. One thread watches them,
 * and another unwinds. See docs/recording.md. */

#pragma once

#include "capture/tracery-capture.h"
#include "recorder/trc-process-monitor-private.h"
#include "recorder/trc-recorder.h"

typedef struct _TrcSampler TrcSampler;

/* Chooses a method, and says which in the capture. What cannot be done becomes a remark.
 * @is_child says whether the caller is about to start the program. @writer must outlast the result.
 */
TrcSampler *trc_sampler_new (TrcSampling sampling, gboolean is_child, TraceryCaptureWriter *writer);
void trc_sampler_free (TrcSampler *self);

/* Takes @environment over, and returns the one to start the program in. */
GStrv trc_sampler_extend_environment (const TrcSampler *self, GStrv environment);

/* @monitor names the processes, and must outlast the sampler's last call. */
void trc_sampler_start (TrcSampler *self, GPid pid, TrcProcessMonitor *monitor);

/* Writes what has been unwound and named so far. */
void trc_sampler_write (TrcSampler *self);

/* Stops sampling, and writes the rest. Naming that takes a while, so it returns when sampling
 * ended. */
gint64 trc_sampler_finish (TrcSampler *self);

/* Whether any stack has been written. */
gboolean trc_sampler_has_stacks (const TrcSampler *self);

/* Appends a new sentence for each thing that the user should know. */
void trc_sampler_list_remarks (const TrcSampler *self, GPtrArray *remarks);
