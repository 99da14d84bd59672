model_sources = files(
  'trc-builder-counters.c',
  'trc-builder-extent.c',
  'trc-builder-order.c',
  'trc-builder-pairs.c',
  'trc-builder.c',
  'trc-counter.c',
  'trc-lane-packer.c',
  'trc-lane.c',
  'trc-marks.c',
  'trc-model.c',
  'trc-row.c',
)
