base_sources = files(
  'trc-arena.c',
  'trc-binary.c',
  'trc-csv.c',
  'trc-i18n.c',
  'trc-mapping.c',
  'trc-parallel-sort.c',
  'trc-small-file.c',
  'trc-set.c',
  'trc-sort.c',
  'trc-text.c',
  'trc-time.c',
  'trc-workers.c',
)
