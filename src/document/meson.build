document_sources = files(
  'trc-document.c',
  'trc-files.c',
  'trc-loader.c',
  'trc-spool.c',
  'trc-unpack-archive.c',
  'trc-unpack-gzip.c',
  'trc-unpack.c',
)
