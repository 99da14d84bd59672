#include "formats/perfetto/trc-perfetto-names.h"

/* clang-format off */
static const char *const packets[] = {
  [5] = "chrome_events", [46] = "trigger", [49] = "perfetto_metatrace",
  [53] = "gpu_render_stage_event", [55] = "profiled_frame_symbols", "heap_graph",
  "graphics_frame_event", [62] = "vulkan_memory_event", "gpu_log", "deobfuscation_mapping",
  "vulkan_api_event", [68] = "smaps_packet", [73] = "memory_tracker_snapshot",
  "streaming_allocation", "streaming_free", [77] = "android_energy_estimation_breakdown",
  [80] = "android_camera_frame_event", "android_camera_session_stats", "translation_table",
  [84] = "statsd_atom", [88] = "network_packet", [91] = "entity_state_residency",
  "network_packet_bundle", "surfaceflinger_layers_snapshot", "surfaceflinger_transactions",
  "etw_events", "shell_transition", "shell_handler_mappings", [99] = "v8_js_code",
  "v8_internal_code", "v8_wasm_code", "v8_reg_exp_code", "v8_code_move", "protolog_message",
  "protolog_viewer_config", "android_input_event", "remote_clock_sync", [109] = "chrome_trigger",
  "pixel_modem_events", "pixel_modem_token_database", "winscope_extensions",
  "clone_snapshot_trigger", "bluetooth_trace_event", "kernel_wakelock_data", "app_wakelock_bundle",
  "generic_kernel_task_state_event", "generic_kernel_cpu_freq_event", "cpu_per_uid_data",
  "generic_kernel_task_rename_event", "evdev_event", "generic_kernel_process_tree",
  [125] = "protovms", [129] = "generic_gpu_frequency_event", [131] = "art_process_metadata",
  [134] = "concurrent_session_event", "stack_sample", [139] = "source_file", "module_disassembly",
};

