"""Reads a dependency graph into a Scene.

Every reading describes the whole scene anew, but with the same Mesh and Texture objects for whatever has stayed the
same. A renderer knows those again, and so uploads only what has changed.
"""

import warnings
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from .. import Mesh, Scene
from . import omissions, strands
from .cache import Cache, stamp_of
from .camera import View
from .images import Images
from .lights import light_of
from .materials import Look, Materials
from .meshes import MeshArrays
from .settings import render_settings
from .volumes import COEFFICIENTS, Medium, Volume, VolumeFiles, add_up_overlaps, fog_around
from .world import World, hide_infinite_lights, studio_light

Node = dict[str, Any]
Parts = dict[int, Mesh]


def _roles_of(instance: Any, view_layer: Any) -> Node:
    owners = [instance.object, *([instance.parent] if instance.is_instance else [])]
    source = owners[-1].original
    roles = {
        "shadow_catcher": any(owner.is_shadow_catcher for owner in owners),
        "holdout": any(owner.is_holdout for owner in owners) or source.holdout_get(view_layer=view_layer),
        "camera_visible": all(owner.visible_camera for owner in owners)
        and not source.indirect_only_get(view_layer=view_layer),
        "casts_shadows": all(owner.visible_shadow for owner in owners),
        "class": instance.object.pass_index or owners[-1].pass_index,
    }
    defaults = {"camera_visible": True, "casts_shadows": True}
    return {key: value for key, value in roles.items() if value != defaults.get(key, 0)}


def _shows_in(space: Any, instance: Any) -> bool:
    if instance.object.type == "LIGHT" and not space.shading.use_scene_lights_render:
        return False
    return bool((instance.parent if instance.is_instance else instance.object).visible_in_viewport_get(space))


