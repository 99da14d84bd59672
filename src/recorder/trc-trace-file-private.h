/* Sysprof's older hand-over, which GJS uses: the program writes a whole capture to a file that it
 * is given. The file is in memory, since a pipe would harm the program if the recorder went. */

#pragma once

#include "recorder/trc-handover-private.h"

typedef struct
{
  int fd;
  goffset offset;
} TrcTraceFile;

/* Sets errno on failure. */
gboolean trc_trace_file_open (TrcTraceFile *self);
void trc_trace_file_clear (TrcTraceFile *self);

/* Copies the whole frames that have been added. */
void trc_trace_file_drain (TrcTraceFile *self, TraceryCaptureWriter *writer, TrcTally *tally);
