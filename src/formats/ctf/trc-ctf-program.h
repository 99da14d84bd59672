/* Steps over fields without building them, which is all that loading needs.
 *
 * The program is one flat array of operations. A run of fixed-size fields, whatever structures and
 * static arrays it spans, is one move and one check of the bounds. Only fields with a role or a
 * slot are read. */

#pragma once

#include "formats/ctf/trc-ctf-cursor.h"

/* Fills in the operations of @plan, whose steps are complete. */
void trc_ctf_program_compile (TrcCtfPlan *plan);

/* Runs the cursor's plan from operation @first to the end of that scope. */
gboolean trc_ctf_program_run (TrcCtfCursor *cursor, guint first);
