"""Generated mesh and particle files. Each function takes a count of triangles or particles."""

import gzip
from collections.abc import Callable

import numpy as np

from scenes import Array


def rows(pattern: str, values: Array) -> bytes:
    return ((pattern + "\n") * len(values) % tuple(values.ravel().tolist())).encode()


def hills(count: int) -> tuple[Array, Array]:
    """The vertices and triangles of a wavy square."""
    side = round((count / 2) ** 0.5) + 1
    x, z = np.indices((side, side)).reshape(2, -1) * 20 / side
    grid = np.arange(side * side).reshape(side, side)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return np.stack([x, np.sin(x) * np.cos(z), z], -1).astype("<f4"), triangles


def cloud(count: int) -> Array:
    """Random points about as dense as the atoms of a protein."""
    return np.random.default_rng(1).uniform(0, (15 * count) ** (1 / 3), (count, 3))


def numbered(points: Array) -> Array:
    """PDB has five digits for the number."""
    return np.column_stack([np.arange(len(points)) % 99_999 + 1, points])


def obj(count: int) -> bytes:
    vertices, triangles = hills(count)
    return rows("v %.6g %.6g %.6g", vertices) + rows("f %d %d %d", triangles + 1)


def ply_header(encoding: str, vertices: int, faces: int = 0) -> bytes:
    lines = ["ply", f"format {encoding} 1.0", f"element vertex {vertices}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    if faces:
        lines += [f"element face {faces}", "property list uchar int vertex_indices"]
    return "\n".join([*lines, "end_header\n"]).encode()


def ply_text(count: int) -> bytes:
    vertices, triangles = hills(count)
    header = ply_header("ascii", len(vertices), len(triangles))
    return header + rows("%.6g %.6g %.6g", vertices) + rows("3 %d %d %d", triangles)


def ply_binary(count: int) -> bytes:
    vertices, triangles = hills(count)
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = ply_header("binary_little_endian", len(vertices), len(faces))
    return header + vertices.tobytes() + faces.tobytes()


def ply_points(count: int) -> bytes:
    return ply_header("binary_little_endian", count) + cloud(count).astype("<f4").tobytes()


def stl_text(count: int) -> bytes:
    vertices, triangles = hills(count)
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex %.6g %.6g %.6g\n" * 3 + "endloop\nendfacet"
    return b"solid hills\n" + rows(facet, vertices[triangles]) + b"endsolid hills\n"


def stl_binary(count: int) -> bytes:
    vertices, triangles = hills(count)
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = vertices[triangles]
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def spheres(count: int) -> bytes:
    return rows("sphere center %.3f %.3f %.3f radius 1", cloud(count))


def xyz(count: int) -> bytes:
    return f"{count}\ncloud\n".encode() + rows("C %.3f %.3f %.3f", cloud(count))


def lammps(count: int) -> bytes:
    points = cloud(count)
    header = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n"
    header += f"0 {points.max()}\n" * 3 + "ITEM: ATOMS id type x y z\n"
    return header.encode() + rows("%d 1 %.3f %.3f %.3f", numbered(points))


def pdb(count: int) -> bytes:
    atom = "ATOM  %5d  CA  ALA A   1    %8.3f%8.3f%8.3f  1.00  0.00           C"
    return rows(atom, numbered(cloud(count))) + b"END\n"


def cif(count: int) -> bytes:
    columns = ("group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id"
               " label_seq_id Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv"
               " auth_seq_id auth_asym_id pdbx_PDB_model_num")
    header = "data_cloud\nloop_\n" + "".join(f"_atom_site.{column}\n" for column in columns.split())
    return header.encode() + rows("ATOM %d C CA . ALA A 1 %.3f %.3f %.3f 1 0 1 A 1", numbered(cloud(count)))


def csv(count: int) -> bytes:
    return b"x,y,z\n" + rows("%.3f,%.3f,%.3f", cloud(count))


# The case's name, the file's extension, and its contents.
FILES: dict[str, tuple[str, Callable[[int], bytes]]] = {
    "scene": ("txt", spheres),
    "scene-gzip": ("txt.gz", lambda count: gzip.compress(spheres(count), 1)),
    "obj": ("obj", obj),
    "ply-text": ("ply", ply_text),
    "ply-binary": ("ply", ply_binary),
    "stl-text": ("stl", stl_text),
    "stl-binary": ("stl", stl_binary),
    "xyz": ("xyz", xyz),
    "lammps": ("lammpstrj", lammps),
    "pdb": ("pdb", pdb),
    "cif": ("cif", cif),
    "ply-points": ("ply", ply_points),
    "csv": ("csv", csv),
}
