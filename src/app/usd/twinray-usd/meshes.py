"""UsdGeomMesh, as a glTF mesh with a primitive for each material."""

from typing import Any

import numpy as np
from context import Context
from glb import Item, RefusalError, own
from materials import Binding
from primvars import find_primvar
from pxr import UsdGeom
from skeletons import Skinning

MAX_POSES = 2048  # Each is a morph target, and their weights take the square of this.
USUAL_UV_NAMES = ("st", "st0", "st_0", "UVMap", "uv")


class MeshConverter:
    """Works on the corners of the faces, and joins those that agree in everything at the end."""

    def __init__(self, context: Context, prim: Any, skinning: Skinning | None) -> None:
        self._context = context
        self._prim = prim
        self._mesh = UsdGeom.Mesh(prim)
        self._points = self._points_at(context.time)
        self._sizes = np.array(context.get(self._mesh.GetFaceVertexCountsAttr(), []), np.int64)
        self._corners = np.array(context.get(self._mesh.GetFaceVertexIndicesAttr(), []), np.int64)
        self._check()
        self._faces = np.repeat(np.arange(len(self._sizes)), self._sizes)  # The face of each corner.
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._is_left_handed = context.get(self._mesh.GetOrientationAttr()) == UsdGeom.Tokens.leftHanded

        self._influences = skinning.influences(len(self._points)) if skinning else []
        self.is_skinned = bool(self._influences)
        self._offsets = skinning.blend_shapes(len(self._points)) if skinning else []
        self.blend_shape_count = len(self._offsets)
        self.time_codes = [] if self._offsets else self._times_of_points()

        # Exporters that write normals often leave the scheme at its default, and mean a mesh of polygons.
        scheme = self._mesh.GetSubdivisionSchemeAttr()
        self._is_smooth = scheme.Get() in (UsdGeom.Tokens.catmullClark, UsdGeom.Tokens.loop) and (
            scheme.HasAuthoredValue() or self._given_normals(context.time) is None
        )
        self.is_subdivided = self._is_smooth and not (self._influences or self._offsets or self.time_codes)
        if self._is_smooth and not self.is_subdivided:
            context.glb.warn("subdivision surfaces that deform are shaded smoothly, but not subdivided")
        self.corner_count = len(self._corners)

    def primitives(self, parts: list[tuple[Any, Binding]], rest: Binding) -> list[Item]:
        """`parts` has the faces and the material of each subset, and `rest` the material of all other faces."""
        bindings = [binding for _, binding in parts] + [rest]
        part_of_face = np.full(len(self._sizes), len(parts))
        for index, (faces, _) in enumerate(parts):
            part_of_face[faces[(faces >= 0) & (faces < len(part_of_face))]] = index
        part_of_face[self._sizes < 3] = -1
        part_of_face[np.isin(np.arange(len(self._sizes)), self._context.get(self._mesh.GetHoleIndicesAttr(), []))] = -1

        normals = self._normals(self._points, self._context.time)
        poses = [(self._points + offsets, self._context.time) for offsets in self._offsets]
        poses += [(self._points_at(time), time) for time in self.time_codes]
        targets = [(points - self._points, self._normals(points, time)) for points, time in poses]
        return [
            self._primitive(part_of_face == index, binding, normals, targets)
            for index, binding in enumerate(bindings)
            if np.any(part_of_face == index)
        ]

    def _check(self) -> None:
        path = self._prim.GetPath()
        if np.any(self._sizes < 0) or self._sizes.sum() != len(self._corners):
            raise RefusalError(f"{path}: faceVertexCounts does not add up to the {len(self._corners)} indices")
        if np.any((self._corners < 0) | (self._corners >= len(self._points))):
            raise RefusalError(f"{path}: faceVertexIndices names a point that is not among the {len(self._points)}")

    def _points_at(self, time: Any) -> Any:
        return np.array(self._mesh.GetPointsAttr().Get(time) or [], np.float32).reshape(-1, 3)

    def _times_of_points(self) -> list[float]:
        time_codes: list[float] = self._mesh.GetPointsAttr().GetTimeSamples()
        indices = self._mesh.GetFaceVertexIndicesAttr()
        is_steady = all(np.array_equal(indices.Get(time), self._corners) for time in indices.GetTimeSamples())
        if not is_steady or any(len(self._points_at(time)) != len(self._points) for time in time_codes):
            self._context.glb.warn("meshes whose topology changes keep their first shape")
            return []
        if len(time_codes) > MAX_POSES:
            self._context.glb.warn(f"only {MAX_POSES} of the time samples of a mesh's points are used")
            return [time_codes[round(index)] for index in np.linspace(0, len(time_codes) - 1, MAX_POSES)]
        return time_codes if len(time_codes) > 1 else []

    def _at_corners(self, primvar: tuple[Any, str] | None, name: str) -> Any:
        if primvar is None:
            return None
        values, interpolation = primvar
        indices = {
            UsdGeom.Tokens.constant: np.zeros_like(self._corners),
            UsdGeom.Tokens.uniform: self._faces,
            UsdGeom.Tokens.faceVarying: np.arange(len(self._corners)),
        }.get(interpolation, self._corners)
        if indices.max(initial=0) < len(values):
            return values[indices]
        self._context.glb.warn(f'the primvar "{name}" is ignored where it has too few values')
        return None

    def _primvar(self, name: str) -> Any:
        return self._at_corners(find_primvar(self._context, self._prim, name), name)

    def _given_normals(self, time: Any) -> Any:
        primvar = find_primvar(self._context, self._prim, "normals", time)
        if primvar is None and np.size(values := self._mesh.GetNormalsAttr().Get(time)) % 3 == 0:
            primvar = np.array(values, np.float32).reshape(-1, 3), self._mesh.GetNormalsInterpolation()
        return (
            self._at_corners(primvar, "normals") if primvar and primvar[0].shape[1] == 3 and len(primvar[0]) else None
        )

    def _normals(self, points: Any, time: Any) -> Any:
        if not self._is_smooth:
            return self._given_normals(time)
        first = self._starts[self._faces]
        following = first + (np.arange(len(first)) - first + 1) % self._sizes[self._faces]
        outline = points[self._corners] - points[self._corners[first]]
        of_faces = np.zeros((len(self._sizes), 3), np.float32)
        np.add.at(of_faces, self._faces, np.cross(outline, outline[following]))
        of_points = np.zeros_like(points)
        np.add.at(of_points, self._corners, of_faces[self._faces] * (-1 if self._is_left_handed else 1))
        return (of_points / np.maximum(np.linalg.norm(of_points, axis=1, keepdims=True), 1e-30))[self._corners]

    def _varying(self, binding: Binding) -> dict[str, Any]:
        attributes = {}
        for slot, wanted in enumerate(binding.uv_sets or ["st"]):
            found = (self._primvar(name) for name in (wanted, *USUAL_UV_NAMES))
            uvs = next((values for values in found if values is not None and values.shape[1] > 1), None)
            if uvs is not None:
                attributes[f"TEXCOORD_{slot}"] = uvs[:, :2] * np.array([1, -1], np.float32) + np.array(
                    [0, 1], np.float32
                )
        if binding.colors and (colors := self._primvar(binding.colors)) is not None:
            attributes["COLOR_0"] = colors[:, :3] if colors.shape[1] > 2 else colors[:, [0, 0, 0]]
        return attributes

    def _primitive(self, is_wanted: Any, binding: Binding, normals: Any, targets: list[tuple[Any, Any]]) -> Item:
        glb = self._context.glb
        varying = self._varying(binding) | ({} if normals is None else {"NORMAL": normals})
        corners = np.flatnonzero(is_wanted[self._faces])
        rows = np.hstack([self._corners.astype(np.uint32)[:, None], *(v.view(np.uint32) for v in varying.values())])
        keys = np.ascontiguousarray(rows[corners]).view(f"V{4 * rows.shape[1]}").ravel()
        _, first, vertex_of_corner = np.unique(keys, return_index=True, return_inverse=True)
        kept = corners[first]
        points = self._corners[kept]

        attributes = {"POSITION": self._points[points]} | {name: values[kept] for name, values in varying.items()}
        for index, (joints, weights) in enumerate(self._influences):
            attributes |= {f"JOINTS_{index}": joints[points], f"WEIGHTS_{index}": weights[points]}
        changes = []
        for offsets, posed_normals in targets:
            changes.append({"POSITION": glb.add_array(offsets[points])})
            if normals is not None and posed_normals is not None:
                changes[-1]["NORMAL"] = glb.add_array((posed_normals - normals)[kept])

        sizes = self._sizes[is_wanted]
        topology: Item = {"creases": self._creases(points) if self.is_subdivided else []}
        if sizes.max() > 3:
            topology["polygons"] = glb.add_array(sizes)
        return {
            "attributes": {name: glb.add_array(values) for name, values in attributes.items()},
            "indices": glb.add_array(vertex_of_corner[fans_of(sizes, self._is_left_handed)].ravel()),
            "material": binding.index,
            "targets": changes,
            "extensions": own(topology),
        }

    def _creases(self, points: Any) -> list[list[float]]:
        """Returns the creases and the corners among some points. A corner is a crease from a vertex to itself."""

        def get(name: str) -> list[Any]:
            return list(self._context.get(self._prim.GetAttribute(name), []))

        indices, lengths, sharpnesses = get("creaseIndices"), get("creaseLengths"), get("creaseSharpnesses")
        if len(sharpnesses) == len(lengths):
            sharpnesses = list(np.repeat(sharpnesses, np.maximum(np.array(lengths, int) - 1, 0)))
        chain_ends = set(np.cumsum(lengths) - 1)
        edges = [(indices[i], indices[i + 1]) for i in range(len(indices) - 1) if i not in chain_ends]
        sharp = list(zip(edges, sharpnesses, strict=False))
        sharp += [((i, i), value) for i, value in zip(get("cornerIndices"), get("cornerSharpnesses"), strict=False)]
        vertices = {point: vertex for vertex, point in enumerate(points.tolist())} if sharp else {}
        return [
            [vertices[a], vertices[b], min(s, 10)] for (a, b), s in sharp if a in vertices and b in vertices and s > 0
        ]


def fans_of(sizes: Any, is_reversed: bool) -> Any:
    """Returns the corners of each triangle, when every face is cut into a fan around its first corner."""
    faces = np.repeat(np.arange(len(sizes)), sizes - 2)
    steps = np.arange(len(faces)) - (np.cumsum(sizes - 2) - (sizes - 2))[faces] + 1
    first = (np.cumsum(sizes) - sizes)[faces]
    second, third = (sizes[faces] - steps, sizes[faces] - steps - 1) if is_reversed else (steps, steps + 1)
    return np.stack([first, first + second, first + third], axis=1)