static const char *const kernel_events[] = {
  [19] = "sched_cpu_hotplug", [21] = "ipi_entry", "ipi_exit", "ipi_raise", [27] = "i2c_read",
  "i2c_write", "i2c_result", "i2c_reply", "smbus_read", "smbus_write", "smbus_result",
  "smbus_reply", "lowmemory_kill", [38] = "sync_pt", "sync_timeline", "sync_wait",
  "ext4_da_write_begin", "ext4_da_write_end", "ext4_sync_file_enter", "ext4_sync_file_exit",
  "block_rq_issue", "mm_vmscan_direct_reclaim_begin", "mm_vmscan_direct_reclaim_end",
  "mm_vmscan_kswapd_wake", "mm_vmscan_kswapd_sleep", [53] = "binder_lock", "binder_locked",
  "binder_unlock", "workqueue_activate_work", [59] = "workqueue_queue_work", "regulator_disable",
  "regulator_disable_complete", "regulator_enable", "regulator_enable_complete",
  "regulator_enable_delay", "regulator_set_voltage", "regulator_set_voltage_complete",
  "cgroup_attach_task", "cgroup_mkdir", "cgroup_remount", "cgroup_rmdir", "cgroup_transfer_tasks",
  "cgroup_destroy_root", "cgroup_release", "cgroup_rename", "cgroup_setup_root", "mdp_cmd_kickoff",
  "mdp_commit", "mdp_perf_set_ot", "mdp_sspp_change", [81] = "mdp_cmd_pingpong_done",
  "mdp_compare_bw", "mdp_perf_set_panic_luts", "mdp_sspp_set", "mdp_cmd_readptr_done",
  "mdp_misr_crc", "mdp_perf_set_qos_luts", [89] = "mdp_cmd_release_bw", "mdp_mixer_update",
  "mdp_perf_set_wm_levels", "mdp_video_underrun_done", "mdp_cmd_wait_pingpong",
  "mdp_perf_prefill_calc", "mdp_perf_update_bus", [97] = "mm_filemap_add_to_page_cache",
  "mm_filemap_delete_from_page_cache", "mm_compaction_begin", "mm_compaction_defer_compaction",
  "mm_compaction_deferred", "mm_compaction_defer_reset", "mm_compaction_end",
  "mm_compaction_finished", "mm_compaction_isolate_freepages", "mm_compaction_isolate_migratepages",
  "mm_compaction_kcompactd_sleep", "mm_compaction_kcompactd_wake", "mm_compaction_migratepages",
  "mm_compaction_suitable", "mm_compaction_try_to_compact_pages", "mm_compaction_wakeup_kcompactd",
  [115] = "block_bio_backmerge", "block_bio_bounce", "block_bio_complete", "block_bio_frontmerge",
  "block_bio_queue", "block_bio_remap", "block_dirty_buffer", "block_getrq", "block_plug",
  "block_rq_abort", "block_rq_complete", "block_rq_insert", [128] = "block_rq_remap",
  "block_rq_requeue", "block_sleeprq", "block_split", "block_touch_buffer", "block_unplug",
  [241] = "sched_process_hang", "sched_process_wait", [298] = "kfree", "kmalloc", "kmalloc_node",
  "kmem_cache_alloc", "kmem_cache_alloc_node", "kmem_cache_free", "migrate_pages_end",
  "migrate_pages_start", "migrate_retry", "mm_page_alloc", "mm_page_alloc_extfrag",
  "mm_page_alloc_zone_locked", "mm_page_free", "mm_page_free_batched", "mm_page_pcpu_drain",
  [314] = "ion_heap_shrink", "ion_heap_grow", "fence_init", "fence_destroy", "fence_enable_signal",
  "fence_signaled", [324] = "signal_deliver", "signal_generate", [328] = "mm_event_record",
  [334] = "mark_victim", [336] = "ion_buffer_create", "ion_buffer_destroy", "scm_call_start",
  "scm_call_end", [343] = "cpuhp_exit", "cpuhp_multi_enter", "cpuhp_enter", "cpuhp_latency",
  "fastrpc_dma_stat", [352] = "cpuhp_pause", "sched_pi_setprio", [360] = "netif_receive_skb",
  "net_dev_xmit", "inet_sock_set_state", "tcp_retransmit_skb", "cros_ec_sensorhub_data",
  "napi_gro_receive_entry", "napi_gro_receive_exit", "kfree_skb", [376] = "kvm_entry", "kvm_exit",
  [404] = "wakeup_source_activate", "wakeup_source_deactivate", "ufshcd_command",
  "ufshcd_clk_gating", "console", "drm_vblank_event", "drm_vblank_event_delivered", "drm_sched_job",
  "drm_run_job", "drm_sched_process_job", "dma_fence_init", "dma_fence_emit", "dma_fence_signaled",
  "dma_fence_wait_start", "dma_fence_wait_end", "f2fs_iostat", "f2fs_iostat_latency",
  "sched_cpu_util_cfs", "v4l2_qbuf", "v4l2_dqbuf", [431] = "android_fs_dataread_end",
  "android_fs_dataread_start", "android_fs_datawrite_end", "android_fs_datawrite_start",
  "android_fs_fsync_end", "android_fs_fsync_start", "funcgraph_entry", "funcgraph_exit",
  [443] = "mm_shrink_slab_start", "mm_shrink_slab_end", [465] = "cma_alloc_start", "cma_alloc_info",
  [468] = "virtio_gpu_cmd_queue", "virtio_gpu_cmd_response", [476] = "hyp_enter", "hyp_exit",
  "host_hcall", "host_smc", "host_mem_abort", "suspend_resume_minimal", [485] = "binder_command",
  [487] = "sched_switch_with_ctrs", "gpu_work_period", "rpm_status", [495] = "f2fs_background_gc",
  "f2fs_gc_begin", "f2fs_gc_end", [504] = "device_pm_callback_start", "device_pm_callback_end",
  [508] = "dcvsh_freq", "kgsl_gpu_frequency",
};

