"""The materials of one reading of a scene."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .. import InputError, Scene
from .images import Images
from .nodes.evaluation import evaluate
from .nodes.shaders import BLACK, Material, both_sides_of, displacement_of, is_glass
from .nodes.tree import AS_NUMBER, Needs, Tree, output_of
from .nodes.values import as_color, as_number
from .settings import of_cycles
from .volumes import Medium, medium_of, weighted_sum

NO_SURFACE: Material = {"type": "dielectric", "ior": 1}


@dataclass(frozen=True)
class Look:
    name: str
    needs: Needs = field(default_factory=Needs)


def _converted(material: Any, tree: Tree) -> Material:
    output = output_of(tree, material)
    if output is None:
        values = {"metallic": as_number(material.metallic), "roughness": as_number(material.roughness)}
        return {"type": "principled", "color": as_color(material.diffuse_color[:3])} | values
    medium = medium_of(output)
    method = getattr(material, "displacement_method", of_cycles(material, "displacement_method", "BUMP"))
    displacement = displacement_of(output, method)
    surface = both_sides_of(output) if output.source("Surface") else (NO_SURFACE if medium else BLACK)
    return displacement | surface | ({"medium": medium} if medium else {})


def _table_of(name: str, material: Material) -> dict[str, Material]:
    """Gives the parts of a mix names of their own."""
    table = {name: dict(material)}
    for key in material.keys() & {"first", "second"}:
        table[name][key] = f"{name}/{key}"
        table |= _table_of(f"{name}/{key}", material[key])
    return dict(sorted(table.items()))


class Materials:
    def __init__(self, images: Images, warn: Callable[[str], None], earlier: "Materials | None" = None) -> None:
        self.table: dict[str, Material] = {}
        self.pass_indices: dict[str, int] = {}
        self._images = images
        self._warn = warn
        self._earlier = earlier.table if earlier else {}
        self._looks: dict[str, Look] = {}

    def needs_long_paths(self) -> bool:
        return any(
            material.get("type") in ("dielectric", "hair")
            or material.get("transmission", 0) != 0
            or any(material.get("medium", {}).get("scattering", []))
            for material in self.table.values()
        )

    def invisible_media(self, nodes: list[dict[str, Any]]) -> list[Medium]:
        """Returns the media that fill those of the nodes' shapes which have no surface."""
        materials = (self.table[node["material"]] for node in nodes)
        return [each["medium"] for each in materials if "medium" in each and NO_SURFACE.items() <= each.items()]

    def fill_glass_with(self, fog: Medium) -> None:
        """The world's volume goes on inside glass, and behind a window that is a single sheet."""
        for name in self._looks:
            material = self.table[name]
            if self._refracts(material) and not self.invisible_media([{"material": name}]):
                own = [(material["medium"], 1.0)] if "medium" in material else []
                medium = weighted_sum([(fog, 1.0), *own], lambda what: self._warn(f"glass in the world's fog {what}"))
                self.table[name] = material | {"medium": medium}

    def look_of(self, material: Any, is_on_strands: bool = False) -> Look:
        name = (material.name_full if material else "no material") + (" on strands" if is_on_strands else "")
        if name not in self._looks:
            self._looks[name] = self._add(name, material, is_on_strands)
        return self._looks[name]

    def with_blenders_names(self, text: str) -> str:
        """Translates the names of attributes in a warning."""
        for look in self._looks.values():
            for ours, name in look.needs.attributes.items():
                shown = name.removesuffix(AS_NUMBER)
                text = text.replace(f'"{ours}" that its material', f'"{shown}" that the material "{look.name}"')
        return text

    def with_grid(self, material: Any, name: str, grid: dict[str, Any], density: float) -> str:
        """Adds the material of a volume object."""
        medium = self.table[self.look_of(material).name].get("medium") if material else None
        medium = medium or {"scattering": [0.5] * 3, "absorption": [0.5] * 3}
        scaled = {key: [min(value * density, 1e9) for value in medium[key]] for key in ("scattering", "absorption")}
        return self.with_medium(name, medium | scaled | {"grid": grid})

    def with_medium(self, name: str, medium: Medium) -> str:
        """Adds a material that has no surface."""
        self.table[name] = NO_SURFACE | {"medium": medium}
        return name

    def _refracts(self, material: Material) -> bool:
        parts = (self.table[material[key]] for key in material.keys() & {"first", "second"})
        return is_glass(material) or any(map(self._refracts, parts))

    def _add(self, name: str, material: Any, is_on_strands: bool) -> Look:
        tree = Tree(f'the material "{name}"', self._images, self._warn, evaluate, is_on_strands=is_on_strands)
        try:
            table = _table_of(name, _converted(material, tree) if material else {})
            if any(self._earlier.get(key) != part for key, part in table.items()):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    Scene({"materials": table})  # One material past a limit should not stop the render.
        except InputError as error:
            self._warn(f"{tree.owner} is drawn grey: {error}")
            table = {name: {}}
        self.table |= table
        self.pass_indices[name] = material.pass_index if material else 0
        return Look(name, tree.needs)
