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


def _bounce_limits(scene: Any, has_long_paths: bool) -> dict[str, int]:
    """Cycles does not count direct light as a bounce."""
    if scene.twinray.max_bounces:
        return {"max_bounces": scene.twinray.max_bounces}
    total = of_cycles(scene, "max_bounces", 12) + 1
    defaults = {"diffuse": 4, "glossy": 4, "volume": 0}
    limits = {kind: min(of_cycles(scene, f"{kind}_bounces", count) + 1, total) for kind, count in defaults.items()}
    if not has_long_paths and limits["diffuse"] == limits["glossy"]:
        return {"max_bounces": limits["diffuse"]}  # One limit renders faster than several.
    return {"max_bounces": total} | {
        f"max_{kind}_bounces": limit for kind, limit in limits.items() if limit < min(total, 256)
    }


def render_settings(scene: Any, has_long_paths: bool) -> dict[str, Any]:
    """`has_long_paths` says whether there is glass, hair or a scattering medium."""
    frame = scene.frame_current if of_cycles(scene, "use_animated_seed", False) else 0
    is_box = of_cycles(scene, "pixel_filter_type", "") == "BOX" or of_cycles(scene, "filter_width", 1.5) < 1
    return _bounce_limits(scene, has_long_paths) | {
        "seed": (of_cycles(scene, "seed", 0) + frame) % 2**32,
        "filter": "box" if is_box else "tent",  # A tent is as wide as Cycles' default filter.
        "transparent": scene.render.film_transparent,
        "transparent_glass": "all" if of_cycles(scene, "film_transparent_glass", False) else "none",
        "delta_lights_pass": "thin_glass",
        "thin_glass_bounces": False,  # The only thin glass is the Transparent BSDF.
        "refraction_scales_radiance": not has_long_paths,  # Without glass it is moot, and the kernels are faster.
    }
