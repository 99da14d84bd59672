cmocka_dep = dependency('cmocka', include_type: 'system')
sysprof_dep = dependency('sysprof-capture-4', include_type: 'system')
x11_dep = dependency('gtk4-x11', include_type: 'system')
with_display = find_program('with-display')
isolated = find_program('isolated')

add_test_setup('isolated', exe_wrapper: isolated, is_default: true)

support_lib = static_library(
  'support',
  'support/trc-growth.c',
  'support/trc-json-trace.c',
  'support/trc-plain-events.c',
  'support/trc-script.c',
  'support/trc-seeds.c',
  'support/trc-simulator.c',
  'support/trc-syscap.c',
  'support/trc-test.c',
  'support/trc-workload.c',
  dependencies: [core_dep, cmocka_dep],
)
support_dep = declare_dependency(link_with: support_lib, dependencies: [core_dep, cmocka_dep])

driver_lib = static_library(
  'driver',
  'support/trc-driver.c',
  dependencies: [ui_deps, cmocka_dep, x11_dep],
)
driver_dep = declare_dependency(link_with: driver_lib, dependencies: [support_dep, ui_dep])

ltt_writer_dep = declare_dependency(sources: 'formats/trc-ltt-writer.c')
perfetto_writer_dep = declare_dependency(sources: 'formats/trc-perfetto-writer.c')
ctf_fixture_dep = declare_dependency(
  link_with: static_library('ctf-fixture', 'formats/trc-ctf-fixture.c', dependencies: support_dep),
)
specimens_dep = declare_dependency(
  link_with: static_library(
    'specimens',
    'document/trc-specimens.c',
    dependencies: [support_dep, ltt_writer_dep, perfetto_writer_dep],
  ),
  dependencies: ctf_fixture_dep,
)
tripwire_dep = declare_dependency(
  sources: 'document/trc-tripwire.c',
  link_args: '-Wl,--wrap=g_cancellable_is_cancelled,--wrap=g_cancellable_set_error_if_cancelled',
  dependencies: specimens_dep,
)
lttng_demo = executable(
  'lttng-demo',
  'formats/lttng-demo.c',
  dependencies: dependency('lttng-ust', version: '>= 2.13', include_type: 'system'),
  override_options: ['b_sanitize=none', 'c_std=gnu11'],
)

marked = executable('marked', 'recorder/marked.c', dependencies: [capture_dep, sysprof_dep], include_directories: includes)
sampled = executable(
  'sampled',
  'recorder/sampled.c',
  c_args: ['-g', '-fomit-frame-pointer'],
  dependencies: threads_dep,
  link_args: '-Wl,-z,now',
  override_options: ['b_sanitize=none', 'b_lto=false', 'optimization=1'],
)

