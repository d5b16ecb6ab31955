#!/bin/sh
# Installs what a benchmark lacks, saying so first, and runs it.
set -eu
here=$(dirname "$0")

case "${1:-}" in
  clean | race) "$here/../scripts/install-packages.sh" "$here/packages.txt" "$here/packages-race.txt" ;;
  previews) "$here/../scripts/install-packages.sh" "$here/packages.txt" "$here/packages-previews.txt" ;;
  solids) "$here/../scripts/install-packages.sh" "$here/packages-race.txt" ;;
  features) "$here/../scripts/install-packages.sh" "$here/packages.txt" ;;
  *)
    echo "usage: $0 clean|race|solids|previews|features RAYTRACE [NAME...] [OPTION...]" >&2
    exit 2
    ;;
esac
benchmark=$1
shift
exec /usr/bin/python3 "$here/$benchmark.py" "$@"
