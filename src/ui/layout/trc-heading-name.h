#pragma once

#include "ui/layout/trc-outline.h"

/* Whose rows a heading has. The counters of memory, clocks and power are with those of the CPUs. */
static inline char *
trc_heading_dup_owner (const TrcItem *self)
{
  return self->section == TRC_SECTION_COUNTERS && trc_process_is_of_cpus (self->process)
             ? g_strdup ("System")
             : trc_process_dup_name (self->process);
}
