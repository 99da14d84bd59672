#pragma once

#include "ir/trc-source.h"

/* trace-cmd's trace.dat, versions 6 and 7: the pages of the kernel's ring buffers, after the texts
 * that describe their records. */
extern const TrcFormat trc_trace_dat_format;
