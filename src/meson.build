# No GLib here: applications are to link it into anything.
capture_lib = static_library(
  'tracery-capture',
  'capture/trc-capture-copy.c',
  'capture/trc-capture-counters.c',
  'capture/trc-capture-frame.c',
  'capture/trc-capture-reader.c',
  'capture/trc-capture-stream.c',
  'capture/trc-capture-writer.c',
  include_directories: includes,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

subdir('base')
subdir('ir')
subdir('formats')
subdir('model')
subdir('document')
subdir('analysis')

# All that the window and tracery-cli share. It links no GTK.
core_deps = [gio_dep, archive_dep, dw_dep, sqlite_dep, zstd_dep, math_dep, threads_dep]
core_lib = static_library(
  'tracery-core',
  base_sources,
  ir_sources,
  formats_sources,
  model_sources,
  document_sources,
  analysis_sources,
  dependencies: core_deps,
  include_directories: includes,
)
core_dep = declare_dependency(
  link_with: [core_lib, capture_lib],
  dependencies: core_deps,
  include_directories: includes,
)

subdir('libtracery')
subdir('cli')
subdir('ui')
