libtracery_sources = files(
  'tracery-capture.c',
  'tracery-counter.c',
  'tracery-document.c',
  'tracery-event.c',
  'tracery-field.c',
  'tracery-flow.c',
  'tracery-frame.c',
  'tracery-list.c',
  'tracery-mark.c',
  'tracery-sample.c',
  'tracery-thread.c',
)

# Only the functions of the two public headers are exported: the rest is free to change.
libtracery = shared_library(
  'tracery-1',
  libtracery_sources,
  dependencies: core_dep,
  link_whole: capture_lib,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libtracery.map',
  link_depends: 'libtracery.map',
  soversion: 0,
  install: true,
)
install_headers('tracery.h', subdir: 'tracery-1')

import('pkgconfig').generate(
  name: 'Tracery',
  filebase: 'tracery-1',
  description: 'Reads traces of many formats',
  libraries: ['-L${libdir}', '-ltracery-1'],
  requires: 'gio-2.0',
  subdirs: 'tracery-1',
)

if get_option('introspection')
  libtracery_gir = gnome.generate_gir(
    libtracery,
    sources: [libtracery_sources, 'tracery.h', '../capture/tracery-capture.h'],
    namespace: 'Tracery',
    nsversion: '1',
    header: 'tracery.h',
    export_packages: 'tracery-1',
    includes: 'Gio-2.0',
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif
