install_man('tracery.1', 'tracery-cli.1')
