/* The traces that the window's benchmarks run on. */

#pragma once

#include "support/trc-driver.h"

/* A subject is the millions of marks to make in memory, the name of a hard shape, or a path. */
TrcDocument *trc_subject_load (const char *subject);
TrcLoader *trc_subject_new_loader (const char *subject);

/* The main() of a benchmark, whose arguments are subjects. Without any, they are 100 million marks
 * and then every shape. */
int trc_subjects_run (char **arguments, void (*measure) (TrcWindow *window, const char *subject));
