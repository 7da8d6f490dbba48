"""The nodes that compute with numbers and vectors."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from mathutils import Euler

from .tree import Output
from .values import (
    Value,
    absolute,
    add,
    angle_of,
    channel_of,
    combined,
    compute,
    constant,
    divide,
    dot,
    greater,
    is_constant,
    is_never_negative,
    less,
    maximum,
    minimum,
    multiply,
    saturate,
    sign,
    smoothstep,
    subtract,
    transformed,
    truncated,
    where_nonzero,
    where_zero,
)

SAME_OPERATIONS = {
    name.upper(): name
    for name in ("add", "subtract", "multiply", "divide", "minimum", "maximum", "absolute", "sine", "floor")
} | {"LESS_THAN": "less_than", "GREATER_THAN": "greater_than", "FRACT": "fraction", "FRACTION": "fraction"}
SAME_OPERATIONS |= {"DOT_PRODUCT": "dot", "LENGTH": "length", "SCALE": "multiply", "FLOORED_MODULO": "modulo"}


def _power(a: Value, b: Value) -> Value:
    """Cycles raises a negative number to a whole power, where our own operation gives 0."""
    if is_never_negative(a):
        return compute("power", a, b)
    parity = compute("modulo", b, 2)
    of_negative = subtract(where_zero(parity), where_zero(subtract(parity, 1)))  # The sign of the result, or 0.
    return multiply(compute("power", absolute(a), b), add(multiply(less(a, 0), subtract(of_negative, 1)), 1))


def _logarithm(a: Value) -> Value:
    """The derivative of a^x at 0, by a central difference. The step balances its error against that of rounding."""
    if is_constant(a):
        return np.log(np.where(a > 0, a, 1))
    step = 1 / 128
    return dot(compute("power", a, (step, -step, 1)), (0.5 / step, -0.5 / step, 0))


def _exponentials(a: Value, weights: tuple[float, float]) -> Value:
    """Returns a weighted sum of e^a and e^-a."""
    return dot(compute("power", math.e, multiply(a, (1, -1, 0))), (*weights, 0))


def _cosine(a: Value) -> Value:
    return compute("sine", add(a, math.pi / 2))


def _arctangent(y: Value, x: Value) -> Value:
    return multiply(subtract(angle_of(combined(x, y, 0)), 0.5), 2 * math.pi)


def _arcsine(a: Value) -> Value:
    return _arctangent(a, compute("power", subtract(1, multiply(a, a)), 0.5))


def _smooth_minimum(a: Value, b: Value, width: Value) -> Value:
    nearness = divide(maximum(subtract(width, absolute(subtract(a, b))), 0), width)
    return subtract(minimum(a, b), multiply(_power(nearness, constant(3)), divide(width, 6)))


def _negated(a: Value) -> Value:
    return multiply(a, -1)


def normalized(a: Value) -> Value:
    return divide(a, compute("length", a))


def _cross(a: Value, b: Value) -> Value:
    def rolled(vector: Value) -> Value:
        return transformed(vector, np.roll(np.eye(3), 1, axis=1))

    return rolled(subtract(multiply(a, rolled(b)), multiply(rolled(a), b)))


def _refracted(a: Value, normal: Value, eta: Value) -> Value:
    cosine = dot(a, normal)
    square = subtract(1, multiply(multiply(eta, eta), subtract(1, multiply(cosine, cosine))))
    bend = add(multiply(eta, cosine), compute("power", square, 0.5))
    return multiply(subtract(multiply(a, eta), multiply(normal, bend)), subtract(1, less(square, 0)))


OTHER_OPERATIONS: dict[str, Callable[[Value, Value, Value], Value]] = {
    "MULTIPLY_ADD": lambda a, b, c: add(multiply(a, b), c),
    "POWER": lambda a, b, c: _power(a, b),
    "LOGARITHM": lambda a, b, c: divide(_logarithm(a), _logarithm(b)),
    "SQRT": lambda a, b, c: compute("power", a, 0.5),
    "INVERSE_SQRT": lambda a, b, c: compute("power", a, -0.5),
    "EXPONENT": lambda a, b, c: compute("power", math.e, a),
    "COSINE": lambda a, b, c: _cosine(a),
    "TANGENT": lambda a, b, c: divide(compute("sine", a), _cosine(a)),
    "ARCSINE": lambda a, b, c: _arcsine(a),
    "ARCCOSINE": lambda a, b, c: subtract(math.pi / 2, _arcsine(a)),
    "ARCTANGENT": lambda a, b, c: _arctangent(a, 1),
    "ARCTAN2": lambda a, b, c: _arctangent(a, b),
    "SINH": lambda a, b, c: _exponentials(a, (0.5, -0.5)),
    "COSH": lambda a, b, c: _exponentials(a, (0.5, 0.5)),
    "TANH": lambda a, b, c: subtract(1, divide(2, add(compute("power", math.e**2, a), 1))),
    "ROUND": lambda a, b, c: compute("floor", add(a, 0.5)),
    "CEIL": lambda a, b, c: _negated(compute("floor", _negated(a))),
    "TRUNC": lambda a, b, c: truncated(a),
    "SIGN": lambda a, b, c: sign(a),
    "MODULO": lambda a, b, c: multiply(compute("modulo", absolute(a), absolute(b)), sign(a)),
    "SNAP": lambda a, b, c: multiply(compute("floor", divide(a, b)), b),
    "WRAP": lambda a, b, c: add(compute("modulo", subtract(a, c), subtract(b, c)), c),
    "PINGPONG": lambda a, b, c: absolute(subtract(compute("modulo", subtract(a, b), multiply(b, 2)), b)),
    "COMPARE": lambda a, b, c: subtract(1, greater(absolute(subtract(a, b)), maximum(c, 2**-23))),
    "SMOOTH_MIN": _smooth_minimum,
    "SMOOTH_MAX": lambda a, b, c: _negated(_smooth_minimum(_negated(a), _negated(b), c)),
    "RADIANS": lambda a, b, c: multiply(a, math.pi / 180),
    "DEGREES": lambda a, b, c: multiply(a, 180 / math.pi),
    "DISTANCE": lambda a, b, c: compute("length", subtract(a, b)),
    "NORMALIZE": lambda a, b, c: normalized(a),
    "CROSS_PRODUCT": lambda a, b, c: _cross(a, b),
    "PROJECT": lambda a, b, c: multiply(b, divide(dot(a, b), dot(b, b))),
    "REFLECT": lambda a, b, c: subtract(a, multiply(b, multiply(divide(dot(a, b), dot(b, b)), 2))),
    "REFRACT": lambda a, b, c: _refracted(a, normalized(b), c),
    "FACEFORWARD": lambda a, b, c: multiply(a, subtract(multiply(less(dot(b, c), 0), 2), 1)),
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
    return saturate(result) if getattr(output.node, "use_clamp", False) else result


def _between(value: Value, one_end: Value, other_end: Value) -> Value:
    return minimum(maximum(value, minimum(one_end, other_end)), maximum(one_end, other_end))


def clamp_node(output: Output) -> Value:
    value, low, high = (output.value(index) for index in range(3))
    return _between(value, low, high) if output.node.clamp_type == "RANGE" else minimum(maximum(value, low), high)


def map_range_node(output: Output) -> Value:
    value, start, end, low, high, steps = (output.value(index) for index in range(6))
    kind, is_number = output.node.interpolation_type, output.node.data_type == "FLOAT"
    fraction = divide(subtract(value, start), subtract(end, start))
    if kind == "STEPPED":
        fraction = divide(compute("floor", multiply(fraction, add(steps, 1))), maximum(steps, 0))
    elif kind == "SMOOTHSTEP":
        fraction = smoothstep(saturate(fraction))
    elif kind == "SMOOTHERSTEP":
        fraction = saturate(fraction)
        # This is 6x^5 - 15x^4 + 10x^3, with just two uses of x.
        square = compute("power", absolute(subtract(fraction, 1.25)), 2)
        fraction = multiply(compute("power", fraction, 3), add(multiply(square, 6), 0.625))
    result = add(multiply(fraction, subtract(high, low)), low)
    if is_number:
        result = multiply(result, where_nonzero(subtract(end, start)))
    return _between(result, low, high) if output.node.clamp and (is_number or "SMOOTH" not in kind) else result


def mapped(vector: Value, kind: str, location: Value, rotation: Any, scale: Value) -> Value:
    """Applies a Mapping node, or the Texture Mapping in a texture node's sidebar."""
    turn = np.array(Euler(rotation).to_matrix())
    if kind == "TEXTURE":
        return multiply(transformed(subtract(vector, location), turn.T), divide(1, scale))
    if kind == "NORMAL":
        return normalized(transformed(multiply(vector, divide(1, scale)), turn))
    return add(transformed(multiply(vector, scale), turn), location if kind == "POINT" else 0)


def mapping_node(output: Output) -> Value:
    vector, location, scale = map(output.value, ("Vector", "Location", "Scale"))
    return mapped(vector, output.node.vector_type, location, output.fixed("Rotation"), scale)


MATH_NODES: dict[str, Callable[[Output], Value]] = {
    "VALUE": lambda output: constant(output.socket.default_value),
    "MATH": math_node,
    "VECT_MATH": math_node,
    "MAP_RANGE": map_range_node,
    "CLAMP": clamp_node,
    "SEPXYZ": lambda output: channel_of(output.value(0), output.index),
    "COMBXYZ": lambda output: combined(*map(output.value, range(3))),
    "MAPPING": mapping_node,
}
