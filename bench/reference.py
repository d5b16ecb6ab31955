"""Converged images, which the races measure their error against."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from images import Pixels, blocks, display, read_pfm, squared_block_error, squared_error
from measure import Failure, Job, cached, run

SAMPLES = 2048  # in each of two halves
SEEDS = [1001, 1002]  # the races use seed 0, whose noise must not cancel against the reference's


@dataclass
class Reference:
    image: Pixels
    own_squared_error: float
    own_squared_block_error: float

    def error(self, linear: Pixels) -> float:
        """The RMS error in sRGB, less the reference's own noise."""
        return float(np.sqrt(max(squared_error(linear, self.image) - self.own_squared_error, 0)))

    def block_error(self, linear: Pixels) -> float:
        """The same, of the means of 4 × 4 pixels."""
        return float(np.sqrt(max(squared_block_error(linear, self.image) - self.own_squared_block_error, 0)))

    def worst_error(self, linear: Pixels) -> float:
        """Of the means of 8 × 8 pixels."""
        return float(np.abs(blocks(display(linear) - display(self.image), 8)).max())

    def check(self, who: str, linear: Pixels, brightness_tolerance: float,
              block_tolerance: float = 1) -> None:
        """Fails unless a noisy picture would converge on this one."""
        brightness = float(linear.mean(dtype=float) / self.image.mean(dtype=float))
        difference = np.abs(display(blocks(linear, 20)) - display(blocks(self.image, 20))).mean()
        if not (abs(brightness - 1) <= brightness_tolerance and difference <= block_tolerance):
            raise Failure(f"{who} has {brightness:.3f} of the converged image's brightness, and differs from"
                          f" it by {difference:.4f}; deleting *.converged.pfm in {Path.cwd()} renews it")


def converged(raytrace: str, source: Path) -> Reference:
    """Rendered once for each scene, so it also holds later builds to the same picture."""

    def half(seed: int) -> Pixels:
        def render(path: Path) -> None:
            print(f"Rendering {path.name} at {SAMPLES} samples, once", file=sys.stderr)
            run(Job([raytrace, source, "-o", path.name, "--samples", SAMPLES, "--seed", seed], path.name))

        return read_pfm(cached(f"{source.stem}-{SAMPLES}-{seed}.converged.pfm", [source], render))

    first, second = map(half, SEEDS)
    # The difference of two independent halves has four times the variance of their mean.
    return Reference((first + second) / 2, squared_error(first, second) / 4,
                     squared_block_error(first, second) / 4)
