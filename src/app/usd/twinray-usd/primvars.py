"""Reading primvars."""

from typing import Any

import numpy as np
from context import Context
from pxr import UsdGeom


def find_primvar(context: Context, prim: Any, name: str, time: Any = None) -> tuple[Any, str] | None:
    """Returns a primvar's values, with a row for each, and its interpolation."""
    primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
    values = primvar.ComputeFlattened(context.time if time is None else time) if primvar else None
    if values is None or not np.size(values):
        return None
    rows = len(values) if primvar.GetTypeName().isArray and np.ndim(values) else 1
    return np.array(values, np.float32).reshape(rows, -1), primvar.GetInterpolation()


def display_color_and_opacity(context: Context, prim: Any) -> tuple[Any, float]:
    """Returns the display colour, or None if it varies over the shape, and the mean display opacity."""
    colors, _ = find_primvar(context, prim, "displayColor") or (np.full((1, 3), 0.5), "")
    opacities, _ = find_primvar(context, prim, "displayOpacity") or (np.ones(1), "")
    return None if np.ptp(colors, axis=0).any() else colors[0], float(opacities.mean())
