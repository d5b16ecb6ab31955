"""How the other renderers are installed and called."""

import shutil
import subprocess
from pathlib import Path

from exports import write_povray, write_tachyon
from measure import HERE, Failure, Job, cached
from scenes import Scene

OSPRAY = "ospray=3.2"


def set_up(*command: str | Path) -> None:
    if subprocess.run(command, check=False).returncode:
        raise Failure(f"{command[0]} failed")


def ospray_driver() -> Path:
    prefix = Path("ospray").absolute()
    library = prefix / "lib/libospray.so"
    if not library.exists():
        if not shutil.which("micromamba"):
            raise Failure(f"micromamba is not on the PATH; install it, or unpack OSPRay 3.2 as {prefix}")
        print(f"Installing with micromamba, from conda-forge into {prefix}: {OSPRAY}", flush=True)
        set_up("micromamba", "create", "-qyp", prefix, "--override-channels", "-c", "conda-forge", OSPRAY)
    sources = [HERE / "ospray_render.cpp", HERE / "core_scene.cpp"]

    def build(driver: Path) -> None:
        set_up("g++", "-std=c++20", "-O2", *sources, "-idirafter", prefix / "include", library,
               f"-Wl,-rpath,{prefix}/lib", "-Wl,--allow-shlib-undefined", "-l:libdeflate.a", "-o", driver)

    return cached("ospray_render", [*sources, HERE / "core_scene.hpp"], build)


def ospray(source: Path, output: str, renderer: str, samples: int, light_samples: int = -1,
           denoise: bool = False) -> Job:
    """`light_samples` is how many lights it samples at each hit; -1 is all."""
    finish = ["denoise"] if denoise else []
    return Job([ospray_driver(), source, output, renderer, samples, light_samples, *finish], output)


def tachyon(scene: Scene, source: Path) -> Job:
    export = cached(f"{source.stem}.dat", [source, HERE / "exports.py"], lambda p: write_tachyon(scene, p))
    return Job(["tachyon", export, "-format", "PNG", "-o", "tachyon.png"], "tachyon.png")


def povray(scene: Scene, source: Path) -> Job:
    export = cached(f"{source.stem}.pov", [source, HERE / "exports.py"], lambda p: write_povray(scene, p))
    return Job(["povray", export.name, "+Opovray.png", f"+W{scene.size[0]}", f"+H{scene.size[1]}", "+AM1",
                "+A0.0", f"+R{round(scene.samples**0.5)}", "-D", "-GA"], "povray.png")
