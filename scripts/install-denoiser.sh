#!/bin/sh
# Installs Open Image Denoise, which --denoise needs, from conda-forge into a folder of its own.
set -eu

if [ $# -ne 1 ] || [ -z "$1" ] || [ "${1#-}" != "$1" ]; then
  echo "usage: $0 PREFIX    (a new folder, such as ~/.local/opt/oidn)" >&2
  exit 2
fi
prefix=$(realpath -m -- "$1")

if [ -e "$prefix/lib/libOpenImageDenoise.so.2" ]; then
  echo "Open Image Denoise is already in $prefix."
elif [ -e "$prefix" ] && [ -n "$(ls -A -- "$prefix")" ]; then
  # micromamba would replace an environment that is there.
  echo "$0: $prefix is in use; name a new or empty folder" >&2
  exit 1
elif ! command -v micromamba >/dev/null; then
  echo "$0: micromamba is not on the PATH; install it, or get Open Image Denoise 2 from its makers" >&2
  exit 1
else
  if [ -d "$prefix" ]; then rmdir -- "$prefix"; fi # micromamba refuses a folder that it did not make
  micromamba create -y -p "$prefix" --override-channels -c conda-forge 'openimagedenoise=2'
fi
echo "Configure raytrace with -DOpenImageDenoise_ROOT=$prefix"
