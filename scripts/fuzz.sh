#!/bin/sh
# Fuzzes the parsers with libFuzzer, under AddressSanitizer and UBSan.
# Usage: scripts/fuzz.sh [TARGET] [SECONDS]
# TARGET is a folder of tests/fuzz/seeds, or "all", which is the default. Each runs for SECONDS, 600 by default.
# Logs, findings and the inputs that the next run starts from land in build-fuzz/runs/TARGET. To repeat a finding:
#   RAYTRACE_FUZZ_TARGET=TARGET build-fuzz/tests/fuzz/fuzzer FILE
set -eu
cd "$(dirname "$0")/.."
target=${1:-all}
seconds=${2:-600}

dictionary_of() {
  case $1 in
    ply-*) cat ply.dict particles.dict ;;
    xyz | lammps* | pdb | mmcif | poscar | cube | gro | sdf | mol2 | dcd | table) cat particles.dict ;;
    scene) cat scene.dict expression.dict particles.dict ;;
    *) [ ! -f "$1.dict" ] || cat "$1.dict" ;;
  esac
  cat all.dict
}

fuzz() {
  run=build-fuzz/runs/$1
  mkdir -p "$run/corpus"
  (cd tests/fuzz/dictionaries && dictionary_of "$1") >"$run/dictionary"
  if RAYTRACE_FUZZ_TARGET=$1 build-fuzz/tests/fuzz/fuzzer -max_total_time="$seconds" -max_len=2048 -timeout=20 \
    -entropic=0 -len_control=10 -rss_limit_mb=4096 -dict="$run/dictionary" -artifact_prefix="$run/" "$run/corpus" "tests/fuzz/seeds/$1" \
    >"$run/log" 2>&1; then
    echo "$1: $(grep DONE "$run/log")"
  else
    echo "$1: FAILED, see $run/log"
    status=1
  fi
}

if [ "$target" != all ] && [ ! -d "tests/fuzz/seeds/$target" ]; then
  echo "there is no target '$target' in tests/fuzz/seeds" >&2
  exit 2
fi
scripts/install-packages.sh scripts/packages.txt scripts/packages-fuzz.txt
cmake -S . -B build-fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
cmake --build build-fuzz --parallel "$(nproc)" --target fuzzer

status=0
for seeds in tests/fuzz/seeds/*; do
  if [ "$target" = all ] || [ "$target" = "${seeds##*/}" ]; then fuzz "${seeds##*/}"; fi
done
exit "$status"
