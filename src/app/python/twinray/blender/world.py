"""Blender's world, as the environment and the background of scene.json."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from mathutils import Matrix

from .. import Renderer, Scene, Texture
from .images import Images, has_known_colors
from .nodes.evaluation import evaluate
from .nodes.input_nodes import with_own_mapping
from .nodes.math_nodes import mapped
from .nodes.tree import Output, Tree, output_of
from .nodes.values import Value, add, as_color, constant, is_constant, mix, multiply
from .volumes import medium_of

# Blender's image has its middle at +X, its right half towards -Y and its top at +Z.
BLENDER_FROM_MAP = Matrix([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])
BAKED_WIDTH = 1024
FOG_RADIUS = 1e5  # It stands for no end.

# The ratio of the light that Blender's Nishita sky and Twinray's give to level ground, with the sun at 45 degrees.
NISHITA_STRENGTH = 39.0
OLDER_SKY_STRENGTH = 0.65  # The same for Hosek and Wilkie's.


def _orientation(turn: Any = None) -> list[float]:
    return [math.degrees(angle) for angle in ((turn or Matrix.Identity(3)) @ BLENDER_FROM_MAP).to_euler("XYZ")]


def studio_light(shading: Any) -> dict[str, Any]:
    """Returns the environment of a viewport that does not use the scene's world."""
    turn = _orientation(Matrix.Rotation(-shading.studiolight_rotate_z, 3, "Z"))
    path = shading.selected_studio_light.path
    source = {"image": path, "orientation": turn} if path else {"color": 0.5}
    return {"environment": source | {"strength": shading.studiolight_intensity}}


def _find_upstream(output: Output, kinds: tuple[str, ...], depth: int = 0) -> Output | None:
    if output.node.type in kinds:
        return output
    sources = (output.source(index) for index in range(len(output.node.inputs) if depth < 8 else 0))
    return next((found for s in sources if s and (found := _find_upstream(s, kinds, depth + 1))), None)


def _turn_of(texture: Output) -> Any:
    """Returns the rotation that the mapping nodes before a texture give it."""
    source, mappings = texture.source("Vector"), []
    while source and source.node.type == "MAPPING":
        mappings.append((source.node.vector_type, *map(source.fixed, ("Location", "Rotation", "Scale"))))
        source = source.source("Vector")

    def moved(direction: Any) -> Any:
        for mapping in reversed(mappings):
            direction = mapped(direction, *mapping)
        return with_own_mapping(texture, direction)

    origin = moved(np.zeros(3))
    if source and source.socket.name not in ("Generated", "Object"):
        source.warn("cannot be followed as a direction, and is left out")
    linear = Matrix([moved(axis) - origin for axis in np.eye(3)]).transposed()
    if origin.any() or linear.is_negative or np.ptp(linear.to_scale()) > 1e-3 * max(linear.to_scale()):
        texture.warn("is moved, mirrored or stretched by its mapping, but is only turned")
    return linear.normalized().inverted_safe()


def _panorama(source: Output) -> dict[str, Any]:
    node = source.node
    if node.type == "TEX_SKY":
        source.warn("is drawn as Twinray's own sky")
        if node.sky_type != "NISHITA":
            x, y, z = node.sun_direction
            sky = {"sun_elevation": math.degrees(math.asin(z)), "sun_azimuth": -math.degrees(math.atan2(y, x))}
            return {"sky": sky | {"sun": False}, "strength": OLDER_SKY_STRENGTH, "orientation": _orientation()}
        sky = {
            "sun_elevation": min(max(math.degrees(node.sun_elevation), -90), 90),
            "sun_azimuth": (math.degrees(node.sun_rotation) - 90) % 360,
            "haze": min(node.dust_density, 20),
            "ground_albedo": 0,
            "sun": node.sun_disc,
            "sun_angle": math.degrees(node.sun_size),
        }
        return {"sky": sky, "strength": NISHITA_STRENGTH, "orientation": _orientation(_turn_of(source))}

    image = source.tree.images.source_of(node.image, node.image_user) if node.image else None
    if image is None or node.projection != "EQUIRECTANGULAR":
        source.warn("has no equirectangular image that can be read")
        return {"color": [1, 0, 1], "strength": 1.0}
    holds_floats = node.image.filepath.lower().endswith((".exr", ".hdr")) or node.image.is_float
    if not has_known_colors(node.image) or (image[1] == "linear" and not holds_floats):
        source.warn(f'has the colour space "{node.image.colorspace_settings.name}", which is left out')
    return {"image": image[0], "strength": 1.0, "orientation": _orientation(_turn_of(source))}


