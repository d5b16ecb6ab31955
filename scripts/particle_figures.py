#!/usr/bin/env python3
"""Makes up a few particle files and draws the pictures of docs/particles.md and figures.md from them.

Usage: scripts/particle_figures.py build/raytrace
"""

import colorsys
import itertools
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float, float]

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"

CUTAWAY = """\
particles file "grain.csv" color_by strain filter "y < 0 || z < 0"
camera direction -0.7 0.8 1.2 fov 20
backdrop color white
"""


def nanotube() -> str:
    """XYZ: an armchair tube of carbon that turns into boron nitride, with hydrogen at its ends."""
    around, rings, bond = 5, 16, 1.43
    radius = 3 * bond * around / math.tau
    rise = bond * math.sqrt(3) / 2
    rows = []
    for ring, pair, side in itertools.product(range(-1, rings + 1), range(around), (-1, 1)):
        element = "C" if ring < rings // 2 else "BN"[side > 0]
        along, offset = ring * rise, bond / 2
        if ring in (-1, rings):
            element = "H"
            along += 0.3 if ring < 0 else -0.3
            offset += 0.17
        angle = (3 * bond * (pair + ring % 2 / 2) + side * offset) / radius
        rows.append(f"{element} {along:.3f} {radius * math.cos(angle):.3f} {radius * math.sin(angle):.3f}\n")
    return f"{len(rows)}\nnanotube\n" + "".join(rows)


def face_centred(cells: int) -> Iterator[Point]:
    """The sites of a cubic close packing, as fractions of a cube."""
    for i, j, k in itertools.product(range(2 * cells), repeat=3):
        if (i + j + k) % 2 == 0:
            yield (i + 0.5) / (2 * cells), (j + 0.5) / (2 * cells), (k + 0.5) / (2 * cells)


def interface() -> str:
    """A LAMMPS dump: a wavy layer of one type on another, in a tilted box."""
    rows = []
    for x, y, z in face_centred(12):
        wave = 0.09 * math.sin(math.tau * x) * math.cos(math.tau * y)
        if z < 0.7 + 2 * wave:
            rows.append(f"{1 if z < 0.35 - wave else 2} {x:.4f} {y:.4f} {z:.4f}\n")
    return (
        f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(rows)}\n"
        "ITEM: BOX BOUNDS xy xz yz pp pp ff\n0 46 0\n0 40 6\n0 40 0\nITEM: ATOMS type xs ys zs\n"
    ) + "".join(rows)


def grain() -> str:
    """CSV: a round grain with a strain that falls off from its core."""
    rows = ["x,y,z,strain\n"]
    for site in face_centred(26):
        x, y, z = (2 * part - 1 for part in site)
        distance = math.hypot(x, y, z)
        if distance < 1:
            strain = (1 - distance) + 0.2 * distance * math.sin(5 * x) * math.cos(4 * y + 3 * z)
            rows.append(f"{x:.4f},{y:.4f},{z:.4f},{strain:.4f}\n")
    return "".join(rows)


def shell() -> str:
    """PLY: coloured points on a snail's shell."""
    rows = []
    angle = 0.0
    while angle < 8 * math.pi:
        size = math.exp(0.11 * (angle - 8 * math.pi))
        count = round(260 * size)
        for step in range(count):
            turn = math.tau * step / count
            reach = size * (1 + 0.8 * math.cos(turn))
            height = size * (0.9 * math.sin(turn) - 2.4)
            band = 0.5 + 0.5 * math.sin(7 * turn + 2 * math.sin(9 * angle))
            color = colorsys.hsv_to_rgb(0.1 - 0.06 * band, 0.2 + 0.6 * band, 0.97 - 0.3 * band)
            channels = " ".join(str(round(255 * channel)) for channel in color)
            x, z = reach * math.cos(angle), reach * math.sin(angle)
            rows.append(f"{x:.4f} {height:.4f} {z:.4f} {channels}\n")
        angle += 0.013 / size
    properties = [f"property float {axis}\n" for axis in "xyz"]
    properties += [f"property uchar {channel}\n" for channel in ("red", "green", "blue")]
    start = f"ply\nformat ascii 1.0\nelement vertex {len(rows)}\n"
    return "".join([start, *properties, "end_header\n", *rows])


def perovskite() -> str:
    """POSCAR: the cubic cell of strontium titanate."""
    sites = "0 0 0\n.5 .5 .5\n.5 .5 0\n.5 0 .5\n0 .5 .5\n"
    return "SrTiO3\n3.905\n1 0 0\n0 1 0\n0 0 1\nSr Ti O\n1 1 3\nDirect\n" + sites


def helices() -> str:
    """PDB: the alpha carbons of two helices that wind around each other."""
    rows: list[str] = []
    for chain, i in itertools.product(range(2), range(36)):
        twist, turn = math.pi * chain - 0.07 * i, math.radians(102.9 * i)
        out, aside = 4.9 + 2.3 * math.cos(turn), 2.3 * math.sin(turn)
        x = out * math.cos(twist) - aside * math.sin(twist)
        y = out * math.sin(twist) + aside * math.cos(twist)
        place = f"{x:8.3f}{y:8.3f}{1.47 * i + 0.22 * aside:8.3f}"
        rows.append(f"ATOM  {len(rows) + 1:5}  CA  ALA {'AB'[chain]}{i + 1:4}    {place}  1.00  0.00\n")
    return "".join(rows)


def orbital() -> str:
    """Gaussian cube: ethene's antibonding pi orbital, from two Slater functions. Lengths are in bohrs."""
    rows = ["ethene", "pi*", "6 -6 -6 -6", "31 0.4 0 0", "31 0 0.4 0", "31 0 0 0.4"]
    rows += [f"6 0 {x} 0 0" for x in (-1.26, 1.26)]
    rows += [f"1 0 {x} {y} 0" for x, y in itertools.product((-2.33, 2.33), (-1.75, 1.75))]
    for x, y, z in itertools.product([0.4 * i - 6 for i in range(31)], repeat=3):
        value = sum(side * z * math.exp(-1.6 * math.hypot(x - 1.26 * side, y, z)) for side in (-1, 1))
        rows.append(f"{value:.5e}")
    return "\n".join(rows) + "\n"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    shown = {
        "tube.xyz": nanotube(),
        "layers.lammpstrj": interface(),
        "cutaway.txt": CUTAWAY,
        "shell.ply": shell(),
        "perovskite.vasp": perovskite(),
        "helix.pdb": helices(),
        "orbital.cube": orbital(),
    }
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "grain.csv").write_text(grain())
        for name, text in shown.items():
            path = Path(folder, name)
            path.write_text(text)
            picture = IMAGES / f"particles-{path.stem}.jpg"
            subprocess.run([sys.argv[1], path, "--size", "640x480", "-o", picture], check=True)


if __name__ == "__main__":
    main()
