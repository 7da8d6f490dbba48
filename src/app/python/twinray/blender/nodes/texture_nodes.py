"""The nodes that bring in coordinates, attributes, images and patterns; and the evaluation of any node."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import InputError
from .math_nodes import MATH_NODES, matrix_of_mapping
from .tree import GENERATED, Output
from .values import (
    FLIP_V,
    Coordinates,
    Value,
    add,
    as_texture,
    compute,
    constant,
    is_constant,
    lookup_at,
    mix,
    multiply,
    smoothstep,
    subtract,
)

MOST_STEPS = 4096  # A node is evaluated once for each use, which can take exponential time.
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror"}


def _space(name: str) -> Coordinates:
    return Coordinates({"coordinates": name}, np.eye(4))


def _uv_map(output: Output, name: str = "") -> Coordinates:
    maps = output.tree.needs.uv_maps
    if name not in maps and len(maps) < 2:
        maps.append(name)
    if name not in maps:
        output.warn("needs a third UV map, and takes the first")
    return Coordinates({"uv_set": maps.index(name) if name in maps else 0}, FLIP_V)


def _generated(output: Output) -> Coordinates:
    if output.tree.is_world or output.tree.is_on_strands:
        return _space("object")
    return Coordinates({"vector": {"attribute": output.tree.needs.add_attribute(GENERATED)}}, np.eye(4))


def coordinates_node(output: Output) -> Value:
    name, node = output.socket.name, output.node
    if name == "Generated" or (output.tree.is_world and name in ("Object", "Position")):
        return _generated(output)
    if name == "UV":
        return _uv_map(output, getattr(node, "uv_map", ""))
    if name == "Object":
        owner = node.object
        return _space("world").transformed(np.array(owner.matrix_world.inverted_safe())) if owner else _space("object")
    if name == "Position":
        return _space("world")
    if name in ("Normal", "True Normal"):
        if node.type == "TEX_COORD":
            output.warn("gives the normal in the world's space, not in the object's")
        return _space("normal")
    return unknown_node(output)


def attribute_node(output: Output) -> Value:
    node, needs = output.node, output.tree.needs
    name = node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name
    if getattr(node, "attribute_type", "GEOMETRY") != "GEOMETRY" or output.socket.name == "Alpha":
        return unknown_node(output)
    if output.tree.is_on_strands and needs.colors not in (None, name):
        return unknown_node(output)
    value: Value = {"vertex_color": True}
    if output.tree.is_on_strands or (node.type == "VERTEX_COLOR" and not name):
        needs.colors = name
    else:
        value = {"attribute": needs.add_attribute(name)}
    return compute("dot", value, 1 / 3) if output.socket.name == "Fac" else value


def own_mapping_of(output: Output) -> Any:
    """Returns the matrix of the Texture Mapping in a texture node's sidebar."""
    own = output.node.texture_mapping
    return matrix_of_mapping(own.vector_type, own.translation, own.rotation, own.scale)


def _vector_of(output: Output, fallback: Callable[[Output], Coordinates] = _generated) -> Value:
    vector = output.value("Vector") if output.source("Vector") else fallback(output)
    matrix = own_mapping_of(output)
    if isinstance(vector, Coordinates):
        return vector.transformed(matrix)
    if not np.array_equal(matrix, np.eye(4)):
        output.warn("has a Texture Mapping of its own, which is left out")
    return vector


def _image_coordinates(vector: Value) -> dict[str, Any]:
    """Keeps to the keys of a plain image wherever those can hold the transform, as such images render faster."""
    if not isinstance(vector, Coordinates):
        vector = Coordinates({"vector": as_texture(vector)}, np.eye(4))
    vector = vector.transformed(FLIP_V)
    u, v = vector.matrix[:2, 0], vector.matrix[:2, 1]
    if "uv_set" not in vector.source or abs(u @ v) > 1e-6 * np.linalg.norm(u) * np.linalg.norm(v):
        return dict(vector.keys())
    mirroring = -1 if u[0] * v[1] < u[1] * v[0] else 1
    return dict(vector.source) | {
        "scale": [float(np.linalg.norm(u)), float(np.linalg.norm(v)) * mirroring],
        "rotate": 0 - math.degrees(math.atan2(u[1], u[0])),
        "offset": vector.matrix[:2, 3].tolist(),
    }


def image_node(output: Output) -> Value:
    node = output.node
    source = output.tree.images.source_of(node.image, node.image_user) if node.image else None
    is_alpha = output.socket.name == "Alpha"
    if source is None:
        output.warn("has no image that can be read")
        return constant(1 if is_alpha else (1, 0, 1))  # Cycles' pink.

    texture = {"image": source[0], "encoding": source[1], "wrap": WRAPS.get(node.extension, "clamp")}
    texture |= {"filter": "nearest"} if node.interpolation == "Closest" else {}
    texture |= {"channel": "alpha"} if is_alpha else {}
    vector = _vector_of(output, _uv_map)
    if node.projection == "BOX" and isinstance(vector, Coordinates) and "uv_set" not in vector.source:
        return texture | {"coordinates": "triplanar", "scale": np.linalg.norm(vector.matrix[:3, :2], axis=0).tolist()}
    if node.projection != "FLAT":
        output.warn(f"has the projection {node.projection}, but is projected flat")
    texture |= _image_coordinates(vector)
    if node.extension != "CLIP":
        return texture
    is_inside = compute("less_than", compute("absolute", subtract(vector, 0.5)), 0.5)
    return multiply(texture, compute("greater_than", compute("dot", is_inside, (1, 1, 0)), 1.5))


