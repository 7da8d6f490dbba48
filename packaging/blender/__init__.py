"""The entry point of Blender's extension. Blender installs the wheel that lies beside it."""

import os
from pathlib import Path

import twinray.blender
from twinray.blender import unregister

__all__ = ["register", "unregister"]


def register() -> None:
    # Blender unpacks a wheel without its permissions, and the reader of VDB files is a program.
    reader = Path(twinray.__file__).with_name("twinray-vdb")
    if not os.access(reader, os.X_OK):
        reader.chmod(0o755)
    twinray.blender.register()
