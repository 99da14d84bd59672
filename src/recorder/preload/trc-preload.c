/* Samples a program from inside, where the kernel refuses perf. Each thread has a timer whose
 * signal copies its registers and stack for the recorder. The program must not be able to tell:
 *
 * - The timer counts time in user space only. The kernel adds to that, and looks at the timer, in
 *   the tick that interrupts the thread's own code. So the signal never meets a system call.
 * - The signal is the one that glibc keeps for cancelling threads. glibc lets no program block it,
 *   handle it or wait for it, and the kernel drops timers and their signals at exec.
 * - The handler has a stack of its own, calls no library, and never waits for the recorder.
 *
 * The functions at the end stand in for glibc's, to keep this true. */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "recorder/preload/trc-preload-area.h"

#define SAMPLE_SIGNAL 32
#define SAMPLE_SIGNAL_BIT (1UL << (SAMPLE_SIGNAL - 1))

/* The kernel's id for the calling thread's time in user space. */
#define USER_TIME_CLOCK (-3)

/* Shorter than any tick, so that each tick gives a sample. */
#define INTERVAL_NS 100000

#define MAX_THREADS 1024
#define PAGE 4096

/* Handlers that ask for an alternate stack use this one too, if the program has set none. */
#define SIGNAL_STACK_SIZE (256 << 10)

/* What the handler needs besides the kernel's frame. */
#define HANDLER_STACK_SIZE 1024

/* Where a CPU has AMX, the kernel counts these in, though hardly a program may use them. */
#define AMX_TILES_SIZE 8192

#define KERNEL_SA_RESTORER 0x04000000

typedef struct
{
  void (*handler) (int, siginfo_t *, void *);
  unsigned long flags;
  void (*restorer) (void);
  unsigned long mask;
} KernelAction;

typedef struct
{
  void *(*function) (void *);
  void *argument;
} Start;

static TrcPreloadArea *area;
static unsigned n_slots;
static int32_t pid;
static atomic_bool is_sampling;
static atomic_bool guards_handlers;
static _Atomic uint64_t map_version;
static atomic_int timers[MAX_THREADS]; /* Each is 0, or the kernel's id plus 1. */
static pthread_key_t ending_key;
static void (*_Atomic glibc_handler) (int, siginfo_t *, void *);

static _Thread_local __attribute__ ((tls_model ("initial-exec"))) struct
{
  int32_t tid;
  atomic_int *timer;
  char *signal_stack;
  uint64_t stack_top;
  bool forks_sampled;
} thread;

