capture_sources = files(
  'trc-capture-copy.c',
  'trc-capture-counters.c',
  'trc-capture-frame.c',
  'trc-capture-marks.c',
  'trc-capture-reader.c',
  'trc-capture-ring.c',
  'trc-capture-stream.c',
  'trc-capture-thread.c',
  'trc-capture-threads.c',
  'trc-capture-writer.c',
)

# No GLib here: programs and toolkits are to link it into anything.
capture_options = {
  'dependencies': threads_dep,
  'include_directories': includes,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}
capture_lib = static_library('capture', capture_sources, kwargs: capture_options)

# With link-time optimisation, only the very same compiler could link the installed library.
installed_capture_lib = static_library(
  'tracery-capture',
  capture_sources,
  override_options: 'b_lto=false',
  install: true,
  kwargs: capture_options,
)

# As other projects see it.
capture_dep = declare_dependency(
  link_with: installed_capture_lib,
  dependencies: threads_dep,
  include_directories: include_directories('.'),
)

install_headers('tracery-capture.h', subdir: 'tracery-capture')
import('pkgconfig').generate(
  installed_capture_lib,
  name: 'tracery-capture',
  description: 'Marks what a program does, and reads and writes Sysprof captures',
  subdirs: 'tracery-capture',
)
