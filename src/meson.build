subdir('capture')
subdir('base')
subdir('ir')
subdir('formats')
subdir('model')
subdir('document')
subdir('analysis')
subdir('recorder')

# All that the window and tracery-cli share. It links no GTK.
core_deps = [gio_dep, archive_dep, dw_dep, elf_dep, dependency('dl'), iberty_dep, sqlite_dep, zstd_dep, zlib_dep, lzma_dep, bzip2_dep, math_dep, threads_dep]
core_lib = static_library(
  'tracery-core',
  base_sources,
  ir_sources,
  formats_sources,
  model_sources,
  document_sources,
  analysis_sources,
  recorder_sources,
  c_pch: 'pch/trc-core-pch.h',
  dependencies: core_deps,
  include_directories: includes,
)
core_dep = declare_dependency(
  link_with: [core_lib, capture_lib],
  dependencies: core_deps,
  include_directories: includes,
)

# The programs' own malloc(). The compiler must not take it for the one that it knows.
is_sanitized = get_option('b_sanitize') != 'none'
malloc_dep = is_sanitized ? declare_dependency() : declare_dependency(
  link_whole: static_library(
    'tracery-malloc',
    'base/trc-malloc.c',
    c_args: '-fno-builtin',
    dependencies: core_deps,
    include_directories: includes,
    override_options: 'b_lto=false',
  ),
)

subdir('libtracery')
subdir('cli')
subdir('ui')
