#!/bin/sh
# Checks the format and lint of all code. Needs a configured build/ with the tests on.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh scripts/packages-lint.txt
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 110
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/python3 -m mypy --strict --ignore-missing-imports
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
# clang-tidy refuses the flags that only GCC has.
mkdir -p build/lint
sed -E 's/ (--param=[^ ]+|-m(move|store)-max=[0-9]+|-Wno-restrict)//g' build/compile_commands.json \
  >build/lint/compile_commands.json
git ls-files -z '*.cpp' ':!bench' |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet --extra-arg=-fno-caret-diagnostics
# CMake does not build bench/. The OSPRay driver is left out: it needs OSPRay's headers, which Debian lacks.
git ls-files -z 'bench/*.cpp' ':!bench/ospray_render.cpp' |
  xargs -0 -I {} clang-tidy --quiet {} -- -std=c++20 -fno-caret-diagnostics
