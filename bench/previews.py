"""Times 512x512 previews of glTF files as one batch, against Blender's Cycles and F3D.

Noise is the RMS difference in sRGB between two seeds, over the square root of 2.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

# Each model stands on a matte floor, under a white sky and a soft sun.
CYCLES = """
import bpy, mathutils, numpy, sys
numpy.bool = bool  # Blender 3.4's importer still asks for it
folder, seed, samples, *models = sys.argv[sys.argv.index("--") + 1:]
for index, model in enumerate(models):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    scene = bpy.context.scene
    corners = numpy.array([o.matrix_world @ mathutils.Vector(corner)
                           for o in scene.objects if o.type == "MESH" for corner in o.bound_box])
    middle, size = (corners.min(0) + corners.max(0)) / 2, numpy.linalg.norm(numpy.ptp(corners, 0))
    bpy.ops.mesh.primitive_plane_add(size=40 * size, location=(*middle[:2], corners[:, 2].min()))
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0, -0.8))
    bpy.context.object.data.angle = 0.3
    side = mathutils.Vector((0.5, -0.8, 0.35)).normalized()
    bpy.ops.object.camera_add(location=middle + 1.4 * size * numpy.array(side),
                              rotation=side.to_track_quat("Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.clip_start, scene.camera.data.clip_end = size / 100, size * 100
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.7, 0.7, 0.7)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.seed, scene.cycles.use_denoising = int(samples), int(seed), False
    scene.render.resolution_x = scene.render.resolution_y = 512
    scene.render.filepath = f"{folder}/{index}.png"
    bpy.ops.render.render(write_still=True)
"""


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return time.perf_counter() - start


def noise(first: Path, second: Path) -> float:
    def pixels(folder: Path) -> list[object]:
        return [np.asarray(Image.open(path).convert("RGB")) / 255 for path in sorted(folder.iterdir())]

    return float(np.sqrt(np.mean((np.array(pixels(first)) - np.array(pixels(second))) ** 2) / 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=32, help="the most for Cycles")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        commands = {
            "raytrace": lambda out, seed: [options.binary, *options.models, "--size", "512x512",
                                           "--seed", seed, "-o", f"{out}/"],
            "Cycles": lambda out, seed: ["blender", "-b", "--python-exit-code", 1, "--python-expr", CYCLES,
                                         "--", out, seed, options.samples, *options.models],
        }
        for program, command in commands.items():
            folders = [work / f"{program}{seed}" for seed in range(2)]
            times = []
            for seed, folder in enumerate(folders):
                folder.mkdir()
                times.append(seconds(*command(folder, seed)))  # type: ignore[no-untyped-call]
            print(f"{program:9} {min(times):6.2f} s, noise {noise(*folders):.4f}", flush=True)
        loop = 'for model; do f3d "$model" --resolution 512,512 --output "$0"; done'
        print(f"F3D       {seconds('xvfb-run', 'sh', '-c', loop, work / 'f3d.png', *options.models):6.2f} s")


if __name__ == "__main__":
    main()