/* Unlike glibc's wrappers, this leaves errno alone, and no other library stands in for it. */
static inline long
call_kernel (long number, long a, long b, long c, long d, long e)
{
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = 0;

  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

/* Debuggers and unwinders know the return from a handler by these very instructions. */
void trc_return_from_signal (void) __attribute__ ((visibility ("hidden")));
__asm__(".pushsection .text\n"
        "nop\n"
        "trc_return_from_signal: movq $15, %rax\n"
        "syscall\n"
        ".popsection");

static int64_t
read_clock (void)
{
  struct timespec now = { 0 };

  call_kernel (SYS_clock_gettime, CLOCK_MONOTONIC, (long) &now, 0, 0, 0);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void
delete_timer (atomic_int *timer)
{
  int id = timer != NULL ? atomic_exchange (timer, 0) : 0;

  if (id > 0)
    call_kernel (SYS_timer_delete, id - 1, 0, 0, 0, 0);
}

/* A child of vfork() or of a bare clone() has this memory, but none of the timers. */
static bool
is_sampled_process (void)
{
  return is_sampling && call_kernel (SYS_getpid, 0, 0, 0, 0, 0) == pid;
}

/* After this, the library makes no system call of its own. */
static void
stop_process (void)
{
  if (is_sampled_process () && atomic_exchange (&is_sampling, false))
    for (int i = 0; i < MAX_THREADS; i++)
      delete_timer (&timers[i]);
}

static TrcPreloadSlot *
take_slot (void)
{
  for (unsigned i = 0; i < n_slots; i++)
    if (atomic_compare_exchange_strong (&area->slots[i].state, &(unsigned){ TRC_SLOT_FREE },
                                        TRC_SLOT_FILLING))
      {
        for (unsigned n_used = area->n_used; n_used <= i;)
          atomic_compare_exchange_strong (&area->n_used, &n_used, i + 1);
        return &area->slots[i];
      }

  area->n_lost++;
  return NULL;
}

static void
fill_slot (TrcPreloadSlot *slot, const greg_t *registers)
{
  uint64_t sp = registers[REG_RSP];
  uint64_t used = thread.stack_top - sp;
  uint64_t to[2] = { (uint64_t) slot->stack, sizeof slot->stack };
  uint64_t from[2] = { sp, used < sizeof slot->stack ? used : sizeof slot->stack };

  /* The kernel copies, since the stack may be a coroutine's, whose end is not known. */
  long size = call_kernel (SYS_process_vm_readv, thread.tid, (long) to, 1, (long) from, 1);

  slot->pid = pid;
  slot->tid = thread.tid;
  slot->size = size > 0 ? size : 0;
  slot->time_ns = read_clock ();
  slot->map_version = map_version;
  slot->pc = registers[REG_RIP];
  slot->sp = sp;
  slot->bp = registers[REG_RBP];
  slot->bx = registers[REG_RBX];
  slot->state = TRC_SLOT_FULL;
}

static void
signal_cb (int number, siginfo_t *info, void *context)
{
  TrcPreloadSlot *slot;

  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != timers)
    {
      /* Cancelling never returns, so the thread gets its own mask back first. */
      unsigned long mask = ((ucontext_t *) context)->uc_sigmask.__val[0] | SAMPLE_SIGNAL_BIT;

      call_kernel (SYS_rt_sigprocmask, SIG_SETMASK, (long) &mask, 0, sizeof mask, 0);
      if (glibc_handler != NULL)
        glibc_handler (number, info, context);
    }
  else if (area->is_over)
    {
      stop_process ();
    }
  else if (is_sampling && (slot = take_slot ()) != NULL)
    {
      fill_slot (slot, ((ucontext_t *) context)->uc_mcontext.gregs);
    }
}

static bool
install_handler (void)
{
  KernelAction ours = { signal_cb, SA_SIGINFO | SA_RESTART | SA_ONSTACK | KERNEL_SA_RESTORER,
                        trc_return_from_signal, ~0UL };
  KernelAction before = { 0 };

  call_kernel (SYS_rt_sigaction, SAMPLE_SIGNAL, 0, (long) &before, sizeof before.mask, 0);
  if (before.handler != signal_cb && (before.flags & SA_SIGINFO) != 0)
    glibc_handler = before.handler;
  return call_kernel (SYS_rt_sigaction, SAMPLE_SIGNAL, (long) &ours, 0, sizeof ours.mask, 0) == 0;
}

static long
swap_signal_stack (const stack_t *stack, stack_t *before)
{
  return call_kernel (SYS_sigaltstack, (long) stack, (long) before, 0, 0, 0);
}

static bool
is_too_small (const stack_t *stack)
{
  size_t frame_size = getauxval (AT_MINSIGSTKSZ);

  /* Older kernels do not say, and have smaller frames than this. */
  if (frame_size == 0)
    frame_size = PAGE;
  else if (frame_size > AMX_TILES_SIZE)
    frame_size -= AMX_TILES_SIZE;

  return stack->ss_size < frame_size + HANDLER_STACK_SIZE;
}

/* Returns whether the thread has an alternate stack that the handler fits on. */
static bool
ensure_signal_stack (void)
{
  stack_t current = { 0 };

  swap_signal_stack (NULL, &current);
  if ((current.ss_flags & SS_DISABLE) == 0)
    return !is_too_small (&current);

  if (thread.signal_stack == NULL)
    {
      char *guard = mmap (NULL, PAGE + SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);

      if (guard == MAP_FAILED)
        return false;

      mprotect (guard, PAGE, PROT_NONE);
      thread.signal_stack = guard + PAGE;
    }

  return swap_signal_stack (&(stack_t){ thread.signal_stack, 0, SIGNAL_STACK_SIZE }, NULL) == 0;
}

static void
stop_timer (void)
{
  delete_timer (thread.timer);
  thread.timer = NULL;
}

static void
start_timer (void)
{
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = SAMPLE_SIGNAL,
                            .sigev_value.sival_ptr = timers };
  struct itimerspec interval = { { 0, INTERVAL_NS }, { 0, INTERVAL_NS } };
  int id = 0;

  if (!is_sampled_process () || !ensure_signal_stack ())
    return;

  thread.tid = event._sigev_un._tid = gettid ();
  if (call_kernel (SYS_timer_create, USER_TIME_CLOCK, (long) &event, (long) &id, 0, 0) != 0)
    return;

  for (int i = 0; i < MAX_THREADS && thread.timer == NULL; i++)
    if (atomic_compare_exchange_strong (&timers[i], &(int){ 0 }, id + 1))
      thread.timer = &timers[i];

  if (thread.timer != NULL)
    call_kernel (SYS_timer_settime, id, 0, (long) &interval, 0, 0);
  else
    call_kernel (SYS_timer_delete, id, 0, 0, 0, 0);
}

