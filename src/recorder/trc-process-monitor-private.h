/* Writes the names of processes into a capture, and their CPU and memory as counters. */

#pragma once

#include <glib.h>

#include "capture/tracery-capture.h"
#include "recorder/trc-redactor-private.h"

typedef struct _TrcProcessMonitor TrcProcessMonitor;

/* @writer must outlast the monitor. */
TrcProcessMonitor *trc_process_monitor_new (TraceryCaptureWriter *writer);
void trc_process_monitor_free (TrcProcessMonitor *self);

/* Watches @pid until it ends. @argv may be NULL, and is then looked up. */
void trc_process_monitor_add (TrcProcessMonitor *self, GPid pid, const char *const *argv);

/* It knows the values that the processes were given. */
TrcRedactor *trc_process_monitor_get_redactor (TrcProcessMonitor *self);

/* Names a process that is not watched. Only its short @name is stored, and none of its arguments.
 */
void trc_process_monitor_suggest_name (TrcProcessMonitor *self,
                                       GPid pid,
                                       const char *name,
                                       gint64 time_ns);

/* How many of the processes have not ended. */
guint trc_process_monitor_count_running (const TrcProcessMonitor *self);

void trc_process_monitor_sample (TrcProcessMonitor *self);
