"""Arithmetic on the values of a node tree. Constants are folded, and plain images stay plain where they can."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

LUMINANCE = (0.2126729, 0.7151522, 0.0721750)
FLIP_V = np.array([[1, 0, 0, 0], [0, -1, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]], float)  # Our V points down.


@dataclass(frozen=True)
class Coordinates:
    """An affine function of a texture's coordinates. `source` has the keys that choose those."""

    source: dict[str, Any]
    matrix: Any

    def transformed(self, matrix: Any) -> "Coordinates":
        return replace(self, matrix=matrix @ self.matrix)

    def keys(self) -> dict[str, Any]:
        if np.array_equal(self.matrix, np.eye(4)):
            return self.source
        x, y, z = self.matrix[:3, :3].tolist()
        return self.source | {"mapping": {"x": x, "y": y, "z": z, "translate": self.matrix[:3, 3].tolist()}}


# A constant of three numbers, a texture of scene.json, or coordinates.
Value = Any


def constant(value: Any) -> Any:
    numbers = np.array(value, float).ravel()
    return numbers[:3] if numbers.size > 2 else np.full(3, numbers[0])


def is_constant(value: Value) -> bool:
    return not isinstance(value, dict | Coordinates)


def equals(value: Value, number: float) -> bool:
    return is_constant(value) and bool(np.all(constant(value) == number))


def is_plain_image(value: Value) -> bool:
    return isinstance(value, dict) and "image" in value and not value.keys() & {"vector", "mapping", "ramp"}


def described(value: Value) -> Any:
    """Returns the value as scene.json has it."""
    if isinstance(value, Coordinates):
        return {"gradient": "position"} | value.keys()
    return value if isinstance(value, dict) else np.clip(np.nan_to_num(constant(value)), -1e9, 1e9).tolist()


def as_texture(value: Value) -> dict[str, Any]:
    """Returns a texture that has no factor."""
    texture = described(value)
    if isinstance(texture, dict) and "factor" not in texture:
        return texture
    return {"math": {"operation": "multiply", "a": texture, "b": 1}}


def as_coordinates(value: Value) -> Coordinates:
    return value if isinstance(value, Coordinates) else Coordinates({"vector": as_texture(value)}, np.eye(4))


def lookup_at(vector: Value) -> dict[str, Any]:
    """Returns the keys that make a texture take these coordinates."""
    return as_coordinates(vector).keys()


def _operands_of(texture: dict[str, Any]) -> list[Value]:
    return [each for kind in ("math", "mix") for key, each in texture.get(kind, {}).items() if key != "operation"]


def size_of(value: Value) -> int:
    """Returns the number of textures in a value's graph."""
    if is_constant(value):
        return 0
    texture = described(value)
    return 1 + sum(map(size_of, [texture.get("vector"), *_operands_of(texture)]))


def is_never_negative(value: Value) -> bool:
    """Returns True if that is plain from the value's form."""
    if is_constant(value):
        return bool(constant(value).min() >= 0)
    texture = described(value)
    if texture.keys() & {"gain", "attribute"} or not is_never_negative(texture.get("factor", 1)):
        return False
    operation = texture.get("math", {}).get("operation", "add")
    if "ramp" in texture or operation in ("absolute", "fraction", "saturate", "length", "less_than", "greater_than"):
        return True
    parts = [is_never_negative(each) for each in _operands_of(texture)[:2]]
    if operation in ("maximum", "power"):
        return operation == "power" or any(parts)
    keeps_sign = operation in ("add", "multiply", "divide", "minimum", "dot", "floor")
    return keeps_sign and all(parts) and texture.get("gradient") != "position"


def _in_color(value: Value) -> Value:
    """A graph that supplies a number reads the luminance or the alpha of its images, except in a "vector"."""

    def has_image(part: Value) -> bool:
        return isinstance(part, dict) and (
            ("channel" not in part and bool(part.keys() & {"image", "vertex_color"}))
            or any(map(has_image, _operands_of(part)))
        )

    return as_coordinates(value) if has_image(value) else value


