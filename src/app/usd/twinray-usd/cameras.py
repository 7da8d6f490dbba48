"""UsdGeomCamera, as a glTF camera."""

from typing import Any

import numpy as np
from context import Context
from glb import Item, own
from pxr import Gf, UsdGeom


def vertical_angle(lens: Any) -> float:
    return float(np.radians(lens.GetFieldOfView(Gf.Camera.FOVVertical)))


def add_camera(context: Context, prim: Any) -> int:
    """Returns its index. USD gives a lens's lengths in tenths of the stage's unit."""
    camera = UsdGeom.Camera(prim)
    lens = camera.GetCamera(context.time)
    metres = context.metres
    frustum: Item = {"znear": max(lens.clippingRange.min, 0) * metres, "zfar": lens.clippingRange.max * metres}
    shift = [
        lens.horizontalApertureOffset / lens.horizontalAperture,
        lens.verticalApertureOffset / lens.verticalAperture,
    ]
    extra: Item = {"shift": shift}
    if lens.fStop > 0 and lens.focusDistance > 0:
        extra["aperture"] = lens.focalLength / 10 * metres / lens.fStop / 2
        extra["focus_distance"] = lens.focusDistance * metres

    if lens.projection == Gf.Camera.Orthographic:
        kind = "orthographic"
        frustum |= {"xmag": lens.horizontalAperture / 20 * metres, "ymag": lens.verticalAperture / 20 * metres}
    else:
        kind = "perspective"
        frustum |= {"yfov": vertical_angle(lens), "aspectRatio": lens.aspectRatio}
    index = context.glb.add("cameras", {"type": kind, kind: frustum, "extensions": own(extra)})

    if kind == "perspective" and camera.GetFocalLengthAttr().ValueMightBeTimeVarying():
        time_codes = context.with_every_frame(camera.GetFocalLengthAttr().GetTimeSamples())
        angles = np.array([vertical_angle(camera.GetCamera(time)) for time in time_codes])
        context.glb.animate(f"/cameras/{index}/perspective/yfov", context.seconds(time_codes), angles)
    return index
