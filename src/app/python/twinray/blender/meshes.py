"""Blender's evaluated meshes, as one Mesh for each material."""

import hashlib
from typing import Any

import bpy
import numpy as np

from .. import Mesh
from .materials import Look
from .nodes.tree import AS_NUMBER, GENERATED, NORMAL, Needs

# For each type of attribute: the property that holds it, and its number of components.
ATTRIBUTE_TYPES = {
    "FLOAT": ("value", 1),
    "INT": ("value", 1),
    "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
} | ({"INT8": ("value", 1)} if bpy.app.version >= (4, 0) else {})


def array_of(items: Any, name: str, width: int = 1, dtype: Any = np.float32) -> Any:
    array = np.empty(len(items) * width, dtype)
    items.foreach_get(name, array)
    return array.reshape(-1, width) if width > 1 else array


def _as_vectors(values: Any, name: str) -> Any:
    """Returns three numbers for each row. As one number, a pair is its first, and a vector or a colour is its mean."""
    values = values.reshape(len(values), -1)[:, :3] if len(values) else np.zeros((0, 3), np.float32)
    if name.endswith(AS_NUMBER):
        values = values.mean(axis=1, keepdims=True) if values.shape[1] == 3 else values[:, :1]
    return np.repeat(values, 3, axis=1) if values.shape[1] == 1 else np.pad(values, ((0, 0), (0, 3 - values.shape[1])))


def attribute_of(data: Any, name: str) -> tuple[Any, str]:
    """Returns three numbers for each element of an attribute, or None if there are none; and its domain."""
    attribute = data.attributes.get(name.removesuffix(AS_NUMBER))
    if attribute is None or attribute.data_type not in ATTRIBUTE_TYPES:
        return None, ""
    return _as_vectors(array_of(attribute.data, *ATTRIBUTE_TYPES[attribute.data_type]), name), attribute.domain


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
        self._smooth = self._normals()
        self._corners = [self._smooth | self._needed(look.needs) for look in looks]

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
            layer = mesh.uv_layers.get(name) if name else active
            if layer or needs.uv_maps:  # In Cycles, a map that is missing gives 0.
                uvs = array_of(layer.data, "uv", 2) if layer else np.zeros((len(self._vertices), 2), np.float32)
                arrays[keyword] = uvs * np.array([1, -1], np.float32) + np.array([0, 1], np.float32)
        if needs.colors is not None:
            colors = mesh.color_attributes
            values = self._at_corners(colors[max(colors.render_color_index, 0)].name) if len(colors) else None
            arrays["colors"] = np.zeros((len(self._vertices), 3), np.float32) if values is None else values
        arrays |= {ours: self._at_corners(name) for ours, name in needs.attributes.items()}
        return {name: array for name, array in arrays.items() if array is not None}

    def _at_corners(self, name: str) -> Any:
        mesh = self._mesh
        if name == GENERATED:
            size = np.where(np.array(mesh.texspace_size) != 0, mesh.texspace_size, 1)
            at_rest = array_of(mesh.vertices, "undeformed_co", 3)
            return ((at_rest - mesh.texspace_location) / size / 2 + 0.5).astype(np.float32)[self._vertices]
        if name == NORMAL:
            return self._smooth["normals"] if self._smooth else self._of_faces(array_of(mesh.polygons, "normal", 3))
        if layer := mesh.uv_layers.get(name.removesuffix(AS_NUMBER)):
            return _as_vectors(array_of(layer.data, "uv", 2), name)
        values, domain = attribute_of(mesh, name)
        if domain == "EDGE":  # A vertex gets the mean of its edges.
            ends, sums = array_of(mesh.edges, "vertices", 2, np.int32).ravel(), np.zeros_like(self._positions)
            np.add.at(sums, ends, np.repeat(values, 2, axis=0))
            return sums[self._vertices] / np.bincount(ends)[self._vertices, None].astype(np.float32)
        if domain == "FACE":
            return self._of_faces(values)
        return values[self._vertices] if domain == "POINT" else values

    def _of_faces(self, values: Any) -> Any:
        return np.repeat(values, array_of(self._mesh.polygons, "loop_total", dtype=np.int32), axis=0)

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
