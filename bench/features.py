#!/usr/bin/python3
"""Times each feature of raytrace through its command line, at a small size and at ten times that.

Growth is the large time over the small one. About 10 is linear, less means that fixed costs still
count, and more deserves a profile.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image

from inputs import FILES
from measure import Cost, Failure, Job, raytrace, run, start, take_turns

Options = argparse.Namespace

STAGE = """
image size 640 360 samples 4
camera from 0 3.5 8 at 0 0.6 0 fov 35
sky zenith 0.3 0.45 0.8 horizon 0.9 0.9 0.9 light 0.5
sun direction -2 3 2 light 0.8
"""
FLOOR = "plane point 0 0 0 normal 0 1 0"
BALLS = FLOOR + """
sphere center -2.2 1 0 radius 1 material gold
sphere center 0 1.001 0 radius 1 material glass
sphere center 2.2 1 0 radius 1 material plastic color crimson
"""
TEXTURES = """
texture tiles checker
texture veins marble scale 3
texture clouds noise scale 4
texture photo file "picture.png"
plane point 0 0 0 normal 0 1 0 texture tiles
sphere center -2.2 1 0 radius 1 texture veins
sphere center 0 1 0 radius 1 texture photo
sphere center 2.2 1 0 radius 1 texture clouds
"""
ROUGH_GLASS = FLOOR + """
for i -1 1
  sphere center (2.2 * i) 1.001 0 radius 1 material frosted
end
"""
TREE = """
define tree
  cylinder from 0 0 0 to 0 1 0 radius 0.1 color saddlebrown
  cone from 0 0.6 0 to 0 3 0 radius 0.7 color forestgreen
