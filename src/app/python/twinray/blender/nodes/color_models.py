"""HSV and HSL in texture graphs.

A graph is a tree, so each use of a value copies it. These functions therefore use their colour as seldom as they can.
"""

import numpy as np

from .values import (
    Value,
    absolute,
    add,
    angle_of,
    compute,
    constant,
    divide,
    dot,
    is_constant,
    maximum,
    multiply,
    saturate,
    subtract,
    through_stops,
    transformed,
)

# Takes a colour to a plane in which greys are exactly at the origin, and red is along X.
CHROMA_PLANE = np.array([[1, -0.5, -0.5], [0, 1, -1], [0, 0, 0]])
HUE_STOPS = 6 * 24  # A hue is then right to 0.0001 turns.


def value_of(color: Value) -> Value:
    """Returns the largest channel, by applying max(a, b) = max(a - b, 0) + b twice."""
    if is_constant(color):
        return constant(color.max())
    for matrix in ([[1, -1, 0], [0, 1, 0], [0, 0, 1]], [[1, 1, -1], [0, 0, 1], [0, 0, 0]]):
        color = maximum(transformed(color, matrix), (0, -1e9, -1e9))
    return dot(color, (1, 1, 0))


def chroma_of(color: Value) -> Value:
    """Returns the largest channel less the smallest."""
    return dot(absolute(transformed(color, [[1, -1, 0], [0, 1, -1], [-1, 0, 1]])), 0.5)


def saturation_of(color: Value) -> Value:
    return divide(chroma_of(color), value_of(color))


def lightness_of(color: Value) -> Value:
    return subtract(value_of(color), multiply(chroma_of(color), 0.5))


def pure_color(hue: Value) -> Value:
    """Returns the colour of full saturation and value, for a hue from 0 to 1."""
    return saturate(add(multiply(absolute(subtract(multiply(hue, 6), (3, 2, 4))), (1, -1, -1)), (-1, 2, 2)))


def _table_of_hues() -> tuple[Value, Value]:
    hues = np.linspace(0.5, 1.5, HUE_STOPS + 1)  # From cyan to cyan, as the angles run.
    angles = np.array([angle_of(CHROMA_PLANE @ pure_color(constant(hue % 1)))[0] for hue in hues])
    angles[0], angles[-1] = 0, 1
    return angles, hues


_HUES = _table_of_hues()


def hue_of(color: Value) -> Value:
    # The small addition keeps rounding from turning the 0 of reds and greys into 1.
    return compute("fraction", add(through_stops(angle_of(transformed(color, CHROMA_PLANE)), *_HUES), 1e-6))


def from_hsv(pure: Value, saturation: Value, value: Value) -> Value:
    return multiply(subtract(1, multiply(subtract(1, pure), saturation)), value)


def from_hsl(pure: Value, saturation: Value, lightness: Value) -> Value:
    chroma = multiply(subtract(1, absolute(subtract(multiply(lightness, 2), 1))), saturation)
    return add(multiply(subtract(pure, 0.5), chroma), lightness)
