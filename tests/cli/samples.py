"""Made-up files under the names that the manual's examples use."""

import gzip
import io
import math
import runpy

from PIL import Image

from harness import BALL, SOURCE

CORNERS = ["1 0 0", "-1 0 0", "0 1 0", "0 -1 0", "0 0 1", "0 0 -1"]
FACES = [(0, 2, 4), (2, 1, 4), (1, 3, 4), (3, 0, 4), (2, 0, 5), (1, 2, 5), (3, 1, 5), (0, 3, 5)]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
COIL = [(round(2 * math.cos(i), 3), round(2 * math.sin(i), 3), i / 2 - 3) for i in range(12)]


def text(*groups):
    return "".join(line + "\n" for group in groups for line in group)


def obj():
    return text((f"v {corner}" for corner in CORNERS), (f"f {a + 1} {b + 1} {c + 1}" for a, b, c in FACES))


def ply(faces):
    header = ["ply", "format ascii 1.0", f"element vertex {len(CORNERS)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    if faces:
        header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    return text(header, ["end_header"], CORNERS, (f"3 {a} {b} {c}" for a, b, c in faces))


def pdb():
    """Two chains, and a water."""
    def atom(serial, record, element, residue, chain, place):
        position = "".join(f"{value:8.3f}" for value in place)
        return (f"{record:<6}{serial:5}  {element:<3} {residue} {chain}{serial:4}    {position}  1.00 20.00"
                f"{element:>12}")

    chains = [atom(i + 1, "ATOM", "CNOH"[i % 4], "GLY", "AB"[i // 6], place) for i, place in enumerate(COIL)]
    return text(chains, [atom(13, "HETATM", "O", "HOH", "B", (5, 0, 0)), "END"])


def lammps(frames):
    atoms = [f"{i + 1} {1 + i % 2} {x} {y} {z} {i / 4} 0 1 {-i}" for i, (x, y, z) in enumerate(COIL)]
    return "".join(text(["ITEM: TIMESTEP", str(frame), "ITEM: NUMBER OF ATOMS", str(len(atoms)),
                         "ITEM: BOX BOUNDS pp pp pp", *["-4 4"] * 3,
                         "ITEM: ATOMS id type x y z vx vy vz c_pe"], atoms) for frame in range(frames))


def stripes():
    file = io.BytesIO()
    Image.frombytes("RGB", (2, 1), bytes([170, 120, 60, 120, 80, 40])).save(file, "PNG")
    return file.getvalue()


def radiance():
    """Blue above green, as flat RGBE."""
    pixels = [100, 150, 250, 128] * 4 + [60, 140, 40, 128] * 4
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes(pixels)


def sample_files():
    """Contents by name."""
    figures = runpy.run_path(str(SOURCE / "scripts/particle_figures.py"))
    return {
        "perovskite.vasp": figures["perovskite"](),
        "helix.pdb": figures["helices"](),
        "orbital.cube": figures["orbital"](),
        **dict.fromkeys(["a.txt", "b.txt", "dir/a.txt", "T0.5"], BALL),
        "studio.txt": "sky color 1 1 1\nplane point 0 0 0 normal 0 1 0\n",
        **dict.fromkeys(["teapot.obj", "models/teapot.obj", "cloth/0000.obj"], obj()),
        "scan.ply.gz": gzip.compress(ply(FACES).encode()),
        "shell.ply": ply([]),
        "protein.pdb": pdb(),
        "tube.xyz": text([str(len(COIL)), ""], (f"C {x} {y} {z}" for x, y, z in COIL)),
        "grain.csv": text(["x,y,z,strain"], (f"{x},{y},{z},{z * z}" for x, y, z in COIL)),
        "run.lammpstrj": lammps(500),
        **dict.fromkeys(["layers.lammpstrj", "dump.0", "dump.100"], lammps(1)),
        "oak.png": stripes(),
        "meadow.hdr": radiance(),
    }
