data_dir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(
  input: application_id + '.desktop.in',
  output: application_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: application_id + '.metainfo.xml.in',
  output: application_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'metainfo',
)

mime_file = i18n.merge_file(
  input: application_id + '.mime.xml.in',
  output: application_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: data_dir / 'mime/packages',
)

install_data(application_id + '.gschema.xml', install_dir: data_dir / 'glib-2.0/schemas')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: application_id + '.gschema.xml')

install_data('icons' / application_id + '.svg', install_dir: data_dir / 'icons/hicolor/scalable/apps')
install_data('icons' / application_id + '-symbolic.svg', install_dir: data_dir / 'icons/hicolor/symbolic/apps')

subdir('completion')
subdir('man')

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
