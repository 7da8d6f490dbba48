"""Blender's lamps, with Cycles' units."""

import functools
import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .. import Texture
from .images import Images
from .nodes.evaluation import evaluate
from .nodes.tree import Tree, output_of
from .settings import of_cycles

AHEAD = [0, 0, -1]


def _color_of(light: Any, images: Images, warn: Callable[[str], None]) -> Any:
    color = np.array(light.color) * light.energy * 2 ** getattr(light, "exposure", 0)
    if getattr(light, "use_temperature", False):
        color *= light.temperature_color
    output = output_of(Tree(f'the lamp "{light.name}"', images, warn, evaluate), light)
    if source := output.source("Surface") if output else None:
        if source.node.type == "EMISSION":
            color *= source.fixed("Color") * source.number("Strength")
        else:
            source.warn()
    if color.min() < 0:
        warn(f'the lamp "{light.name}" is negative, and gives no light')
    return np.maximum(color, 0)


def _area(light: Any, color: Any) -> dict[str, Any]:
    has_two_sides = light.shape in ("RECTANGLE", "ELLIPSE")
    result = {
        "type": "area",
        "shape": "disk" if light.shape in ("DISK", "ELLIPSE") else "rectangle",
        "size": [max(light.size, 1e-6), max(light.size_y if has_two_sides else light.size, 1e-6)],
        "direction": AHEAD,
        "spread": min(max(math.degrees(light.spread), 1), 180),
    }
    if not getattr(light, "normalize", True):
        return result | {"radiance": (color / math.pi).tolist()}
    # Before 4.0, Cycles divided an area lamp's power by 4 in place of pi.
    return result | {"power": (color * (1 if bpy.app.version >= (4, 0) else math.pi / 4)).tolist()}


@functools.lru_cache(maxsize=256)
def _cosines_within(half_angle: float) -> Texture:
    """Before 4.0, Cycles dimmed a spot by the cosine to its axis."""
    x, y = np.meshgrid(*[(np.arange(128) - 63.5) / 64 * math.tan(half_angle)] * 2)
    return Texture(np.float32(1 / np.sqrt(1 + x * x + y * y)))


def _point_or_spot(light: Any, color: Any) -> dict[str, Any]:
    radius = light.shadow_soft_size
    area = 1 if getattr(light, "normalize", True) or radius == 0 else 4 * math.pi * radius**2
    result = {"type": "point", "intensity": (color * area / (4 * math.pi)).tolist(), "radius": radius}
    # Before 4.0 every lamp had a soft falloff, and in 4.0 none had.
    result["soft_falloff"] = getattr(light, "use_soft_falloff", bpy.app.version < (4, 0))
    if light.type != "SPOT":
        return result
    # Cycles' blend is a fraction of the cone's range of cosines, and ours of its angle.
    outer = light.spot_size / 2
    inner = math.acos(min(math.cos(outer) + (1 - math.cos(outer)) * light.spot_blend, 1))
    cone = {"angle": min(math.degrees(light.spot_size), 180), "blend": min(max(1 - inner / outer, 0), 1)}
    if bpy.app.version < (4, 0) and cone["angle"] < 170:
        result["image"] = _cosines_within(outer)
    return result | cone | {"type": "spot", "direction": AHEAD}


def light_of(lamp: Any, images: Images, warn: Callable[[str], None]) -> dict[str, Any] | None:
    light = lamp.data
    color = _color_of(light, images, warn)
    if not color.any() or of_cycles(light, "is_portal", False):
        return None
    has_shadow = light.use_shadow if bpy.app.version >= (4, 2) else of_cycles(light, "cast_shadow", True)
    if light.type == "SUN":
        if bpy.app.version < (4, 0):  # Its strength was then not quite the irradiance.
            color *= (1 + math.cos(light.angle / 2)) / 2
        result: dict[str, Any] = {"type": "sun", "irradiance": color.tolist(), "direction": AHEAD}
        result["angle"] = min(math.degrees(light.angle), 180)
    else:
        result = _area(light, color) if light.type == "AREA" else _point_or_spot(light, color)
    return result | {"casts_shadows": has_shadow, "camera_visible": lamp.visible_camera}
