recorder_sources = files(
  'trc-handover.c',
  'trc-output.c',
  'trc-process-monitor.c',
  'trc-recorder.c',
  'trc-trace-file.c',
)
