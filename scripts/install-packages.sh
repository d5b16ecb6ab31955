#!/bin/sh
# Installs whichever Debian or Ubuntu packages in the given lists are missing, and says so first. The list
# `-`, or none, is standard input.
set -eu

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu: see that the equivalents of these are installed:" "$(cat "$@" | xargs)"
  exit 0
fi
missing=$(cat "$@" | while read -r package; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
done | xargs)
[ -n "$missing" ] || exit 0

echo "Installing with apt-get: $missing"
if [ "$(id -u)" -eq 0 ]; then as_root=; else as_root=sudo; fi
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