def _safely(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        with np.errstate(all="ignore"):
            return np.nan_to_num(operation(a, b), posinf=0, neginf=0)

    return apply


FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": _safely(np.divide),
    "power": _safely(lambda a, b: np.maximum(a, 0) ** b),
    "modulo": _safely(lambda a, b: a - b * np.floor(a / b)),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "less_than": np.less,
    "greater_than": np.greater,
    "screen": lambda a, b: 1 - (1 - a) * (1 - b),
    "overlay": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "dot": np.dot,
    "absolute": lambda a, _: np.abs(a),
    "sine": lambda a, _: np.sin(a),
    "floor": lambda a, _: np.floor(a),
    "fraction": lambda a, _: a - np.floor(a),
    "saturate": lambda a, _: np.clip(a, 0, 1),
    "length": lambda a, _: np.linalg.norm(a),
}


def compute(operation: str, a: Value, b: Value = 1) -> Value:
    if is_constant(a) and is_constant(b):
        operands = (np.clip(constant(each), -1e18, 1e18).astype(np.float32) for each in (a, b))
        return constant(FOLDED[operation](*operands))  # It rounds as a graph would.
    if operation in ("add", "multiply") and is_constant(a):
        a, b = b, a
    if (operation in ("add", "subtract") and equals(b, 0)) or (operation in ("divide", "power") and equals(b, 1)):
        return a
    if operation == "multiply" and is_constant(b):
        return _scaled(a, constant(b))
    if operation in ("add", "subtract") and isinstance(a, Coordinates) and is_constant(b):
        shift = np.eye(4)
        shift[:3, 3] = constant(b) * (1 if operation == "add" else -1)
        return a.transformed(shift)
    if operation == "subtract" and equals(a, 1) and is_plain_image(b) and not b.keys() & {"gain", "factor"}:
        return b | {"gain": -1, "bias": 1}
    if operation == "multiply" and is_plain_image(a) and b == {"vertex_color": True}:
        if not a.keys() & {"channel", "gain", "vertex_color"}:
            return a | b
    elif operation in ("dot", "length"):
        a, b = _in_color(a), _in_color(b)
    return {"math": {"operation": operation, "a": described(a), "b": described(b)}}


def _scaled(value: Value, factor: Any) -> Value:
    if equals(factor, 1) or equals(factor, 0):
        return value if equals(factor, 1) else factor
    if isinstance(value, Coordinates):
        return value.transformed(np.diag([*factor, 1]))
    return value | {"factor": described(constant(value.get("factor", 1)) * factor)}


def add(a: Value, b: Value) -> Value:
    return compute("add", a, b)


def subtract(a: Value, b: Value) -> Value:
    return compute("subtract", a, b)


def multiply(a: Value, b: Value) -> Value:
    return compute("multiply", a, b)


def divide(a: Value, b: Value) -> Value:
    """Gives 0 where `b` is 0."""
    return compute("divide", a, b)


def minimum(a: Value, b: Value) -> Value:
    return compute("minimum", a, b)


def maximum(a: Value, b: Value) -> Value:
    return compute("maximum", a, b)


def less(a: Value, b: Value) -> Value:
    return compute("less_than", a, b)


def greater(a: Value, b: Value) -> Value:
    return compute("greater_than", a, b)


def dot(a: Value, b: Value) -> Value:
    return compute("dot", a, b)


def absolute(a: Value) -> Value:
    return a if is_never_negative(a) else compute("absolute", a)


def saturate(a: Value) -> Value:
    return compute("saturate", a)


def not_below_zero(a: Value) -> Value:
    return a if is_never_negative(a) else maximum(a, 0)


def where_zero(a: Value) -> Value:
    return less(absolute(a), 1e-30)


def where_nonzero(a: Value) -> Value:
    return greater(absolute(a), 0)


def sign(a: Value) -> Value:
    return subtract(greater(a, 0), less(a, 0))


def truncated(a: Value) -> Value:
    return multiply(compute("floor", absolute(a)), sign(a))


