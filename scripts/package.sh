#!/bin/sh
# Builds the Debian packages into build-package/. Arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."

printf '%s\n' dpkg-dev file | scripts/install-packages.sh scripts/packages.txt -
cmake -S . -B build-package -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=/usr \
  -DCMAKE_DISABLE_FIND_PACKAGE_OpenImageDenoise=ON "$@"
cmake --build build-package --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
cd build-package
rm -f ./*.deb
cpack
