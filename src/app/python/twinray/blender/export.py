"""Saving Blender's scene as scene.json."""

import os
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

from .. import Error
from .camera import final_view
from .sync import SceneSync


def export(path: str | os.PathLike[str]) -> list[str]:
    """Writes the present frame, with its meshes and images in a folder beside it. Returns the warnings."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    sync = SceneSync()
    sync.read(depsgraph)
    sync.scene_for(final_view(depsgraph, sync.warn), depsgraph.scene.twinray.samples).save(path)
    return list(sync.warnings)


class ExportScene(bpy.types.Operator, ExportHelper):
    """Save the present frame for Twinray's own programs"""

    bl_idname = "export_scene.twinray"
    bl_label = "Export scene.json"
    filename_ext = ".json"

    def execute(self, _context: Any) -> set[str]:
        try:
            for warning in export(self.filepath):
                self.report({"WARNING"}, warning)
        except Error as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
