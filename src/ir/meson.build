ir_sources = files(
  'trc-attributes.c',
  'trc-catalog.c',
  'trc-clock-class.c',
  'trc-event.c',
  'trc-field-class.c',
  'trc-field-text.c',
  'trc-field.c',
  'trc-problems.c',
  'trc-role.c',
  'trc-store.c',
  'trc-trace-class.c',
  'trc-trace.c',
)
