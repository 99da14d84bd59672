/* The order of processes, threads and rows. It does not depend on the ids of signatures, which vary
 * from run to run. */

#pragma once

#include "model/trc-model.h"

/* Sorts the processes of @model and their rows, which must be filled. Then lists the rows of the
 * model and of each thread, and numbers the marks. */
void trc_order_rows (TrcModel *model);
