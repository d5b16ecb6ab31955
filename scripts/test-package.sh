#!/bin/sh
# Installs the packages of scripts/package.sh on a minimal Debian in a temporary chroot, where a missing dependency
# shows. There it draws an example scene, and builds and runs the example of docs/library.md.
#
# usage: sudo scripts/test-package.sh [FOLDER-WITH-THE-PACKAGES]
set -eu
source=$(realpath "$(dirname "$0")/..")
packages=$(realpath "${1:-$source/build-package}")
ls "$packages"/raytrace_*.deb "$packages"/libraytrace-dev_*.deb

echo mmdebstrap | "$source/scripts/install-packages.sh"
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
cp "$packages"/*raytrace*.deb "$trial"

block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$source/docs/library.md"; }
block cpp >"$trial/add_ball.cpp"
block cmake >"$trial/CMakeLists.txt"
cat >"$trial/run" <<END
cd /trial
unset CXX CMAKE_GENERATOR CMAKE_CXX_COMPILER_LAUNCHER
apt-get install -y -qq --no-install-recommends ./raytrace_*.deb
raytrace /usr/share/doc/raytrace/scenes/lamps.txt --size 320x180 --stats
test -s lamps.png
echo 'sphere center 0 0 0 radius (1 + 1)' | raytrace - --size 64x36 -o sum.exr # loads two modules
apt-get install -y -qq --no-install-recommends ./libraytrace-dev_*.deb cmake g++ make
$(block sh)
test -s ball.png
apt-get purge -y -qq raytrace libraytrace-dev
test -z "\$(find /usr -name '*raytrace*')"
END

# shellcheck disable=SC1091 # it belongs to the system
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
# shellcheck disable=SC2016 # mmdebstrap gives the hook its argument
mmdebstrap --variant=apt --components=main,universe --customize-hook='mkdir "$1/trial"' \
  --customize-hook="sync-in $trial /trial" --customize-hook='chroot "$1" sh -eu /trial/run' "$release" /dev/null
echo "Both packages install, work and go away on a clean system."
