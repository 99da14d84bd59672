/* Names the process of the program that a recorder started, where the trace has its command but
 * not its pid. */

#pragma once

#include "model/trc-model.h"

/* A trace's "command_line" attribute is that command, quoted as for a shell. If the trace also
 * lists the processes that were there before, the program is the first other one to write a mark.
 */
void trc_name_started_programs (TrcModel *model);

/* Whether that is how @process got its name. */
gboolean trc_process_is_named_by_command (const TrcProcess *process);

/* The program that the command runs, or NULL if the command does not tell. */
char *trc_trace_dup_started_program (const TrcTrace *trace);