def combined(x: Value, y: Value, z: Value) -> Value:
    return add(add(multiply(x, (1, 0, 0)), multiply(y, (0, 1, 0))), multiply(z, (0, 0, 1)))


def transformed(vector: Value, rows: Any) -> Value:
    """Multiplies by a 3x3 matrix."""
    matrix = np.eye(4)
    matrix[:3, :3] = rows
    if is_constant(vector):
        return matrix[:3, :3] @ constant(vector)
    return vector if np.array_equal(matrix, np.eye(4)) else as_coordinates(vector).transformed(matrix)


def angle_of(vector: Value) -> Value:
    """Returns the angle around Z in turns, from 0 to 1. It is 0.5 along X."""
    if is_constant(vector):
        return constant(np.arctan2(vector[1] + 0.0, vector[0] + 0.0) / (2 * np.pi) + 0.5)  # Adding 0 turns -0 into 0.
    return lookup_at(vector) | {"gradient": "radial"}


def mix(first: Value, second: Value, amount: Value) -> Value:
    """Interpolates by a number, which is clamped from 0 to 1."""
    if is_constant(amount):
        amount = saturate(amount)
        if equals(amount, 0) or equals(amount, 1):
            return first if equals(amount, 0) else second
        if is_constant(first) and is_constant(second):
            return add(first, multiply(subtract(second, first), amount))
    return {"mix": {"first": described(first), "second": described(second), "amount": as_number(amount, -1e9, 1e9)}}


def lerp(first: Value, second: Value, amount: Value) -> Value:
    """Interpolates or extrapolates each channel by its own amount."""
    if is_constant(amount) and equals(amount, np.clip(amount[0], 0, 1)):
        return mix(first, second, amount)
    if size_of(first) < size_of(amount):
        return add(first, multiply(subtract(second, first), amount))
    return add(multiply(first, subtract(1, amount)), multiply(second, amount))


def through_stops(number: Value, positions: Any, colors: Any, interpolation: str = "linear") -> Value:
    """Maps a number through a ramp, whose colours may be negative."""
    rows = np.array([constant(color) for color in colors])
    if is_constant(number) and interpolation == "constant":
        return rows[max(int(np.searchsorted(positions, number[0], "right")) - 1, 0)]
    if is_constant(number):
        return constant([np.interp(number[0], positions, column) for column in rows.T])
    texture, least = as_texture(number), np.minimum(rows.min(axis=0), 0)
    if texture.keys() & {"channel", "ramp", "gain", "bias"}:
        texture = {"math": {"operation": "multiply", "a": texture, "b": 1}}
    stops = [{"position": float(x), "color": described(row)} for x, row in zip(positions, rows - least, strict=True)]
    return add(texture | {"ramp": {"stops": stops, "interpolation": interpolation}}, least)


def smoothstep(fraction: Value) -> Value:
    return multiply(compute("power", fraction, 2), subtract(3, multiply(fraction, 2)))


def channel_of(value: Value, index: int) -> Value:
    if is_plain_image(value) and "channel" not in value:
        factor = constant(value.get("factor", 1))[index]
        plain = {key: each for key, each in value.items() if key != "factor"}
        return multiply(plain | {"channel": ("red", "green", "blue")[index]}, factor)
    return compute("dot", value, np.eye(3)[index])


def luminance_of(value: Value) -> Value:
    if is_plain_image(value) and not value.keys() & {"factor", "gain"}:
        return {"channel": "luminance"} | value
    return compute("dot", value, LUMINANCE)


def as_color(value: Value, least: float = 0, most: float = 1) -> Any:
    """Returns the value for a key of a material that takes a colour within a range."""
    if is_constant(value):
        return described(np.clip(constant(value), least, most))
    texture = described(value)
    factor = constant(texture.get("factor", 1))
    return texture if least <= factor.min() and factor.max() <= most else as_texture(texture)


def as_number(value: Value, least: float = 0, most: float = 1) -> Any:
    """The same for a number. All three channels of the value must be equal."""
    color = as_color(value, least, most)
    if isinstance(color, list):
        return color[0]
    return color | {"factor": color["factor"][0]} if "factor" in color else color
