"""The entry point of Blender's extension. Blender installs the wheel that lies beside it."""

from twinray.blender import register, unregister

__all__ = ["register", "unregister"]
