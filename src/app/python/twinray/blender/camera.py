"""Blender's cameras and 3D views, as cameras of scene.json."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mathutils import Vector

from .. import InputError
from .settings import of_cycles


@dataclass(frozen=True)
class View:
    camera: dict[str, Any]
    width: int
    height: int


def _camera_of(to_world: Any, projection: Any, aspect: float, near: float, far: float) -> dict[str, Any]:
    """`projection` is an OpenGL projection matrix, and `aspect` the image's width over its height in pixels."""
    position, axes = to_world.translation, to_world.to_3x3().normalized()
    is_orthographic = projection[3][3] == 1
    if near < 0:  # An orthographic view also shows what is behind it.
        position, near, far = position - axes.col[2] * near, 0, far - near
    # A target as far away as the origin keeps the direction accurate in floats.
    camera = {
        "position": position[:],
        "look_at": (position - axes.col[2] * max(position.length, 1))[:],
        "up": axes.col[1][:],
        "near_plane": near,
        "far_plane": min(far, 1e9),
    }
    if axes.is_negative:
        camera["mirrored"] = True
    pixel_aspect = projection[1][1] / projection[0][0] / aspect
    if abs(pixel_aspect - 1) > 1e-5:
        camera["pixel_aspect"] = pixel_aspect
    if is_orthographic:
        shift = [-projection[0][3] / 2, -projection[1][3] / 2]
        return camera | {"projection": "orthographic", "size": 2 / projection[1][1], "shift": shift}
    shift = [projection[0][2] / 2, projection[1][2] / 2]
    return camera | {"fov": math.degrees(2 * math.atan(1 / projection[1][1])), "shift": shift}


def _depth_of_field(camera: Any) -> dict[str, Any]:
    dof = camera.data.dof
    if not dof.use_dof or camera.data.type != "PERSP":
        return {}
    distance = dof.focus_distance
    if dof.focus_object:
        offset = dof.focus_object.matrix_world.translation - camera.matrix_world.translation
        distance = abs(offset.dot(Vector(camera.matrix_world.col[2][:3]).normalized()))
    return {"aperture": camera.data.lens / 2000 / max(dof.aperture_fstop, 1e-5), "focus_distance": max(distance, 1e-5)}


def _panorama(data: Any, warn: Callable[[str], None]) -> dict[str, Any]:
    def setting(name: str, fallback: Any) -> Any:
        return getattr(data, name, of_cycles(data, name, fallback))

    kind = setting("panorama_type", "")
    if kind not in ("EQUIRECTANGULAR", "FISHEYE_EQUIDISTANT"):
        warn(f'the camera "{data.name}": the panorama {kind} is drawn as an equidistant fisheye')
    if kind == "EQUIRECTANGULAR":
        whole = {
            "longitude_min": -math.pi,
            "longitude_max": math.pi,
            "latitude_min": -math.pi / 2,
            "latitude_max": math.pi / 2,
        }
        if any(abs(setting(name, limit) - limit) > 1e-4 for name, limit in whole.items()):
            warn(f'the camera "{data.name}" shows the whole sphere, and not only its range of latitude and longitude')
        return {"projection": "equirectangular", "shift": [0, 0]}
    return {"projection": "fisheye", "fov": min(math.degrees(setting("fisheye_fov", math.pi)), 360), "shift": [0, 0]}


def final_view(depsgraph: Any, warn: Callable[[str], None], engine: Any = None) -> View:
    """The render engine knows which camera and which eye it is rendering."""
    scene = depsgraph.scene_eval
    camera = (engine and engine.camera_override) or scene.camera
    if camera is None or camera.type != "CAMERA":
        raise InputError("the scene has no camera")
    camera = camera.evaluated_get(depsgraph)
    render, data = scene.render, camera.data
    width, height = (
        max(side * render.resolution_percentage // 100, 1) for side in (render.resolution_x, render.resolution_y)
    )
    projection = camera.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y
    )
    to_world = camera.matrix_world
    if engine and render.use_multiview:
        to_world = engine.camera_model_matrix(camera)
        across, down = width * render.pixel_aspect_x, height * render.pixel_aspect_y
        unit = {"HORIZONTAL": across, "VERTICAL": down}.get(data.sensor_fit, max(across, down))
        projection[0][2] += 2 * (engine.camera_shift_x(camera) - data.shift_x) * unit / across
    result = _camera_of(to_world, projection, width / height, data.clip_start, data.clip_end)
    return View(result | (_panorama(data, warn) if data.type == "PANO" else _depth_of_field(camera)), width, height)


def viewport_view(context: Any) -> View:
    region, view = context.region, context.region_data
    camera: Any = context.space_data.camera if view.view_perspective == "CAMERA" else None
    has_lens = camera is not None and camera.type == "CAMERA"
    clipping = camera.data if has_lens else context.space_data
    near, far = clipping.clip_start, clipping.clip_end
    if view.view_perspective == "ORTHO":
        near, far = -far / 2, far / 2
    result = _camera_of(view.view_matrix.inverted(), view.window_matrix, region.width / region.height, near, far)
    return View(result | (_depth_of_field(camera) if has_lens else {}), region.width, region.height)
