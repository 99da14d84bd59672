#pragma once

#include "support/trc-syscap.h"

/* Saves a capture of about @n_marks marks, in which @n_programs draw at 60 Hz with GTK's names.
 * A frame has ten marks, and one frame in fifty is slow. */
const char *trc_workload_save (guint n_programs, guint n_marks);
