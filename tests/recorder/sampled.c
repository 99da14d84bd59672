/* The program that test-sampling.c records. It has no marks and no frame pointers, and says on its
 * standard output what it has noticed. */

#include <alloca.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLANTED static __attribute__ ((noinline))
#define STALL_MS 80
#define PIPE_WRITE_SIZE (1 << 20)

/* Also keeps a call that comes before it from becoming a jump. */
#define CHECK(condition) ((condition) ? (void) 0 : fail (#condition))

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int futex;
static atomic_bool is_held;
static atomic_bool is_done;
static atomic_int n_signals;

static void
fail (const char *condition)
{
  printf ("Not true: %s (%s)\n", condition, strerror (errno));
  exit (1);
}

static long
read_cpu_ms (void)
{
  struct timespec used;

  CHECK (clock_gettime (CLOCK_THREAD_CPUTIME_ID, &used) == 0);
  return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static inline __attribute__ ((always_inline)) void
count_to (long end)
{
  for (volatile long i = 0; i < end; i++)
    continue;
}

/* By time on the CPU, so that an overloaded machine gives as many samples. */
static inline __attribute__ ((always_inline)) void
work (long ms)
{
  for (long end_ms = read_cpu_ms () + ms; read_cpu_ms () < end_ms;)
    count_to (200000);
}

static pthread_t
start (void *(*function) (void *), void *argument)
{
  pthread_t thread;

  CHECK (pthread_create (&thread, NULL, function, argument) == 0);
  return thread;
}

static void
filter_call (unsigned number, unsigned action, bool is_bare)
{
  struct sock_filter filter[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, action),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = { 4, filter };

  if (is_bare)
    CHECK (syscall (SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall (SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0);
  else
    CHECK (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* Stalls. */

PLANTED void
sort_rows (void)
{
  work (STALL_MS);
}

/* It needs its frame pointer to be unwound, which /proc does not tell. */
PLANTED void
read_reply (int fd)
{
  char *byte = alloca (fd + 200);

  CHECK (read (fd, byte, 1) == 1);
}

PLANTED void
answer_slowly (int fd)
{
  work (STALL_MS);
  CHECK (write (fd, "", 1) == 1);
}

PLANTED void
ask_child (const char *program)
{
  int fds[2];
  pid_t child;

  CHECK (pipe (fds) == 0);
  child = fork ();
  CHECK (child >= 0);
  if (child == 0)
    {
      answer_slowly (fds[1]);
      execl (program, program, "after-exec", NULL);
      _exit (1);
    }

  read_reply (fds[0]);
  CHECK (waitpid (child, NULL, 0) == child);
}

PLANTED void
load_plugins (void)
{
  work (STALL_MS + 1);
}

PLANTED void *
encode_pages (void *unused)
{
  prctl (PR_SET_NAME, "export");
  work (STALL_MS);
  return NULL;
}

PLANTED void
finish_export (void)
{
  CHECK (pthread_join (start (encode_pages, NULL), NULL) == 0);
}

static void
await_holder (void)
{
  while (!atomic_exchange (&is_held, false))
    usleep (500);
}

PLANTED void *
save_settings (void *unused)
{
  pthread_mutex_lock (&mutex);
  is_held = true;
  work (STALL_MS);
  pthread_mutex_unlock (&mutex);
  return NULL;
}

PLANTED void
read_setting (void)
{
  CHECK (pthread_mutex_lock (&mutex) == 0);
}

PLANTED void
compress_cache (void)
{
  is_held = true;
  work (STALL_MS);
}

/* As with GMutex, nothing says who holds this lock. The holder goes on with other work. */
PLANTED void *
keep_cache (void *unused)
{
  compress_cache ();
  futex = 1;
  syscall (SYS_futex, &futex, FUTEX_WAKE_PRIVATE, 1);
  work (STALL_MS / 4);
  return NULL;
}

PLANTED void
look_up_thumbnail (void)
{
  while (futex == 0)
    syscall (SYS_futex, &futex, FUTEX_WAIT_PRIVATE, 0, NULL);
}

PLANTED void *
run_decoy (void *unused)
{
  while (!is_done)
    work (1);
  return NULL;
}

static void
stall (const char *program)
{
  pthread_t holder, decoy;

  sort_rows ();
  ask_child (program);
  finish_export ();

  holder = start (save_settings, NULL);
  await_holder ();
  read_setting ();
  pthread_join (holder, NULL);

  decoy = start (run_decoy, NULL);
  holder = start (keep_cache, NULL);
  await_holder ();
  look_up_thumbnail ();
  pthread_join (holder, NULL);
  is_done = true;
  pthread_join (decoy, NULL);
}

/* Calls that a signal or a stop would disturb. */

static void *
empty_pipe (void *fd)
{
  static char buffer[1 << 16];

  while (read (*(int *) fd, buffer, sizeof buffer) > 0)
    continue;
  return NULL;
}

static void
count_cb (int signal_number)
{
  n_signals++;
}

PLANTED void
hammer_calls (long ms)
{
  static char bytes[PIPE_WRITE_SIZE];
  int poller = epoll_create1 (0);
  int sockets[2], fds[2];
  sigset_t all, none;
  pthread_t reader;

  sigfillset (&all);
  sigemptyset (&none);
  signal (SIGUSR1, count_cb);
  CHECK (socketpair (AF_UNIX, SOCK_STREAM, 0, sockets) == 0 && pipe (fds) == 0);
  setsockopt (sockets[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ 0, 1 },
              sizeof (struct timeval));
  reader = start (empty_pipe, &fds[0]);

  for (long end_ms = read_cpu_ms () + ms, round = 1; read_cpu_ms () < end_ms; round++)
    {
      struct epoll_event event;

      /* A signal that came while all are blocked would end the next wait, or be seen. */
      pthread_sigmask (SIG_SETMASK, &all, NULL);
      count_to (round % 7 * 200000);
      CHECK (sigtimedwait (&all, NULL, &(struct timespec){ 0, 1000 }) < 0 && errno == EAGAIN);
      CHECK (epoll_pwait (poller, &event, 1, 1, &none) == 0);
      pthread_sigmask (SIG_SETMASK, &none, NULL);

      CHECK (write (fds[1], bytes, sizeof bytes) == sizeof bytes);
      CHECK (epoll_wait (poller, &event, 1, 1) == 0);
      CHECK (round % 4 != 0 || (recv (sockets[0], bytes, 1, 0) < 0 && errno == EAGAIN));
      CHECK (raise (SIGUSR1) == 0 && atomic_exchange (&n_signals, 0) == 1);
    }

  /* Cancelling uses the signal that the timer borrows. */
  CHECK (pthread_cancel (reader) == 0 && pthread_join (reader, NULL) == 0);
}

/* It leaves less of its stack than a signal takes. */
PLANTED void *
fill_stack (void *unused)
{
  pthread_attr_t attributes;
  stack_t signal_stack;
  char *bottom;
  size_t size;

  CHECK (sigaltstack (NULL, &signal_stack) == 0 && signal_stack.ss_flags == SS_DISABLE);
  pthread_getattr_np (pthread_self (), &attributes);
  pthread_attr_getstack (&attributes, (void **) &bottom, &size);
  *(volatile char *) alloca ((char *) __builtin_frame_address (0) - bottom - 1024) = 0;
  work (STALL_MS / 2);
  return NULL;
}

/* Its alternate stack is the smallest that the kernel takes. */
PLANTED void *
use_small_signal_stack (void *unused)
{
  static char bytes[2048];

  sigaltstack (&(stack_t){ bytes, 0, sizeof bytes }, NULL);
  work (STALL_MS / 4);
  return NULL;
}

static jmp_buf landing;

static void
jump_cb (int signal_number)
{
  _longjmp (landing, 1);
}

/* As the trap handler of a virtual machine does. */
static void
jump_out_of_handler (int flags)
{
  sigset_t own, none;

  sigemptyset (&none);
  sigemptyset (&own);
  sigaddset (&own, SIGUSR2);
  sigaction (SIGUSR2, &(struct sigaction){ .sa_handler = jump_cb, .sa_flags = SA_ONSTACK | flags },
             NULL);
  if (_setjmp (landing) == 0)
    raise (SIGUSR2);
  if (flags == 0)
    sigprocmask (SIG_UNBLOCK, &own, NULL);

  work (STALL_MS / 4);
  CHECK (ppoll (NULL, 0, &(struct timespec){ 0, 1000 }, &none) == 0);
}

static void
confine_child_by_bare_calls (void)
{
  pid_t child = fork ();
  int status;

  if (child == 0)
    {
      filter_call (SYS_process_vm_readv, SECCOMP_RET_KILL_PROCESS, true);
      work (STALL_MS / 2);
      _exit (0);
    }

  CHECK (waitpid (child, &status, 0) == child && status == 0);
}

static void
hammer (void)
{
  hammer_calls (200);
  pthread_join (start (fill_stack, NULL), NULL);
  pthread_join (start (use_small_signal_stack, NULL), NULL);
  load_plugins ();
  jump_out_of_handler (0);
  jump_out_of_handler (SA_NODEFER);
  confine_child_by_bare_calls ();

  filter_call (SYS_process_vm_readv, SECCOMP_RET_KILL_PROCESS, false);
  pthread_join (start (encode_pages, NULL), NULL);
}

static void
outlive_recorder (void)
{
  work (STALL_MS / 4);
  kill (getppid (), SIGKILL);
  hammer_calls (60);
}

PLANTED void
descend (int depth)
{
  volatile char room[1000] = "";

  if (depth > 0)
    descend (depth - 1);
  else
    work (STALL_MS);
  CHECK (room[0] == 0);
}

/* Stops the recorder for longer than it has room for. perf has room for each CPU. */
static void
overflow (void)
{
  cpu_set_t cpus;

  CPU_ZERO (&cpus);
  CPU_SET (sched_getcpu (), &cpus);
  sched_setaffinity (0, sizeof cpus, &cpus);
  descend (100);
  kill (getppid (), SIGSTOP);
  work (200);
  kill (getppid (), SIGCONT);
  work (STALL_MS / 4);
}

/* Works and sleeps by turns in a second thread, until the input ends. */
static void *
serve (void *unused)
{
  puts ("ready");
  fflush (stdout);
  while (!is_done)
    {
      sort_rows ();
      usleep (20000);
    }

  return NULL;
}

PLANTED void
await_input (void)
{
  pthread_t server = start (serve, NULL);

  /* Yama may let only ancestors look into a process. */
  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  CHECK (getchar () == EOF);
  is_done = true;
  pthread_join (server, NULL);
}

int
main (int argc, char **argv)
{
  const char *behaviour = argc > 1 ? argv[1] : "";

  if (strcmp (behaviour, "refuse-perf") == 0)
    {
      filter_call (SYS_perf_event_open, SECCOMP_RET_ERRNO | EACCES, false);
      CHECK (execvp (argv[2], argv + 2) == 0);
    }

  if (strcmp (behaviour, "stall") == 0)
    stall (argv[0]);
  else if (strcmp (behaviour, "after-exec") == 0)
    load_plugins ();
  else if (strcmp (behaviour, "hammer") == 0)
    hammer ();
  else if (strcmp (behaviour, "outlive") == 0)
    outlive_recorder ();
  else if (strcmp (behaviour, "overflow") == 0)
    overflow ();
  else if (strcmp (behaviour, "serve") == 0)
    await_input ();
  else
    work (4L * STALL_MS);

  puts ("survived");
  return 0;
}
