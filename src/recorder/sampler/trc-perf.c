#include "recorder/sampler/trc-perf-private.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rings count as locked memory, of which a user always has the smaller size for each CPU. */
#define RING_SIZE (4 << 20)
#define MIN_RING_SIZE (512 << 10)
#define ALL_RINGS_SIZE (64 << 20)

/* BX, BP, SP and IP, by perf's numbers for x86. */
#define REGISTER_MASK (1 << 1 | 1 << 6 | 1 << 7 | 1 << 8)

typedef struct
{
  int cpu;
  int fd;
  struct perf_event_mmap_page *header;
} Ring;

struct _TrcPerf
{
  gboolean excludes_kernel;
  gsize ring_size;
  GArray *rings;
  GArray *fds;
  guint64 record[(G_MAXUINT16 + 1) / 8]; /* For one that crosses the end of its ring. */
};

/* A sample begins with this, and all other records end with it. */
typedef struct
{
  gint32 pid;
  gint32 tid;
  gint64 time_ns;
} Origin;

typedef struct
{
  Origin origin;
  guint64 abi;
  guint64 bx, bp, sp, ip;
  guint64 capacity;
  guint8 stack[]; /* How much of it is filled follows. */
} SampleRecord;

typedef struct
{
  gint32 pid, tid;
  guint64 begin, length, offset;
  guint32 major, minor;
  guint64 inode, inode_generation;
  guint32 protection, flags;
  char path[];
} MapRecord;

typedef struct
{
  gint32 pid, parent_pid, tid, parent_tid;
} TaskRecord;

typedef struct
{
  gint32 pid, tid;
  char name[];
} NameRecord;

static int
open_event (struct perf_event_attr *attributes, GPid tid, int cpu)
{
  attributes->size = sizeof *attributes;
  return (int) syscall (SYS_perf_event_open, attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* With a @tid of 0, the event counts nothing, and only owns a ring. */
static int
open_clock (const TrcPerf *self, GPid tid, int cpu)
{
  struct perf_event_attr attributes = {
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_CPU_CLOCK,
    .sample_period = TRC_PERF_PERIOD_NS,
    .sample_type =
        PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = REGISTER_MASK,
    .sample_stack_user = TRC_STACK_COPY_SIZE,
    .disabled = tid == 0,
    .inherit = tid != 0,
    .exclude_kernel = self->excludes_kernel,
    .exclude_hv = 1,
    .mmap = 1,
    .mmap2 = 1,
    .comm = 1,
    .comm_exec = 1,
    .task = 1,
    .context_switch = 1,
    .sample_id_all = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
  };

  return open_event (&attributes, tid, cpu);
}

static void
close_rings (TrcPerf *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);

      if (ring->header != MAP_FAILED)
        munmap (ring->header, self->ring_size + sysconf (_SC_PAGESIZE));
      close (ring->fd);
    }

  g_array_set_size (self->rings, 0);
}

/* Returns 0 or an errno value. */
static int
open_rings (TrcPerf *self, int n_cpus)
{
  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      Ring ring = { cpu, open_clock (self, 0, cpu) };

      /* The CPU is offline. */
      if (ring.fd < 0 && errno == ENODEV)
        continue;
      if (ring.fd < 0)
        return errno;

      ring.header = mmap (NULL, self->ring_size + sysconf (_SC_PAGESIZE), PROT_READ | PROT_WRITE,
                          MAP_SHARED, ring.fd, 0);
      g_array_append_val (self->rings, ring);
      if (ring.header == MAP_FAILED)
        return ENOMEM;
    }

  return self->rings->len > 0 ? 0 : ENODEV;
}

TrcPerf *
trc_perf_new (void)
{
  TrcPerf *self = g_new0 (TrcPerf, 1);
  int n_cpus = (int) sysconf (_SC_NPROCESSORS_CONF);
  int code;

  self->rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  self->fds = g_array_new (FALSE, FALSE, sizeof (int));
  self->ring_size = RING_SIZE;
  while (self->ring_size > MIN_RING_SIZE && self->ring_size * n_cpus > ALL_RINGS_SIZE)
    self->ring_size /= 2;

  /* With the privilege, time in the kernel gets the stack of its system call. */
  while ((code = open_rings (self, n_cpus)) != 0)
    {
      close_rings (self);
      if (code == ENOMEM && self->ring_size > MIN_RING_SIZE)
        self->ring_size /= 2;
      else if (!self->excludes_kernel)
        self->excludes_kernel = TRUE;
      else
        break;
    }

  if (code != 0)
    g_clear_pointer (&self, trc_perf_free);
  errno = code;
  return self;
}

static void
close_events (TrcPerf *self, guint first)
{
  for (guint i = first; i < self->fds->len; i++)
    close (g_array_index (self->fds, int, i));
  g_array_set_size (self->fds, first);
}

void
trc_perf_free (TrcPerf *self)
{
  close_events (self, 0);
  close_rings (self);
  g_array_unref (self->fds);
  g_array_unref (self->rings);
  g_free (self);
}

gboolean
trc_perf_attach (TrcPerf *self, GPid tid)
{
  guint first = self->fds->len;

  /* It takes a file for each CPU, and the recorder needs some for itself. */
  if (first + self->rings->len > (gulong) sysconf (_SC_OPEN_MAX) / 2)
    {
      errno = EMFILE;
      return FALSE;
    }

  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);
      int fd = open_clock (self, tid, ring->cpu);

      if (fd >= 0)
        g_array_append_val (self->fds, fd);
      if (fd < 0 || ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) != 0)
        {
          int code = errno;

          close_events (self, first);
          errno = code;
          return FALSE;
        }
    }

  return TRUE;
}

