analysis_sources = files(
  'trc-listing.c',
  'trc-mark-facts.c',
)
