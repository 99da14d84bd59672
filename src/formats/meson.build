formats_sources = files(
  'sysprof/trc-sysprof-classes.c',
  'sysprof/trc-sysprof-counters.c',
  'sysprof/trc-sysprof-decode.c',
  'sysprof/trc-sysprof-scan.c',
  'sysprof/trc-sysprof.c',
  'trc-formats.c',
)
