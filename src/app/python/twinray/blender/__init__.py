"""Twinray as a render engine of Blender. After register(), set scene.render.engine to "TWINRAY"."""

import atexit

import bpy

from . import panels
from .engine import Engine, forget_warnings, free_memory
from .export import ExportScene, export
from .settings import Settings

__all__ = ["export", "free_memory", "register", "unregister"]

_CLASSES = (Settings, Engine, ExportScene, panels.SamplingPanel, panels.PassesPanel)


def register() -> None:
    if Engine.is_registered:
        return
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.twinray = bpy.props.PointerProperty(type=Settings)
    panels.join_blenders_panels()
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(forget_warnings))
    if not bpy.app.binary_path:  # As a Python module, Blender hangs at exit if any class is still registered.
        atexit.register(unregister)


def unregister() -> None:
    if not Engine.is_registered:
        return
    atexit.unregister(unregister)
    bpy.app.handlers.load_post.remove(forget_warnings)
    panels.leave_blenders_panels()
    del bpy.types.Scene.twinray
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
    free_memory()
