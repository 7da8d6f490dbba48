"""The engine's own settings, and the "render" object of scene.json."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

DEVICES = [
    ("AUTO", "Automatic", "The GPU if it is usable, and otherwise the CPU. Both give the same image"),
    ("GPU", "GPU", "The first GPU"),
    ("CPU", "CPU", "The CPU"),
    ("ALL", "All", "Every GPU and the CPU together"),
]


class Settings(bpy.types.PropertyGroup):
    """scene.twinray"""

    # Blender takes a class's properties from its annotations.
    __annotations__ = {
        "device": EnumProperty(name="Device", items=DEVICES),
        "samples": IntProperty(name="Samples", description="Samples for each pixel", default=128, min=1),
        "viewport_samples": IntProperty(name="Viewport Samples", default=256, min=1),
        "noise_threshold": FloatProperty(
            name="Noise Threshold", description="If above 0, a pixel stops once it is this clean", min=0, max=1
        ),
        "denoise": BoolProperty(name="Denoise"),
        "viewport_denoise": BoolProperty(name="Viewport Denoise"),
        "max_bounces": IntProperty(
            name="Bounces", description="1 gives direct light alone, and 0 follows Cycles' limits", min=0, max=65536
        ),
    }


def of_cycles(owner: Any, name: str, fallback: Any) -> Any:
    """Cycles' settings are there only while its add-on is enabled."""
    return getattr(getattr(owner, "cycles", None), name, fallback)


def render_settings(scene: Any, needs_long_paths: bool) -> dict[str, Any]:
    """Cycles has a limit for each kind of bounce, and does not count direct light as one. Ours are fewer."""
    total = of_cycles(scene, "max_bounces", 12) + 1
    rough = min(max(of_cycles(scene, "diffuse_bounces", 4), of_cycles(scene, "glossy_bounces", 4)) + 1, total)
    bounces = {"max_bounces": scene.twinray.max_bounces or rough}  # One limit renders faster than two.
    if needs_long_paths and not scene.twinray.max_bounces and rough < total:
        bounces = {"max_bounces": total, "max_rough_bounces": rough}
    frame = scene.frame_current if of_cycles(scene, "use_animated_seed", False) else 0
    is_box = of_cycles(scene, "pixel_filter_type", "") == "BOX" or of_cycles(scene, "filter_width", 1.5) < 1
    return bounces | {
        "seed": (of_cycles(scene, "seed", 0) + frame) % 2**32,
        "filter": "box" if is_box else "tent",  # A tent is as wide as Cycles' default filter.
        "transparent": scene.render.film_transparent,
        "transparent_glass": "all" if of_cycles(scene, "film_transparent_glass", False) else "none",
        "delta_lights_pass": "thin_glass",
    }
