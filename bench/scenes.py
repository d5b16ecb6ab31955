"""The scenes of the races. Each is built from a seed, so a fresh seed gives untuned work."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vec = tuple[float, float, float]
Array = NDArray[Any]


@dataclass
class Material:
    color: Vec
    light: float = 0
    specular: float = 0
    transparent: float = 0


@dataclass
class Scene:
    eye: Vec
    target: Vec
    fov: float
    size: tuple[int, int] = (1920, 1080)
    shading: str = "recursive"
    samples: int = 9  # 0 leaves it to the renderer
    depth: int = 6
    sky: Vec = (0, 0, 0)
    suns: list[tuple[Vec, float]] = field(default_factory=list)  # toward the sun, light
    materials: list[Material] = field(default_factory=list)
    spheres: list[tuple[float, float, float, float, int]] = field(default_factory=list)
    planes: list[tuple[Vec, Vec, int]] = field(default_factory=list)
    mesh: tuple[Array, Array, int] | None = None  # vertices, triangles, material
    smooth: bool = False

    def material(self, color: Vec, **values: float) -> int:
        self.materials.append(Material(color, **values))
        return len(self.materials) - 1

    def floor(self, height: float, color: Vec = (0.7, 0.7, 0.7), **values: float) -> None:
        self.planes.append(((0, height, 0), (0, 1, 0), self.material(color, **values)))

    def write(self, path: Path) -> None:
        samples = f" samples {self.samples}" if self.samples else ""
        lines = [
            f"image size {text(self.size)}{samples} depth {self.depth} shading {self.shading}",
            f"camera from {text(self.eye)} at {text(self.target)} up 0 1 0 fov {self.fov}",
            f"sky color {text(self.sky)}",
        ]
        lines += [f"sun direction {text(d)} light {light} angle 0" for d, light in self.suns]
        lines += [
            f"material m{i} color {text(m.color)} light {m.light:g} specular {m.specular:g}"
            f" transparent {m.transparent:g} ior 1.5"
            for i, m in enumerate(self.materials)
        ]
        lines += [f"plane point {text(p)} normal {text(n)} material m{m}" for p, n, m in self.planes]
        lines += [
            f"sphere center {x:.6g} {y:.6g} {z:.6g} radius {r:.6g} material m{m}"
            for x, y, z, r, m in self.spheres
        ]
        if self.mesh:
            vertices, triangles, material = self.mesh
            with path.with_suffix(".obj").open("wb") as obj:
                np.savetxt(obj, vertices, "v %.6g %.6g %.6g")
                np.savetxt(obj, triangles + 1, "f %d %d %d")
            lines.append(f'mesh file "{path.stem}.obj" material m{material}' + " smooth 170" * self.smooth)
        path.write_text("\n".join(lines) + "\n")


def text(values: Iterable[float], separator: str = " ") -> str:
    return separator.join(f"{v:.6g}" for v in values)


def vec(values: Array) -> Vec:
    return values[0], values[1], values[2]


THREE_SUNS: list[tuple[Vec, float]] = [((4, 3, 2), 0.5), ((1, 4, -4), 0.3), ((-3, 5, 1), 0.3)]


def ring(scene: Scene, rng: np.random.Generator, count: int, radius: float) -> None:
    for i in range(count):
        angle, size = 2 * np.pi * (i + rng.uniform(0, 0.2)) / count, rng.uniform(0.35, 0.6)
        material = scene.material(vec(rng.uniform(0.1, 0.9, 3)), specular=0.3 * (i % 2))
        scene.spheres.append((radius * np.cos(angle), size, radius * np.sin(angle), size, material))


def few(rng: np.random.Generator) -> Scene:
    """Nine spheres over a polished floor: the scene that people write by hand."""
    scene = Scene((0, 3.5, 8), (0, 0.6, 0), 35, suns=THREE_SUNS)
    scene.floor(0, specular=0.2)
    scene.spheres.append((0, 1.2, 0, 1.2, scene.material((0.8, 0.8, 0.8), specular=0.8)))
    ring(scene, rng, 8, 2.6)
    return scene


def thumbnail(rng: np.random.Generator) -> Scene:
    """One small frame of a shell loop: start-up and PNG writing count most."""
    scene = few(rng)
    scene.size, scene.samples = (320, 180), 4
    return scene


def flake(rng: np.random.Generator) -> Scene:
    """7,381 half-mirror spheres, nine on each parent."""
    scene = Scene((2.1, 1.7, 1.3), (0, 0.1, 0), 40, suns=THREE_SUNS)
    scene.floor(-0.5, (0.9, 0.7, 0.35))
    material = scene.material((0.9, 0.8, 0.7), specular=0.5)
    seats = [(a * np.pi / 3, 0.0) for a in range(6)] + [((4 * a + 1) * np.pi / 6, 0.96) for a in range(3)]

    def grow(center: Array, radius: float, axis: Array, levels: int) -> None:
        scene.spheres.append((*vec(center), radius, material))
        if levels == 0:
            return
        u = np.cross(axis, rng.normal(size=3))
        u /= np.linalg.norm(u)
        v = np.cross(axis, u)
        for turn, lift in seats:
            out = np.cos(lift) * (np.cos(turn) * u + np.sin(turn) * v) + np.sin(lift) * axis
            grow(center + out * radius * 4 / 3, radius / 3, out, levels - 1)

    grow(np.zeros(3), 0.5, np.array([0.0, 1, 0]), 4)
    return scene


def atoms(rng: np.random.Generator, count: int = 1_000_000) -> Scene:
    """A porous solid of a million matte spheres in random order, as a simulation dumps it."""
    side = round((2 * count) ** (1 / 3)) + 1
    points = np.indices((side,) * 3).reshape(3, -1).T - side / 2 + rng.normal(0, 0.05, (side**3, 3))
    waves = rng.normal(0, 9 / side, (3, 12))
    density = np.sin(points @ waves + rng.uniform(0, 7, 12)).sum(1)
    points = rng.permutation(points[np.argsort(density)[:count]])
    scene = Scene((1.3 * side, 0.9 * side, 1.6 * side), (0, -0.08 * side, 0), 35, suns=THREE_SUNS)
    palette = [scene.material(c) for c in [(0.8, 0.2, 0.1), (0.8, 0.8, 0.8), (0.1, 0.3, 0.8)]]
    scene.floor(-side / 2 - 1)
    scene.spheres = [(x, y, z, 0.55, palette[int(y / side * 6 + 9) % 3]) for x, y, z in points.tolist()]
    return scene


def knot(rng: np.random.Generator) -> Scene:
    """A ribbed tube of a million flat triangles."""
    along, around = 4000, 125
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None]
    s = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    reach = 2 + np.cos(3 * t)
    path = np.hstack([reach * np.cos(2 * t), np.sin(3 * t), reach * np.sin(2 * t)])
    tangent = np.roll(path, -1, 0) - np.roll(path, 1, 0)
    u = np.cross(tangent, [0, 1, 0])
    v = np.cross(tangent, u)
    u, v = (w[:, None] / np.linalg.norm(w, axis=1)[:, None, None] for w in (u, v))
    thickness = 0.45 + 0.05 * np.sin(rng.integers(60, 120) * t[:, None] + 5 * s)
    vertices = (path[:, None] + thickness * (np.cos(s) * u + np.sin(s) * v)).reshape(-1, 3)
    a = np.arange(along * around).reshape(along, around)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    triangles = np.vstack([np.stack(corners, -1).reshape(-1, 3) for corners in [(a, b, c), (a, c, d)]])
    scene = Scene((0, 6, 8), (0, -0.5, 0), 35, suns=THREE_SUNS)
    scene.floor(-1.6)
    scene.mesh = (vertices, triangles, scene.material((0.2, 0.6, 0.5)))
    return scene


def noisy(scene: Scene, shading: str, depth: int) -> Scene:
    return replace(scene, size=(640, 360), samples=64, shading=shading, depth=depth, suns=[])


def lamps(rng: np.random.Generator) -> Scene:
    """Three glowing spheres casting soft shadows."""
    scene = noisy(few(rng), "recursive", 8)
    colors: list[Vec] = [(1, 0.8, 0.6), (0.6, 0.8, 1), (1, 1, 1)]
    for center, color in zip([(-3, 4, 2), (4, 3, 1), (0, 5, -4)], colors):
        scene.spheres.append((*center, 0.8, scene.material(color, light=16)))
    return scene


def room(rng: np.random.Generator) -> Scene:
    """A closed room with a lamp, a mirror ball and a glass ball."""
    scene = noisy(Scene((0, 2, 6.5), (0, 1.7, 0), 40), "path", 32)
    white = scene.material((0.7, 0.7, 0.7))
    scene.planes = [
        ((0, 0, 0), (0, 1, 0), white),
        ((0, 5, 0), (0, -1, 0), white),
        ((0, 0, -3), (0, 0, 1), white),
        ((0, 0, 7), (0, 0, -1), white),
        ((-3.5, 0, 0), (1, 0, 0), scene.material((0.7, 0.15, 0.1))),
        ((3.5, 0, 0), (-1, 0, 0), scene.material((0.15, 0.5, 0.15))),
    ]
    x, z = rng.uniform(-0.3, 0.3, 2)
    scene.spheres = [
        (-1.5 + x, 1, -1, 1, scene.material((0.8, 0.8, 0.8), specular=0.9)),
        (1.4, 1.001, 0.5 + z, 1, scene.material((1, 1, 1), transparent=1)),
        (x, 4, z, 0.5, scene.material((1, 0.9, 0.8), light=18)),
    ]
    return scene


def meadow(rng: np.random.Generator) -> Scene:
    """About 500 matte, mirror and glass spheres under an even sky."""
    scene = noisy(Scene((13, 2, 3), (0, 0, 0), 20, sky=(0.7, 0.8, 1)), "path", 32)
    scene.floor(0, (0.5, 0.5, 0.5))
    glass = scene.material((1, 1, 1), transparent=1)
    scene.spheres = [
        (0, 1.001, 0, 1, glass),
        (-4, 1, 0, 1, scene.material((0.4, 0.2, 0.1))),
        (4, 1, 0, 1, scene.material((0.7, 0.6, 0.5), specular=0.8)),
    ]
    for x, z in np.indices((22, 22)).reshape(2, -1).T - 11 + rng.uniform(0, 0.55, (484, 2)):
        kind, color = rng.uniform(), vec(rng.uniform(0, 1, 3) * rng.uniform(0, 1, 3))
        if min(np.hypot(x - big, z) for big in (-4, 0, 4)) > 1:
            material = glass if kind < 0.05 else scene.material(color, specular=0.8 * (kind < 0.2))
            scene.spheres.append((x, 0.201, z, 0.2, material))
    return scene


def lanterns(rng: np.random.Generator) -> Scene:
    """A thousand small lamps among a thousand matte spheres."""
    scene = noisy(Scene((0, 9, 26), (0, 0, 6), 35), "recursive", 8)
    scene.floor(0)
    matte = scene.material((0.7, 0.7, 0.7))
    glows = [scene.material(vec(rng.uniform(0.2, 1, 3)), light=30) for _ in range(16)]
    cells = rng.permutation(np.indices((45, 45)).reshape(2, -1).T - 22.0)[:2000]
    for i, (x, z) in enumerate(cells):
        lamp = (x, rng.uniform(0.3, 1.5), z, 0.06, glows[i // 2 % 16])
        scene.spheres.append(lamp if i % 2 else (x, 0.35, z, 0.35, matte))
    return scene


def overcast(rng: np.random.Generator) -> Scene:
    """200,000 atoms under sky light alone: ambient occlusion."""
    scene = noisy(atoms(rng, 200_000), "recursive", 8)
    scene.sky = (1, 1, 1)
    return scene


def sunlit(rng: np.random.Generator) -> Scene:
    """Glass and mirror balls on a floor in the sun: caustics, also seen through glass."""
    scene = noisy(Scene((0, 4.5, 7.5), (0, 0.3, 0), 30, sky=(0.2, 0.25, 0.35)), "path", 32)
    scene.suns = [((-3 + rng.uniform(-0.5, 0.5), 3, -1.5), 0.8)]
    scene.floor(0, (0.45, 0.42, 0.38))
    glass, mirror = scene.material((1, 1, 1), transparent=1), scene.material((0, 0, 0), specular=1)
    scene.spheres.append((-0.3, 1.001, 0, 1, glass))
    for i in range(7):
        angle, size = 2 * np.pi * (i + rng.uniform(0, 0.3)) / 7, rng.uniform(0.3, 0.55)
        material = glass if i % 3 else mirror
        scene.spheres.append((2.6 * np.cos(angle), size + 0.001, 1.9 * np.sin(angle), size, material))
    return scene


def pool(rng: np.random.Generator) -> Scene:
    """A mound of rippled glass in the sun: every caustic is seen through the surface that makes it."""
    scene = noisy(Scene((0, 5, 2.2), (0, 0.6, 0), 28, sky=(0.2, 0.3, 0.45), smooth=True), "path", 32)
    scene.suns = [((-1, 4, -1.5), 1.0)]
    scene.floor(0, (0.25, 0.45, 0.55))
    side = 200
    x, z = np.meshgrid(np.linspace(-3.6, 3.6, side), np.linspace(-3.4, 2.6, side), indexing="ij")
    turn, pace, phase = rng.uniform(0, 2 * np.pi, 10), rng.uniform(4, 9, 10), rng.uniform(0, 7, 10)
    along = x[..., None] * np.cos(turn) + z[..., None] * np.sin(turn)
    y = 1 + (0.7 / pace**2 * np.sin(pace * along + phase)).sum(-1)
    y -= 1.5 * ((x / 3.6) ** 12 + ((z + 0.4) / 3) ** 12)  # the rim sinks through the floor
    grid = np.arange(side * side).reshape(side, side)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.vstack([np.stack(corners, -1).reshape(-1, 3) for corners in [(a, b, c), (a, c, d)]])
    scene.mesh = (np.stack([x, y, z], -1).reshape(-1, 3), triangles, scene.material((1, 1, 1), transparent=1))
    return scene


MakeScene = Callable[[np.random.Generator], Scene]
SAME_RAYS: dict[str, MakeScene] = {
    "thumbnail": thumbnail, "few": few, "flake": flake, "atoms": atoms, "knot": knot,
}
SAME_NOISE: dict[str, MakeScene] = {
    "lamps": lamps, "room": room, "meadow": meadow, "lanterns": lanterns, "overcast": overcast,
}
CAUSTICS: dict[str, MakeScene] = {"sunlit": sunlit, "pool": pool}
