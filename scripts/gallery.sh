#!/bin/sh
# Redraws docs/gallery from scenes/, and the tutorial's pictures from its text. Arguments go to raytrace.
set -eu
cd "$(dirname "$0")/.."

draw() { build/raytrace --size 1024x576 "$@"; }
mkdir -p docs/gallery
for scene in scenes/*.txt; do
  draw "$scene" -o "docs/gallery/$(basename "$scene" .txt).jpg" "$@"
done
for shading in classic path; do
  draw scenes/suns.txt --shading "$shading" -o "docs/gallery/suns-$shading.jpg" "$@"
done
mkdir -p docs/tutorial
for step in 1 2 3; do
  awk -v step="$step" '/^```/ { inside = /scene/ && ++block == step; next } inside' docs/tutorial.md |
    draw - --size 640x360 -o "docs/tutorial/$step.jpg" "$@"
done