end
"""
# One turn of a loop, where x and z are a random place and s is the spacing.
INSTANCE = "instance tree scale (s / 2) rotate 0 (i) 0 translate (x) 0 (z)"
CYLINDER = "cylinder from (x) 0 (z) to (x + s * sin(i)) (2 * s) (z + s * cos(i)) radius (s / 6)"
LAMP = "sphere center (x) (random(0.2, 2)) (z) radius (s / 20) light 30"
BEAD = "sphere center (x) (1 + sin(x) * cos(z)) (z) radius (s / 2)"

TINY = ["--size", "160x90", "--samples", "1"]  # leaves the time to reading and building


@dataclass
class Case:
    small: int
    unit: str
    prepare: Callable[[Options, int], list[Job]]  # writes the inputs; the jobs' times add up


def draw(options: Options, body: str, *arguments: object, output: str = "out.png") -> Job:
    Path("scene.txt").write_text(STAGE + body)
    return raytrace(options, output, "scene.txt", *arguments)


def size(pixels: int) -> list[str]:
    height = round((pixels / 2) ** 0.5)
    return ["--size", f"{2 * height}x{height}"]


def make_picture(options: Options, pixels: int, extension: str) -> str:
    name = f"picture.{extension}"
    if extension in ("tga", "bmp"):  # raytrace reads these and does not write them
        Image.open(make_picture(options, pixels, "png")).save(name)
    else:
        run(draw(options, BALLS, *size(pixels), "--samples", 1, output=name))
    return name


def shade(body: str, shading: str, options: Options, samples: int) -> list[Job]:
    return [draw(options, body, "--shading", shading, "--samples", samples)]


def textures(options: Options, samples: int) -> list[Job]:
    make_picture(options, 500_000, "png")
    return shade(TEXTURES, "recursive", options, samples)


def environment(options: Options, samples: int) -> list[Job]:
    sky = make_picture(options, 500_000, "hdr")
    return shade(f'{BALLS}sky file "{sky}"\n', "recursive", options, samples)


def scatter(statement: str, arguments: list[str], options: Options, count: int) -> list[Job]:
    loop = f"for i 1 {count}\nset x (random(-4, 4))\nset z (random(-4, 4))\n{statement}\nend\n"
    return [draw(options, f"{FLOOR}{TREE}set s {8 / count**0.5}\n{loop}", *arguments)]


def adaptive(options: Options, pixels: int) -> list[Job]:
    Path("scene.txt").write_text(BALLS)  # no camera, light or settings: every default
    return [raytrace(options, "out.png", "scene.txt", *size(pixels))]


def frames(options: Options, count: int) -> list[Job]:
    turning = f"group rotate 0 (360 * time) 0\n{BALLS}end\n"
    return [draw(options, turning, "--size", "320x180", "--frames", f"1:{count}", output="frame-%d.png")]


def shards(options: Options, pixels: int) -> list[Job]:
    return [draw(options, BALLS, *size(pixels), "--shard", f"{k}/4", output=f"{k}.part") for k in range(1, 5)]


def merge(options: Options, pixels: int) -> list[Job]:
    parts = shards(options, pixels)
    for part in parts:
        run(part)
    return [raytrace(options, "out.png", "--merge", *(part.output for part in parts))]


def read_file(name: str, options: Options, count: int) -> list[Job]:
    extension, contents = FILES[name]
    Path(f"input.{extension}").write_bytes(contents(count))
    return [raytrace(options, "out.png", f"input.{extension}", *TINY)]


def read_picture(extension: str, options: Options, pixels: int) -> list[Job]:
    picture = make_picture(options, pixels, extension)
    return [draw(options, f'texture photo file "{picture}"\n{FLOOR} texture photo\n', *TINY)]


def write_picture(extension: str, options: Options, pixels: int) -> list[Job]:
    return [draw(options, FLOOR, *size(pixels), "--samples", 1, output=f"out.{extension}")]


CASES = {
    "textures": Case(8, "samples", textures),
    "rough-glass": Case(8, "samples", partial(shade, ROUGH_GLASS, "path")),
    "environment": Case(8, "samples", environment),
    "classic": Case(16, "samples", partial(shade, BALLS, "classic")),
    "instances": Case(20_000, "instances", partial(scatter, INSTANCE, [])),
    "cylinders": Case(30_000, "cylinders", partial(scatter, CYLINDER, [])),
    "many-lamps": Case(10_000, "lamps", partial(scatter, LAMP, [])),
    "loops": Case(50_000, "turns", partial(scatter, BEAD, TINY)),
    "adaptive": Case(50_000, "pixels", adaptive),
    "frames": Case(8, "frames", frames),
    "shards": Case(300_000, "pixels", shards),
    "merge": Case(300_000, "pixels", merge),
    **{f"read-{name}": Case(50_000, "shapes", partial(read_file, name)) for name in FILES},
    **{f"read-{extension}": Case(800_000, "pixels", partial(read_picture, extension))
       for extension in ("png", "jpg", "tga", "bmp", "hdr", "exr")},
    **{f"write-{extension}": Case(400_000, "pixels", partial(write_picture, extension))
       for extension in ("png", "jpg", "exr", "hdr", "pfm")},
}


def cost_of(case: Case, count: int, options: Options) -> Cost:
    work = Path.cwd()
    with tempfile.TemporaryDirectory(dir=work) as folder:
        os.chdir(folder)
        try:
            costs = take_turns({job.output: job for job in case.prepare(options, count)}, options.rounds)
        finally:
            os.chdir(work)
    return Cost(sum(c.seconds for c in costs.values()), max(c.megabytes for c in costs.values()))


def main() -> int:
    options = start(argparse.ArgumentParser(description=__doc__), CASES)
    print(f"{'case':16}{'small size':>18}{'small s':>10}{'MB':>6}{'large s':>10}{'MB':>6}{'growth':>8}")
    failed = False
    for name in options.names:
        case = CASES[name]
        try:
            small, large = (cost_of(case, case.small * factor, options) for factor in (1, 10))
        except Failure as problem:
            failed = True
            print(f"{name:16} failed  {problem}", flush=True)
            continue
        figures = "".join(f"{cost.seconds:10.3f}{cost.megabytes:6.0f}" for cost in (small, large))
        growth = large.seconds / small.seconds
        print(f"{name:16}{case.small:8,} {case.unit:9}{figures}{growth:7.1f}x", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
