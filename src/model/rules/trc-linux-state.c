/* The bits of Linux's task states, which changed their meaning in 3.9 and 4.14. */

#include "model/rules/trc-linux-state.h"

#define UNINTERRUPTIBLE 0x02
#define EXITED (0x10 | 0x20)
#define NO_LOAD 0x400 /* With UNINTERRUPTIBLE: an idle worker. */

/* Dead before 4.14, and parked since. */
#define DEAD_OR_PARKED 0x40

/* Preempted before 3.9, and then parked until 4.14. */
#define PREEMPTED_OR_PARKED 0x200

/* A preempted thread has none of these, but one higher bit that depends on the version. */
#define OFF_THE_QUEUE 0xff

TrcLinuxEra
trc_linux_get_era (const TrcTrace *trace)
{
  /* LTTng's and Perfetto's name, and perf's. */
  GVariant *release = trc_attributes_lookup (&trace->environment, "kernel_release");
  guint64 major, minor;
  char *rest;

  if (release == NULL)
    release = trc_attributes_lookup (&trace->environment, "release");
  if (release == NULL || !g_variant_is_of_type (release, G_VARIANT_TYPE_STRING))
    return TRC_LINUX_UNKNOWN;

  major = g_ascii_strtoull (g_variant_get_string (release, NULL), &rest, 10);
  if (major == 0 || *rest != '.')
    return TRC_LINUX_UNKNOWN;

  minor = g_ascii_strtoull (rest + 1, NULL, 10);
  if (major < 3 || (major == 3 && minor < 9))
    return TRC_LINUX_BEFORE_3_9;

  return major < 4 || (major == 4 && minor < 14) ? TRC_LINUX_BEFORE_4_14 : TRC_LINUX_RECENT;
}

TrcThreadState
trc_linux_read_state (TrcLinuxEra era, gint64 bits, gboolean *is_dead)
{
  gboolean is_old = era == TRC_LINUX_BEFORE_3_9 || era == TRC_LINUX_BEFORE_4_14;

  *is_dead = (bits & EXITED) != 0 || (is_old && (bits & DEAD_OR_PARKED) != 0);
  if (*is_dead)
    return TRC_THREAD_UNKNOWN;

  if (era == TRC_LINUX_UNKNOWN && ((bits & DEAD_OR_PARKED) != 0 || bits == PREEMPTED_OR_PARKED))
    return TRC_THREAD_UNKNOWN;
  if (era == TRC_LINUX_BEFORE_4_14 && bits == PREEMPTED_OR_PARKED)
    return TRC_THREAD_SLEEPING;
  if ((bits & OFF_THE_QUEUE) == 0)
    return TRC_THREAD_RUNNABLE;

  return (bits & (UNINTERRUPTIBLE | NO_LOAD)) == UNINTERRUPTIBLE ? TRC_THREAD_BLOCKED
                                                                 : TRC_THREAD_SLEEPING;
}
