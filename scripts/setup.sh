#!/bin/sh
# Installs what the build lacks, builds build/raytrace, and draws an example. Arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh scripts/packages.txt
cmake -S . -B build -DBUILD_TESTING=OFF "$@"
cmake --build build --parallel "$(nproc)"
build/raytrace scenes/lamps.txt -o build/lamps.png
echo "Built build/raytrace, and drew scenes/lamps.txt as build/lamps.png"
