/* The kernel's events that are known by name, with the field numbers of Perfetto's .proto files. */

#include "formats/perfetto/trc-perfetto-ftrace.h"

#define INT TRC_VALUE_INT32
#define LONG TRC_VALUE_SIGNED
#define UINT TRC_VALUE_UNSIGNED
#define HEX TRC_VALUE_ADDRESS
#define TEXT TRC_VALUE_TEXT

#define SCHEMA(...) ((const TrcSchemaMember[]){ __VA_ARGS__, { 0 } })

static const TrcSchemaMember wakeup[] = {
  { 1, "comm", TEXT }, { 2, "pid", INT }, { 3, "prio", INT }, { 5, "target_cpu", INT }, { 0 },
};
static const TrcSchemaMember cpu_state[] = { { 1, "state", UINT }, { 2, "cpu_id", UINT }, { 0 } };
static const TrcSchemaMember clock_state[] = {
  { 1, "name", TEXT },
  { 2, "state", UINT },
  { 3, "cpu_id", UINT },
  { 0 },
};
static const TrcSchemaMember softirq[] = { { 1, "vec", UINT }, { 0 } };

const TrcFtraceKind trc_ftrace_kinds[] = {
  { TRC_FTRACE_SWITCH, "sched_switch",
    SCHEMA ({ 1, "prev_comm", TEXT },
            { 2, "prev_pid", INT },
            { 3, "prev_prio", INT },
            { 4, "prev_state", LONG },
            { 5, "next_comm", TEXT },
            { 6, "next_pid", INT },
            { 7, "next_prio", INT }),
    .is_drawn = TRUE },
  { 11, "cpu_frequency", cpu_state },
  { 12, "cpu_frequency_limits",
    SCHEMA ({ 1, "min_freq", UINT }, { 2, "max_freq", UINT }, { 3, "cpu_id", UINT }) },
  { 13, "cpu_idle", cpu_state },
  { 14, "clock_enable", clock_state },
  { 15, "clock_disable", clock_state },
  { 16, "clock_set_rate", clock_state },
  { 17, "sched_wakeup", wakeup },
  { 18, "sched_blocked_reason",
    SCHEMA ({ 1, "pid", INT }, { 2, "caller", TRC_VALUE_KERNEL_SYMBOL }, { 3, "io_wait", UINT }) },
  { TRC_FTRACE_WAKING, "sched_waking", wakeup },
  { 24, "softirq_entry", softirq, .is_drawn = TRUE },
  { 25, "softirq_exit", softirq, .is_drawn = TRUE },
  { 26, "softirq_raise", softirq },
  { 36, "irq_handler_entry", SCHEMA ({ 1, "irq", INT }, { 2, "name", TEXT }), .is_drawn = TRUE },
  { 37, "irq_handler_exit", SCHEMA ({ 1, "irq", INT }, { 2, "ret", INT }), .is_drawn = TRUE },
  { TRC_FTRACE_BINDER_SEND, "binder_transaction",
    SCHEMA ({ 1, "debug_id", INT },
            { 2, "target_node", INT },
            { 3, "to_proc", INT },
            { 4, "to_thread", INT },
            { 5, "reply", INT },
            { 6, "code", UINT },
            { 7, "flags", HEX }) },
  { TRC_FTRACE_BINDER_RECEIVE, "binder_transaction_received", SCHEMA ({ 1, "debug_id", INT }) },
  { 52, "binder_set_priority",
    SCHEMA ({ 1, "proc", INT },
            { 2, "thread", INT },
            { 3, "old_prio", UINT },
            { 4, "new_prio", UINT },
            { 5, "desired_prio", UINT }) },
  { 57, "workqueue_execute_end", trc_numbered_schema },
  { 58, "workqueue_execute_start", trc_numbered_schema },
  { 113, "suspend_resume",
    SCHEMA ({ 1, "action", TEXT }, { 2, "val", INT }, { 3, "start", UINT }) },
  { 114, "sched_wakeup_new", wakeup },
  { TRC_FTRACE_NEW_TASK, "task_newtask",
    SCHEMA ({ 1, "pid", INT },
            { 2, "comm", TEXT },
            { 3, "clone_flags", HEX },
            { 4, "oom_score_adj", INT }) },
  { TRC_FTRACE_RENAME, "task_rename",
    SCHEMA ({ 1, "pid", INT },
            { 2, "oldcomm", TEXT },
            { 3, "newcomm", TEXT },
            { 4, "oom_score_adj", INT }) },
  { 237, "sched_process_exec",
    SCHEMA ({ 1, "filename", TEXT }, { 2, "pid", INT }, { 3, "old_pid", INT }) },
  { 238, "sched_process_exit",
    SCHEMA ({ 1, "comm", TEXT }, { 2, "pid", INT }, { 3, "tgid", INT }, { 4, "prio", INT }) },

  /* The kernel calls these pids. Rules would take that to mean processes, as it does in LTTng. */
  { 239, "sched_process_fork",
    SCHEMA ({ 1, "parent_comm", TEXT },
            { 2, "parent_tid", INT },
            { 3, "child_comm", TEXT },
            { 4, "child_tid", INT }) },
  { 240, "sched_process_free",
    SCHEMA ({ 1, "comm", TEXT }, { 2, "pid", INT }, { 3, "prio", INT }) },
  { TRC_FTRACE_RSS, "rss_stat",
    SCHEMA ({ 1, "member", INT }, { 2, "size", LONG }, { 3, "curr", UINT }, { 4, "mm_id", UINT }) },
  { 320, "clk_enable", SCHEMA ({ 1, "name", TEXT }) },
  { 321, "clk_disable", SCHEMA ({ 1, "name", TEXT }) },
  { 322, "clk_set_rate", SCHEMA ({ 1, "name", TEXT }, { 2, "rate", UINT }) },
  { 323, "binder_transaction_alloc_buf",
    SCHEMA ({ 1, "data_size", UINT }, { 2, "debug_id", INT }, { 3, "offsets_size", UINT }) },
  { 326, "oom_score_adj_update",
    SCHEMA ({ 1, "comm", TEXT }, { 2, "oom_score_adj", INT }, { 3, "pid", INT }) },
  { TRC_FTRACE_SYSCALL_ENTRY, "raw_syscalls:sys_enter",
    SCHEMA ({ 1, "id", LONG }, { 2, "args", HEX, .is_repeated = TRUE }), .is_drawn = TRUE },
  { TRC_FTRACE_SYSCALL_EXIT, "raw_syscalls:sys_exit",
    SCHEMA ({ 1, "id", LONG }, { 2, "ret", LONG }), .is_drawn = TRUE },
  { 332, "gpu_frequency", SCHEMA ({ 1, "gpu_id", UINT }, { 2, "state", UINT }) },
  { 335, "ion_stat",
    SCHEMA ({ 1, "buffer_id", UINT }, { 2, "len", LONG }, { 3, "total_allocated", UINT }) },
  { 340, "gpu_mem_total", SCHEMA ({ 1, "gpu_id", UINT }, { 2, "pid", UINT }, { 3, "size", UINT }) },
  { 341, "thermal_temperature",
    SCHEMA ({ 1, "id", INT },
            { 2, "temp", INT },
            { 3, "temp_prev", INT },
            { 4, "thermal_zone", TEXT }) },
  { 342, "cdev_update", SCHEMA ({ 1, "target", UINT }, { 2, "type", TEXT }) },
  { 351, "dma_heap_stat",
    SCHEMA ({ 1, "inode", UINT }, { 2, "len", LONG }, { 3, "total_allocated", UINT }) },
  { TRC_FTRACE_RSS_THROTTLED, "rss_stat_throttled",
    SCHEMA ({ 1, "curr", UINT }, { 2, "member", INT }, { 3, "mm_id", UINT }, { 4, "size", LONG }) },
  { TRC_FTRACE_BINDER_RETURN, "binder_return", SCHEMA ({ 1, "cmd", HEX }) },
  { 491, "sched_migrate_task",
    SCHEMA ({ 1, "comm", TEXT },
            { 2, "pid", INT },
            { 3, "prio", INT },
            { 4, "orig_cpu", INT },
            { 5, "dest_cpu", INT }) },
  { 553, "hrtimer_expire_entry", trc_numbered_schema, .is_drawn = TRUE },
  { 554, "hrtimer_expire_exit", trc_numbered_schema, .is_drawn = TRUE },
  { 557, "timer_expire_entry", trc_numbered_schema, .is_drawn = TRUE },
  { 558, "timer_expire_exit", trc_numbered_schema, .is_drawn = TRUE },
};

const guint trc_ftrace_n_kinds = G_N_ELEMENTS (trc_ftrace_kinds);

guint
trc_ftrace_find_kind (guint32 number)
{
  for (guint i = 0; i < trc_ftrace_n_kinds && trc_ftrace_kinds[i].number <= number; i++)
    if (trc_ftrace_kinds[i].number == number)
      return i;

  return trc_ftrace_n_kinds;
}
