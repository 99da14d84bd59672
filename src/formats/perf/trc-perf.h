/* What Linux's perf writes: perf.data, and the text of `perf script`. See docs/perf.md. */

#pragma once

#include "ir/trc-source.h"

extern const TrcFormat trc_perf_format;
extern const TrcFormat trc_perf_script_format;
