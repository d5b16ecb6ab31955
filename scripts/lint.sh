#!/bin/sh
# Checks the format and lint of all code. Arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh scripts/packages.txt scripts/packages-dev.txt scripts/packages-lint.txt
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 110
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/python3 -m mypy --strict --ignore-missing-imports
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
# Most of clang-tidy's time goes to libraries' headers, so it takes each part's files as one.
CXX=clang++ cmake -S . -B build-lint -DCMAKE_UNITY_BUILD=ON "$@" >/dev/null
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build-lint --quiet --extra-arg=-fno-caret-diagnostics
# CMake does not build bench/. The OSPRay driver is left out: it needs OSPRay's headers, which Debian lacks.
git ls-files -z 'bench/*.cpp' ':!bench/ospray_render.cpp' |
  xargs -0 -I {} clang-tidy --quiet {} -- -std=c++20 -fno-caret-diagnostics
