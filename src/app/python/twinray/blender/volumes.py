"""Blender's volume shaders and volume objects, as media of scene.json."""

import functools
import itertools
import os
import tempfile
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .. import Grid
from .nodes.tree import Output

Medium = dict[str, Any]
Volume = tuple[Medium, Any, Any]  # A medium, the corners of its object's box, and its object's matrix.
COEFFICIENTS = ("absorption", "scattering", "emission")


def _limited(coefficients: dict[str, Any], anisotropy: float) -> Medium:
    limited = {key: np.clip(value, 0, 1e9).tolist() for key, value in coefficients.items()}
    return limited | {"anisotropy": float(np.clip(anisotropy, -0.999, 0.999))}


def weighted_sum(parts: list[tuple[Medium, float]], warn: Callable[[str], None]) -> Medium:
    """Its one phase function has the mean cosine of those of its parts. `warn` takes a sentence without its subject."""
    if len({part["anisotropy"] for part, w in parts if w * sum(part["scattering"]) > 0}) > 1:
        warn("mixes volumes that differ in anisotropy, and uses their mean anisotropy")
    total = {key: np.sum([np.zeros(3), *(np.multiply(part[key], w) for part, w in parts)], 0) for key in COEFFICIENTS}
    cosines = sum(sum(part["scattering"]) * w * part["anisotropy"] for part, w in parts)
    return _limited(total, cosines / (total["scattering"].sum() or 1))


def medium_of(output: Output, name: str | int = "Volume") -> Medium | None:
    """Returns the medium that is linked to an input, for a density grid of 1."""
    source = output.source(name)
    if source is None:
        return None
    kind = source.node.type
    if kind in ("ADD_SHADER", "MIX_SHADER"):
        amount = source.number(0) if kind == "MIX_SHADER" else None
        inputs = ((0, 1.0), (1, 1.0)) if amount is None else ((1, 1 - amount), (2, amount))
        parts = [(part, weight) for index, weight in inputs if (part := medium_of(source, index))]
        return weighted_sum(parts, source.warn)
    if kind in ("PRINCIPLED_VOLUME", "VOLUME_SCATTER", "VOLUME_ABSORPTION", "EMISSION"):
        color, density = source.fixed("Color"), source.number("Density")
        medium = dict.fromkeys(COEFFICIENTS, np.zeros(3))
        if kind == "EMISSION":
            medium["emission"] = color * source.number("Strength")
        elif kind == "VOLUME_ABSORPTION":
            medium["absorption"] = (1 - color) * density
        else:
            medium["scattering"] = color * density
        if kind == "PRINCIPLED_VOLUME":
            tint = np.sqrt(np.maximum(source.fixed("Absorption Color"), 0))
            medium["absorption"] = np.maximum(1 - color, 0) * np.maximum(1 - tint, 0) * density
            medium["emission"] = source.fixed("Emission Color") * source.number("Emission Strength")
            if source.number("Blackbody Intensity") > 0:
                source.warn("has a black body's glow, which is left out")
        return _limited(medium, source.number("Anisotropy"))
    source.warn("cannot be followed as a volume, and is left out")
    return None


@functools.lru_cache(maxsize=64)
def _grid_of_ones(reach: float) -> Grid:
    return Grid(np.ones((4, 4, 4), np.float32), [[-2 * reach] * 3, [2 * reach] * 3])


def _bounds_of(volumes: list[Volume]) -> tuple[Any, Any]:
    local = np.array([corners for _, corners, _ in volumes])
    matrices = np.array([matrix for _, _, matrix in volumes])
    corners = local @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return corners.min(axis=1), corners.max(axis=1)


def fog_around(volumes: list[Volume], fog: Medium) -> Volume:
    """Returns a cube of side 1 that is stretched around the volumes, and is full of the world's fog.

    The environment's medium does not enter solids, whereas that of this cube adds to theirs.
    """
    lows, highs = _bounds_of(volumes)
    low, high = lows.min(axis=0), highs.max(axis=0)
    room = 0.1 * max(np.max(high - low), 1e-3)  # So that no face of the cube lies on one of theirs.
    matrix = np.diag([*(high - low + room), 1])
    matrix[:3, 3] = (low + high) / 2
    return fog | {"grid": _grid_of_ones(0.5)}, list(itertools.product((-0.5, 0.5), repeat=3)), matrix.tolist()


def add_up_overlaps(volumes: list[Volume]) -> None:
    """Gives uniform media a grid if their boxes overlap, since only grids add up, as all volumes do in Cycles."""
    if len(volumes) < 2:
        return
    low, high = _bounds_of(volumes)
    reach = float(np.abs([corners for _, corners, _ in volumes]).max())
    for index, (medium, _, _) in enumerate(volumes):
        if "grid" not in medium and np.all((low < high[index]) & (high > low[index]), axis=1).sum() > 1:
            medium["grid"] = _grid_of_ones(reach)


class VolumeFiles:
    """Finds the VDB file of a volume object. One that a modifier or a node tree has made is written out first."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._count = 0

    def path_of(self, volume_object: Any) -> str | None:
        grids = volume_object.data.grids
        if not grids.load() or len(grids) == 0:
            return None
        if grids.frame_filepath and not volume_object.modifiers:
            return str(bpy.path.abspath(grids.frame_filepath))
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="twinray-")
        self._count += 1
        path = os.path.join(self._folder.name, f"{self._count}.vdb")
        return path if grids.save(path) else None

    def remove_all_but(self, paths: set[str]) -> None:
        for entry in os.scandir(self._folder.name) if self._folder else []:
            if entry.path not in paths:
                os.remove(entry.path)
