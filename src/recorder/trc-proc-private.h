/* What /proc says about processes and threads. Reading it stops nothing. */

#pragma once

#include <glib.h>

/* Whether @pid is a process, not just a thread, and has a thread that has not ended. */
gboolean trc_proc_is_alive (GPid pid);

/* Whether its mappings may be read, as those of the user's own processes may. Sets errno. */
gboolean trc_proc_may_inspect (GPid pid);

guint trc_proc_count_seccomp_filters (GPid pid);

/* Opens a thread's file, or returns -1. */
int trc_proc_open (GPid pid, GPid tid, const char *name);

/* Each returns NULL or an empty list if the thread or process is gone. */
char *trc_proc_dup_name (GPid pid, GPid tid);
char *trc_proc_dup_maps (GPid pid, GPid tid);
GArray *trc_proc_list_threads (GPid pid);
GArray *trc_proc_list_children (GPid pid, GPid tid);
GStrv trc_proc_dup_list (GPid pid, const char *name); /* For "cmdline" and "environ". */

/* Each returns -1 if the process is gone. Its memory is what is resident less what is shared, which
 * leaves out libraries and the rings. */
gint64 trc_proc_read_cpu_ns (GPid pid);
gint64 trc_proc_read_memory_bytes (GPid pid);

typedef struct
{
  char name[16];
  char state; /* As ps shows it. */
  GPid parent;
  gint64 user_ns;
} TrcProcStat;

gboolean trc_proc_read_stat (GPid pid, GPid tid, TrcProcStat *stat);

typedef struct
{
  gint64 running_ns;  /* Up to a tick behind while the thread runs. */
  gint64 runnable_ns; /* Grows when the thread gets a CPU. */
  guint64 n_runs;
} TrcProcTimes;

/* @fd is the thread's open "schedstat", or -1. */
gboolean trc_proc_read_times (GPid pid, GPid tid, int fd, TrcProcTimes *times);

typedef struct
{
  gint64 number; /* Negative outside a call, as in a page fault. */
  guint64 arguments[6];
  guint64 sp;
  guint64 pc;
} TrcProcCall;

/* Where a blocked thread is. Returns 0, EAGAIN if it is not blocked, or another errno value. */
int trc_proc_read_call (GPid pid, GPid tid, TrcProcCall *call);

/* Reads up to the first page that is not mapped, and returns how many bytes that were. */
gsize trc_proc_read_memory (GPid tid, guint64 address, void *buffer, gsize size);