static const char *const meminfo[] = {
  [1] = "MemTotal", "MemFree", "MemAvailable", "Buffers", "Cached", "SwapCached", "Active",
  "Inactive", "Active(anon)", "Inactive(anon)", "Active(file)", "Inactive(file)", "Unevictable",
  "Mlocked", "SwapTotal", "SwapFree", "Dirty", "Writeback", "AnonPages", "Mapped", "Shmem", "Slab",
  "SReclaimable", "SUnreclaim", "KernelStack", "PageTables", "CommitLimit", "Committed_AS",
  "VmallocTotal", "VmallocUsed", "VmallocChunk", "CmaTotal", "CmaFree", "Gpu", "Zram", "Misc",
  "ION_heap", "ION_heap_pool",
};

static const char *const vmstat[] = {
  [1] = "nr_free_pages", "nr_alloc_batch", "nr_inactive_anon", "nr_active_anon", "nr_inactive_file",
  "nr_active_file", "nr_unevictable", "nr_mlock", "nr_anon_pages", "nr_mapped", "nr_file_pages",
  "nr_dirty", "nr_writeback", "nr_slab_reclaimable", "nr_slab_unreclaimable", "nr_page_table_pages",
  "nr_kernel_stack", "nr_overhead", "nr_unstable", "nr_bounce", "nr_vmscan_write",
  "nr_vmscan_immediate_reclaim", "nr_writeback_temp", "nr_isolated_anon", "nr_isolated_file",
  "nr_shmem", "nr_dirtied", "nr_written", "nr_pages_scanned", "workingset_refault",
  "workingset_activate", "workingset_nodereclaim", "nr_anon_transparent_hugepages", "nr_free_cma",
  "nr_swapcache", "nr_dirty_threshold", "nr_dirty_background_threshold", "pgpgin", "pgpgout",
  "pgpgoutclean", "pswpin", "pswpout", "pgalloc_dma", "pgalloc_normal", "pgalloc_movable", "pgfree",
  "pgactivate", "pgdeactivate", "pgfault", "pgmajfault", "pgrefill_dma", "pgrefill_normal",
  "pgrefill_movable", "pgsteal_kswapd_dma", "pgsteal_kswapd_normal", "pgsteal_kswapd_movable",
  "pgsteal_direct_dma", "pgsteal_direct_normal", "pgsteal_direct_movable", "pgscan_kswapd_dma",
  "pgscan_kswapd_normal", "pgscan_kswapd_movable", "pgscan_direct_dma", "pgscan_direct_normal",
  "pgscan_direct_movable", "pgscan_direct_throttle", "pginodesteal", "slabs_scanned",
  "kswapd_inodesteal", "kswapd_low_wmark_hit_quickly", "kswapd_high_wmark_hit_quickly",
  "pageoutrun", "allocstall", "pgrotated", "drop_pagecache", "drop_slab", "pgmigrate_success",
  "pgmigrate_fail", "compact_migrate_scanned", "compact_free_scanned", "compact_isolated",
  "compact_stall", "compact_fail", "compact_success", "compact_daemon_wake",
  "unevictable_pgs_culled", "unevictable_pgs_scanned", "unevictable_pgs_rescued",
  "unevictable_pgs_mlocked", "unevictable_pgs_munlocked", "unevictable_pgs_cleared",
  "unevictable_pgs_stranded", "nr_zspages", "nr_ion_heap", "nr_gpu_heap", "allocstall_dma",
  "allocstall_movable", "allocstall_normal", "compact_daemon_free_scanned",
  "compact_daemon_migrate_scanned", "nr_fastrpc", "nr_indirectly_reclaimable", "nr_ion_heap_pool",
  "nr_kernel_misc_reclaimable", "nr_shadow_call_stack_bytes", "nr_shmem_hugepages",
  "nr_shmem_pmdmapped", "nr_unreclaimable_pages", "nr_zone_active_anon", "nr_zone_active_file",
  "nr_zone_inactive_anon", "nr_zone_inactive_file", "nr_zone_unevictable", "nr_zone_write_pending",
  "oom_kill", "pglazyfree", "pglazyfreed", "pgrefill", "pgscan_direct", "pgscan_kswapd",
  "pgskip_dma", "pgskip_movable", "pgskip_normal", "pgsteal_direct", "pgsteal_kswapd", "swap_ra",
  "swap_ra_hit", "workingset_restore", "allocstall_device", "allocstall_dma32", "balloon_deflate",
  "balloon_inflate", "balloon_migrate", "cma_alloc_fail", "cma_alloc_success", "nr_file_hugepages",
  "nr_file_pmdmapped", "nr_foll_pin_acquired", "nr_foll_pin_released", "nr_sec_page_table_pages",
  "nr_shadow_call_stack", "nr_swapcached", "nr_throttled_written", "pgalloc_device",
  "pgalloc_dma32", "pgdemote_direct", "pgdemote_kswapd", "pgreuse", "pgscan_anon", "pgscan_file",
  "pgskip_device", "pgskip_dma32", "pgsteal_anon", "pgsteal_file", "thp_collapse_alloc",
  "thp_collapse_alloc_failed", "thp_deferred_split_page", "thp_fault_alloc", "thp_fault_fallback",
  "thp_fault_fallback_charge", "thp_file_alloc", "thp_file_fallback", "thp_file_fallback_charge",
  "thp_file_mapped", "thp_migration_fail", "thp_migration_split", "thp_migration_success",
  "thp_scan_exceed_none_pte", "thp_scan_exceed_share_pte", "thp_scan_exceed_swap_pte",
  "thp_split_page", "thp_split_page_failed", "thp_split_pmd", "thp_swpout", "thp_swpout_fallback",
  "thp_zero_page_alloc", "thp_zero_page_alloc_failed", "vma_lock_abort", "vma_lock_miss",
  "vma_lock_retry", "vma_lock_success", "workingset_activate_anon", "workingset_activate_file",
  "workingset_nodes", "workingset_refault_anon", "workingset_refault_file",
  "workingset_restore_anon", "workingset_restore_file",
};