class SceneSync:
    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}  # An ordered set.
        self.reported: set[str] = set()
        self._images = Images()
        self._world = World()
        self._volume_files = VolumeFiles()
        self.materials = Materials(self._images, self.warn)
        self._parts: Cache[Parts] = Cache()  # By the hash of their arrays.
        self._sources: Cache[tuple[bytes, Parts]] = Cache()  # By the data that they were read from.
        self._changed: set[str] | None = None
        self._volume_paths: set[str] = set()
        self._settings: dict[str, Any] = {}
        self._description: dict[str, Any] = {}
        self._stamps: set[Hashable] = set()  # Of the files that the description names.
        self._scene: Scene | None = None

    def warn(self, text: str) -> None:
        self.warnings[text] = None

    def take_new_warnings(self) -> list[str]:
        """A warning is given when it arises, and not again for every frame."""
        new = [text for text in self.warnings if text not in self.reported]
        self.reported = set(self.warnings)
        return new

    def read(self, depsgraph: Any, *, trusts_updates: bool = False, space: Any = None) -> bool:
        """Returns whether anything has changed.

        With `trusts_updates`, the graph must be that of the last reading, and only the geometry that it lists is read.
        `space` is a 3D view, which may show only some of the scene.
        """
        updates = depsgraph.updates if trusts_updates else []
        self._changed = (
            {update.id.name_full for update in updates if update.is_updated_geometry} if trusts_updates else None
        )
        self.warnings = {}
        self.materials = Materials(self._images, self.warn, self.materials)
        self._volume_paths = set()
        scene = depsgraph.scene_eval
        if space is None or space.shading.use_scene_world_render:
            description = self._world.read(scene.world, self._images, self.warn)
        else:
            description = studio_light(space.shading)
        fog = description.get("environment", {}).get("medium", {})
        description |= self._read_objects(depsgraph, space, fog)
        has_fog = any(fog.get("scattering", []))
        self.warnings |= dict.fromkeys(omissions.of_scene(depsgraph))
        hide_infinite_lights(description)
        if scene.render.film_transparent:
            description.pop("background", None)
        description["materials"] = self.materials.table
        settings = render_settings(scene, has_fog or self.materials.needs_long_paths())
        stamps = self._images.tile_stamps | set(map(stamp_of, self._volume_paths))
        is_new = description != self._description or stamps != self._stamps
        has_changed = is_new or settings != self._settings
        self._settings = settings
        if is_new:
            self._description, self._stamps, self._scene = description, stamps, None
        for cache in (self._images, self._parts, self._sources):
            cache.forget_unused()
        self._volume_files.remove_all_but(self._volume_paths)
        return has_changed

    def scene_for(self, view: View, samples: int) -> Scene:
        """Returns a snapshot of the last reading."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self._scene = self._scene or Scene(self._description)
            scene = self._scene.copy()
            size = {"width": view.width, "height": view.height, "spp": samples}
            scene.edit({"camera": view.camera, "render": self._settings | size})
        for text in scene.warnings:
            self.warn(self.materials.with_blenders_names(text.removeprefix("edit: ")))
        return scene

    def _read_objects(self, depsgraph: Any, space: Any, fog: Medium) -> dict[str, Any]:
        nodes: list[Node] = []
        prototypes: dict[Hashable, Node | None] = {}
        roles: dict[Hashable, Node] = {}
        volumes: list[Volume] = []
        for instance in depsgraph.object_instances:
            owner = instance.object
            if space is not None and not _shows_in(space, instance):
                continue
            names = (owner.name_full, instance.parent.name_full if instance.is_instance else "")
            # The instances of geometry nodes all have their owner's name, so only the data tell them apart.
            key = (names[0], owner.data.as_pointer() if owner.data else 0, instance.show_self, instance.show_particles)
            if key not in prototypes:
                prototypes[key] = self._contents_of(instance, depsgraph)
            contents = prototypes[key]
            if contents is None:
                continue
            if names not in roles:
                roles[names] = {} if owner.type == "LIGHT" else _roles_of(instance, depsgraph.view_layer)
                self.warnings |= dict.fromkeys(omissions.of_object(owner))
            matrix = [row[:] for row in instance.matrix_world]
            nodes.append({"name": owner.name, "matrix": matrix, "instance": contents["name"]} | roles[names])
            for medium in self.materials.invisible_media(contents.get("children", [])):
                volumes.append((medium, np.array(owner.bound_box), matrix))
            if contents["name"] == "":
                nodes[-1]["instance"] = contents["name"] = f"{owner.name} {len(nodes)}"
        has_fog = any(any(fog.get(key, [])) for key in COEFFICIENTS)
        if has_fog:
            self.materials.fill_glass_with(fog)
        if has_fog and volumes:
            medium, _, matrix = cube = fog_around(volumes, fog)
            volumes.append(cube)
            material = self.materials.with_medium("the world's fog", medium)
            nodes.append({"shape": {"type": "box"}, "matrix": matrix, "material": material})
        add_up_overlaps(volumes)
        return {"nodes": nodes, "prototypes": {each["name"]: each for each in prototypes.values() if each}}

    def _contents_of(self, instance: Any, depsgraph: Any) -> Node | None:
        """Curves, text and metaballs come a second time, as the meshes that they evaluate to."""
        owner = instance.object
        if owner.data is None:  # Blender 3.4 crashes if it is asked for the materials of an empty.
            return None
        if owner.type == "LIGHT":
            light = light_of(owner, self._images, self.warn)
            return {"name": "", "light": light} if light else None

        override = depsgraph.view_layer.material_override
        materials = [override or slot.material for slot in owner.material_slots] or [override]
        children: list[Node] = []
        if instance.show_self and owner.type == "VOLUME":
            children += self._volume(owner, materials[0])
        elif instance.show_self and owner.type in ("MESH", "CURVES", "POINTCLOUD"):
            looks = [self.materials.look_of(material, owner.type != "MESH") for material in materials]
            readers: dict[str, Callable[[], Any]] = {
                "MESH": lambda: self._mesh_arrays(owner, looks),
                "CURVES": lambda: strands.hair_curves(owner.data, looks[0].needs.colors),
                "POINTCLOUD": lambda: strands.point_cloud(owner.data, looks[0].needs.colors),
            }
            children += self._shapes(instance, "", looks, readers[owner.type])
        for system in owner.particle_systems if instance.show_particles else []:
            if system.settings.type == "HAIR" and system.settings.render_type == "PATH":
                look = self.materials.look_of(materials[min(system.settings.material, len(materials)) - 1], True)
                children += self._hair(instance, system, look, depsgraph.mode == "VIEWPORT")
        return {"name": "", "children": children} if children else None

    @staticmethod
    def _mesh_arrays(owner: Any, looks: list[Look]) -> MeshArrays:
        """A mesh in edit mode holds its arrays in another form."""
        return MeshArrays(owner.to_mesh() if owner.mode == "EDIT" or owner.data.is_editmode else owner.data, looks)

    def _hair(self, instance: Any, system: Any, look: Look, is_viewport: bool) -> list[Node]:
        return self._shapes(
            instance,
            system.name,
            [look],
            lambda: strands.particle_hair(instance.object, system, is_viewport, look.needs.colors),
        )

    def _shapes(self, instance: Any, part: str, looks: list[Look], read: Callable[[], Any]) -> list[Node]:
        def convert() -> tuple[bytes, Parts]:
            arrays = read()
            digest = arrays.digest()
            return digest, self._parts.get(digest, arrays.parts)

        owner = instance.object
        names = {owner.name_full, owner.data.name_full, *([instance.parent.name_full] if instance.is_instance else [])}
        key = (owner.data.as_pointer(), owner.data.name_full, part, repr([look.needs for look in looks]))
        digest, parts = self._sources.get(key, convert, is_stale=self._changed is None or bool(names & self._changed))
        self._parts.keep(digest)
        nodes = [{"shape": mesh, "material": looks[slot].name} for slot, mesh in parts.items()]
        for node in nodes:
            if "displacement" in self.materials.table[str(node["material"])]:
                node["subdivision"] = 0  # As in Cycles, it moves the vertices that there are.
        return nodes

    def _volume(self, owner: Any, material: Any) -> list[Node]:
        path = self._volume_files.path_of(owner)
        if path is None:
            self.warn(f'the volume "{owner.name}" has no grid that can be read')
            return []
        self._volume_paths.add(path)
        corners = np.array(owner.bound_box)
        voxel = np.array(owner.data.grids.get("density", owner.data.grids[0]).matrix_object)[:3, :3]
        middle = (corners.max(axis=0) + corners.min(axis=0)) / 2
        size = np.ptp(corners, axis=0) + 2 * np.abs(voxel).sum(axis=1)
        scale = abs(owner.matrix_world.determinant()) ** (1 / 3) if owner.data.render.space == "OBJECT" else 1
        # Cycles takes a voxel's index for its corner, and OpenVDB for its centre.
        grid = {"file": path, "translate": (voxel.sum(axis=1) / 2 - middle).tolist()}
        name = self.materials.with_grid(
            material, f"{owner.name} volume {len(self._volume_paths)}", grid, 1 / (scale or 1)
        )
        return [{"shape": {"type": "box", "size": size.tolist()}, "translate": middle.tolist(), "material": name}]