def checker_node(output: Output) -> Value:
    # As in Cycles, a face that lies exactly between two cubes belongs to the one that is nearer to 0.5.
    cube = compute("floor", add(multiply(_vector_of(output), multiply(output.value("Scale"), 1 - 2e-5)), 1e-5))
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


def _fractal(place: dict[str, Any], noise: dict[str, Any], detail: float) -> Value:
    whole, part = divmod(min(max(detail, 0), 14), 1)
    fewer, more = (place | {"noise": noise | {"octaves": int(whole) + extra}} for extra in (1, 2))
    return mix(fewer, more, part)


def noise_node(output: Output) -> Value:
    if getattr(output.node, "noise_type", "FBM") != "FBM" or not getattr(output.node, "normalize", True):
        output.warn("is drawn as normalized fBM")
    place, scale = _pattern_at(output, _vector_of(output), output.value("Scale"))
    noise = {
        "scale": scale,
        "roughness": min(max(output.number("Roughness"), 0), 1),
        "lacunarity": min(max(output.number("Lacunarity", fallback=2), 1), 16),
        "distortion": output.number("Distortion"),
        "color": output.socket.name == "Color",
    }
    return _fractal(place, noise, output.number("Detail"))


def voronoi_node(output: Output) -> Value:
    node = output.node
    kind = "edge" if node.feature == "DISTANCE_TO_EDGE" else {"Color": "color"}.get(output.socket.name, "distance")
    is_plain = node.feature in ("F1", "DISTANCE_TO_EDGE") and node.distance == "EUCLIDEAN"
    if not is_plain or output.number("Detail") > 0 or output.socket.name not in ("Distance", "Color"):
        output.warn("is drawn as a plain Euclidean F1")
    place, scale = _pattern_at(output, _vector_of(output), output.value("Scale"))
    return place | {
        "voronoi": {"scale": scale, "randomness": min(max(output.number("Randomness"), 0), 1), "output": kind}
    }


def gradient_node(output: Output) -> Value:
    kind, vector = output.node.gradient_type, _vector_of(output)
    if kind == "DIAGONAL":
        return compute("saturate", compute("dot", vector, (0.5, 0.5, 0)))
    shape = {"RADIAL": "radial", "SPHERICAL": "spherical", "QUADRATIC_SPHERE": "spherical"}.get(kind, "linear")
    value = lookup_at(vector) | {"gradient": shape}
    if kind == "EASING":
        return smoothstep(value)
    return compute("power", value, 2) if kind.startswith("QUADRATIC") else value


def wave_node(output: Output) -> Value:
    node = output.node
    point = multiply(_vector_of(output), output.value("Scale"))
    axes = dict(zip("XYZ", np.eye(3), strict=True))
    if node.wave_type == "BANDS":
        phase = compute("dot", point, 20 * axes.get(node.bands_direction, np.full(3, 0.5)))
    else:
        phase = multiply(compute("length", multiply(point, 1 - axes.get(node.rings_direction, np.zeros(3)))), 20)
    noise = {"scale": max(output.number("Detail Scale"), 1e-3), "roughness": min(output.number("Detail Roughness"), 1)}
    wobble = subtract(multiply(_fractal(lookup_at(point), noise, output.number("Detail")), 2), 1)
    phase = add(add(phase, output.value("Phase Offset")), multiply(wobble, output.value("Distortion")))

    if node.wave_profile == "SIN":
        return add(multiply(compute("sine", subtract(phase, math.pi / 2)), 0.5), 0.5)
    turns = multiply(phase, 1 / (2 * math.pi))
    if node.wave_profile == "SAW":
        return compute("fraction", turns)
    return multiply(compute("absolute", subtract(compute("fraction", add(turns, 0.5)), 0.5)), 2)


# What an output is taken for if Twinray cannot follow it, where that is not 0: its mean, or its value for the camera.
STAND_INS = {"Fresnel": 0.09, "Facing": 0.33, "Is Camera Ray": 1, "AO": 1, "Alpha": 1, "Random": 0.5, "Pointiness": 0.5}


def unknown_node(output: Output) -> Value:
    output.warn(f'cannot be followed, so its output "{output.socket.name}" is replaced by a constant')
    if output.socket.type == "RGBA":
        return output.value("Color", "Color1", fallback=0.5)
    if output.node.type.startswith("TEX_") and output.socket.name == "Fac":
        return constant(0.5)
    return constant(STAND_INS.get("Fresnel" if output.node.type == "FRESNEL" else output.socket.name, 0))


NODES: dict[str, Callable[[Output], Value]] = MATH_NODES | {
    "TEX_COORD": coordinates_node,
    "NEW_GEOMETRY": coordinates_node,
    "UVMAP": coordinates_node,
    "ATTRIBUTE": attribute_node,
    "VERTEX_COLOR": attribute_node,
    "TEX_IMAGE": image_node,
    "TEX_CHECKER": checker_node,
    "TEX_NOISE": noise_node,
    "TEX_VORONOI": voronoi_node,
    "TEX_GRADIENT": gradient_node,
    "TEX_WAVE": wave_node,
}


def evaluate(output: Output) -> Value:
    output.tree.steps += 1
    if output.tree.steps > MOST_STEPS:
        raise InputError(f"its nodes are used more than {MOST_STEPS} times")
    return NODES.get(output.node.type, unknown_node)(output)
