"""Reading and comparing rendered images."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[Any]


def read_png(path: Path) -> Pixels:
    """sRGB in 0..1."""
    return np.asarray(Image.open(path).convert("RGB")) / 255


def read_pfm(path: Path) -> Pixels:
    """Linear pixels, top row first, as height × width × channels."""
    with path.open("rb") as file:
        channels = 3 if file.readline().strip() == b"PF" else 1
        width, height = map(int, file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        return np.fromfile(file, f"{order}f4").reshape(height, width, channels)[::-1]


def display(linear: Pixels) -> Pixels:
    """What the eye gets: clamped sRGB in 0..1."""
    x = np.clip(linear.astype(float), 0, 1)
    return np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def blocks(image: Pixels, side: int) -> Pixels:
    """Means over side × side squares, which leave bias and little noise."""
    rows, columns = image.shape[0] // side, image.shape[1] // side
    cropped = image[: rows * side, : columns * side].astype(float)
    return np.asarray(cropped.reshape(rows, side, columns, side, -1).mean((1, 3)))


def squared_error(linear: Pixels, other: Pixels) -> float:
    """The mean squared difference, as displayed."""
    return float(np.mean((display(linear) - display(other)) ** 2))


def squared_block_error(linear: Pixels, other: Pixels) -> float:
    """The same, of the means of 4 × 4 pixels."""
    return float(np.mean(blocks(display(linear) - display(other), 4) ** 2))
