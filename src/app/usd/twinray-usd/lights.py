"""UsdLux, as lights of scene.json. An intensity is a radiance unless the light is normalized."""

from typing import Any

import numpy as np
from context import Context
from glb import Item
from materials import Materials
from pxr import UsdLux

FORWARD = [0, 0, -1]
LUMINANCE = [0.2126, 0.7152, 0.0722]


class LightReader:
    def __init__(self, context: Context, prim: Any) -> None:
        self._context = context
        self._prim = prim
        self._linear = context.linear_part_in_world(prim)
        self._scale = abs(np.linalg.det(self._linear)) ** (1 / 3)
        self._is_normalized = self._get("normalize", False)
        self._color = np.maximum(self._get("color", (1, 1, 1)), 0.0) * max(self._get("intensity", 1), 0)
        self._color *= 2 ** self._get("exposure", 0)
        if self._get("enableColorTemperature", False):
            self._color *= np.array(UsdLux.BlackbodyTemperatureAsRgb(self._get("colorTemperature", 6500)))

    def _attribute(self, name: str) -> Any:
        """Files from before 2021 have no "inputs:" in these names."""
        present, older = self._prim.GetAttribute(f"inputs:{name}"), self._prim.GetAttribute(name)
        return older if older and not (present and present.HasAuthoredValue()) else present

    def _get(self, name: str, fallback: Any) -> Any:
        attribute = self._attribute(name)
        if attribute and attribute.ValueMightBeTimeVarying():
            self._context.glb.warn("lights move, but the animation of their other values is ignored")
        return self._context.get(attribute, fallback)

    def node_extension(self, materials: Materials) -> Item:
        """Returns the light's part of TWINRAY_scene for its node. A dome becomes the environment instead."""
        kind = self._prim.GetTypeName()
        if not self._color.any():
            return {}
        if kind in ("DomeLight", "DomeLight_1"):
            self._set_environment()
            return {}
        if self._get("texture:file", None):
            self._context.glb.warn("the textures of lights other than domes are ignored")
        if kind == "CylinderLight":
            return self._cylinder(materials)
        readers = {
            "DistantLight": self._sun,
            "SphereLight": self._sphere,
            "RectLight": self._area,
            "DiskLight": self._area,
        }
        if kind not in readers:
            self._context.glb.warn(f"prims of the type {kind} are ignored")
            return {}
        return {"light": readers[kind]() | {"casts_shadows": bool(self._get("shadow:enable", True))}}

    def _sun(self) -> Item:
        degrees = float(np.clip(self._get("angle", 0.53), 0, 180))
        size = 1 if self._is_normalized or degrees == 0 else np.pi * np.sin(np.radians(degrees / 2)) ** 2
        return {"type": "sun", "irradiance": self._color * size, "angle": degrees, "direction": FORWARD}

    def _sphere(self) -> Item:
        radius = self._get("radius", 0.5) * self._scale
        intensity = self._color * (0.25 if self._is_normalized or radius == 0 else np.pi * radius**2)
        light = {"type": "point", "intensity": intensity, "radius": 0 if self._get("treatAsPoint", False) else radius}
        if ies := self._context.image(self._attribute("shaping:ies:file")):
            light |= {"type": "spot", "direction": FORWARD, "angle": 360, "blend": 0, "ies": ies}
        if (cone := self._attribute("shaping:cone:angle")) and (half_angle := self._context.get(cone, 180)) < 180:
            blend = float(np.clip(self._get("shaping:cone:softness", 0), 0, 1))
            light |= {"type": "spot", "direction": FORWARD, "angle": max(2 * half_angle, 0), "blend": blend}
        return light

    def _area(self) -> Item:
        is_disk = self._prim.GetTypeName() == "DiskLight"
        size = [2 * self._get("radius", 0.5)] * 2 if is_disk else [self._get("width", 1), self._get("height", 1)]
        strength = {"power": self._color * np.pi} if self._is_normalized else {"radiance": self._color}
        shape = "disk" if is_disk else "rectangle"
        return {"type": "area", "shape": shape, "size": np.maximum(size, 1e-6), "direction": FORWARD} | strength

    def _cylinder(self, materials: Materials) -> Item:
        """The shape's axis is X, so it is a mesh."""
        radius, length = max(self._get("radius", 0.5), 1e-6), max(self._get("length", 1), 1e-6)
        area = 2 * np.pi * radius * length * self._scale**2 if self._is_normalized else 1
        material = materials.add(self._prim.GetName(), {"color": 0, "emission": self._color / area, "light_only": True})
        angles = np.arange(32) * 2 * np.pi / 32
        points = [[x, radius * np.cos(a), radius * np.sin(a)] for a in angles for x in (-length / 2, length / 2)]
        faces = [[i, (i + 2) % 64, (i + 3) % 64, i + 1] for i in range(0, 64, 2)]
        return {"shape": {"type": "mesh", "positions": points, "indices": faces}, "material": material}

    def _set_environment(self) -> None:
        scene = self._context.glb.scene
        if "environment" in scene:
            self._context.glb.warn("dome lights after the first are ignored")
            return
        image = self._context.image(self._attribute("texture:file"))
        if image is None:
            scene["environment"] = {"color": self._color}
            return

        # The middle of USD's image faces +Z, and its top +Y unless the light names another pole.
        rotation = self._linear / np.maximum(np.linalg.norm(self._linear, axis=0), 1e-30)
        pole = self._get("poleAxis", "Y")
        if pole == "Z" or (pole == "scene" and self._context.is_z_up):
            rotation = rotation @ [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
        cosine = np.hypot(rotation[0, 0], rotation[1, 0])
        x, z = np.arctan2(rotation[2, 1], rotation[2, 2]), np.arctan2(rotation[1, 0], rotation[0, 0])
        if cosine < 1e-6:
            x, z = np.arctan2(-rotation[1, 2], rotation[1, 1]), 0
        orientation = np.degrees([x, np.arctan2(-rotation[2, 0], cosine), z])
        strength = self._color @ LUMINANCE
        scene["environment"] = {"image": image, "strength": strength, "rotation": 180, "orientation": orientation}
