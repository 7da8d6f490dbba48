"""UsdPreviewSurface, as materials of scene.json."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from context import Context
from glb import Item, own
from pxr import UsdShade

CHANNELS = {"r": "red", "g": "green", "b": "blue", "a": "alpha"}
WRAPS = {"clamp": "clamp", "black": "clamp", "mirror": "mirror"}


@dataclass
class Binding:
    """A material in the GLB, and the primvars that a mesh must give it."""

    index: int = 0
    uv_sets: list[str] = field(default_factory=list)
    colors: str | None = None


def source_of(shader: Any, name: str) -> Any:
    """Returns the attribute that gives an input its value: a shader's output, or a constant. None if there is none."""
    socket = shader.GetInput(name)
    attributes = socket.GetValueProducingAttributes() if socket else []
    return attributes[0] if attributes else None


def shader_behind(attribute: Any) -> Any:
    is_output = attribute is not None and attribute.GetName().startswith("outputs:")
    return UsdShade.Shader(attribute.GetPrim()) if is_output else None


def is_kind(shader: Any, kind: str) -> bool:
    """MaterialX has the same shaders under longer names."""
    return bool(shader) and kind in (shader.GetShaderId() or "")


class SurfaceReader:
    def __init__(self, context: Context, surface: Any, binding: Binding) -> None:
        self._context = context
        self._surface = surface
        self._binding = binding

    def read(self) -> Item:
        material = {
            "type": "principled",
            "color": self._input("diffuseColor", (0.18, 0.18, 0.18)),
            "roughness": self._input("roughness", 0.5),
            "ior": float(np.clip(self._constant(self._surface, "ior", 1.5), 1, 8)),
            "clearcoat": self._input("clearcoat", 0),
            "clearcoat_roughness": self._input("clearcoatRoughness", 0.01),
            "emission": self._input("emissiveColor", (0, 0, 0), most=1e18),
            "opacity": self._input("opacity", 1),
            "opacity_cutoff": float(np.clip(self._constant(self._surface, "opacityThreshold", 0), 0, 1)),
        }
        if self._constant(self._surface, "useSpecularWorkflow", 0):
            material["ior"] = 1.5
            material["specular_color"] = self._input("specularColor", (0, 0, 0), unit=1 / 0.04)
        else:
            material["metallic"] = self._input("metallic", 0)

        normals = shader_behind(source_of(self._surface, "normal"))
        if is_kind(normals, "UsdUVTexture") and (texture := self._texture(normals)):
            scale = np.array(self._constant(normals, "scale", (2, 2, 2, 1)))[:2]
            has_bias = any(self._constant(normals, "bias", (0, 0, 0, 0)))
            material["normal_map"] = texture | {"encoding": "linear"}
            material["normal_strength"] = scale / 2 if has_bias else np.sign(scale)
        if shader_behind(source_of(self._surface, "displacement")):
            self._context.glb.warn("the displacement of a UsdPreviewSurface is ignored")
        return material

    def _constant(self, shader: Any, name: str, fallback: Any) -> Any:
        attribute = source_of(shader, name)
        if attribute and attribute.ValueMightBeTimeVarying():
            self._context.glb.warn("the animation of materials is ignored")
        return self._context.get(attribute, fallback)

    def _input(self, name: str, fallback: Any, most: float = 1, unit: float = 1) -> Any:
        def fitted(value: Any) -> Any:
            numbers = np.clip(np.array(value, float).ravel(), 0, most) * unit
            return numbers[:3] if np.ndim(fallback) and numbers.size > 2 else numbers[0]

        output = source_of(self._surface, name)
        shader = shader_behind(output)
        if shader is None:
            return fitted(self._constant(self._surface, name, fallback))
        if is_kind(shader, "UsdPrimvarReader") and np.ndim(fallback):
            self._binding.colors = str(self._constant(shader, "varname", "displayColor"))
            return {"vertex_color": True, "factor": unit}
        if not is_kind(shader, "UsdUVTexture"):
            self._context.glb.warn(f'the shader "{shader.GetShaderId()}" is ignored')
            return fitted(fallback)
        if not (texture := self._texture(shader)):
            return fitted(self._constant(shader, "fallback", fallback))

        channel = output.GetBaseName()
        part = slice(first := "rgba".index(channel), first + 1) if channel in CHANNELS else slice(0, 3)
        scale = np.array(self._constant(shader, "scale", (1, 1, 1, 1)))[part]
        bias = np.array(self._constant(shader, "bias", (0, 0, 0, 0)))[part]
        if channel in CHANNELS:
            texture["channel"] = CHANNELS[channel]
        if not bias.any() and 0 <= scale.min() <= scale.max() <= most:
            return texture | {"factor": fitted(scale)}
        if np.ptp(scale) or np.ptp(bias):
            self._context.glb.warn("a texture whose bias or scale differs by channel gets their means")
        return texture | {"gain": scale.mean(), "bias": bias.mean(), "factor": unit}

    def _texture(self, shader: Any) -> Item | None:
        image = self._context.image(source_of(shader, "file"))
        if image is None:
            return None
        texture: Item = {
            "image": image,
            "wrap": WRAPS.get(self._constant(shader, "wrapS", ""), "repeat"),
            "wrap_v": WRAPS.get(self._constant(shader, "wrapT", ""), "repeat"),
            "encoding": {"raw": "linear", "sRGB": "srgb"}.get(
                self._constant(shader, "sourceColorSpace", ""), "automatic"
            ),
        }
        coordinates = shader_behind(source_of(shader, "st"))
        if is_kind(coordinates, "UsdTransform2d"):
            # USD's V points up and ours down, so the transform is taken about the other corner of the image.
            scale = np.array(self._constant(coordinates, "scale", (1, 1)))
            degrees = self._constant(coordinates, "rotation", 0)
            u, v = self._constant(coordinates, "translation", (0, 0))
            sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
            texture |= {"scale": scale, "rotate": degrees, "offset": [u - sine * scale[1], 1 - v - cosine * scale[1]]}
            coordinates = shader_behind(source_of(coordinates, "in"))

        name = str(self._constant(coordinates, "varname", "st")) if coordinates else "st"
        uv_sets = self._binding.uv_sets
        if name not in uv_sets and len(uv_sets) < 2:
            uv_sets.append(name)
        if name not in uv_sets:
            self._context.glb.warn("a material can have two UV sets, so textures on a third take the first")
        return texture | {"uv_set": uv_sets.index(name) if name in uv_sets else 0}


