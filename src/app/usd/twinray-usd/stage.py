"""The walk over a composed stage, which gives each prim a node."""

import re
from typing import Any

import numpy as np
from cameras import add_camera
from context import Context
from glb import Item, RefusalError, own
from lights import LightReader
from materials import Materials
from meshes import MeshConverter
from primvars import display_color_and_opacity
from pxr import Ar, Tf, Usd, UsdGeom, UsdLux, UsdShade, UsdSkel
from shapes import SHAPES, shape_of
from skeletons import Skeletons, Skinning
from transforms import columns_of, is_ever_visible, set_transform, set_visibility
from variants import choose_variants

PREDICATE = Usd.TraverseInstanceProxies()
# An instancer's prototypes often lie under an "over" or a "class", so that they do not show by themselves.
IN_PROTOTYPES = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier)
MAX_NESTING = 250
MAX_LEVELS = 3
SUBDIVIDED_TRIANGLES = 1 << 22  # The level is the highest that keeps the whole stage within these.


class StageConverter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._glb = context.glb
        self._nodes = context.glb.tables["nodes"]
        self._materials = Materials(context)
        self._skeletons = Skeletons(context)
        self._meshes: dict[Any, tuple[int, MeshConverter]] = {}
        self._skinned: list[tuple[Item, Skinning]] = []
        self._subdivided: list[Item] = []

    def convert(self) -> None:
        self._glb.add_node(None, {"matrix": columns_of(self._context.world_from_stage)})
        for prim in self._context.stage.GetPseudoRoot().GetFilteredChildren(PREDICATE):
            self._add(prim, 0, 0)
        for item, skinning in self._skinned:
            if joints := self._skeletons.joint_nodes(skinning):
                item["skin"] = skinning.add_skin(joints)

        corners = sum(mesh.corner_count for _, mesh in self._meshes.values() if mesh.is_subdivided)
        levels = sum(corners * 4**level // 2 <= SUBDIVIDED_TRIANGLES for level in range(1, MAX_LEVELS + 1))
        for item in self._subdivided:
            item.setdefault("extensions", {}).update(own({"subdivision": levels}))

    def _add(self, prim: Any, parent: int, depth: int) -> None:
        # A skeleton is often hidden, which leaves what it deforms in view.
        is_skeleton = prim.IsA(UsdSkel.Skeleton)
        if prim.IsA(UsdShade.NodeGraph) or prim.IsA(UsdGeom.Subset):
            return
        is_visible = is_ever_visible(self._context, prim)
        if not is_visible and not is_skeleton:
            return
        if depth > MAX_NESTING:
            raise RefusalError(f"the prims are nested past the limit of {MAX_NESTING} levels")

        resets_transform = prim.IsA(UsdGeom.Xformable) and UsdGeom.Xformable(prim).GetResetXformStack()
        node = self._glb.add_node(0 if resets_transform else parent, {"name": prim.GetName()})
        set_transform(self._context, prim, node)
        set_visibility(self._context, prim, node)
        if prim.IsA(UsdGeom.PointInstancer):
            self._add_instances(prim, node, depth)
            return
        self._add_contents(prim, node)
        predicate = PREDICATE if prim.IsDefined() and not prim.IsAbstract() else IN_PROTOTYPES
        for child in prim.GetFilteredChildren(predicate) if is_visible else []:
            self._add(child, node, depth + 1)

    def _add_contents(self, prim: Any, node: int) -> None:
        kind = prim.GetTypeName()
        if prim.IsA(UsdGeom.Mesh):
            self._add_mesh(prim, node)
        elif kind in SHAPES:
            binding = self._materials.of(prim, *display_color_and_opacity(self._context, prim))
            shape, rotation = shape_of(self._context, prim, binding.colors is not None)
            if shape is not None:
                extensions = own({"shape": shape, "material": binding.index})
                self._glb.add_node(node, {"name": prim.GetName(), "rotation": rotation, "extensions": extensions})
        elif prim.IsA(UsdGeom.Camera):
            self._nodes[node]["camera"] = add_camera(self._context, prim)
        elif prim.HasAPI(UsdLux.LightAPI):
            extension = LightReader(self._context, prim).node_extension(self._materials)
            self._nodes[node].setdefault("extensions", {}).update(own(extension))
        elif prim.IsA(UsdSkel.Root):
            self._skeletons.enter_root(prim, PREDICATE)
        elif prim.IsA(UsdSkel.Skeleton):
            self._skeletons.add_joints(prim, node)
        elif prim.IsA(UsdGeom.Gprim):
            self._glb.warn(f"prims of the type {kind} are ignored")

    def _add_mesh(self, prim: Any, node: int) -> None:
        display = display_color_and_opacity(self._context, prim)
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        bindings = [self._materials.of(each, *display) for each in (*(subset.GetPrim() for subset in subsets), prim)]
        skinning = self._skeletons.skinning_of(prim)

        # Instances share a mesh if they give it the same materials.
        source = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
        key = (source.GetPath(), *(binding.index for binding in bindings))
        if key not in self._meshes:
            mesh = MeshConverter(self._context, prim, skinning)
            faces = [np.array(self._context.get(subset.GetIndicesAttr(), []), int) for subset in subsets]
            primitives = (
                mesh.primitives(list(zip(faces, bindings, strict=False)), bindings[-1]) if mesh.corner_count else []
            )
            self._meshes[key] = self._glb.add("meshes", {"name": prim.GetName(), "primitives": primitives}), mesh
        item = self._nodes[node]
        item["mesh"], mesh = self._meshes[key]

        if mesh.is_subdivided:
            self._subdivided.append(item)
        if skinning and mesh.is_skinned:
            self._skinned.append((item, skinning))
        time_codes, weights = mesh.time_codes, np.eye(len(mesh.time_codes))
        item["weights"] = [0] * len(time_codes)
        if skinning and mesh.blend_shape_count:
            item["weights"] = skinning.blend_weights(self._context.time)
            time_codes = skinning.blend_times()
            weights = np.array([skinning.blend_weights(time) for time in time_codes], float)
        if len(time_codes) > 1:
            self._glb.animate(f"/nodes/{node}/weights", self._context.seconds(time_codes), weights.ravel())

    def _add_instances(self, prim: Any, node: int, depth: int) -> None:
        instancer = UsdGeom.PointInstancer(prim)
        time = self._context.time
        if time.IsEarliestTime():
            time = Usd.TimeCode((instancer.GetPositionsAttr().GetTimeSamples() or [0])[0])
        if any(prim.GetAttribute(name).ValueMightBeTimeVarying() for name in ("positions", "orientations", "scales")):
            self._glb.warn("the instances of an animated PointInstancer stay where they start")
        options = UsdGeom.PointInstancer.ExcludeProtoXform, UsdGeom.PointInstancer.IgnoreMask
        matrices = np.array(instancer.ComputeInstanceTransformsAtTime(time, time, *options)).reshape(-1, 16)
        kinds = np.array(instancer.GetProtoIndicesAttr().Get(time) or [], int)
        if len(kinds) != len(matrices):
            raise RefusalError(f"{prim.GetPath()}: the arrays of the PointInstancer do not agree")
        is_shown = np.array(instancer.ComputeMaskAtTime(time) or [True] * len(kinds), bool)

        for index, path in enumerate(instancer.GetPrototypesRel().GetTargets()):
            chosen = matrices[(kinds == index) & is_shown]
            if len(chosen) and (prototype := self._context.stage.GetPrimAtPath(path)):
                holder = self._glb.add_node(node, {"extensions": own({"instances": self._glb.add_array(chosen)})})
                self._add(prototype, holder, depth + 2)


def open_stage(path: str) -> Any:
    try:
        return Usd.Stage.Open(path)
    except Tf.ErrorException as error:
        causes = re.findall(r" : '(.*)'", str(error))
        raise RefusalError(f"not a readable USD file: {causes[0] if causes else 'it is damaged'}") from error


def convert_stage(path: str, inherited_variant: str, variant: str, report: dict[str, Any]) -> bytes:
    stage = open_stage(path)

    def report_layers() -> None:
        names = (Ar.SplitPackageRelativePathOuter(layer.realPath)[0] for layer in stage.GetUsedLayers())
        report["files"] += sorted({name for name in names if name} - set(report["files"]))

    report_layers()
    try:
        choose_variants(stage, inherited_variant, variant, report)
    finally:
        report_layers()

    context = Context(stage, report["files"])
    context.glb.variant = report.get("variant")
    context.glb.scene["fps"] = stage.GetFramesPerSecond()
    for error in stage.GetCompositionErrors():
        context.glb.warn(str(error).split(" -- ")[0].splitlines()[0].rstrip("."))  # What follows may quote the file.
    try:
        StageConverter(context).convert()
    finally:
        report_layers()  # Value clips are opened only when they are read.
    return context.glb.to_bytes()
