/* The traces that the window's benchmarks run on. */

#pragma once

#include "support/trc-driver.h"

typedef void (*TrcSubjectFunc) (TrcWindow *window, const char *name, TrcLoader *loader);

/* The main() of a benchmark. Each argument is the millions of marks to make in memory, the name of
 * a hard shape, or a path. Without any, it is 100 million marks and then every shape.
 *
 * @func takes over the loader, so that the window holds the last reference to the trace. */
int trc_subjects_run (char **arguments, TrcSubjectFunc func);