class Materials:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._bindings: dict[Any, Binding | None] = {}

    def of(self, prim: Any, display_color: Any, display_opacity: float) -> Binding:
        """Returns what is bound to a prim, or else a material of its display colour, which is None if that varies."""
        purposes = UsdShade.Tokens.full, UsdShade.Tokens.preview
        bound = [UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(purpose)[0] for purpose in purposes]
        for material in filter(None, bound):
            if (binding := self._bound(material)) is not None:
                return binding
        if any(bound):
            self._context.glb.warn("materials that have no UsdPreviewSurface are drawn in their display colour")

        key = (None if display_color is None else tuple(display_color), display_opacity)
        binding = self._bindings.get(key)
        if binding is None:
            color = {"vertex_color": True} if display_color is None else np.clip(display_color, 0, 1)
            material = {"type": "principled", "color": color, "opacity": float(np.clip(display_opacity, 0, 1))}
            binding = Binding(
                self.add("displayColor", material), colors="displayColor" if display_color is None else None
            )
            self._bindings[key] = binding
        return binding

    def add(self, name: str, material: Item) -> int:
        return self._context.glb.add("materials", {"name": name, "extensions": own(material)})

    def _bound(self, material: Any) -> Binding | None:
        prim = material.GetPrim()
        key = (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()
        if key not in self._bindings:
            surfaces = (material.ComputeSurfaceSource(target)[0] for target in ("", "mtlx"))
            surface = next((shader for shader in surfaces if is_kind(shader, "UsdPreviewSurface")), None)
            if surface is None:
                self._bindings[key] = None
            else:
                binding = self._bindings[key] = Binding()
                binding.index = self.add(prim.GetName(), SurfaceReader(self._context, surface, binding).read())
        return self._bindings[key]
