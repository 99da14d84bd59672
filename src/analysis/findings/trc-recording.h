/* What was recorded: the program, the machine and the date, as far as a trace states them. */

#pragma once

#include "analysis/findings/trc-findings.h"

typedef struct
{
  const char *key;   /* For scripts. */
  const char *title; /* Translated. */
  char *value;
} TrcRecordingFact;

/* Lists TrcRecordingFact. The command line and the host's name are private. */
GArray *trc_list_recording_facts (const TrcFindings *findings, gboolean with_private);
