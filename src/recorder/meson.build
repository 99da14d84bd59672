recorder_sources = files(
  'sampler/trc-holder.c',
  'sampler/trc-observation.c',
  'sampler/trc-perf.c',
  'sampler/trc-ptrace.c',
  'sampler/trc-sampler.c',
  'sampler/trc-timer.c',
  'sampler/trc-unwinder.c',
  'sampler/trc-watched-thread.c',
  'sampler/trc-watcher.c',
  'trc-error-tap.c',
  'trc-handover.c',
  'trc-jit-map.c',
  'trc-namer.c',
  'trc-output.c',
  'trc-proc.c',
  'trc-process-monitor.c',
  'trc-processes.c',
  'trc-recorder.c',
  'trc-redactor.c',
  'trc-trace-file.c',
  'trc-warnings.c',
)

# The recorder finds its library from the running program, so an installation can be moved.
preload_dir = get_option('libdir') / meson.project_name()
preload_from_bindir = preload_dir
if not import('fs').is_absolute(preload_dir)
  foreach folder : get_option('bindir').split('/')
    preload_from_bindir = '..' / preload_from_bindir
  endforeach
endif
configure_file(output: 'trc-preload-folder.h', configuration: {'PRELOAD_FROM_BINDIR': '"@0@"'.format(preload_from_bindir)})

# It is loaded into other programs, so it needs only libc and is never sanitized. Its handler must
# not run the dynamic linker, and its wrappers must end in jumps, to stay out of stacks.
preload_libs = []
if host_machine.cpu_family() == 'x86_64'
  preload_libs += shared_module(
    'tracery-preload',
    'preload/trc-preload.c',
    dependencies: [threads_dep, dependency('dl')],
    include_directories: includes,
    gnu_symbol_visibility: 'hidden',
    link_args: '-Wl,-z,now',
    override_options: ['b_sanitize=none', 'b_lto=false', 'b_coverage=false', 'optimization=2'],
    install: true,
    install_dir: preload_dir,
  )
endif
