cli_sources = files(
  'main.c',
  'trc-command-compare.c',
  'trc-command-convert.c',
  'trc-command-counters.c',
  'trc-command-events.c',
  'trc-command-flame.c',
  'trc-command-frames.c',
  'trc-command-info.c',
  'trc-command-marks.c',
  'trc-command-query.c',
  'trc-command-record.c',
  'trc-command-samples.c',
  'trc-command-stats.c',
  'trc-command-threads.c',
  'trc-command.c',
  'trc-frames-printer.c',
  'trc-gate.c',
  'trc-report-printer.c',
  'trc-text-table.c',
)

tracery_cli = executable(
  'tracery-cli',
  cli_sources,
  c_args: '-DTRC_IS_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
  dependencies: core_dep,
  install: true,
)
