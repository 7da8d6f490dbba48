# What the scripts share: the packages that the project needs, and how to install them and build.
# Nothing here writes to standard output, which belongs to the program that a script goes on to run.
# shellcheck shell=bash disable=SC2034  # The variables are for the scripts that source this file.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

build_packages=(
  g++ cmake ninja-build pkg-config
  libb64-dev libcli11-dev libdraco-dev libfmt-dev libglm-dev libkainjow-mustache-dev libmeshoptimizer-dev
  libgif-dev libopenexr-dev libpng-dev libpugixml-dev libstb-dev libtbb-dev libtiff-dev libutf8proc-dev libwebp-dev
  libexif-dev libmurmurhash-dev libxxhash-dev rapidjson-dev
  libassimp-dev libminizip-dev libosd-dev zlib1g-dev
)
grep -qs jammy /etc/os-release || build_packages+=(libhwy-dev) # Ubuntu 22.04 has no Highway 1.0, and builds without.
viewer_packages=(
  fonts-font-awesome fonts-roboto-unhinted libgl1-mesa-dri libglfw3-dev libimgui-dev libmuparser-dev python3-glad
)
vdb_packages=(libboost-dev libnanovdb-dev libopenvdb-dev)
test_packages=(
  libembree-dev libgmock-dev libgtest-dev libjsoncpp-dev libopencolorio-dev libopenmpi-dev libvalijson-dev xz-utils
  "${vdb_packages[@]}" blender python3-numpy
  "${viewer_packages[@]}" libx11-dev xdotool xvfb
  desktop-file-utils ffmpeg gdb help2man jq openmpi-bin procps python3-dev python3-venv qemu-user time xauth
)
python_packages=(
  mmh3 mypy==2.5.0 nanobind==3.1.0 numpy opencv-python-headless OpenImageIO pycocotools pycolmap pytest ruff==0.17.8
  usd-core
)
venv=$root/build/venv
oidn=$root/build/oidn

say() { echo "${0##*/}: $*" >&2; }

die() {
  say "$@"
  exit 1
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]; }

# missing_packages PACKAGE...: prints those that are not installed, one to a line.
missing_packages() {
  local package
  for package; do is_installed "$package" || echo "$package"; done
}

# install_packages PACKAGE...: asks for no privileges and no network unless something is missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu, so it is up to you to install the likes of: $*"
    return
  fi

  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get --yes --quiet -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo here; as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi

  say "installing ${missing[*]}"
  # One broken third-party source fails the update, and is no reason to give up on the distribution's packages.
  "${apt[@]}" update </dev/null >&2 || say "some package lists could not be updated"
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Puts the Python packages into $venv, and asks for no network if they are there.
install_python_packages() {
  [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv" >&2
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${python_packages[@]}" >&2
}

# Puts Open Image Denoise into $oidn, if there is a micromamba to fetch it. Its dependencies are left out, since they
# would take the place of the system's libstdc++ and oneTBB.
install_oidn() {
  [[ -d $oidn/lib ]] || ! command -v micromamba >/dev/null ||
    micromamba create --yes --quiet --prefix "$oidn" --channel conda-forge --no-deps 'openimagedenoise=2.*' >&2
}

# is_at_least WANTED FOUND: for two versions.
is_at_least() { printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet; }

# Ubuntu 22.04's own CMake and default GCC are too old. Its CMake then comes from Kitware's package on PyPI.
use_recent_tools() {
  if ! is_at_least 3.25 "$(cmake --version | grep -Eom1 '[0-9.]+')"; then
    if [[ ! -x $root/build/cmake/bin/cmake ]]; then
      install_packages ca-certificates python3-venv
      /usr/bin/python3 -m venv "$root/build/cmake" >&2
      "$root/build/cmake/bin/pip" install --quiet --disable-pip-version-check 'cmake>=3.25,<4' >&2
    fi
    PATH=$root/build/cmake/bin:$PATH
  fi
  if [[ -z ${CXX:-} ]] && ! is_at_least 12 "$(c++ -dumpversion)"; then
    install_packages g++-12
    export CXX=g++-12 CUDAHOSTCXX=g++-12
  fi
}

# configure PRESET [CMAKE_ARGUMENT...]: of CMake's report, shows the project's own lines, or all of it if it fails.
configure() {
  local report
  use_recent_tools
  if ! report=$(cmake -S "$root" --preset "$@" 2>&1); then
    echo "$report" >&2
    die "CMake could not configure the build"
  fi
  sed -n 's/^-- \(Twinray: \)/\1/p' <<<"$report" >&2
}

# build PRESET TARGET [CMAKE_ARGUMENT...]: scripts that are started together take turns.
build() (
  cd "$root" || exit
  exec {lock}<CMakePresets.json
  flock "$lock"
  configure "$1" "${@:3}"
  cmake --build --preset "$1" --target "$2" </dev/null >&2
)
