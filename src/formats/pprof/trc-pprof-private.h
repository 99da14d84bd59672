/* The numbers are those of profile.proto in google/pprof. A locator is the offset of a sample's
 * field. */

#pragma once

#include "formats/kit/trc-wire.h"
#include "ir/trc-sample-values.h"
#include "ir/trc-source.h"

enum
{
  TRC_PPROF_SAMPLE_TYPE = 1,
  TRC_PPROF_SAMPLE,
  TRC_PPROF_MAPPING,
  TRC_PPROF_LOCATION,
  TRC_PPROF_FUNCTION,
  TRC_PPROF_STRING,
  TRC_PPROF_PERIOD_TYPE = 11,
  TRC_PPROF_DEFAULT_SAMPLE_TYPE = 14,
};

typedef struct
{
  TrcSource parent;
  TrcWire file;
  GArray *strings; /* TrcWire. */

  guint n_types;
  gint64 factors[TRC_MAX_SAMPLE_TYPES]; /* To nanoseconds or bytes. */
  int time_type;                        /* That of the time on the CPU, or -1. */
  TrcSampleUnit unit;
  char *weight_path;
} TrcPprofSource;

/* It is empty if there is no such string. A long one is cut. */
TrcChars trc_pprof_get_string (const TrcPprofSource *self, guint64 index);

/* trc-pprof-types.c: adds the class of the samples, with a value for each sample type. */
void trc_pprof_add_sample_class (TrcPprofSource *self, TrcStreamClass *stream_class);

/* trc-pprof-locations.c: tells the trace what the ids of its locations mean. */
void trc_pprof_read_locations (TrcPprofSource *source, TrcIntake *intake);
