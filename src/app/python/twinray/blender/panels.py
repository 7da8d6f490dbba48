"""The engine's panels, and its place in Blender's own."""

from collections.abc import Iterator
from typing import Any

import bpy

from .export import ExportScene
from .passes import PASSES

ENGINE = "TWINRAY"


class _OwnPanel:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == ENGINE)


class SamplingPanel(_OwnPanel, bpy.types.Panel):
    bl_idname = "TWINRAY_PT_sampling"
    bl_label = "Twinray"
    bl_context = "render"

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        for name in ("device", "samples", "noise_threshold", "denoise", "viewport_samples", "viewport_denoise"):
            self.layout.prop(context.scene.twinray, name)
        self.layout.prop(context.scene.twinray, "max_bounces")
        self.layout.operator(ExportScene.bl_idname)


class PassesPanel(_OwnPanel, bpy.types.Panel):
    bl_idname = "TWINRAY_PT_passes"
    bl_label = "Passes"
    bl_context = "view_layer"

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        for each in PASSES:
            self.layout.prop(context.view_layer, each.switch)


# The panels of Cycles that edit values which this engine reads, by the start of their names.
BORROWED = (
    "CYCLES_PT_context_material",
    "CYCLES_MATERIAL_PT_surface",
    "CYCLES_MATERIAL_PT_volume",
    "CYCLES_MATERIAL_PT_displacement",
    "CYCLES_MATERIAL_PT_settings",
    "CYCLES_WORLD_PT_surface",
    "CYCLES_WORLD_PT_volume",
    "CYCLES_WORLD_PT_mist",
    "CYCLES_LIGHT_PT_light",
    "CYCLES_LIGHT_PT_nodes",
    "CYCLES_LIGHT_PT_beam_shape",
    "CYCLES_OBJECT_PT_visibility",
    "CYCLES_CAMERA_PT_dof",
    "CYCLES_PT_post_processing",
    "CYCLES_RENDER_PT_override",
    "CYCLES_RENDER_PT_filter",
    "CYCLES_RENDER_PT_film",
    "CYCLES_RENDER_PT_simplify",
)
_borrowed: list[Any] = []


class _AsCycles:
    """A context in which Cycles is the engine."""

    engine = "CYCLES"

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)


def _copy_of(panel: Any) -> Any:
    """Cycles' panels share one list of engines, so one cannot be shown without all the others."""
    bases = (base for base in reversed(panel.__mro__) if base not in bpy.types.Panel.__mro__)
    members = {
        name: value for base in bases for name, value in vars(base).items() if name[:2] != "__" and name != "bl_rna"
    }
    name = panel.__name__.replace("CYCLES", ENGINE, 1)
    members |= {"bl_idname": name, "bl_parent_id": members.get("bl_parent_id", "").replace("CYCLES", ENGINE, 1)}
    members["COMPAT_ENGINES"] = {ENGINE}
    members["poll"] = classmethod(lambda _, context: context.engine == ENGINE and bool(panel.poll(_AsCycles(context))))
    return type(name, (bpy.types.Panel,), members)


def _general_panels() -> Iterator[Any]:
    """Those of Blender's own panels that it shows beside Cycles."""
    for panel in bpy.types.Panel.__subclasses__():
        if {"BLENDER_RENDER", "CYCLES"} <= set(getattr(panel, "COMPAT_ENGINES", ())):
            yield panel


def _export_item(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportScene.bl_idname, text="Twinray (.json)")


def join_blenders_panels() -> None:
    for panel in _general_panels():
        panel.COMPAT_ENGINES.add(ENGINE)
    for panel in bpy.types.Panel.__subclasses__():
        if panel.__name__.startswith(BORROWED) and panel.is_registered:
            _borrowed.append(_copy_of(panel))
            bpy.utils.register_class(_borrowed[-1])
    bpy.types.TOPBAR_MT_file_export.append(_export_item)


def leave_blenders_panels() -> None:
    while _borrowed:
        bpy.utils.unregister_class(_borrowed.pop())
    for panel in _general_panels():
        panel.COMPAT_ENGINES.discard(ENGINE)
    bpy.types.TOPBAR_MT_file_export.remove(_export_item)
