"""Arithmetic on the values of a node tree. Constants are folded, and plain images stay plain where they can."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

LUMINANCE = (0.2126, 0.7152, 0.0722)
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


def own_keys(value: Value) -> dict[str, Any]:
    """Returns a texture to which "channel" or "ramp" can be added, to act on its whole value."""
    texture = as_texture(value)
    is_taken = texture.keys() & {"channel", "ramp", "gain", "bias"}
    return {"math": {"operation": "multiply", "a": texture, "b": 1}} if is_taken else texture


def lookup_at(vector: Value) -> dict[str, Any]:
    """Returns the keys that make a texture take these coordinates."""
    return vector.keys() if isinstance(vector, Coordinates) else {"vector": as_texture(vector)}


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
    "power": _safely(np.power),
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
        return constant(FOLDED[operation](constant(a), constant(b)))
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
    if operation == "multiply" and is_plain_image(a) and b == {"vertex_color": True} and "channel" not in a:
        return a | b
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


def mix(first: Value, second: Value, amount: Value) -> Value:
    if equals(amount, 0) or equals(amount, 1):
        return first if equals(amount, 0) else second
    if is_constant(first) and is_constant(second) and is_constant(amount):
        return constant(first) + (constant(second) - constant(first)) * constant(amount)
    return {"mix": {"first": described(first), "second": described(second), "amount": as_number(amount, -1e9, 1e9)}}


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
