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
        self.layout.prop(context.scene.render, "film_transparent")
        self.layout.operator(ExportScene.bl_idname)


class PassesPanel(_OwnPanel, bpy.types.Panel):
    bl_idname = "TWINRAY_PT_passes"
    bl_label = "Passes"
    bl_context = "view_layer"

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        for each in PASSES:
            self.layout.prop(context.view_layer, each.switch)


def _shared_panels() -> Iterator[Any]:
    """Cycles' panels for materials, lamps and worlds edit the very values that this engine reads."""
    prefixes = tuple(f"CYCLES_{name}" for name in ("PT_context_material", "MATERIAL_PT_", "WORLD_PT_", "LIGHT_PT_"))
    prefixes += ("CYCLES_OBJECT_PT_visibility", "CYCLES_CAMERA_PT_dof", "CYCLES_PT_post_processing")
    for panel in bpy.types.Panel.__subclasses__():
        engines: set[str] = getattr(panel, "COMPAT_ENGINES", set())
        is_general = {"BLENDER_RENDER", "CYCLES"} <= engines and not panel.__name__.startswith("CYCLES")
        if is_general or (panel.__name__.startswith(prefixes) and not panel.__name__.endswith("preview")):
            yield panel


def _export_item(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportScene.bl_idname, text="Twinray (.json)")


def join_blenders_panels() -> None:
    for panel in _shared_panels():
        panel.COMPAT_ENGINES = panel.COMPAT_ENGINES | {ENGINE}
    bpy.types.TOPBAR_MT_file_export.append(_export_item)


def leave_blenders_panels() -> None:
    for panel in _shared_panels():
        panel.COMPAT_ENGINES = panel.COMPAT_ENGINES - {ENGINE}
    bpy.types.TOPBAR_MT_file_export.remove(_export_item)
