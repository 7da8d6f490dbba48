"""The procedural textures."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .input_nodes import vector_of
from .tree import Output
from .values import Value, add, compute, divide, is_constant, lookup_at, mix, multiply, saturate, smoothstep, subtract


def checker_node(output: Output) -> Value:
    # As in Cycles, a face that lies exactly between two cubes belongs to the one that is nearer to 0.5.
    cube = compute("floor", add(multiply(vector_of(output), multiply(output.value("Scale"), 1 - 2e-5)), 1e-5))
    is_odd = multiply(compute("fraction", compute("dot", cube, 0.5)), 2)
    return is_odd if output.socket.name == "Fac" else mix(output.value("Color2"), output.value("Color1"), is_odd)


def _pattern_at(output: Output, vector: Value, scale: Value) -> tuple[dict[str, Any], float]:
    """Returns the keys of a pattern's coordinates, and its own scale."""
    dimensions = getattr(output.node, "noise_dimensions", getattr(output.node, "voronoi_dimensions", "3D"))
    if dimensions != "3D":
        output.warn(f"is {dimensions}, but gets the pattern of 3D")
    if is_constant(scale) and scale[0] > 1e-3:
        return lookup_at(vector), float(scale[0])
    return lookup_at(multiply(vector, scale)), 1


def _roughness(output: Output, name: str) -> float:
    """Before 4.0, Cycles too kept it below 1."""
    return output.number_within(name, 0, 1) if bpy.app.version >= (4, 0) else min(max(output.number(name), 0), 1)


def _fractal(place: dict[str, Any], noise: dict[str, Any], detail: float, is_normalized: bool = True) -> Value:
    def with_octaves(count: int) -> Value:
        value = place | {"noise": noise | {"octaves": count}}
        amplitude = sum(noise["roughness"] ** octave for octave in range(count))
        return value if is_normalized else multiply(subtract(value, 0.5), 2 * amplitude)

    whole, part = divmod(min(max(detail, 0), 15), 1)
    return mix(with_octaves(int(whole) + 1), with_octaves(int(whole) + 2), part)


def noise_node(output: Output) -> Value:
    if getattr(output.node, "noise_type", "FBM") != "FBM":
        output.warn("is drawn as fBM")
    place, scale = _pattern_at(output, vector_of(output), output.value("Scale"))
    noise = {
        "scale": scale,
        "roughness": _roughness(output, "Roughness"),
        "lacunarity": output.number_within("Lacunarity", 1, 8, fallback=2),
        "distortion": output.number_within("Distortion", -1000, 1000),
        "color": output.socket.name == "Color",
    }
    return _fractal(place, noise, output.number("Detail"), getattr(output.node, "normalize", True))


def voronoi_node(output: Output) -> Value:
    node = output.node
    kind = "edge" if node.feature == "DISTANCE_TO_EDGE" else {"Color": "color"}.get(output.socket.name, "distance")
    is_plain = kind == "edge" or (node.feature == "F1" and node.distance == "EUCLIDEAN")
    if not is_plain or output.number("Detail") > 0 or output.socket.name not in ("Distance", "Color"):
        output.warn("is drawn as a plain Euclidean F1")
    place, scale = _pattern_at(output, vector_of(output), output.value("Scale"))
    randomness = min(max(output.number("Randomness"), 0), 1)
    value = place | {"voronoi": {"scale": scale, "randomness": randomness, "output": kind}}
    if kind == "color" or not getattr(node, "normalize", False):
        return value
    return divide(value, (1 + randomness) / 2 * (1 if kind == "edge" else math.sqrt(3)))


def gradient_node(output: Output) -> Value:
    kind, vector = output.node.gradient_type, vector_of(output)
    if kind == "DIAGONAL":
        return saturate(compute("dot", vector, (0.5, 0.5, 0)))
    shape = {"RADIAL": "radial", "SPHERICAL": "spherical", "QUADRATIC_SPHERE": "spherical"}.get(kind, "linear")
    value = lookup_at(vector) | {"gradient": shape}
    if kind == "EASING":
        return smoothstep(value)
    return compute("power", value, 2) if kind.startswith("QUADRATIC") else value


def wave_node(output: Output) -> Value:
    node = output.node
    point = multiply(vector_of(output), output.value("Scale"))
    axes = dict(zip("XYZ", np.eye(3), strict=True))
    if node.wave_type == "BANDS":
        phase = compute("dot", point, 20 * axes.get(node.bands_direction, np.full(3, 0.5)))
    else:
        phase = multiply(compute("length", multiply(point, 1 - axes.get(node.rings_direction, np.zeros(3)))), 20)
    place, scale = _pattern_at(output, point, output.value("Detail Scale"))
    noise = {"scale": scale, "roughness": _roughness(output, "Detail Roughness")}
    wobble = subtract(multiply(_fractal(place, noise, output.number("Detail")), 2), 1)
    phase = add(add(phase, output.value("Phase Offset")), multiply(wobble, output.value("Distortion")))

    if node.wave_profile == "SIN":
        return add(multiply(compute("sine", subtract(phase, math.pi / 2)), 0.5), 0.5)
    turns = multiply(phase, 1 / (2 * math.pi))
    if node.wave_profile == "SAW":
        return compute("fraction", turns)
    return multiply(compute("absolute", subtract(compute("fraction", add(turns, 0.5)), 0.5)), 2)


TEXTURE_NODES: dict[str, Callable[[Output], Value]] = {
    "TEX_CHECKER": checker_node,
    "TEX_NOISE": noise_node,
    "TEX_VORONOI": voronoi_node,
    "TEX_GRADIENT": gradient_node,
    "TEX_WAVE": wave_node,
}