static void
thread_ended_cb (void *unused)
{
  stack_t current = { 0 };

  stop_timer ();
  if (thread.signal_stack == NULL || !is_sampling)
    return;

  swap_signal_stack (NULL, &current);
  if (current.ss_sp != thread.signal_stack ||
      swap_signal_stack (&(stack_t){ .ss_flags = SS_DISABLE }, NULL) == 0)
    munmap (thread.signal_stack - PAGE, PAGE + SIGNAL_STACK_SIZE);
  thread.signal_stack = NULL;
}

static void
forking_cb (void)
{
  thread.forks_sampled = is_sampled_process ();
}

/* A child inherits no timers. In a new namespace, its ids would mean nothing to the recorder. */
static void
forked_cb (void)
{
  int saved_errno = errno;

  memset (timers, 0, sizeof timers);
  thread.timer = NULL;
  if (is_sampling)
    {
      pid = getpid ();
      is_sampling = thread.forks_sampled && getppid () != 0;
      start_timer ();
    }

  errno = saved_errno;
}

/* Returns -1 unless /proc knows the process by its own pid. */
static long
count_seccomp_filters (void)
{
  char status[4096] = "";
  int fd = open ("/proc/self/status", O_RDONLY | O_CLOEXEC);
  const char *line;

  if (fd < 0)
    return -1;
  if (read (fd, status, sizeof status - 1) < 0)
    status[0] = '\0';
  close (fd);

  line = strstr (status, "\nTgid:");
  if (line == NULL || strtol (line + strlen ("\nTgid:"), NULL, 10) != getpid ())
    return -1;

  line = strstr (status, "\nSeccomp_filters:");
  return line != NULL ? strtol (line + strlen ("\nSeccomp_filters:"), NULL, 10) : 0;
}

