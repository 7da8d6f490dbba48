"""USD's implicit shapes, curves and points, as shapes of scene.json."""

from typing import Any

import numpy as np
from context import Context
from glb import Item, RefusalError
from primvars import find_primvar

SHAPES = ("Sphere", "Cube", "Plane", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1", "BasisCurves", "Points")

# These turn our shapes, whose axis is Y, onto each of USD's.
AXES = {"X": [0, 0, -(0.5**0.5), 0.5**0.5], "Y": [0, 0, 0, 1], "Z": [0.5**0.5, 0, 0, 0.5**0.5]}

# The weights of four control points for 1, t, t^2 and t^3, and the step from one segment to the next.
CUBICS = {
    "bezier": ([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], 3),
    "catmullRom": (np.divide([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]], 2), 1),
}
PIECES_PER_SEGMENT = 6


def cone(bottom: float, top: float, height: float) -> Item:
    segments = 64
    angles = np.arange(segments) * 2 * np.pi / segments
    ring = np.stack([np.sin(angles), np.zeros(segments), np.cos(angles)], axis=1)
    up = np.array([0, 1, 0])
    rims = [ring * bottom - up * height / 2, ring * top + up * height / 2]
    side_normals = ring * height + up * (bottom - top)
    faces = [[i, (i + 1) % segments, (i + 1) % segments + segments, i + segments] for i in range(segments)]
    faces.append(list(reversed(range(2 * segments, 3 * segments))))
    if top > 0:
        faces.append(list(range(3 * segments, 4 * segments)))
    else:
        faces[:segments] = [face[:3] for face in faces[:segments]]
    normals = np.vstack([side_normals, side_normals, np.tile(-up, (segments, 1)), np.tile(up, (segments, 1))])
    return {"type": "mesh", "positions": np.vstack(rims * 2), "normals": normals, "indices": faces}


def strand_of(rows: Any, kind: str, basis: str, wrap: str) -> Any:
    """Returns the control points of one strand for a linear or B-spline shape. A row is a point with its values."""
    if kind == "linear":
        return np.vstack([rows, rows[:1]]) if wrap == "periodic" else rows
    if wrap == "periodic":
        rows = np.vstack([rows, rows[: 1 if basis == "bezier" else 3]])
    elif wrap == "pinned" and basis != "bezier" and len(rows) > 1:
        rows = np.vstack([2 * rows[0] - rows[1], rows, 2 * rows[-1] - rows[-2]])
    if len(rows) < 4:
        return rows[:0]
    if basis not in CUBICS:
        return rows
    matrix, step = CUBICS[basis]
    weights = np.vander(np.linspace(0, 1, PIECES_PER_SEGMENT + 1), 4, increasing=True) @ np.array(matrix)
    segments = [weights @ rows[first : first + 4] for first in range(0, len(rows) - 3, step)]
    return np.vstack([segments[0][:1], *(segment[1:] for segment in segments)])


def curves(context: Context, prim: Any, has_colors: bool) -> Item | None:
    def get(name: str, fallback: Any) -> Any:
        return context.get(prim.GetAttribute(name), fallback)

    points = np.array(get("points", []), float).reshape(-1, 3)
    is_points = prim.GetTypeName() == "Points"
    counts = np.ones(len(points), int) if is_points else np.array(get("curveVertexCounts", []), int)
    if counts.sum() != len(points) or np.any(counts < 0):
        raise RefusalError(f"{prim.GetPath()}: curveVertexCounts does not add up to the {len(points)} points")
    if not len(points):
        return None
    if prim.GetAttribute("points").ValueMightBeTimeVarying():
        context.glb.warn("animated curves and points keep their first shape")

    def at_points(values: Any) -> Any:
        if len(values) == len(counts):
            return np.repeat(values, counts, axis=0)
        return values if len(values) == len(points) else np.tile(values.mean(axis=0), (len(points), 1))

    widths, _ = find_primvar(context, prim, "widths") or (np.array(get("widths", None) or [1.0])[:, None], "")
    colors = find_primvar(context, prim, "displayColor") if has_colors else None
    rows = np.hstack([points, at_points(widths) / 2, *([at_points(colors[0])] if colors else [])])
    kind, basis = get("type", "linear"), get("basis", "")
    if not is_points:
        strands = [strand_of(part, kind, basis, get("wrap", "")) for part in np.split(rows, np.cumsum(counts)[:-1])]
        rows, counts = np.vstack(strands), np.array([len(strand) for strand in strands if len(strand)])
    if not len(rows):
        return None
    shape = {"type": "curves", "points": rows[:, :3], "radii": np.maximum(rows[:, 3], 0), "counts": counts}
    shape["basis"] = "bspline" if kind != "linear" and basis not in CUBICS else "linear"
    return shape | ({"colors": np.pad(rows[:, 4:7], ((0, 0), (0, 1)), constant_values=1)} if colors else {})


def shape_of(context: Context, prim: Any, has_colors: bool) -> tuple[Item | None, list[float]]:
    """Returns the shape of a prim whose type is among SHAPES, and the quaternion that turns it into place."""

    def get(name: str, fallback: Any = None) -> Any:
        return context.get(prim.GetAttribute(name), fallback)

    kind = prim.GetTypeName().removesuffix("_1")
    bottom, height = get("radiusBottom", get("radius")), get("height")
    top = 0 if kind == "Cone" else get("radiusTop", bottom)
    shape: Item | None
    if kind == "Sphere":
        shape = {"type": "sphere", "radius": bottom}
    elif kind == "Cube":
        shape = {"type": "box", "size": get("size")}
    elif kind == "Plane":
        shape = {"type": "quad", "size": [get("width"), get("length")][:: -1 if get("axis") == "X" else 1]}
    elif kind == "Capsule":
        shape = {"type": "curves", "points": [[0, -height / 2, 0], [0, height / 2, 0]], "radii": [bottom, top]}
    elif kind == "Cylinder" and bottom == top:
        shape = {"type": "cylinder", "radius": bottom, "height": height}
    elif kind in ("Cylinder", "Cone"):
        shape = cone(bottom, top, height)
    else:
        shape = curves(context, prim, has_colors)
    return shape, AXES[get("axis", "Y")]
