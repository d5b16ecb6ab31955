#!/usr/bin/python3
"""Times what a user waits for: a clean picture with no options, against OSPRay with Open Image Denoise.

OSPRay is told about the fewest samples with which it comes out clean. A picture counts only if its error
against the converged image is within three limits: by pixel, by block, and in its worst block.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import peers
from images import read_pfm
from measure import HERE, Failure, cached, raytrace, start, take_turns
from race import OSPRAY_LIGHT_SAMPLES, noisy_source
from reference import converged
from scenes import CAUSTICS, SAME_NOISE

# OSPRay draws no caustics, so in `room` it is held to no error.
OSPRAY_SAMPLES = {"lamps": 256, "meadow": 48, "overcast": 320, "room": 64}
# In sRGB: grain, blotches and lost features.
LIMITS = (0.006, 0.003, 0.03)
CAUSTIC_LIMITS = (0.010, 0.005, 0.04)


def row(name: str, options: argparse.Namespace) -> str:
    scene = replace((SAME_NOISE | CAUSTICS)[name](np.random.default_rng(1)), samples=0)
    source = cached(f"{name}-default.txt", [HERE / "scenes.py"], scene.write)
    reference = converged(options.raytrace, noisy_source(name))
    jobs = {"raytrace": raytrace(options, "ours.pfm", source)}
    if name in OSPRAY_SAMPLES:
        jobs["ospray"] = peers.ospray(noisy_source(name), "ospray.pfm", "pathtracer", OSPRAY_SAMPLES[name],
                                      OSPRAY_LIGHT_SAMPLES.get(name, -1), denoise=True)
    costs = take_turns(jobs, options.rounds)
    ours = read_pfm(Path("ours.pfm"))
    errors = (reference.error(ours), reference.block_error(ours), reference.worst_error(ours))
    found = "grain {:.4f} blotches {:.4f} worst {:.3f}".format(*errors)
    limits = CAUSTIC_LIMITS if name in CAUSTICS else LIMITS
    if any(error > most for error, most in zip(errors, limits, strict=True)):
        raise Failure(f"not clean: {found}")
    lead = f"{costs['ospray'].seconds / costs['raytrace'].seconds:5.1f}x" if "ospray" in costs else "     -"
    return f"{lead}  " + " | ".join([*(f"{who} {c.seconds:.2f} s" for who, c in costs.items()), found])


def main() -> int:
    options = start(argparse.ArgumentParser(description=__doc__), [*SAME_NOISE, *CAUSTICS])
    failed = False
    for name in options.names:
        try:
            print(f"{name:10} {row(name, options)}", flush=True)
        except Failure as problem:
            failed = True
            print(f"{name:10} failed  {problem}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
