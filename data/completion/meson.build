install_data(
  'tracery',
  'tracery-cli',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
