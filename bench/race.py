#!/usr/bin/python3
"""Races raytrace against other renderers, whole process against whole process, on all cores.

Same rays: hard shadows and mirrors at a fixed sample count, scene file in, PNG out.
Same noise: the time to get as close to the converged image as OSPRay does at 64 samples.
A race counts only if the picture is right. Each row gives the lead over the fastest peer.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import peers
from images import Pixels, blocks, read_pfm, read_png
from measure import HERE, Cost, Failure, Job, cached, raytrace, run, start, take_turns
from reference import converged
from scenes import CAUSTICS, SAME_NOISE, SAME_RAYS

LADDER = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512]
# Lights that OSPRay samples at each hit, where that measured better than its default of all.
OSPRAY_LIGHT_SAMPLES = {"lamps": 1, "meadow": 0}
# OSPRay, as driven here, does not converge on a thousand lamps. So that scene has a fixed error
# to reach, and its yardstick is OSPRay's time on three lamps: not a lead on the same work.
LANTERNS_ERROR = 0.02
# How far two pictures of one scene may differ: in mean brightness, and in sRGB after averaging over
# blocks. OSPRay's own 8-bit output sits about 0.006 from the exact picture.
BRIGHTNESS_TOLERANCE = 0.015
BLOCK_TOLERANCE = 0.012
# In `room`, OSPRay's lamp blocks no light, which makes its picture 3% too bright.
OSPRAY_SLACK = {"room": 3}

Result = tuple[dict[str, Cost], str]  # each renderer's cost, and a note


def same_rays(name: str, options: argparse.Namespace) -> Result:
    scene = SAME_RAYS[name](np.random.default_rng(options.seed))
    source = cached(f"{name}-{options.seed}.txt", [HERE / "scenes.py"], scene.write)
    mirrors = any(m.specular for m in scene.materials)  # OSPRay's faster renderer has none
    jobs = {
        "raytrace": raytrace(options, "ours.png", source),
        "tachyon": peers.tachyon(scene, source),
        "ospray": peers.ospray(source, "ospray.png", "pathtracer" if mirrors else "scivis", scene.samples),
    }
    if options.povray:
        jobs["povray"] = peers.povray(scene, source)
    costs = take_turns(jobs, options.rounds * (7 if name == "thumbnail" else 1))
    difference = np.abs(blocks(read_png(Path("ours.png")) - read_png(Path("ospray.png")), 10)).mean()
    if difference > BLOCK_TOLERANCE:
        raise Failure(f"the picture differs from OSPRay's by {difference:.4f}")
    return costs, ""


def noisy_source(name: str) -> Path:
    """Always from one seed, so that its converged image can be kept."""
    scene = (SAME_NOISE | CAUSTICS)[name](np.random.default_rng(1))
    return cached(f"{name}.txt", [HERE / "scenes.py"], scene.write)


def picture(job: Job) -> Pixels:
    run(job)
    return read_pfm(Path(job.output))


def same_noise(name: str, options: argparse.Namespace) -> Result:
    peer_name = "lamps" if name == "lanterns" else name
    light_samples = OSPRAY_LIGHT_SAMPLES.get(peer_name, -1)
    peer = peers.ospray(noisy_source(peer_name), "ospray.pfm", "pathtracer", 64, light_samples)
    source = noisy_source(name)
    reference = converged(options.raytrace, source)
    if name == "lanterns":
        goal, label = LANTERNS_ERROR, f"ospray on {peer_name}"
    else:
        # The reference is raytrace's own, so a fault in it would be charged to OSPRay as noise.
        theirs, slack = picture(peer), OSPRAY_SLACK.get(name, 1)
        reference.check("OSPRay", theirs, slack * BRIGHTNESS_TOLERANCE, slack * BLOCK_TOLERANCE)
        goal, label = reference.error(theirs), "ospray"
    for samples in LADDER:
        job = raytrace(options, "ours.pfm", source, "--samples", samples)
        ours = picture(job)
        if reference.error(ours) <= goal:
            break
    else:
        raise Failure(f"never gets within {goal:.4f} of the converged image")
    reference.check("raytrace", ours, BRIGHTNESS_TOLERANCE)
    return take_turns({"raytrace": job, label: peer}, options.rounds), f"{samples} samples reach {goal:.4f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", metavar="N", type=int, default=1, help="varies the same-rays scenes (1)")
    parser.add_argument("--povray", action="store_true", help="also race POV-Ray, which is slow")
    options = start(parser, [*SAME_RAYS, *SAME_NOISE])
    failed = False
    for name in options.names:
        try:
            costs, note = (same_rays if name in SAME_RAYS else same_noise)(name, options)
        except Failure as problem:
            failed = True
            print(f"{name:10} failed  {problem}", flush=True)
            continue
        lead = min(c.seconds for who, c in costs.items() if who != "raytrace") / costs["raytrace"].seconds
        figures = [f"{who} {c.seconds:.3f} s {c.megabytes:.0f} MB" for who, c in costs.items()]
        print(f"{name:10} {lead:5.1f}x  {' | '.join(filter(None, [*figures, note]))}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
