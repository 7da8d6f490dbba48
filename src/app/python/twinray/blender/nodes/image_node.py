"""The Image Texture node."""

import math
from typing import Any

import numpy as np

from ... import Texture
from ..images import has_known_colors
from .input_nodes import object_normal, uv_map, vector_of
from .tree import Output
from .values import (
    FLIP_V,
    Value,
    absolute,
    add,
    as_coordinates,
    channel_of,
    compute,
    constant,
    divide,
    dot,
    greater,
    less,
    maximum,
    minimum,
    mix,
    multiply,
    saturate,
    subtract,
    transformed,
)

WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror"}


def _image_coordinates(vector: Value) -> dict[str, Any]:
    """Keeps to the keys of a plain image wherever those can hold the transform, as such images render faster."""
    place = as_coordinates(vector).transformed(FLIP_V)
    u, v = place.matrix[:2, 0], place.matrix[:2, 1]
    if "uv_set" not in place.source or abs(u @ v) >= 1e-6 * np.linalg.norm(u) * np.linalg.norm(v):
        return dict(place.keys())
    mirroring = -1 if u[0] * v[1] < u[1] * v[0] else 1
    return dict(place.source) | {
        "scale": [float(np.linalg.norm(u)), float(np.linalg.norm(v)) * mirroring],
        "rotate": 0 - math.degrees(math.atan2(u[1], u[0])),
        "offset": place.matrix[:2, 3].tolist(),
    }


def _coverage(texture: dict[str, Any], vector: Value) -> Value:
    """Returns 1 within an image and 0 outside. Filtering blends the two over the width of a texel."""
    margin, image = subtract(0.5, absolute(subtract(vector, 0.5))), texture["image"]
    if "filter" in texture or not isinstance(image, Texture):
        return greater(dot(greater(margin, 0), (1, 1, 0)), 1.5)
    parts = saturate(add(multiply(margin, (image.width, image.height, 0)), 0.5))
    return multiply(channel_of(parts, 0), channel_of(parts, 1))


def _looked_up(output: Output, texture: dict[str, Any], vector: Value) -> Value:
    value = placed = texture | _image_coordinates(vector)
    if output.socket.name == "Color":
        value = _with_alpha_of_cycles(output, placed)
        if negative_part := output.tree.images.negative_parts.get(texture["image"]):
            value = subtract(value, _with_alpha_of_cycles(output, placed | {"image": negative_part}))
    return multiply(value, _coverage(texture, vector)) if output.node.extension == "CLIP" else value


def _from_srgb(encoded: Value) -> Value:
    knee = 0.04045
    curve = compute("power", divide(add(maximum(encoded, knee), 0.055), 1.055), 2.4)
    return add(curve, divide(minimum(subtract(encoded, knee), 0), 12.92))


def _with_alpha_of_cycles(output: Output, color: dict[str, Any]) -> Value:
    """Cycles gives a colour that is multiplied by its alpha, unless the node's Alpha is in use too."""
    image, wants_straight = output.node.image, output.node.outputs["Alpha"].is_linked
    if image.colorspace_settings.is_data or image.alpha_mode not in ("STRAIGHT", "PREMUL"):
        return color
    is_painted = image.source == "GENERATED" or image.is_dirty
    is_straight = not image.is_float if is_painted else image.alpha_mode == "STRAIGHT"
    if is_straight == wants_straight or not output.tree.images.has_transparency(image, color["image"]):
        return color
    alpha = color | {"channel": "alpha"}
    if wants_straight:
        return divide(color, alpha)
    if color["encoding"] == "srgb":  # Cycles multiplies before it decodes.
        return _from_srgb(multiply(color | {"encoding": "linear"}, alpha))
    return multiply(color, alpha)


def _on_a_box(output: Output, texture: dict[str, Any], vector: Value) -> Value:
    """Projects the image along the axis of the object that is nearest to the normal."""
    normal, blend = object_normal(output), output.node.projection_blend
    if blend > 0:
        output.warn("blends the sides of its box by other weights where three of them meet")

    def side(axis: int, across: int, up: int, mirrored_at: float) -> Value:
        flat = transformed(vector, [np.eye(3)[across], np.eye(3)[up], np.zeros(3)])
        is_mirrored = greater(multiply(channel_of(normal, axis), mirrored_at), 0)
        return _looked_up(output, texture, mix(flat, add(multiply(flat, (-1, 1, 1)), (1, 0, 0)), is_mirrored))

    def share(part: Value, other: Value) -> Value:
        if blend == 0:
            return less(other, part)
        return add(divide(subtract(divide(part, add(part, other)), 0.5), blend), 0.5)

    x, y, z = (absolute(channel_of(normal, axis)) for axis in range(3))
    return mix(mix(side(0, 1, 2, -1), side(1, 0, 2, 1), share(y, x)), side(2, 1, 0, 1), share(z, maximum(x, y)))


def image_node(output: Output) -> Value:
    node = output.node
    source = output.tree.images.source_of(node.image, node.image_user) if node.image else None
    is_alpha = output.socket.name == "Alpha"
    if source is None:
        output.warn("has no image that can be read")
        return constant(1 if is_alpha else (1, 0, 1))  # Cycles' pink.
    if is_alpha and node.image.alpha_mode == "NONE" and node.extension != "CLIP":
        return constant(1)
    if not is_alpha and not has_known_colors(node.image):
        output.warn(f'has the colour space "{node.image.colorspace_settings.name}", but is read as {source[1]}')
    if node.image.alpha_mode == "PREMUL" and source[1] == "srgb":
        output.warn("has premultiplied alpha, but is read as straight")
    if node.interpolation not in ("Linear", "Closest"):
        output.warn(f"has the interpolation {node.interpolation}, but is filtered linearly")

    texture = {"image": source[0], "encoding": source[1], "wrap": WRAPS.get(node.extension, "clamp")}
    texture |= {"filter": "nearest"} if node.interpolation == "Closest" else {}
    texture |= {"channel": "alpha"} if is_alpha else {}
    if node.projection not in ("FLAT", "BOX"):
        output.warn(f"has the projection {node.projection}, but is projected flat")
    return (_on_a_box if node.projection == "BOX" else _looked_up)(output, texture, vector_of(output, uv_map))
