"""Blender's evaluated meshes, as one Mesh for each material."""

import hashlib
from typing import Any

import bpy
import numpy as np

from .. import Mesh
from .materials import Look
from .nodes.tree import GENERATED, Needs

# For each type of attribute: the property that holds it, and its number of components.
ATTRIBUTE_TYPES = {
    "FLOAT": ("value", 1),
    "INT": ("value", 1),
    "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
}


def array_of(items: Any, name: str, width: int = 1, dtype: Any = np.float32) -> Any:
    array = np.empty(len(items) * width, dtype)
    items.foreach_get(name, array)
    return array.reshape(-1, width) if width > 1 else array


def values_of(attribute: Any) -> Any:
    """Returns three numbers for each of an attribute's elements, or None if it holds no numbers."""
    if attribute is None or attribute.data_type not in ATTRIBUTE_TYPES:
        return None
    name, width = ATTRIBUTE_TYPES[attribute.data_type]
    values = array_of(attribute.data, name, width)
    return (
        np.repeat(values[:, None], 3, axis=1) if width == 1 else np.pad(values[:, :3], ((0, 0), (0, max(3 - width, 0))))
    )


class MeshArrays:
    """All that is needed of a mesh, so that its hash tells whether the last reading's Mesh still serves."""

    def __init__(self, mesh: Any, looks: list[Look]) -> None:
        self._mesh = mesh
        self._looks = looks
        if bpy.app.version < (3, 6):
            mesh.calc_loop_triangles()
        self._positions = array_of(mesh.vertices, "co", 3)
        self._vertices = array_of(mesh.loops, "vertex_index", dtype=np.int32)  # That of each corner.
        self._triangles = array_of(mesh.loop_triangles, "loops", 3, np.int32)
        self._slots = np.zeros(len(self._triangles), np.int32)
        if len(looks) > 1:
            faces = array_of(mesh.loop_triangles, "polygon_index", dtype=np.int32)
            self._slots = np.clip(array_of(mesh.polygons, "material_index", dtype=np.int32), 0, len(looks) - 1)[faces]
        normals = self._normals()
        self._corners = [normals | self._needed(look.needs) for look in looks]

    def digest(self) -> bytes:
        digest = hashlib.sha1(repr([list(each) for each in self._corners]).encode(), usedforsecurity=False)
        arrays = {id(array): array for each in self._corners for array in each.values()}
        for array in (self._positions, self._vertices, self._triangles, self._slots, *arrays.values()):
            digest.update(repr(array.shape).encode())
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    def parts(self) -> dict[int, Mesh]:
        """Returns a mesh for each material slot that has faces."""
        return {int(slot): self._part(slot) for slot in np.unique(self._slots)}

    def _normals(self) -> dict[str, Any]:
        mesh = self._mesh
        if not mesh.has_custom_normals and not array_of(mesh.polygons, "use_smooth", dtype=bool).any():
            return {}
        if bpy.app.version >= (4, 1):
            return {"normals": array_of(mesh.corner_normals, "vector", 3)}
        mesh.calc_normals_split()
        return {"normals": array_of(mesh.loops, "normal", 3)}

    def _needed(self, needs: Needs) -> dict[str, Any]:
        """Returns arrays with a row for each corner, by the keyword of Mesh or by the name of an attribute."""
        mesh, arrays = self._mesh, {}
        active = next((layer for layer in mesh.uv_layers if layer.active_render), None)
        for keyword, name in zip(("uvs", "second_uvs"), needs.uv_maps or [""], strict=False):
            if layer := mesh.uv_layers.get(name, active):
                arrays[keyword] = array_of(layer.data, "uv", 2) * np.array([1, -1], np.float32) + np.array(
                    [0, 1], np.float32
                )
        if needs.colors is not None and len(colors := mesh.color_attributes):
            arrays["colors"] = self._at_corners(colors[max(colors.render_color_index, 0)].name)
        arrays |= {ours: self._at_corners(name) for ours, name in needs.attributes.items()}
        return {name: array for name, array in arrays.items() if array is not None}

    def _at_corners(self, name: str) -> Any:
        mesh = self._mesh
        if name == GENERATED:
            size = np.where(np.array(mesh.texspace_size) != 0, mesh.texspace_size, 1)
            at_rest = array_of(mesh.vertices, "undeformed_co", 3)
            return ((at_rest - mesh.texspace_location) / size / 2 + 0.5).astype(np.float32)[self._vertices]
        if name in mesh.uv_layers:
            return np.pad(array_of(mesh.uv_layers[name].data, "uv", 2), ((0, 0), (0, 1)))
        attribute = mesh.attributes.get(name)
        values = values_of(attribute)
        if values is None or attribute.domain == "EDGE":
            return None
        if attribute.domain == "FACE":
            return np.repeat(values, array_of(mesh.polygons, "loop_total", dtype=np.int32), axis=0)
        return values[self._vertices] if attribute.domain == "POINT" else values

    def _part(self, slot: int) -> Mesh:
        # Each vertex keeps one of its corners, and those that differ from that become vertices of their own.
        arrays, triangles = self._corners[slot], self._triangles[self._slots == slot]
        corners = triangles.ravel()
        keeper = np.zeros(len(self._positions), np.int32)
        keeper[self._vertices[corners]] = corners
        chosen = keeper[self._vertices[corners]]
        for array in arrays.values():
            chosen = np.where((array[chosen] == array[corners]).all(axis=1), chosen, corners)
        kept, indices = np.unique(chosen, return_inverse=True)

        keywords = {name: array[kept] for name, array in arrays.items()}
        attributes = {name: keywords.pop(name) for name in self._looks[slot].needs.attributes if name in keywords}
        return Mesh(self._positions[self._vertices[kept]], indices.reshape(-1, 3), attributes=attributes, **keywords)