schema_env = {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data'}

# The usual 256 MB of quarantine cost much time in page faults.
asan_options = 'quarantine_size_mb=32'

test_env = schema_env + {
  'ASAN_OPTIONS': asan_options,
  'BABELTRACE': find_program('babeltrace2').full_path(),
  'BASH_PROGRAM': find_program('bash').full_path(),
  'CLANG': find_program('clang').full_path(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
  'LTTNG_DEMO': lttng_demo.full_path(),
  # AddressSanitizer does this job, and the other programs would fill gigabytes.
  'MALLOC_PERTURB_': '0',
  'MARKED': marked.full_path(),
  'MARKS_EXAMPLE': marks_example.full_path(),
  'PRLIMIT': find_program('prlimit').full_path(),
  'RECORD_LTTNG_DEMO': meson.current_source_dir() / 'formats/record-lttng-demo',
  'RSVG_CONVERT': find_program('rsvg-convert').full_path(),
  'SAMPLED': sampled.full_path(),
  'TEXTDOMAINDIR': meson.project_build_root() / 'po',
  'TRACERY': tracery.full_path(),
  'TRACERY_CLI': tracery_cli.full_path(),
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}

unit_tests = {
  'analysis/test-calls': [],
  'analysis/test-causes': [],
  'analysis/test-comparison': [],
  'analysis/test-events': [],
  'analysis/test-filter': [],
  'analysis/test-filter-properties': [],
  'analysis/test-findings': [],
  'analysis/test-flame': [],
  'analysis/test-frame-reports': [],
  'analysis/test-frames': [],
  'analysis/test-freezes': [],
  'analysis/test-listing': [],
  'analysis/test-path': [],
  'analysis/test-selection': [],
  'analysis/test-sql': [],
  'analysis/test-statistics': [],
  'base/test-binary': [specimens_dep],
  'base/test-csv': [],
  'base/test-heap': [ctf_fixture_dep],
  'base/test-sort': [],
  'base/test-text': [],
  'capture/test-writer': [sysprof_dep],
  'cli/test-cli': [],
  'cli/test-compare': [ctf_fixture_dep],
  'cli/test-convert': [ctf_fixture_dep],
  'cli/test-excerpt': [ctf_fixture_dep, perfetto_writer_dep],
  'cli/test-limits': [ctf_fixture_dep, ltt_writer_dep],
  'cli/test-memory': [specimens_dep],
  'cli/test-no-display': [],
  'cli/test-output': [specimens_dep],
  'cli/test-query': [],
  'cli/test-samples': [ctf_fixture_dep, perfetto_writer_dep],
  'cli/test-stats': [],
  'cli/test-symbols': [ctf_fixture_dep],
  'document/test-archives': [specimens_dep],
  'document/test-cancel': [tripwire_dep],
  'document/test-files': [specimens_dep],
  'document/test-follower': [],
  'document/test-left-out': [specimens_dep],
  'document/test-loader': [],
  'document/test-start': [specimens_dep],
  'document/test-stored': [],
  'document/test-threads': [tripwire_dep],
  'formats/test-atrace': [],
  'formats/test-chrome': [],
  'formats/test-chrome-damage': [],
  'formats/test-chrome-limits': [],
  'formats/test-chrome-paths': [],
  'formats/test-chrome-surroundings': [ctf_fixture_dep, perfetto_writer_dep],
  'formats/test-ctf-damage': [ctf_fixture_dep],
  'formats/test-ctf-lttng': [ctf_fixture_dep],
  'formats/test-ctf-metadata': [ctf_fixture_dep],
  'formats/test-ctf-streams': [ctf_fixture_dep],
  'formats/test-ftrace': [],
  'formats/test-ftrace-damage': [],
  'formats/test-json': [],
  'formats/test-ltt': [ltt_writer_dep],
  'formats/test-ltt-damage': [ltt_writer_dep],
  'formats/test-perf': [specimens_dep],
  'formats/test-perfetto': [perfetto_writer_dep],
  'formats/test-perfetto-android': [perfetto_writer_dep],
  'formats/test-perfetto-damage': [perfetto_writer_dep],
  'formats/test-perfetto-limits': [perfetto_writer_dep],
  'formats/test-profiles': [specimens_dep],
  'formats/test-scan': [],
  'formats/test-sysprof': [sysprof_dep],
  'formats/test-sysprof-damage': [],
  'formats/test-sysprof-threads': [sysprof_dep],
  'formats/test-trace-dat': [],
  'ir/test-classes': [],
  'ir/test-store': [],
  'model/test-call-passes': [],
  'model/test-counters': [],
  'model/test-lanes': [],
  'model/test-pairs': [],
  'model/test-rule-misses': [],
  'model/test-rules': [],
  'model/test-scheduling': [],
  'model/test-strays': [],
  'model/test-wakers': [],
  'recorder/test-record': [],
  'recorder/test-sampling': [],
  'recorder/test-warnings': [],
  'ui/test-row-keys': [ui_dep],
  'ui/test-view': [ui_dep],
}

unit_programs = {}
foreach name, deps : unit_tests
  program = executable(name.underscorify(), name + '.c', dependencies: [support_dep, deps])
  test(name, program, env: test_env, depends: [tracery, tracery_cli, marked, sampled, marks_example, lttng_demo, translations[0]], timeout: 300, suite: 'unit')
  unit_programs += {name: program}
endforeach

subdir('fuzz')

window_tests = [
  'ui/test-calls',
  'ui/test-changes',
  'ui/test-chart',
  'ui/test-choices',
  'ui/test-chrome',
  'ui/test-closing',
  'ui/test-desktop',
  'ui/test-filter',
  'ui/test-flows',
  'ui/test-follow',
  'ui/test-frames',
  'ui/test-kept-notes',
  'ui/test-leaks',
  'ui/test-notes',
  'ui/test-notices',
  'ui/test-path',
  'ui/test-picture',
  'ui/test-preview',
  'ui/test-query',
  'ui/test-record',
  'ui/test-rows',
  'ui/test-rules',
  'ui/test-save-range',
  'ui/test-statistics',
  'ui/test-text',
  'ui/test-timeline',
  'ui/test-tour',
  'ui/test-window',
]

# Only one test takes the care to let all work end before it exits.
leak_env = {'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'ui/toolkit.supp'}

foreach name : window_tests
  test(
    name,
    with_display,
    args: executable(name.underscorify(), name + '.c', dependencies: [driver_dep, ctf_fixture_dep]),
    env: test_env + (name == 'ui/test-leaks' ? leak_env : {'ASAN_OPTIONS': asan_options + ':detect_leaks=0'}),
    depends: [tracery, tracery_cli, marks_example, compiled_schemas, translations[0]],
    is_parallel: false,
    timeout: 600,
    suite: 'window',
  )
endforeach

test(
  'ui/test-screen-reader',
  with_display,
  args: [find_program('dbus-run-session').full_path(), '--', files('ui/test-screen-reader.py')],
  env: test_env + {
    'ASAN_OPTIONS': asan_options + ':detect_leaks=0',
    'AT_SPI_BUS_LAUNCHER': find_program('at-spi-bus-launcher', dirs: ['/usr/libexec', '/usr/lib']).full_path(),
  },
  depends: [tracery, compiled_schemas],
  is_parallel: false,
  timeout: 600,
  suite: 'window',
)

test(
  'ui/test-wayland',
  find_program('ui/test-wayland.py'),
  env: test_env + {'ASAN_OPTIONS': asan_options + ':detect_leaks=0'},
  depends: [tracery, compiled_schemas],
  timeout: 300,
  suite: 'window',
)

if get_option('introspection')
  library_dir = meson.project_build_root() / 'src/libtracery'
  test(
    'libtracery/test-libtracery',
    executable('test_libtracery', 'libtracery/test-libtracery.c', dependencies: support_dep, link_with: libtracery),
    env: test_env + {
      'EXAMPLES': meson.project_source_root() / 'examples',
      'GI_TYPELIB_PATH': library_dir,
      'GJS': find_program('gjs').full_path(),
      'LD_LIBRARY_PATH': library_dir,
      'LIBTRACERY': libtracery.full_path(),
      'NM': find_program('nm').full_path(),
      # The system's own, which is the one that has PyGObject.
      'PYTHON': find_program('/usr/bin/python3', 'python3').full_path(),
      'RUBY': find_program('ruby').full_path(),
    },
    depends: libtracery_gir,
    timeout: 300,
    suite: 'unit',
  )
endif

test(
  'capture/test-library',
  find_program('capture/test-library.py'),
  args: [
    meson.project_source_root() / 'src/capture/tracery-capture.h',
    shared_library('whole-capture', link_whole: capture_lib, dependencies: threads_dep),
    test_env['CLANG'],
  ],
  suite: 'unit',
)

test(
  'data/test-desktop-files',
  find_program('data/test-desktop-files.py'),
  env: {'BUILT_DATA': meson.project_build_root() / 'data', 'VERSION': meson.project_version()},
  depends: [desktop_file, metainfo_file, mime_file],
  timeout: 300,
  suite: 'unit',
)

test(
  'data/test-manuals',
  find_program('data/test-manuals.py'),
  env: test_env + {'ASAN_OPTIONS': asan_options + ':detect_leaks=0'},
  depends: [tracery, tracery_cli, compiled_schemas],
  timeout: 300,
  suite: 'unit',
)

test('help', find_program('../help/check'), timeout: 300, suite: 'unit')
test('layout', find_program('test-layout.py'), suite: 'unit')

foreach name : ['filter', 'follow', 'frames', 'rows', 'statistics']
  program = executable('bench-' + name, 'benchmarks/bench-@0@.c'.format(name), dependencies: driver_dep)
  benchmark(name, with_display, args: program, env: schema_env, depends: compiled_schemas, timeout: 900, verbose: true)
endforeach

window_benchmarks = {}
foreach name : ['main-loop', 'timeline']
  sources = ['benchmarks/bench-@0@.c'.format(name), 'benchmarks/trc-subjects.c']
  program = executable('bench-' + name, sources, dependencies: [driver_dep, malloc_dep])
  window_benchmarks += {name: program}
  benchmark(name, with_display, args: program, env: schema_env, depends: compiled_schemas, timeout: 900, verbose: true)
endforeach

bench_size = executable('bench-size', 'benchmarks/bench-size.c', dependencies: [driver_dep, malloc_dep])
benchmark('size', with_display, args: [bench_size, tracery_cli, window_benchmarks['timeline']], env: schema_env, depends: compiled_schemas, timeout: 1800, verbose: true)

bench_calls = executable('bench-calls', 'benchmarks/bench-calls.c', dependencies: support_dep)
benchmark('calls', bench_calls, timeout: 900, verbose: true)

bench_path = executable('bench-path', 'benchmarks/bench-path.c', dependencies: support_dep)
benchmark('path', bench_path, timeout: 900, verbose: true)

bench_shapes = executable('bench-shapes', 'benchmarks/bench-shapes.c', dependencies: [support_dep, ctf_fixture_dep])
benchmark('shapes', bench_shapes, timeout: 900, verbose: true)

bench_capture = executable('bench-capture', 'benchmarks/bench-capture.c', dependencies: [capture_dep, sysprof_dep])
benchmark('capture', bench_capture, verbose: true)
benchmark('capture-recorded', tracery_cli, args: ['record', '-o', '/dev/null', bench_capture], verbose: true)
benchmark('perf', find_program('benchmarks/bench-perf.py'), args: tracery_cli, timeout: 1800, verbose: true)
benchmark('trace-dat', find_program('benchmarks/bench-trace-dat.py'), args: tracery_cli, timeout: 1800, verbose: true)
benchmark('sampling', find_program('benchmarks/bench-sampling.py'), args: tracery_cli, timeout: 900, verbose: true)

bench_perfetto = executable(
  'bench-perfetto',
  'benchmarks/bench-perfetto.c',
  'benchmarks/trc-android-workload.c',
  'benchmarks/trc-chromium-workload.c',
  dependencies: core_dep,
)
benchmark('perfetto', bench_perfetto, args: tracery_cli, timeout: 900, verbose: true)
