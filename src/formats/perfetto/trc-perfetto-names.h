/* What the numbers in Perfetto's .proto files stand for. */

#pragma once

#include <glib.h>

typedef enum
{
  TRC_NAMES_PACKETS,       /* The fields of TracePacket that are not read. */
  TRC_NAMES_KERNEL_EVENTS, /* The common fields of FtraceEvent that have no schema. */
  TRC_NAMES_MEMINFO,
  TRC_NAMES_VMSTAT,
  TRC_NAMES_PRESSURES,
  TRC_NAMES_GPU_UNITS,
  TRC_NAMES_PERF_COUNTERS,
} TrcPerfettoNames;

/* Returns NULL if @number has no name. */
const char *trc_perfetto_find_name (TrcPerfettoNames list, guint64 number);
