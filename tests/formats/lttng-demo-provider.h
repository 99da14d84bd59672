/* The tracepoints of lttng-demo.c. LTTng includes this several times, to generate their code. */

#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER demo

#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "formats/lttng-demo-provider.h"

#if !defined(LTTNG_DEMO_PROVIDER_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define LTTNG_DEMO_PROVIDER_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT (demo, work_begin,
                            LTTNG_UST_TP_ARGS (int, job),
                            LTTNG_UST_TP_FIELDS (lttng_ust_field_integer (int, job, job)))

LTTNG_UST_TRACEPOINT_EVENT (demo, work_end,
                            LTTNG_UST_TP_ARGS (int, job),
                            LTTNG_UST_TP_FIELDS (lttng_ust_field_integer (int, job, job)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
