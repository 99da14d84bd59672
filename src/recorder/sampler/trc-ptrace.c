#include "recorder/sampler/trc-ptrace-private.h"

#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "recorder/trc-proc-private.h"

/* A thread that is on a CPU stops within microseconds. */
#define N_TRIES 3
#define PAUSE_US 10

gboolean
trc_ptrace_interrupt (GPid tid)
{
  if (ptrace (PTRACE_SEIZE, tid, NULL, NULL) != 0)
    return FALSE;

  ptrace (PTRACE_INTERRUPT, tid, NULL, NULL);
  return TRUE;
}

static TrcSnapshot *
take_snapshot (GPid tid)
{
#ifdef __x86_64__
  struct user_regs_struct registers;
  guint8 stack[TRC_STACK_COPY_SIZE];

  if (ptrace (PTRACE_GETREGS, tid, NULL, &registers) == 0)
    return trc_snapshot_new (
        &(TrcSnapshot){ registers.rip, registers.rsp, registers.rbp, registers.rbx,
                        trc_proc_read_memory (tid, registers.rsp, stack, sizeof stack) },
        stack);
#endif

  return NULL;
}

gboolean
trc_ptrace_collect (GPid tid, gboolean is_child, TrcSnapshot **snapshot)
{
  siginfo_t info = { 0 };

  for (int i = 0; i < N_TRIES && info.si_pid == 0; i++)
    {
      g_usleep (PAUSE_US);
      if (waitid (P_PID, tid, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WALL) != 0)
        return TRUE;
    }

  if (info.si_pid == 0)
    return FALSE;

  if (info.si_code == CLD_TRAPPED)
    {
      /* Without an event in its upper bits, the stop is for a signal, which must be passed on. */
      int signal_number = info.si_status >> 8 == 0 ? info.si_status : 0;

      *snapshot = take_snapshot (tid);
      return ptrace (PTRACE_DETACH, tid, NULL, GINT_TO_POINTER (signal_number)) == 0;
    }

  /* Its parent hears of its end only once the tracer has. */
  if (!is_child)
    waitid (P_PID, tid, &info, WEXITED | WNOHANG | __WALL);
  return TRUE;
}