def _radiance_of(output: Output, name: str | int) -> Value:
    source = output.source(name)
    kind = source.node.type if source else ""
    if source is None or source.socket.type != "SHADER":
        return source.tree.evaluate(source) if source else constant(0)
    if kind == "MIX_SHADER":
        return mix(_radiance_of(source, 1), _radiance_of(source, 2), source.value(0))
    if kind == "ADD_SHADER":
        return add(_radiance_of(source, 0), _radiance_of(source, 1))
    if kind not in ("BACKGROUND", "EMISSION"):
        source.warn()
    return multiply(source.value("Color"), source.value("Strength"))


def hide_infinite_lights(description: dict[str, Any]) -> None:
    """Cycles' world volume has no end, so it takes all the light of the sky and of suns."""
    medium = description.get("environment", {}).get("medium")
    if medium is None:
        return
    is_clear = np.add(medium["absorption"], medium["scattering"]) == 0
    if is_clear.all():
        return
    color = (is_clear * description["environment"].get("color", 0)).tolist()
    description["environment"] = {"color": color, "medium": medium, "medium_radius": FOG_RADIUS}
    if "background" in description:
        description["background"] = {"color": (is_clear * description["background"]["color"]).tolist()}
    for prototype in description["prototypes"].values():
        if (sun := prototype.get("light", {})).get("type") == "sun":
            prototype["light"] = sun | {"irradiance": (is_clear * sun["irradiance"]).tolist()}


class World:
    def __init__(self) -> None:
        self._baked: tuple[Any, Texture] | None = None

    def read(self, world: Any, images: Images, warn: Callable[[str], None]) -> dict[str, Any]:
        """Returns the keys "environment" and "background"."""
        if world is None:
            return {}
        output = output_of(Tree(f'the world "{world.name}"', images, warn, evaluate, is_world=True), world)
        if output is None:
            return {"environment": {"color": world.color[:]}}

        # The usual way to show the camera another background is a mix by Is Camera Ray.
        result: dict[str, Any] = {}
        source = output.source("Surface")
        switch = source.source(0) if source and source.node.type == "MIX_SHADER" else None
        if source and switch and switch.socket.name == "Is Camera Ray":
            result["environment"] = self._environment(source, 1)
            if is_constant(seen := _radiance_of(source, 2)):
                result["background"] = {"color": as_color(seen, most=1e18)}
            else:
                source.warn("shows the camera a background that varies, which is left out")
        else:
            result["environment"] = self._environment(output, "Surface")
        if not getattr(getattr(world, "cycles_visibility", None), "camera", True):
            result["background"] = {"color": 0}
        if medium := medium_of(output):
            result["environment"]["medium"] = medium
        return result

    def _environment(self, output: Output, name: str | int) -> dict[str, Any]:
        shader = output.source(name)
        texture = _find_upstream(shader, ("TEX_ENVIRONMENT", "TEX_SKY")) if shader else None
        if shader is None or texture is None:
            radiance = _radiance_of(output, name)
            if is_constant(radiance):
                return {"color": as_color(radiance, most=1e18)}
            return {"image": self._bake(as_color(radiance, most=1e18)), "orientation": _orientation()}

        background = _find_upstream(shader, ("BACKGROUND", "EMISSION"))
        if background != shader or shader.source("Color") != texture:
            texture.warn("is used as it is, without the nodes that follow it")
        environment = _panorama(texture)
        environment["strength"] *= max(background.number("Strength"), 0) if background else 1
        return environment

    def _bake(self, radiance: Any) -> Texture:
        """Renders a texture on a sphere from its centre, into an environment map."""
        if self._baked is None or self._baked[0] != radiance:
            renderer = Renderer("cpu")
            description = {
                "camera": {
                    "position": [0, 0, 0],
                    "look_at": [1, 0, 0],
                    "up": [0, 0, 1],
                    "projection": "equirectangular",
                },
                "render": {"width": BAKED_WIDTH, "height": BAKED_WIDTH // 2, "spp": 1, "max_bounces": 0},
                "materials": {"sky": {"color": 0, "emission": radiance, "emits_both_sides": True}},
                "nodes": [{"shape": {"type": "sphere"}, "material": "sky"}],
            }
            renderer.render(Scene(description))
            self._baked = radiance, Texture(renderer.read())
        return self._baked[1]
