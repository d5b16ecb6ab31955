#!/bin/sh
# Installs what the tests lack, builds them and runs them. Arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh scripts/packages.txt scripts/packages-dev.txt
cmake -S . -B build -DBUILD_TESTING=ON "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --parallel "$(nproc)"
