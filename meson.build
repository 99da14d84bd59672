project(
  'tracery',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

application_id = 'app.tracery.Tracery'

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

gio_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
gtk_dep = dependency('gtk4', version: '>= 4.8', include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')
cairo_svg_dep = dependency('cairo-svg', version: '>= 1.16', include_type: 'system')
archive_dep = dependency('libarchive', version: '>= 3.4', include_type: 'system')
dw_dep = dependency('libdw', include_type: 'system')
elf_dep = dependency('libelf', include_type: 'system')
# Only its header: the library is loaded when the user asks for a download.
cc.has_header('elfutils/debuginfod.h', required: true)
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
zstd_dep = dependency('libzstd', include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
lzma_dep = dependency('liblzma', include_type: 'system')
bzip2_dep = cc.find_library('bz2', has_headers: 'bzlib.h')
sqlite_dep = dependency('sqlite3', version: '>= 3.38', include_type: 'system')
math_dep = cc.find_library('m', required: false)
threads_dep = dependency('threads')

config = configuration_data()
config.set_quoted('APPLICATION_ID', application_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('SCHEMADIR', get_option('prefix') / get_option('datadir') / 'glib-2.0/schemas')
configure_file(output: 'config.h', configuration: config)

# The version macros keep newer calls out, and newer deprecations quiet, on any toolkit.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Tracery"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    # GCC stores a TrcRange as two words and loads it as one vector, for which the processor waits.
    '-fno-tree-slp-vectorize',
    '-Wdeclaration-after-statement',
    '-Wformat-security',
    '-Wmissing-prototypes',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')

subdir('src')
subdir('data')
subdir('help')
subdir('po')

if get_option('tests')
  subdir('data/sample')
  subdir('examples')
  subdir('tests')
endif
