"""Blender's render passes, from Twinray's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import Renderer, Scene
from .settings import of_cycles

FAR_AWAY = 1e10  # Cycles' depth of the background.


@dataclass(frozen=True)
class Frame:
    """A finished render, with what its passes need to know."""

    renderer: Renderer
    scene: Scene
    blender_scene: Any
    pass_indices: dict[str, int]

    def is_background(self) -> Any:
        return self.renderer.read("object_id") == 0

    def light(self, name: str) -> Any:
        pixels, exposure = self.renderer.read(name), of_cycles(self.blender_scene, "film_exposure", 1)
        return pixels if exposure == 1 else pixels * np.float32(exposure)


def with_alpha(color: Any, renderer: Renderer, is_transparent: bool, pixels: Any = None) -> Any:
    """Returns RGBA, in `pixels` if that is given."""
    if pixels is None:
        pixels = np.empty((*color.shape[:2], 4), np.float32)
    for channel in range(3):  # NumPy copies long rows much faster than many of three numbers.
        pixels[..., channel] = color[..., channel]
    pixels[..., 3] = renderer.read("alpha") if is_transparent else 1
    return pixels


def _depth(frame: Frame) -> Any:
    return np.where(frame.is_background(), FAR_AWAY, frame.renderer.read("depth"))


def _mist(frame: Frame) -> Any:
    world = frame.blender_scene.world
    if world is None:
        return np.zeros(frame.is_background().shape)
    mist = world.mist_settings
    distance = np.linalg.norm(frame.renderer.read("position") - frame.scene.calibration.camera_to_world[:3, 3], axis=2)
    fraction = np.where(frame.is_background(), 1, np.clip((distance - mist.start) / max(mist.depth, 1e-9), 0, 1))
    return fraction ** {"QUADRATIC": 2, "LINEAR": 1, "INVERSE_QUADRATIC": 0.5}[mist.falloff]


def _uv(frame: Frame) -> Any:
    uv = frame.renderer.read("uv")
    return np.dstack([uv[..., 0], 1 - uv[..., 1], np.ones(uv.shape[:2])]) * ~frame.is_background()[..., None]


def _material_index(frame: Frame) -> Any:
    indices = np.array([frame.pass_indices.get(name, 0) for name in frame.scene.material_names])
    return indices[frame.renderer.read("material_id")]


def _occlusion(frame: Frame) -> Any:
    return np.dstack([frame.renderer.read("ambient_occlusion")] * 3)


@dataclass(frozen=True)
class Pass:
    name: str
    switch: str  # The view layer's property.
    channels: str
    kind: str
    read: Callable[[Frame], Any]


PASSES = (
    Pass("Depth", "use_pass_z", "Z", "VALUE", _depth),
    Pass("Mist", "use_pass_mist", "Z", "VALUE", _mist),
    Pass("Position", "use_pass_position", "XYZ", "VECTOR", lambda frame: frame.renderer.read("position")),
    Pass("Normal", "use_pass_normal", "XYZ", "VECTOR", lambda frame: frame.renderer.read("normal")),
    Pass("UV", "use_pass_uv", "UVA", "VECTOR", _uv),
    Pass("IndexOB", "use_pass_object_index", "X", "VALUE", lambda frame: frame.renderer.read("class_id")),
    Pass("IndexMA", "use_pass_material_index", "X", "VALUE", _material_index),
    Pass("DiffCol", "use_pass_diffuse_color", "RGB", "COLOR", lambda frame: frame.renderer.read("albedo")),
    Pass("Emit", "use_pass_emit", "RGB", "COLOR", lambda frame: frame.light("emission")),
    Pass("Env", "use_pass_environment", "RGB", "COLOR", lambda frame: frame.light("background")),
    Pass("AO", "use_pass_ambient_occlusion", "RGB", "COLOR", _occlusion),
)


def wanted_passes(view_layer: Any) -> list[Pass]:
    return [each for each in PASSES if getattr(view_layer, each.switch)]
