/* Traces for the benchmarks. */

#pragma once

#include "support/trc-syscap.h"

/* Saves a capture of about @n_marks marks, in which @n_programs draw at 60 Hz with GTK's names.
 * A frame has ten marks, and one frame in fifty is slow. */
const char *trc_workload_save (guint n_programs, guint n_marks);

/* The same marks as Chrome JSON, at about 150 bytes each. */
const char *trc_workload_save_json (guint n_programs, guint n_marks);

/* The same marks without a file, which would take four times their room. */
TrcDocument *trc_workload_make (guint n_programs, guint n_marks);

typedef struct
{
  const char *name;
  void (*fill) (TrcSyscap *capture, guint n_events);
} TrcHardShape;

/* With a million events they are: on 100,000 threads; in as many processes; nested 10,000 deep; all
 * overlapping; all of different names; in 10,000 counters; all at one time; and in reverse order.
 * With fewer, all shrinks in step. The last entry has no name. */
extern const TrcHardShape trc_hard_shapes[];

const char *trc_hard_shape_save (const TrcHardShape *shape, guint n_events);
