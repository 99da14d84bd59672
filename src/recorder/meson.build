recorder_sources = files(
  'trc-error-tap.c',
  'trc-handover.c',
  'trc-jit-map.c',
  'trc-namer.c',
  'trc-output.c',
  'trc-proc.c',
  'trc-process-monitor.c',
  'trc-processes.c',
  'trc-recorder.c',
  'trc-redactor.c',
  'trc-trace-file.c',
  'trc-warnings.c',
)
