"""The transforms and the visibility of prims, and their animation. Matrices here act on column vectors."""

from typing import Any

import numpy as np
from context import Context
from pxr import Gf, UsdGeom


def matrix_of(usd_matrix: Any) -> Any:
    return np.array(usd_matrix, float).T


def columns_of(matrix: Any) -> list[float]:
    return list(matrix.T.ravel())


def decompose(matrix: Any) -> tuple[Any, Any, Any, bool]:
    """Returns a translation, a quaternion and a scale, and whether they lose a shear."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0) * [-1 if np.linalg.det(linear) < 0 else 1, 1, 1]
    if not np.all(np.abs(scale) > 1e-30):
        return matrix[:3, 3], [0, 0, 0, 1], scale, False
    axes = linear / scale
    rotation = Gf.Matrix3d(*axes.T.ravel()).GetOrthonormalized().ExtractRotation().GetQuat()
    is_sheared = not np.allclose(axes.T @ axes, np.eye(3), atol=1e-3)
    return matrix[:3, 3], [*rotation.imaginary, rotation.real], scale, is_sheared


def animate_node(context: Context, node: int, time_codes: list[float], matrices: list[Any]) -> None:
    *parts, shears = zip(*map(decompose, matrices), strict=True)
    if any(shears):
        context.glb.warn("the shear of an animated transform is ignored")
    for path, values in zip(("translation", "rotation", "scale"), parts, strict=True):
        context.glb.animate(f"/nodes/{node}/{path}", context.seconds(time_codes), np.array(values, float))


def set_transform(context: Context, prim: Any, node: int) -> None:
    xformable = UsdGeom.Xformable(prim)
    if not xformable:
        return
    context.glb.tables["nodes"][node]["matrix"] = columns_of(matrix_of(xformable.GetLocalTransformation(context.time)))
    if xformable.TransformMightBeTimeVarying():
        # An angle may run through whole turns between two samples, which quaternions would cut short.
        time_codes = context.with_every_frame(xformable.GetTimeSamples())
        animate_node(context, node, time_codes, [matrix_of(xformable.GetLocalTransformation(t)) for t in time_codes])


def is_ever_visible(context: Context, prim: Any) -> bool:
    imageable = UsdGeom.Imageable(prim)
    if not imageable:
        return True
    if imageable.GetPurposeAttr().Get() in (UsdGeom.Tokens.guide, UsdGeom.Tokens.proxy):
        return False
    visibility = imageable.GetVisibilityAttr()
    return bool(visibility.ValueMightBeTimeVarying() or context.get(visibility) != UsdGeom.Tokens.invisible)


def set_visibility(context: Context, prim: Any, node: int) -> None:
    visibility = prim.GetAttribute("visibility")
    if not visibility or not visibility.ValueMightBeTimeVarying():
        return
    extensions = context.glb.tables["nodes"][node].setdefault("extensions", {})
    extensions["KHR_node_visibility"] = {"visible": context.get(visibility) != UsdGeom.Tokens.invisible}
    time_codes = visibility.GetTimeSamples()
    values = np.array([visibility.Get(time) != UsdGeom.Tokens.invisible for time in time_codes], float)
    pointer = f"/nodes/{node}/extensions/KHR_node_visibility/visible"
    context.glb.animate(pointer, context.seconds(time_codes), values, "STEP")
