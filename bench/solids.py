"""Races POV-Ray on solids, with the same scenes and samples: bench/run.sh solids [NAME...]."""

import argparse
import math
import subprocess
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 960, 540
GRID = 3  # POV-Ray samples a pixel on a square grid
Point = tuple[float, float, float]
Pair = tuple[str, str]  # ours, and POV-Ray's


def words(point: Point) -> Pair:
    x, y, z = point
    return f"{x:g} {y:g} {z:g}", f"<{x:g},{y:g},{-z:g}>"


def box(low: Point, high: Point) -> Pair:
    a, b = words(low), words(high)
    return f"box min {a[0]} max {b[0]}", f"box {{ {a[1]}, {b[1]} }}"


def cylinder(start: Point, end: Point, radius: float) -> Pair:
    a, b = words(start), words(end)
    return f"cylinder from {a[0]} to {b[0]} radius {radius}", f"cylinder {{ {a[1]}, {b[1]}, {radius} }}"


def difference(shapes: list[Pair]) -> Pair:
    ours, theirs = ("\n".join(side) for side in zip(*shapes))
    return f"difference\n{ours}\nend", f"difference {{\n{theirs}\n}}"


def part() -> Pair:
    """A flange with 44 cuts."""
    shapes = [cylinder((0, 0, 0), (0, 1.2, 0), 4.5), cylinder((0, -1, 0), (0, 2, 0), 1.2),
              cylinder((0, 0.8, 0), (0, 2, 0), 2), box((-0.25, -1, 0), (0.25, 2, 1.6)),
              cylinder((-5, 0.5, 0), (5, 0.5, 0), 0.25)]
    for i in range(10):
        x, z = math.cos(i * math.tau / 10), math.sin(i * math.tau / 10)
        shapes += [cylinder((3.2 * x, -1, 3.2 * z), (3.2 * x, 2, 3.2 * z), 0.3),
                   cylinder((3.2 * x, 0.9, 3.2 * z), (3.2 * x, 2, 3.2 * z), 0.55)]
    for i in range(20):
        x, z = 4.6 * math.cos(i * math.tau / 20), 4.6 * math.sin(i * math.tau / 20)
        shapes.append(cylinder((x, -1, z), (x, 2, z), 0.4))
    return difference(shapes)


def plate() -> Pair:
    places = [(i - 49.5) * 0.08 for i in range(100)]
    holes = [cylinder((x, 0.5, z), (x, 1.5, z), 0.03) for x in places for z in places]
    return difference([box((-4.1, 1, -4.1), (4.1, 1.03, 4.1)), *holes])


def gyroid() -> Pair:
    formula = "sin(3*x)*cos(3*y) + sin(3*y)*cos(3*z) + sin(3*z)*cos(3*x)"
    return (f'implicit function "{formula}" min -2.5 0 -2.5 max 2.5 3.5 2.5',
            f"isosurface {{ function {{ {formula} }} max_gradient 5.3 "
            "contained_by { box { <-2.5,0,-2.5>, <2.5,3.5,2.5> } } scale <1,1,-1> }")


SCENES = {"part": part, "plate": plate, "gyroid": gyroid}
ANGLE = math.degrees(2 * math.atan(math.tan(math.radians(17.5)) * WIDTH / HEIGHT))
STAGE = ("camera from 5 8 10 at 0 0.7 0 fov 35\nsun direction -1 2 1 angle 0\n"
         "plane point 0 -0.01 0 normal 0 1 0\n",
         "#version 3.7;\nglobal_settings { assumed_gamma 1 }\n"
         "#default { pigment { rgb 0.8 } finish { ambient 0 diffuse 1 } }\n"
         f"camera {{ location <5,8,-10> right x*{WIDTH / HEIGHT} angle {ANGLE} look_at <0,0.7,0> }}\n"
         "light_source { <-1,2,-1>*1e4 rgb 1 parallel point_at 0 }\nplane { y, -0.01 }\n")


def seconds(command: list[str], folder: Path, limit: float) -> float:
    """Or the limit, if it runs that long."""
    start = time.perf_counter()
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return limit
    return time.perf_counter() - start


def race(name: str, binary: Path, folder: Path, limit: float) -> None:
    for suffix, stage, shapes in zip(("txt", "pov"), STAGE, SCENES[name]()):
        (folder / f"{name}.{suffix}").write_text(stage + shapes + "\n")
    ours = seconds([str(binary), f"{name}.txt", f"--size={WIDTH}x{HEIGHT}", f"--samples={GRID**2}"],
                   folder, limit)
    theirs = seconds(["povray", "-D", f"+W{WIDTH}", f"+H{HEIGHT}", "+AM1", "+A0.0", f"+R{GRID}", "-J",
                      f"+O{name}-povray.png", f"{name}.pov"], folder, limit)
    over = "over " if theirs == limit else ""
    print(f"{name:8} raytrace {ours:.2f} s, POV-Ray {over}{theirs:.1f} s: {over}{theirs / ours:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("names", nargs="*", default=list(SCENES))
    parser.add_argument("--limit", type=float, default=120, help="seconds after which a run is stopped")
    parser.add_argument("--keep", type=Path, help="a folder for the scenes and pictures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names:
            race(name, options.binary.resolve(), options.keep or Path(scratch), options.limit)


if __name__ == "__main__":
    main()
