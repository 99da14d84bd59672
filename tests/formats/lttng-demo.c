/* A program for LTTng to record: five jobs of at least 2 ms each. */

#include <unistd.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "formats/lttng-demo-provider.h"

int
main (void)
{
  for (int job = 0; job < 5; job++)
    {
      lttng_ust_tracepoint (demo, work_begin, job);
      usleep (2000);
      lttng_ust_tracepoint (demo, work_end, job);
    }

  return 0;
}
