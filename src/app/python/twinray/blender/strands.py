"""Blender's hair curves, particle hair and point clouds, as curves."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Color

from .. import Mesh
from .meshes import array_of, attribute_of
from .nodes.tree import AS_NUMBER

DEFAULT_RADIUS = 0.005


@dataclass(frozen=True)
class Strands:
    points: Any
    radii: Any
    counts: Any
    uvs: Any = None
    colors: Any = None

    def digest(self) -> bytes:
        arrays = (self.points, self.radii, self.counts, self.uvs, self.colors)
        data = b"".join(array.tobytes() for array in arrays if array is not None)
        return hashlib.sha1(data, usedforsecurity=False).digest()

    def parts(self) -> dict[int, Mesh]:
        if not len(self.points):
            return {}
        return {0: Mesh.curves(self.points, self.radii, self.counts, uvs=self.uvs, colors=self.colors)}


def _points_and_radii(data: Any, default_radius: float) -> tuple[Any, Any]:
    points = array_of(data.attributes["position"].data, "vector", 3) if len(data.points) else np.zeros((0, 3))
    radius = data.attributes.get("radius")
    has_radii = radius is not None and len(radius.data) == len(points)
    return points, np.maximum(array_of(radius.data, "value"), 0) if has_radii else np.full(len(points), default_radius)


def _colors(data: Any, name: str | None, counts: Any) -> Any:
    """Returns an attribute for each point, or None if no material asks for one."""
    if name is None:
        return None
    values, domain = attribute_of(data, name)
    if values is None:
        return np.zeros((counts.sum(), 3))
    return np.repeat(values, counts, axis=0) if domain == "CURVE" else values


def _flipped(uvs: Any) -> Any:
    return uvs * [1, -1] + [0, 1]


def point_cloud(data: Any, color_name: str | None) -> Strands:
    points, radii = _points_and_radii(data, 0.01)
    counts = np.ones(len(points), int)
    return Strands(points, radii, counts, _flipped(np.zeros((len(points), 2))), _colors(data, color_name, counts))


def _shorten(points: Any, radii: Any, counts: Any) -> None:
    """Cycles cuts a strand off flat, and ours ends in a half sphere. Each end moves in, so that both cover as much."""
    lasts = np.cumsum(counts)[counts > 1] - 1
    for ends, inward in ((lasts - counts[counts > 1] + 1, 1), (lasts, -1)):
        steps = points[ends + inward] - points[ends]
        fractions = np.pi / 4 * radii[ends] / np.maximum(np.linalg.norm(steps, axis=1), 1e-20)
        points[ends] += steps * np.clip(fractions, 0, 0.9)[:, None]


def hair_curves(data: Any, color_name: str | None) -> Strands:
    """Cycles draws Catmull-Rom splines through the points. Here each span gets one more point, on that spline."""
    points, radii = _points_and_radii(data, DEFAULT_RADIUS)
    counts = array_of(data.curves, "points_length", dtype=np.int32)
    colors = _colors(data, color_name, counts)
    rows = np.column_stack([points, radii, *([] if colors is None else [colors])])
    last = np.repeat(np.cumsum(counts) - 1, counts)
    first, index = last - np.repeat(counts, counts) + 1, np.arange(len(rows))
    before, after, beyond = (rows[np.clip(index + step, first, last)] for step in (-1, 1, 2))
    middles = (9 * (rows + after) - before - beyond) / 16
    both = np.stack([rows, middles], axis=1)[np.column_stack([index >= 0, index < last])]

    counts = np.maximum(2 * counts - 1, 0)
    _shorten(both[:, :3], both[:, 3], counts)
    roots = data.attributes.get("surface_uv_coordinate")
    uvs = np.repeat(
        _flipped(array_of(roots.data, "vector", 2) if roots else np.zeros((len(counts), 2))), counts, axis=0
    )
    return Strands(
        both[:, :3], np.maximum(both[:, 3], 0), counts[counts > 0], uvs, None if colors is None else both[:, 4:]
    )


def _at_roots(owner: Any, system: Any, numbers: range, name: str) -> Any:
    """Returns three numbers for each strand, from the emitter's UV map or byte colours of this name, or else 0."""
    mesh, values = owner.data, np.zeros((len(numbers), 3))
    modifier = next(each for each in owner.modifiers if getattr(each, "particle_system", None) == system)
    uv_map, layer = mesh.uv_layers.find(name), mesh.vertex_colors.find(name.removesuffix(AS_NUMBER))
    particles = list(system.particles)
    for row, number in zip(values, numbers, strict=True) if particles and max(uv_map, layer) >= 0 else []:
        particle = particles[min(number, len(particles) - 1)]  # A child goes by its number alone.
        if uv_map >= 0:
            row[:2] = system.uv_on_emitter(modifier, particle=particle, particle_no=number, uv_no=uv_map)
        else:
            encoded = system.mcol_on_emitter(modifier, particle, particle_no=number, vcol_no=layer)
            row[:] = Color(encoded).from_srgb_to_scene_linear()
    return values.mean(axis=1, keepdims=True).repeat(3, axis=1) if name.endswith(AS_NUMBER) else values


def particle_hair(owner: Any, system: Any, is_viewport: bool, color_name: str | None = None) -> Strands:
    """Returns the strands in their object's space."""
    settings = system.settings
    steps = 2 ** (settings.display_step if is_viewport else settings.render_step) + 1
    parents, children = len(system.particles), len(system.child_particles)
    numbers = range(parents if children else 0, parents + children)
    points = np.array([system.co_hair(owner, particle_no=n, step=step)[:] for n in numbers for step in range(steps)])
    points = points.reshape(-1, steps, 3)
    for step in range(1, steps):  # A strand that has ended gives zeros.
        has_ended = ~points[:, step].any(axis=1)
        points[has_ended, step] = points[has_ended, step - 1]
    to_object = np.array(owner.matrix_world.inverted_safe())

    shape = settings.shape
    taper = np.linspace(1, 0, steps) ** (1 + shape if shape < 0 else 1 / max(1 - shape, 1e-3))
    radii = (settings.tip_radius + (settings.root_radius - settings.tip_radius) * taper) * settings.radius_scale / 2
    radii[-1] *= not settings.use_close_tip
    local = points.reshape(-1, 3) @ to_object[:3, :3].T + to_object[:3, 3]
    active = next((layer.name for layer in owner.data.uv_layers if layer.active_render), "")
    uvs = _flipped(_at_roots(owner, system, numbers, active)[:, :2]).repeat(steps, axis=0)
    colors = None if color_name is None else _at_roots(owner, system, numbers, color_name).repeat(steps, axis=0)
    radii, counts = np.tile(radii, len(points)), np.full(len(points), steps)
    _shorten(local, radii, counts)
    return Strands(local, radii, counts, uvs, colors)
