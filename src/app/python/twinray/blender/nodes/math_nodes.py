"""The nodes that compute a value from other values."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from .tree import Output
from .values import (
    Coordinates,
    Value,
    add,
    as_texture,
    channel_of,
    compute,
    constant,
    equals,
    is_constant,
    luminance_of,
    mix,
    multiply,
    own_keys,
    smoothstep,
    subtract,
)

SAME_OPERATIONS = {
    name.upper(): name
    for name in ("add", "subtract", "multiply", "divide", "minimum", "maximum", "absolute", "sine", "floor")
} | {"LESS_THAN": "less_than", "GREATER_THAN": "greater_than", "FRACT": "fraction", "FRACTION": "fraction"}
SAME_OPERATIONS |= {"DOT_PRODUCT": "dot", "LENGTH": "length", "SCALE": "multiply"}


def _sign(a: Value) -> Value:
    return subtract(compute("greater_than", a, 0), compute("less_than", a, 0))


def _floored_modulo(a: Value, b: Value) -> Value:
    return multiply(compute("fraction", compute("divide", a, b)), b)


def _power(a: Value, b: Value) -> Value:
    """Cycles raises a negative number to a whole power, where our own operation gives 0."""
    if not is_constant(b) or np.any(b % 1):
        return compute("power", a, b)
    size = compute("power", compute("absolute", a), b)
    return multiply(size, _sign(a)) if np.all(b % 2) else size


def _cosine(a: Value) -> Value:
    return compute("sine", add(a, math.pi / 2))


OTHER_OPERATIONS: dict[str, Callable[[Value, Value, Value], Value]] = {
    "MULTIPLY_ADD": lambda a, b, c: add(multiply(a, b), c),
    "POWER": lambda a, b, c: _power(a, b),
    "SQRT": lambda a, b, c: compute("power", a, 0.5),
    "INVERSE_SQRT": lambda a, b, c: compute("power", a, -0.5),
    "EXPONENT": lambda a, b, c: compute("power", math.e, a),
    "COSINE": lambda a, b, c: _cosine(a),
    "TANGENT": lambda a, b, c: compute("divide", compute("sine", a), _cosine(a)),
    "ROUND": lambda a, b, c: compute("floor", add(a, 0.5)),
    "CEIL": lambda a, b, c: multiply(compute("floor", multiply(a, -1)), -1),
    "TRUNC": lambda a, b, c: multiply(compute("floor", compute("absolute", a)), _sign(a)),
    "SIGN": lambda a, b, c: _sign(a),
    "MODULO": lambda a, b, c: multiply(_floored_modulo(compute("absolute", a), compute("absolute", b)), _sign(a)),
    "FLOORED_MODULO": lambda a, b, c: _floored_modulo(a, b),
    "SNAP": lambda a, b, c: multiply(compute("floor", compute("divide", a, b)), b),
    "WRAP": lambda a, b, c: add(_floored_modulo(subtract(a, c), subtract(b, c)), c),
    "PINGPONG": lambda a, b, c: compute("absolute", subtract(_floored_modulo(subtract(a, b), multiply(b, 2)), b)),
    "COMPARE": lambda a, b, c: subtract(1, compute("greater_than", compute("absolute", subtract(a, b)), c)),
    "RADIANS": lambda a, b, c: multiply(a, math.pi / 180),
    "DEGREES": lambda a, b, c: multiply(a, 180 / math.pi),
    "DISTANCE": lambda a, b, c: compute("length", subtract(a, b)),
    "NORMALIZE": lambda a, b, c: compute("divide", a, compute("length", a)),
}


def math_node(output: Output) -> Value:
    operation = output.node.operation
    a, b, c = (output.value(index, fallback=1) for index in range(3))
    if operation in SAME_OPERATIONS:
        result = compute(SAME_OPERATIONS[operation], a, b)
    elif operation in OTHER_OPERATIONS:
        result = OTHER_OPERATIONS[operation](a, b, c)
    else:
        output.warn(f"has the operation {operation}, which is left out")
        result = a
    return compute("saturate", result) if getattr(output.node, "use_clamp", False) else result


BLENDS: dict[str, Callable[[Value, Value], Value]] = {
    "MIX": lambda a, b: b,
    "ADD": add,
    "SUBTRACT": subtract,
    "MULTIPLY": multiply,
    "DIVIDE": lambda a, b: compute("divide", a, b),
    "DARKEN": lambda a, b: compute("minimum", a, b),
    "LIGHTEN": lambda a, b: compute("maximum", a, b),
    "SCREEN": lambda a, b: compute("screen", a, b),
    "OVERLAY": lambda a, b: compute("overlay", a, b),
    "DIFFERENCE": lambda a, b: compute("absolute", subtract(a, b)),
    "EXCLUSION": lambda a, b: subtract(add(a, b), multiply(multiply(a, b), 2)),
    "LINEAR_LIGHT": lambda a, b: add(a, subtract(multiply(b, 2), 1)),
    "SOFT_LIGHT": lambda a, b: multiply(a, add(multiply(subtract(1, a), b), compute("screen", a, b))),
}


def mix_node(output: Output) -> Value:
    node = output.node
    amount, a, b = (output.value(index) for index in range(3))
    is_color = getattr(node, "data_type", "RGBA") == "RGBA"
    blend = node.blend_type if is_color else "MIX"
    if blend not in BLENDS:
        output.warn(f"has the blend mode {blend}, which is left out")
        return a
    if getattr(node, "clamp_factor", True):
        amount = compute("saturate", amount)
    if blend == "MULTIPLY":
        result = multiply(a, mix(1, b, amount))
    else:
        result = add(a, multiply(b, amount)) if blend == "ADD" else mix(a, BLENDS[blend](a, b), amount)
    clamps = getattr(node, "use_clamp", False) or (is_color and getattr(node, "clamp_result", False))
    return compute("saturate", result) if clamps else result


def _through_stops(value: Value, stops: list[tuple[float, Any]], interpolation: str = "linear") -> Value:
    listed = [{"position": position, "color": np.maximum(constant(color), 0).tolist()} for position, color in stops]
    return own_keys(value) | {"ramp": {"stops": listed, "interpolation": interpolation}}


def ramp_node(output: Output) -> Value:
    ramp, value = output.node.color_ramp, output.value("Fac")
    part = slice(3, 4) if output.socket.name == "Alpha" else slice(0, 3)
    if is_constant(value):
        return constant(ramp.evaluate(float(np.clip(value[0], 0, 1)))[part])
    interpolation = {"LINEAR": "linear", "CONSTANT": "constant", "EASE": "smooth"}.get(ramp.interpolation)
    if interpolation and ramp.color_mode == "RGB":
        return _through_stops(value, [(stop.position, stop.color[part]) for stop in ramp.elements], interpolation)
    return _through_stops(value, [(step / 31, ramp.evaluate(step / 31)[part]) for step in range(32)])


def curves_node(output: Output) -> Value:
    """RGB Curves and Float Curve, from 0 to 1."""
    mapping, value = output.node.mapping, output.value(1)
    mapping.initialize()
    curves = list(mapping.curves)

    def mapped(channel: int, position: float) -> float:
        if len(curves) > 1:
            position = mapping.evaluate(curves[3], position)
        return float(mapping.evaluate(curves[channel], position))

    result = constant(0)
    for channel in range(min(len(curves), 3)):
        mask = np.eye(3)[channel] if len(curves) > 1 else np.ones(3)
        if is_constant(value):
            part = mask * mapped(channel, value[channel])
        else:
            stops = [(step / 31, mask * mapped(channel, step / 31)) for step in range(32)]
            part = _through_stops(channel_of(value, channel), stops)
        result = add(result, part)
    return mix(value, result, output.value(0))


def map_range_node(output: Output) -> Value:
    value, start, end, low, high = (output.value(index) for index in range(5))
    kind = output.node.interpolation_type
    fraction = compute("divide", subtract(value, start), subtract(end, start))
    if kind == "STEPPED":
        steps = output.value("Steps")
        fraction = compute("divide", compute("floor", multiply(fraction, add(steps, 1))), steps)
    if output.node.clamp or kind.startswith("SMOOTH"):
        fraction = compute("saturate", fraction)
    if kind.startswith("SMOOTH"):
        fraction = smoothstep(fraction)
    return add(multiply(fraction, subtract(high, low)), low)


def hue_saturation_node(output: Output) -> Value:
    color, saturation = output.value("Color"), output.value("Saturation")
    result = color
    if not equals(saturation, 1):
        red, green, blue = (channel_of(color, index) for index in range(3))
        grey = compute("maximum", compute("maximum", red, green), blue)
        # A mix would stop at a saturation of 1.
        result = compute("maximum", add(multiply(subtract(color, grey), saturation), grey), 0)
    if not equals(output.value("Hue"), 0.5):
        output.warn("changes the hue, which is left out")
    return mix(color, multiply(result, output.value("Value")), output.value("Fac"))


def contrast_node(output: Output) -> Value:
    contrast = output.value("Contrast")
    offset = subtract(output.value("Bright"), multiply(contrast, 0.5))
    return compute("maximum", add(multiply(output.value("Color"), add(contrast, 1)), offset), 0)


def _check_rgb(output: Output) -> None:
    if getattr(output.node, "mode", "RGB") != "RGB":
        output.warn(f"works in {output.node.mode}, but is taken as RGB")


def separate_node(output: Output) -> Value:
    _check_rgb(output)
    return channel_of(output.value(0), list(output.node.outputs).index(output.socket))


def combine_node(output: Output) -> Value:
    _check_rgb(output)
    x, y, z = (multiply(output.value(index), np.eye(3)[index]) for index in range(3))
    return add(add(x, y), z)


def matrix_of_mapping(kind: str, location: Any, rotation: Any, scale: Any) -> Any:
    matrix = Matrix.LocRotScale(location if kind in ("POINT", "TEXTURE") else None, Euler(rotation), scale)
    if kind == "TEXTURE":
        return np.array(matrix.inverted_safe())
    return np.array(matrix.inverted_safe().transposed().to_3x3().to_4x4() if kind == "NORMAL" else matrix)


def mapping_matrix(output: Output) -> Any:
    return matrix_of_mapping(output.node.vector_type, *map(output.fixed, ("Location", "Rotation", "Scale")))


def mapping_node(output: Output) -> Value:
    vector, matrix = output.value("Vector"), mapping_matrix(output)
    if is_constant(vector):
        return (matrix @ [*vector, 1])[:3]
    if isinstance(vector, Coordinates):
        return vector.transformed(matrix)
    return Coordinates({"vector": as_texture(vector)}, matrix)


def blackbody_node(output: Output) -> Value:
    """Follows Planck's law under the fits of Wyman, Sloan and Shirley (2013) to the CIE's observer."""
    nanometres = np.arange(380.0, 781, 5)

    def lobe(middle: float, below: float, above: float) -> Any:
        return np.exp(-0.5 * ((nanometres - middle) / np.where(nanometres < middle, below, above)) ** 2)

    observer = [
        1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
    ]
    kelvins = max(output.number("Temperature"), 800)
    xyz = np.array(observer) @ (nanometres**-5 / np.expm1(1.4388e7 / (nanometres * kelvins)))
    to_rec709 = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
    return np.maximum(to_rec709 @ xyz / xyz[1], 0)


MATH_NODES: dict[str, Callable[[Output], Value]] = {
    "VALUE": lambda output: constant(output.socket.default_value),
    "RGB": lambda output: constant(output.socket.default_value),
    "MATH": math_node,
    "VECT_MATH": math_node,
    "MIX": mix_node,
    "MIX_RGB": mix_node,
    "VALTORGB": ramp_node,
    "CURVE_RGB": curves_node,
    "CURVE_FLOAT": curves_node,
    "MAP_RANGE": map_range_node,
    "CLAMP": lambda output: compute("minimum", compute("maximum", output.value(0), output.value(1)), output.value(2)),
    "INVERT": lambda output: mix(color := output.value("Color"), subtract(1, color), output.value("Fac")),
    "GAMMA": lambda output: compute("power", output.value("Color"), output.value("Gamma")),
    "BRIGHTCONTRAST": contrast_node,
    "HUE_SAT": hue_saturation_node,
    "RGBTOBW": lambda output: luminance_of(output.value(0)),
    "SEPXYZ": separate_node,
    "SEPRGB": separate_node,
    "SEPARATE_COLOR": separate_node,
    "COMBXYZ": combine_node,
    "COMBRGB": combine_node,
    "COMBINE_COLOR": combine_node,
    "MAPPING": mapping_node,
    "BLACKBODY": blackbody_node,
}
