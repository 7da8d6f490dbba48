"""The nodes that look a value up in a table: ramps, curves and the colours of a black body."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .tree import Output
from .values import (
    Value,
    add,
    channel_of,
    constant,
    is_constant,
    lerp,
    maximum,
    minimum,
    multiply,
    subtract,
    through_stops,
)

STEPS = 256 if bpy.app.version >= (4, 0) else 255  # Cycles samples a ramp or a curve in this many even steps.
MOST_STOPS = 256
TOLERANCE = 4e-4  # A tenth of a step of 8 bits.


def _through_table(value: Value, positions: Any, rows: Any) -> Value:
    """Interpolates a table, with only as many of its rows as the tolerance needs, since a ramp's stops take time."""
    if is_constant(value):
        return through_stops(value, positions, rows)
    kept = [0, len(rows) - 1]
    while len(kept) < MOST_STOPS:
        lines = np.column_stack([np.interp(positions, positions[kept], column[kept]) for column in rows.T])
        errors = np.abs(lines - rows).max(axis=1)
        if errors.max() <= TOLERANCE:
            break
        kept = sorted([*kept, int(errors.argmax())])
    return through_stops(value, positions[kept], rows[kept])


def ramp_node(output: Output) -> Value:
    ramp, value = output.node.color_ramp, output.value("Fac")
    part = slice(3, 4) if output.socket.name == "Alpha" else slice(0, 3)
    positions = np.linspace(0, 1, STEPS + 1)
    rows = np.array([ramp.evaluate(position)[part] for position in positions])
    if ramp.interpolation != "CONSTANT":
        return _through_table(value, positions, rows)
    changes = np.flatnonzero(np.diff(rows, axis=0, prepend=np.inf).any(axis=1))[:MOST_STOPS]
    return through_stops(value, positions[changes], rows[changes], "constant")


def curves_node(output: Output) -> Value:
    """RGB Curves, Vector Curves and Float Curve."""
    mapping, value = output.node.mapping, output.value(1)
    mapping.initialize()
    curves = list(mapping.curves)
    start, end = min(each.points[0].location[0] for each in curves), max(each.points[-1].location[0] for each in curves)
    positions = np.linspace(start, end, STEPS + 1)
    inputs = [mapping.evaluate(curves[3], x) for x in positions] if len(curves) == 4 else positions
    rows = np.array([[mapping.evaluate(curve, x) for curve in curves[:3]] for x in inputs])

    if len(curves) == 1:
        result = _through_table(value, positions, rows)
    else:
        result = constant(0)
        for channel, mask in enumerate(np.eye(3)):
            result = add(result, _through_table(channel_of(value, channel), positions, rows * mask))
    if mapping.extend == "EXTRAPOLATED" and end > start:
        first_slope, last_slope = np.diff(rows, axis=0)[[0, -1]] * STEPS / (end - start)
        result = add(result, multiply(minimum(subtract(value, start), 0), first_slope))
        result = add(result, multiply(maximum(subtract(value, end), 0), last_slope))
    return lerp(value, result, output.value(0))


def blackbody_node(output: Output) -> Value:
    """Follows Krystek's fit (1985) to the Planckian locus, in the CIE's chromaticities of 1960."""
    kelvins = np.geomspace(800, 12000, STEPS)  # Cycles' colours stay the same beyond these.
    u = np.polyval([1.28641212e-7, 1.54118254e-4, 0.860117757], kelvins)
    u /= np.polyval([7.08145163e-7, 8.42420235e-4, 1], kelvins)
    v = np.polyval([4.20481691e-8, 4.22806245e-5, 0.317398726], kelvins)
    v /= np.polyval([1.61456053e-7, -2.89741816e-5, 1], kelvins)
    xyz = np.array([3 * u, 2 * v, 4 - u - 10 * v]) / (2 * v)
    to_rec709 = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
    return _through_table(output.value("Temperature"), kelvins, np.maximum(to_rec709 @ xyz, 0).T)


TABLE_NODES: dict[str, Callable[[Output], Value]] = {
    "VALTORGB": ramp_node,
    "CURVE_RGB": curves_node,
    "CURVE_VEC": curves_node,
    "CURVE_FLOAT": curves_node,
    "BLACKBODY": blackbody_node,
}