static bool
map_area (void)
{
  const char *value = secure_getenv (TRC_PRELOAD_VARIABLE);
  long n_filters = value != NULL ? count_seccomp_filters () : -1;
  struct stat file;
  char *rest;
  ino_t inode;
  int fd;

  if (n_filters < 0)
    return false;

  /* After the recorder's end, the path may lead to any file of another process. */
  inode = strtoull (value, &rest, 10);
  if (*rest != ':' || stat (rest + 1, &file) != 0 || file.st_ino != inode ||
      !S_ISREG (file.st_mode) || (size_t) file.st_size < sizeof *area ||
      (fd = open (rest + 1, O_RDWR | O_CLOEXEC)) < 0)
    return false;

  area = mmap (NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  n_slots = (file.st_size - sizeof *area) / sizeof (TrcPreloadSlot);
  close (fd);

  /* It holds the stacks of other processes, which belong in no core dump of this one. */
  if (area != MAP_FAILED)
    madvise (area, file.st_size, MADV_DONTDUMP);

  /* A filter that the recorder does not have might kill the program for the library's calls. */
  return area != MAP_FAILED && area->magic == TRC_PRELOAD_MAGIC &&
         area->n_seccomp_filters == n_filters && !area->is_over;
}

static void
start_process (void)
{
  pid = getpid ();
  if (!map_area () || pthread_key_create (&ending_key, thread_ended_cb) != 0)
    return;

  map_version = read_clock ();
  is_sampling = pthread_atfork (forking_cb, NULL, forked_cb) == 0 && install_handler ();
}

/* Other libraries may start threads before this one's constructor has run. */
static void
ensure_process (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int saved_errno = errno;

  pthread_once (&once, start_process);
  errno = saved_errno;
}

static void
start_thread (uint64_t stack_top)
{
  int saved_errno = errno;

  thread.stack_top = stack_top;
  if (is_sampling && pthread_setspecific (ending_key, &thread) == 0)
    start_timer ();
  errno = saved_errno;
}

/* The program's arguments lie just above the main thread's stack. */
static __attribute__ ((constructor)) void
loaded_cb (int argc, char **argv)
{
  ensure_process ();
  start_thread ((uint64_t) argv);
}

/* glibc keeps a thread's descriptor just above its stack. */
static __attribute__ ((noinline)) Start
enter_thread (Start *allocated)
{
  Start start = *allocated;

  free (allocated);
  start_thread (pthread_self ());
  return start;
}

/* This ends in a jump, and so is in no stack. */
static void *
run_thread (void *data)
{
  Start start = enter_thread (data);

  return start.function (start.argument);
}

static void *
find_next (void *_Atomic *known, const char *name)
{
  if (*known == NULL)
    *known = dlsym (RTLD_NEXT, name);
  return *known;
}

#define NEXT(function) ((__typeof__ (&(function))) find_next (&next_##function, #function))

static void *_Atomic next_pthread_create;
static void *_Atomic next_pthread_cancel;
static void *_Atomic next_sigaction;
static void *_Atomic next_sigprocmask;
static void *_Atomic next_pthread_sigmask;
static void *_Atomic next_dlclose;
static __attribute__ ((used)) void *_Atomic next_syscall;

/* These may be called in a handler, where dlsym() may not. */
static __attribute__ ((constructor)) void
find_signal_safe_functions (void)
{
  find_next (&next_sigaction, "sigaction");
  find_next (&next_sigprocmask, "sigprocmask");
  find_next (&next_pthread_sigmask, "pthread_sigmask");
  find_next (&next_syscall, "syscall");
}

static int
finish_call (long result)
{
  if (result >= 0)
    return (int) result;

  errno = (int) -result;
  return -1;
}

/* A program that is about to confine itself, or to hide its memory, is left alone. */
static void
prepare_for_call (long number, int option, int value)
{
  if (number == SYS_seccomp ||
      (number == SYS_prctl && (option == PR_SET_SECCOMP || option == PR_SET_NO_NEW_PRIVS ||
                               (option == PR_SET_DUMPABLE && value == 0))))
    {
      ensure_process ();
      stop_process ();
    }
}

static __attribute__ ((used)) long
guard_syscall (long number, long a, long b, long c, long d, long e, long f)
{
  prepare_for_call (number, (int) a, (int) b);
  return NEXT (syscall) (number, a, b, c, d, e, f);
}

/* Stands in for syscall(). Other calls go on by a jump, and so leave no frame in a stack. */
_Static_assert(SYS_prctl == 157 && SYS_seccomp == 317, "The numbers of x86-64");
__asm__(".pushsection .text\n"
        ".globl syscall\n"
        ".type syscall, @function\n"
        "syscall: .cfi_startproc\n"
        "endbr64\n"
        "movq next_syscall(%rip), %r11\n"
        "testq %r11, %r11; jz guard_syscall\n"
        "cmpl $157, %edi; je guard_syscall\n"
        "cmpl $317, %edi; je guard_syscall\n"
        "jmp *%r11\n"
        ".cfi_endproc\n"
        ".size syscall, . - syscall\n"
        ".popsection");

/* A handler that is left by longjmp() leaves its signal blocked, and the program then unblocks
 * that. The guard of sigaction() must go with it, or a pending sample would interrupt the next
 * ppoll(). */
static void
lift_guard (int how)
{
  stack_t current = { 0 };
  unsigned long mask = SAMPLE_SIGNAL_BIT;

  if (how == SIG_UNBLOCK && guards_handlers && is_sampling &&
      swap_signal_stack (NULL, &current) == 0 && (current.ss_flags & SS_ONSTACK) == 0)
    call_kernel (SYS_rt_sigprocmask, SIG_UNBLOCK, (long) &mask, 0, sizeof mask, 0);
}

#pragma GCC visibility push(default)

int
pthread_create (pthread_t *newthread,
                const pthread_attr_t *attr,
                void *(*start_routine) (void *),
                void *arg)
{
  Start *start;
  int code;

  ensure_process ();
  if (!is_sampling || (start = malloc (sizeof *start)) == NULL)
    return NEXT (pthread_create) (newthread, attr, start_routine, arg);

  *start = (Start){ start_routine, arg };
  code = NEXT (pthread_create) (newthread, attr, run_thread, start);
  if (code != 0)
    free (start);
  return code;
}

/* At the first call, glibc installs its own handler, which ignores timers. */
int
pthread_cancel (pthread_t th)
{
  int code = NEXT (pthread_cancel) (th);

  if (is_sampling)
    install_handler ();
  return code;
}

/* The program sees only its own alternate stack. */
int
sigaltstack (const stack_t *ss, stack_t *oss)
{
  bool is_paused = ss != NULL && thread.timer != NULL && is_sampled_process ();
  long result;

  if (is_paused)
    stop_timer ();

  result = swap_signal_stack (ss, oss);
  if (result == 0 && oss != NULL && oss->ss_sp == thread.signal_stack)
    *oss = (stack_t){ .ss_flags = SS_DISABLE };

  if (is_paused)
    start_timer ();
  return finish_call (result);
}

/* The program's alternate stack may have no room for a sample on top of its own handler, so the
 * handler is guarded by blocking samples. One that blocks nothing may never return, and gets no
 * guard. */
int
sigaction (int sig, const struct sigaction *act, struct sigaction *oact)
{
  struct sigaction guarded;
  int result;

  if (act != NULL && (act->sa_flags & (SA_ONSTACK | SA_NODEFER)) == SA_ONSTACK)
    {
      guards_handlers = true;
      guarded = *act;
      guarded.sa_mask.__val[0] |= SAMPLE_SIGNAL_BIT;
      act = &guarded;
    }

  result = NEXT (sigaction) (sig, act, oact);
  if (result == 0 && oact != NULL)
    oact->sa_mask.__val[0] &= ~SAMPLE_SIGNAL_BIT;
  return result;
}

int
sigprocmask (int how, const sigset_t *set, sigset_t *oset)
{
  lift_guard (how);
  return NEXT (sigprocmask) (how, set, oset);
}

int
pthread_sigmask (int how, const sigset_t *newmask, sigset_t *oldmask)
{
  lift_guard (how);
  return NEXT (pthread_sigmask) (how, newmask, oldmask);
}

int
prctl (int option, ...)
{
  long values[4];
  va_list list;

  va_start (list, option);
  for (int i = 0; i < 4; i++)
    values[i] = va_arg (list, long);
  va_end (list);

  prepare_for_call (SYS_prctl, option, (int) values[0]);
  return finish_call (call_kernel (SYS_prctl, option, values[0], values[1], values[2], values[3]));
}

/* Another library may come to lie at the same addresses. */
int
dlclose (void *handle)
{
  int result = NEXT (dlclose) (handle);
  TrcPreloadSlot *slot = is_sampled_process () ? take_slot () : NULL;

  map_version++;
  if (slot != NULL)
    {
      slot->pid = slot->tid = pid;
      slot->pc = slot->size = 0;
      slot->time_ns = read_clock ();
      slot->map_version = map_version;
      slot->state = TRC_SLOT_FULL;
    }

  return result;
}

/* AddressSanitizer would otherwise refuse to run behind a preloaded library. */
const char *__asan_default_options (void); /* NOLINT(bugprone-reserved-identifier) */

const char *
__asan_default_options (void) /* NOLINT(bugprone-reserved-identifier) */
{
  return "verify_asan_link_order=0";
}

#pragma GCC visibility pop