static TrcObservation *
add (GPtrArray *observations, TrcObservationType type, const Origin *origin)
{
  TrcObservation *added = trc_observation_new (type, origin->pid, origin->tid, origin->time_ns);

  g_ptr_array_add (observations, added);
  return added;
}

static void
read_sample (const SampleRecord *record, gboolean is_in_kernel, int cpu, GPtrArray *observations)
{
  TrcObservation *sample;
  guint64 size = 0;

  /* A thread that is exiting has no registers. */
  if (record->abi == PERF_SAMPLE_REGS_ABI_NONE)
    return;
  if (record->abi == PERF_SAMPLE_REGS_ABI_64 && record->capacity > 0)
    memcpy (&size, record->stack + record->capacity, sizeof size);

  /* During exec, the registers are still those of the old program. */
  if (size == 0 && is_in_kernel)
    return;

  sample = add (observations, TRC_OBSERVED_SAMPLE, &record->origin);
  sample->end_ns += TRC_PERF_PERIOD_NS;
  sample->cpu = cpu;
  sample->snapshot = trc_snapshot_new (
      &(TrcSnapshot){ record->ip, record->sp, record->bp, record->bx, size }, record->stack);
}

static void
read_map (const MapRecord *record, const Origin *origin, GPtrArray *observations)
{
  add (observations, TRC_OBSERVED_MAP, origin)->map = (TrcMappedFile){
    .begin = record->begin,
    .end = record->begin + record->length,
    .path = g_intern_string (g_str_equal (record->path, "//anon") ? "" : record->path),
    .offset = record->inode != 0 ? record->offset : 0,
    .build_id = "",
    .inode = record->inode,
  };
}

static void
read_task (const TaskRecord *record,
           TrcObservationType type,
           gint64 time_ns,
           GPtrArray *observations)
{
  TrcObservation *task = add (observations, type, &(Origin){ record->pid, record->tid, time_ns });

  task->parent_pid = record->parent_pid;
  task->parent_tid = record->parent_tid;
}

static void
read_name (const NameRecord *record, gboolean is_exec, gint64 time_ns, GPtrArray *observations)
{
  Origin named = { record->pid, record->tid, time_ns };
  TrcObservation *rename = add (observations, TRC_OBSERVED_RENAME, &named);

  g_strlcpy (rename->name, record->name, sizeof rename->name);
  if (is_exec)
    add (observations, TRC_OBSERVED_MAP_LIST, &named);
}

static TrcCaptureState
get_state_after_switch (guint16 flags)
{
  if ((flags & PERF_RECORD_MISC_SWITCH_OUT) == 0)
    return TRC_CAPTURE_RUNNING;
  return (flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? TRC_CAPTURE_RUNNABLE
                                                            : TRC_CAPTURE_SLEEPING;
}

/* Returns how many records it says were lost. */
static guint64
read_record (const struct perf_event_header *header, int cpu, GPtrArray *observations)
{
  const void *body = header + 1;
  const Origin *origin = (const Origin *) ((const guint8 *) header + header->size) - 1;

  if (header->type == PERF_RECORD_SAMPLE)
    read_sample (body, (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL,
                 cpu, observations);
  else if (header->type == PERF_RECORD_SWITCH)
    add (observations, TRC_OBSERVED_SWITCH, origin)->state = get_state_after_switch (header->misc);
  else if (header->type == PERF_RECORD_MMAP2)
    read_map (body, origin, observations);
  else if (header->type == PERF_RECORD_FORK)
    read_task (body, TRC_OBSERVED_THREAD_START, origin->time_ns, observations);
  else if (header->type == PERF_RECORD_EXIT)
    read_task (body, TRC_OBSERVED_THREAD_END, origin->time_ns, observations);
  else if (header->type == PERF_RECORD_COMM)
    read_name (body, (header->misc & PERF_RECORD_MISC_COMM_EXEC) != 0, origin->time_ns,
               observations);

  return header->type == PERF_RECORD_LOST ? ((const guint64 *) body)[1] : 0;
}

guint64
trc_perf_drain (TrcPerf *self, GPtrArray *observations)
{
  guint64 n_lost = 0;

  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);
      const guint8 *data = (const guint8 *) ring->header + ring->header->data_offset;
      guint64 head = __atomic_load_n (&ring->header->data_head, __ATOMIC_ACQUIRE);

      for (guint64 tail = ring->header->data_tail; tail < head;)
        {
          gsize at = tail % self->ring_size;
          gsize room = self->ring_size - at;
          const struct perf_event_header *header = (const void *) (data + at);

          if (header->size > room)
            {
              memcpy ((guint8 *) self->record + room, data, header->size - room);
              header = memcpy (self->record, header, room);
            }

          n_lost += read_record (header, ring->cpu, observations);
          tail += header->size;
        }

      __atomic_store_n (&ring->header->data_tail, head, __ATOMIC_RELEASE);
    }

  return n_lost;
}

int
trc_perf_count_writes (GPid tid, guint64 address)
{
  struct perf_event_attr attributes = {
    .type = PERF_TYPE_BREAKPOINT,
    .bp_type = HW_BREAKPOINT_W,
    .bp_addr = address,
    .bp_len = HW_BREAKPOINT_LEN_4,
    .exclude_kernel = 1,
    .exclude_hv = 1,
  };

  return open_event (&attributes, tid, -1);
}
