/* A sample may measure several things at once, such as the objects and the bytes that a stack has
 * allocated. Its payload then has a structure of integers, whose classes state their units, and the
 * weight that its role names is one of them. */

#pragma once

#include "ir/trc-role.h"

#define TRC_SAMPLE_VALUES_KEY "values"
#define TRC_MAX_SAMPLE_TYPES 64

/* Any other unit is a count. */
#define TRC_SAMPLE_VALUE_NS "ns"
#define TRC_SAMPLE_VALUE_BYTES "bytes"

/* A sample of a heap's dump is a sum of allocations, and has no address. It states the bytes that
 * were allocated since the dump before, and by how many the heap grew, which may be negative. Its
 * weight is those that were never freed. */
#define TRC_HEAP_SUM_ALLOCATED "allocated"
#define TRC_HEAP_SUM_GROWTH "growth"
#define TRC_HEAP_SUM_UNFREED "unfreed"
#define TRC_HEAP_SUM_WEIGHT_PATH TRC_SAMPLE_VALUES_KEY "." TRC_HEAP_SUM_UNFREED

static inline gboolean
trc_role_is_heap_sum (const TrcRole *self)
{
  return g_strcmp0 (self->weight_path, TRC_HEAP_SUM_WEIGHT_PATH) == 0;
}

static inline gboolean
trc_sample_value_has_unit (const TrcMemberClass *self, const char *unit)
{
  return g_strcmp0 (trc_field_class_get_unit (self->field_class), unit) == 0;
}

/* Profiles of locks and of blocking call their time a delay. */
static inline TrcSampleUnit
trc_sample_value_get_unit (const TrcMemberClass *self)
{
  static const char *const waits[] = { "delay", "off_cpu", "offcpu", "off-cpu", NULL };

  if (trc_sample_value_has_unit (self, TRC_SAMPLE_VALUE_BYTES))
    return TRC_UNIT_BYTES;

  return trc_sample_value_has_unit (self, TRC_SAMPLE_VALUE_NS) &&
                 g_strv_contains (waits, self->name)
             ? TRC_UNIT_BLOCKED
             : TRC_UNIT_SAMPLES;
}

static inline gboolean
trc_sample_value_is_running_time (const TrcMemberClass *self)
{
  return trc_sample_value_has_unit (self, TRC_SAMPLE_VALUE_NS) &&
         trc_sample_value_get_unit (self) == TRC_UNIT_SAMPLES;
}
