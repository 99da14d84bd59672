model_sources = files(
  'rules/trc-rules.c',
  'rules/trc-story-binding.c',
  'rules/trc-story-counters.c',
  'rules/trc-story-names.c',
  'rules/trc-story-scheduler.c',
  'rules/trc-story-spans.c',
  'rules/trc-story-symbols.c',
  'rules/trc-story.c',
  'trc-builder-counters.c',
  'trc-builder-extent.c',
  'trc-builder-order.c',
  'trc-builder-processes.c',
  'trc-builder.c',
  'trc-counter.c',
  'trc-lane-packer.c',
  'trc-lane.c',
  'trc-marks.c',
  'trc-model.c',
  'trc-row.c',
)

model_sources += gnome.compile_resources(
  'trc-rules-resources',
  'rules/rules.gresource.xml',
  source_dir: 'rules',
  c_name: 'trc_rules',
)
