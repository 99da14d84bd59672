/* The counters that a capture defines. Ids collide between processes, so the key is pid and id. */

#pragma once

#include <glib.h>

#include "capture/trc-capture-frame.h"

typedef struct
{
  gint32 pid;
  TrcCaptureCounter counter;
} TrcSysprofCounter;

typedef struct _TrcSysprofCounters TrcSysprofCounters;

TrcSysprofCounters *trc_sysprof_counters_new (void);
void trc_sysprof_counters_free (TrcSysprofCounters *self);

/* Takes definition frames in file order. The first definition of a counter holds. Returns whether
 * it changes the meaning of a set that has been noted. Other threads may look up meanwhile. */
gboolean trc_sysprof_counters_define (TrcSysprofCounters *self, const TrcCaptureFrame *frame);

/* Notes what a set leaves open. Returns whether its first value is not of a counter of its own
 * process. */
gboolean trc_sysprof_counters_note_set (TrcSysprofCounters *self, const TrcCaptureFrame *frame);

/* A process that defined no counter at all may set anyone's. Returns NULL if there is none. */
const TrcSysprofCounter *
trc_sysprof_counters_lookup (TrcSysprofCounters *self, gint32 pid, guint32 id);

/* The unit of a counter that Sysprof's recorder or a known producer writes, else "". */
const char *trc_sysprof_counter_get_unit (const TrcCaptureCounter *counter);
