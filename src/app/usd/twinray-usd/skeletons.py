"""UsdSkel, as glTF's skins and morph targets."""

from typing import Any

import numpy as np
from context import Context
from pxr import UsdSkel
from transforms import animate_node, columns_of, matrix_of


class Skinning:
    """How a skeleton deforms one mesh."""

    def __init__(self, context: Context, skeleton: Any, query: Any) -> None:
        self._context = context
        self.skeleton = skeleton
        self._query = query

    def influences(self, points: int) -> list[tuple[Any, Any]]:
        """Returns sets of four joints and weights for each point."""
        found = self._query.HasJointInfluences() and self._query.ComputeVaryingJointInfluences(points)
        if not found:
            return []
        joints, weights = (np.array(values).reshape(points, -1) for values in found)
        padding = ((0, 0), (0, -joints.shape[1] % 4))
        joints, weights = np.pad(np.maximum(joints, 0), padding), np.pad(weights, padding)
        return [(joints[:, i : i + 4], weights[:, i : i + 4]) for i in range(0, joints.shape[1], 4)]

    def add_skin(self, joint_nodes: list[int]) -> int:
        names = list(self.skeleton.GetJointOrder())
        order = [names.index(name) if name in names else 0 for name in self._query.GetJointOrder() or names]
        binds = self.skeleton.GetJointWorldBindTransforms()
        mesh_bind = matrix_of(self._query.GetGeomBindTransform())
        inverses = np.array([columns_of(np.linalg.inv(matrix_of(binds[joint])) @ mesh_bind) for joint in order])
        glb = self._context.glb
        return glb.add(
            "skins", {"joints": [joint_nodes[i] for i in order], "inverseBindMatrices": glb.add_array(inverses)}
        )

    def blend_shapes(self, points: int) -> list[Any]:
        """Returns what each blend shape adds to the points."""
        binding = UsdSkel.BindingAPI(self._query.GetPrim())
        offsets = []
        for path in binding.GetBlendShapeTargetsRel().GetTargets() if self._query.HasBlendShapes() else []:
            shape = UsdSkel.BlendShape(self._context.stage.GetPrimAtPath(path))
            offsets.append(np.zeros((points, 3), np.float32))
            if shape and (given := shape.GetOffsetsAttr().Get()):
                offsets[-1][list(shape.GetPointIndicesAttr().Get() or range(points))] = np.array(given)
                if shape.GetInbetweens():
                    self._context.glb.warn("the in-betweens of blend shapes are ignored")
        return offsets

    def blend_weights(self, time: Any) -> list[float]:
        animation = self.skeleton.GetAnimQuery()
        given = animation.ComputeBlendShapeWeights(time) if animation else None
        weights = dict(zip(animation.GetBlendShapeOrder(), given, strict=False)) if given else {}
        return [weights.get(name, 0.0) for name in self._query.GetBlendShapeOrder()]

    def blend_times(self) -> list[float]:
        animation = self.skeleton.GetAnimQuery()
        return list(animation.GetBlendShapeWeightTimeSamples()) if animation else []


class Skeletons:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cache = UsdSkel.Cache()
        self._skinnings: dict[Any, Skinning] = {}
        self._joint_nodes: dict[Any, list[int]] = {}

    def enter_root(self, prim: Any, predicate: Any) -> None:
        root = UsdSkel.Root(prim)
        self._cache.Populate(root, predicate)
        for binding in self._cache.ComputeSkelBindings(root, predicate):
            if skeleton := self._cache.GetSkelQuery(binding.GetSkeleton()):
                for target in binding.GetSkinningTargets():
                    self._skinnings[target.GetPrim().GetPath()] = Skinning(self._context, skeleton, target)

    def skinning_of(self, prim: Any) -> Skinning | None:
        return self._skinnings.get(prim.GetPath())

    def joint_nodes(self, skinning: Skinning) -> list[int] | None:
        """Returns None if the skeleton is hidden or outside the drawn part of the stage."""
        return self._joint_nodes.get(skinning.skeleton.GetPrim().GetPath())

    def add_joints(self, prim: Any, node: int) -> None:
        query = self._cache.GetSkelQuery(UsdSkel.Skeleton(prim))
        poses = query.ComputeJointLocalTransforms(self._context.time) if query else None
        if not poses:
            return
        joints = self._joint_nodes[prim.GetPath()] = []
        for pose, parent in zip(poses, query.GetTopology().GetParentIndices(), strict=True):
            item = {"matrix": columns_of(matrix_of(pose))}
            joints.append(self._context.glb.add_node(joints[parent] if parent >= 0 else node, item))

        animation = query.GetAnimQuery()
        time_codes = list(animation.GetJointTransformTimeSamples()) if animation else []
        if len(time_codes) > 1:
            samples = np.array([query.ComputeJointLocalTransforms(time) for time in time_codes])
            for index, joint in enumerate(joints):
                animate_node(self._context, joint, time_codes, [pose.T for pose in samples[:, index]])