static const char *const pressures[] = {
  [1] = "cpu.some", "cpu.full", "io.some", "io.full", "memory.some", "memory.full",
};

static const char *const gpu_units[] = {
  [1] = "bit", "kbit", "Mbit", "Gbit", "Tbit", "Pbit", "B", "kB", "MB", "GB", "TB", "PB", "Hz",
  "kHz", "MHz", "GHz", "THz", "PHz", "ns", "µs", "ms", "s", "min", "h", "vertices", "pixels",
  "triangles", "mW", "W", "kW", "J", "V", "A", "°C", "°F", "K", "%", "primitives", "fragments",
  "instructions",
};

static const char *const perf_counters[] = {
  "cpu-clock", "cpu-clock", "page-faults", "task-clock", "context-switches", "cpu-migrations",
  "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "cycles", "instructions",
  "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles",
  "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles", "dummy",
};
/* clang-format on */

static const struct
{
  const char *const *names;
  guint length;
} lists[] = {
  [TRC_NAMES_PACKETS] = { packets, G_N_ELEMENTS (packets) },
  [TRC_NAMES_KERNEL_EVENTS] = { kernel_events, G_N_ELEMENTS (kernel_events) },
  [TRC_NAMES_MEMINFO] = { meminfo, G_N_ELEMENTS (meminfo) },
  [TRC_NAMES_VMSTAT] = { vmstat, G_N_ELEMENTS (vmstat) },
  [TRC_NAMES_PRESSURES] = { pressures, G_N_ELEMENTS (pressures) },
  [TRC_NAMES_GPU_UNITS] = { gpu_units, G_N_ELEMENTS (gpu_units) },
  [TRC_NAMES_PERF_COUNTERS] = { perf_counters, G_N_ELEMENTS (perf_counters) },
};

const char *
trc_perfetto_find_name (TrcPerfettoNames list, guint64 number)
{
  return number < lists[list].length ? lists[list].names[number] : NULL;
}
