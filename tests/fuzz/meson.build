fuzz_dep = declare_dependency(
  link_whole: static_library(
    'fuzz',
    'trc-fuzz-load.c',
    'trc-fuzz-model.c',
    'trc-fuzz-targets.c',
    dependencies: support_dep,
    include_directories: '..',
  ),
  link_args: '-Wl,--wrap=trc_elf_open',
  dependencies: support_dep,
)
fuzzer_dep = declare_dependency(link_with: static_library('fuzzer', 'fuzzer.c', dependencies: core_dep))
replay = executable('replay', 'replay.c', dependencies: fuzz_dep)

test(
  'fuzz/test-extremes',
  executable('test_extremes', 'test-extremes.c', dependencies: fuzz_dep, include_directories: '..'),
  env: test_env,
  suite: 'unit',
)

# Only build-aux/fuzz asks for it, since it needs clang.
executable(
  'fuzzer',
  dependencies: [fuzzer_dep, fuzz_dep],
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)

# Each set of seeds, with the unit tests that make it and the targets that take it.
seed_sets = {
  'sysprof': [['formats/test-sysprof'], ['sysprof']],
  'ctf': [['formats/test-ctf-metadata', 'formats/test-ctf-streams'], ['tsdl', 'ctf2', 'ctf-streams']],
  'ltt': [['formats/test-ltt'], ['ltt']],
  'json': [['formats/test-chrome', 'formats/test-chrome-surroundings', 'analysis/test-frame-reports'], ['json']],
  'perfetto': [['formats/test-perfetto', 'formats/test-perfetto-android'], ['perfetto']],
  'ftrace': [['formats/test-ftrace'], ['ftrace']],
  'trace-dat': [['formats/test-trace-dat'], ['trace-dat', 'foreign']],
  'perf': [['formats/test-perf'], ['perf', 'perf-script']],
  'profiles': [['formats/test-profiles'], ['cpuprofile', 'firefox', 'pprof', 'folded']],
  'filter': [['analysis/test-filter'], ['filter']],
  'rules': [['model/test-rules'], ['rules']],
  'notes': [['document/test-stored'], ['notes']],
  'symbols': [['base/test-binary'], ['symbols']],
}

foreach set, uses : seed_sets
  programs = []
  foreach name : uses[0]
    programs += unit_programs[name]
  endforeach

  seeds = custom_target(
    output: 'seeds-' + set,
    command: [isolated, find_program('make-seeds'), '@OUTPUT@', programs],
    env: test_env,
    depends: set in ['ctf', 'profiles'] ? tracery_cli : [],
  )

  foreach target : uses[1]
    test(
      'fuzz/' + target,
      replay,
      args: [target, seeds.full_path() / target, meson.current_source_dir() / 'findings' / target],
      env: test_env,
      depends: seeds,
      suite: 'unit',
    )
  endforeach
endforeach
