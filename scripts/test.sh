#!/bin/sh
# Installs what the tests lack, builds them and runs them.
set -eu
cd "$(dirname "$0")/.."

usage() {
  cat <<END
usage: $0 [MODE] [CMAKE-OPTION...]

Without a MODE it uses the usual compiler and build/. Each MODE has a folder of its own, build-MODE/.
  sanitizers   AddressSanitizer and UBSan, with one vector kernel and without the slow cases
  clang        the system's clang
  current      conda-forge's newest GCC, CMake and libraries; needs micromamba
  aarch64      a cross build, with the C++ tests under qemu-user; needs Debian or Ubuntu
END
}

# Installs the given Debian packages, if they are missing.
need() { printf '%s\n' "$@" | scripts/install-packages.sh; }

use_current_releases() {
  if ! command -v micromamba >/dev/null; then
    echo "$0: this mode gets its compiler and libraries with micromamba, which is not on the PATH" >&2
    exit 1
  fi
  prefix=$PWD/$build/conda
  if ! cmp -s scripts/packages-conda.txt "$prefix/wanted"; then
    micromamba create -y -p "$prefix" --override-channels -c conda-forge --file scripts/packages-conda.txt
    cp scripts/packages-conda.txt "$prefix/wanted"
  fi
  # conda-forge lacks these. Links keep the rest of the system's headers out of the build.
  ln -sf /usr/include/stb /usr/include/tiny_gltf.h /usr/include/meshoptimizer.h "$prefix/include/"
  libraries=/usr/lib/$(gcc -print-multiarch)
  mkdir -p "$prefix/${libraries#/usr/}/cmake"
  ln -sf "$libraries"/libtinygltf.so* "$libraries"/libmeshoptimizer.so* "$prefix/${libraries#/usr/}/"
  cp -r "$libraries/cmake/TinyGLTF" "$libraries/cmake/meshoptimizer" "$prefix/${libraries#/usr/}/cmake/"
  tools=$prefix/bin/
  CXX=$prefix/bin/g++
}

# Unpacks the arm64 libraries into a folder, so that the system's own packages stay as they are.
use_arm_libraries() {
  need g++-aarch64-linux-gnu mmdebstrap qemu-user
  sysroot=$PWD/$build/sysroot
  if cmp -s scripts/packages.txt "$sysroot/wanted"; then return; fi
  # shellcheck disable=SC1091 # it belongs to the system
  release=$(. /etc/os-release && echo "$VERSION_CODENAME")
  mmdebstrap --variant=extract --architectures=arm64 --skip=check/qemu --components=main,universe \
    --include="libc6-dev $(grep -E -- '-dev$|^catch2$' scripts/packages.txt | xargs)" "$release" "$sysroot.tar"
  rm -rf "$sysroot"
  mkdir "$sysroot"
  tar -xf "$sysroot.tar" -C "$sysroot" --exclude=./dev
  rm "$sysroot.tar"
  # An absolute link would lead out of the folder.
  find "$sysroot" -lname '/*' -exec sh -c 'for link; do ln -sfnr "$0$(readlink "$link")" "$link"; done' "$sysroot" {} +
  cp scripts/packages.txt "$sysroot/wanted"
}

mode=
case ${1-} in
  -h | --help) usage && exit ;;
  '' | -*) ;;
  sanitizers | clang | current | aarch64) mode=$1 && shift ;;
  *) usage >&2 && exit 2 ;;
esac
build=build${mode:+-$mode}
tools=
left_out='^$'
mkdir -p "$build"
scripts/install-packages.sh scripts/packages.txt scripts/packages-dev.txt

case $mode in
  sanitizers)
    need clang libclang-rt-dev
    export CXX=clang++ UBSAN_OPTIONS=print_stacktrace=1
    set -- -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DRAYTRACE_INSTRUCTION_SETS='avx2;neon' -DRAYTRACE_SLOW_TESTS=OFF \
      -DCMAKE_CXX_FLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' "$@"
    ;;
  clang)
    need clang
    export CXX=clang++
    ;;
  current)
    use_current_releases
    export CXX
    set -- -DCMAKE_PREFIX_PATH="$prefix;$prefix/${libraries#/usr/}/cmake" "$@"
    ;;
  aarch64)
    use_arm_libraries
    left_out='^(cli|install)_' # they start the program themselves
    set -- --toolchain "$PWD/scripts/cmake/aarch64.cmake" -DCMAKE_SYSROOT="$sysroot" -DRAYTRACE_SLOW_TESTS=OFF "$@"
    ;;
esac

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
"${tools}cmake" -S . -B "$build" -DBUILD_TESTING=ON "$@"
"${tools}cmake" --build "$build" --parallel "$jobs"
"${tools}ctest" --test-dir "$build" --output-on-failure --parallel "$jobs" --exclude-regex "$left_out"
