# shellcheck shell=sh
# The Debian packages that Tracery needs, and a function that installs those that are missing.
# shellcheck disable=SC2034

BUILD_PACKAGES="gcc libc6-dev meson ninja-build pkgconf gettext
  libglib2.0-dev libgtk-4-dev libadwaita-1-dev libarchive-dev libdw-dev libsqlite3-dev libzstd-dev
  zlib1g-dev liblzma-dev libbz2-dev libelf-dev libiberty-dev libdebuginfod-dev
  gobject-introspection libgirepository1.0-dev
  desktop-file-utils shared-mime-info itstool libgtk-4-bin
  adwaita-icon-theme librsvg2-common fonts-cantarell"
TEST_PACKAGES="mold libcmocka-dev libsysprof-4-dev liblttng-ust-dev lttng-tools babeltrace2
  bzip2 xz-utils zip zstd locales debuginfod linux-perf
  gjs nodejs python3-gi ruby ruby-gobject-introspection
  clang python3 xvfb xauth xdotool gtk-4-examples yajl-tools
  appstream yelp-tools groff-base bash-completion at-spi2-core gir1.2-atspi-2.0 dbus-daemon
  librsvg2-bin weston"
PACKAGING_PACKAGES="git dpkg-dev binutils xz-utils"
FUZZ_PACKAGES="libclang-rt-dev llvm"
LINT_PACKAGES="git clang-format clang-tidy shellcheck flake8 mypy"

# install_packages LIST...: each argument is one of the lists above.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's equivalents of these" >&2
    echo "Debian packages:" >&2
    printf '  %s\n' "$@" >&2
    return
  fi

  missing=
  # shellcheck disable=SC2048
  for package in $*; do
    if [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
      missing="$missing $package"
    fi
  done
  [ -n "$missing" ] || return 0

  as_root=
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root, and then try again: apt-get install$missing" >&2
      return 1
    fi
    as_root=sudo
  fi

  echo "Installing$missing" >&2
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
}
