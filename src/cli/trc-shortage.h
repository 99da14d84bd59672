#pragma once

/* Lets the heap spill. If memory runs out even so, the program says that and fails. */
void trc_exit_on_shortage (void);
