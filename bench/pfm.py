"""Reads the PFM files that the renderers write for the benchmarks."""

from pathlib import Path

import numpy as np


def read_pfm(file: Path) -> np.ndarray:
    """Rows from the bottom, as they are stored."""
    _, size, _, pixels = file.read_bytes().split(b"\n", 3)
    return np.frombuffer(pixels, "<f4").reshape(int(size.split()[1]), -1, 3)
