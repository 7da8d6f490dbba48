"""Saving Blender's scene as scene.json."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

from .. import Error
from .camera import final_view
from .settings import of_cycles
from .sync import SceneSync


def _left_out(scene: Any) -> Iterator[str]:
    """Names what scene.json cannot hold, with the flag of `render` that stands for it."""
    if of_cycles(scene, "film_exposure", 1) != 1:
        yield "the film's exposure is left out; --exposure sets it for pictures"
    for is_on, name, flag in (
        (scene.render.use_border, "the border", "--crop"),
        (scene.twinray.denoise, "denoising", "--denoise"),
        (scene.twinray.noise_threshold, "the noise threshold", "--noise-threshold"),
    ):
        if is_on:
            yield f"{name} is left out; {flag} asks for it"


@contextmanager
def _changed(owner: Any, **values: Any) -> Iterator[None]:
    earlier = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in earlier.items():
            setattr(owner, name, value)


def export(path: str | os.PathLike[str]) -> list[str]:
    """Writes the present frame, with its meshes and images in a folder beside it. Returns the warnings."""
    sync, scene = SceneSync(), bpy.context.scene
    failures: list[Exception] = []

    class Exporter(bpy.types.RenderEngine):
        """Only an engine gets the scene with the visibility and the modifiers of a render."""

        bl_idname = bl_label = "TWINRAY_EXPORT"

        def render(self, depsgraph: Any) -> None:
            try:
                sync.read(depsgraph)
                sync.scene_for(final_view(depsgraph, sync.warn), scene.twinray.samples).save(path)
            except Exception as error:
                failures.append(error)

    bpy.utils.register_class(Exporter)
    try:
        alone = dict.fromkeys(("use_compositing", "use_sequencer", "use_multiview"), False)
        with _changed(scene.render, engine=Exporter.bl_idname, **alone):
            bpy.ops.render.render(layer=bpy.context.view_layer.name)
    finally:
        bpy.utils.unregister_class(Exporter)
    if failures:
        raise failures[0]
    return [*sync.warnings, *_left_out(scene)]


class ExportScene(bpy.types.Operator, ExportHelper):
    """Save the present frame for Twinray's own programs"""

    bl_idname = "export_scene.twinray"
    bl_label = "Export scene.json"
    filename_ext = ".json"

    def execute(self, _context: Any) -> set[str]:
        try:
            for warning in export(self.filepath):
                self.report({"WARNING"}, warning)
        except (Error, RuntimeError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
