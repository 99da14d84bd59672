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

/* Of an event's `common_flags`. The first has the bit of an NMI too. */
#define IN_INTERRUPT (0x08 | 0x40)
#define IN_SOFT_INTERRUPT 0x10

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

TrcWakeupStage
trc_linux_get_wakeup_stage (const TrcSignature *signature)
{
  const char *name = signature->name->text;

  if (g_str_has_suffix (name, "sched_waking") || g_str_has_suffix (name, "sched_try_wakeup"))
    return TRC_WAKEUP_WAKING;
  if (g_str_has_suffix (name, "sched_wakeup"))
    return TRC_WAKEUP_QUEUED;

  return strstr (name, "sched_wakeup_new") != NULL ? TRC_WAKEUP_FIRST : TRC_WAKEUP_PLAIN;
}

TrcLinuxContext
trc_linux_read_context (const TrcEvent *event)
{
  const TrcField *flags = trc_event_lookup (event, "common_flags");
  const char *letters = trc_field_get_string (flags, "");
  gint64 bits = trc_field_get_integer (flags, 0);

  if (flags == NULL)
    return TRC_CONTEXT_UNKNOWN;

  /* The letter's column depends on the kernel, and no other column has these. */
  if ((bits & IN_INTERRUPT) != 0 || strpbrk (letters, "hHzZ") != NULL)
    return TRC_CONTEXT_INTERRUPT;

  return (bits & IN_SOFT_INTERRUPT) != 0 || strchr (letters, 's') != NULL
             ? TRC_CONTEXT_SOFT_INTERRUPT
             : TRC_CONTEXT_THREAD;
}

gint64
trc_linux_read_current_tid (const TrcEvent *event)
{
  const TrcField *tid = trc_event_lookup (event, "common_pid");

  /* LTTng's context. In the payload, this name is that of the thread that is woken. */
  if (tid == NULL)
    tid = trc_field_get_member (event->scopes[TRC_SCOPE_COMMON_CONTEXT], "tid");

  return trc_field_get_integer (tid, TRC_ID_NONE);
}
