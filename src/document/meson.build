document_sources = files(
  'stored/trc-note.c',
  'stored/trc-record-file.c',
  'stored/trc-records.c',
  'stored/trc-row-record.c',
  'trc-document.c',
  'trc-files.c',
  'trc-fingerprint.c',
  'trc-loader.c',
  'trc-spool.c',
  'trc-unpack-archive.c',
  'trc-unpack-gzip.c',
  'trc-unpack.c',
)
