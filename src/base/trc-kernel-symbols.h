/* The functions of the kernel that is running. They name a recording's addresses only if it has the
 * same build id. Not for sharing between threads. */

#pragma once

#include <glib.h>

/* The path of a mapping of the kernel. Its offsets count from the start of the kernel's code, so
 * they are the same after each boot. */
#define TRC_KERNEL_PATH "[kernel]"

typedef struct _TrcKernelSymbols TrcKernelSymbols;

TrcKernelSymbols *trc_kernel_symbols_new (void);
void trc_kernel_symbols_free (TrcKernelSymbols *self);

/* Returns NULL for another build, or if the kernel hides its addresses from this user. */
const char *trc_kernel_symbols_find (TrcKernelSymbols *self, const char *build_id, guint64 offset);
