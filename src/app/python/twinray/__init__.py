"""Twinray: a path tracer whose CPU and GPU give the same bits."""

import os as _os
import sys as _sys

from ._core import (
    Bounce,
    Calibration,
    Checkpoint,
    Comparison,
    DeviceError,
    Divergence,
    Error,
    Grid,
    InputError,
    LightSample,
    Mesh,
    NodeInfo,
    OutputError,
    PathTrace,
    Pick,
    Progress,
    Renderer,
    Scene,
    SurfaceHit,
    Texture,
    compare,
    pass_names,
    set_file_cache_size,
    version,
)

__version__: str = version()

# The converter for USD files is written in Python, and should find the packages of this interpreter.
_os.environ.setdefault("TWINRAY_PYTHON", _sys.executable or "")

__all__ = [
    "Bounce",
    "Calibration",
    "Checkpoint",
    "Comparison",
    "DeviceError",
    "Divergence",
    "Error",
    "Grid",
    "InputError",
    "LightSample",
    "Mesh",
    "NodeInfo",
    "OutputError",
    "PathTrace",
    "Pick",
    "Progress",
    "Renderer",
    "Scene",
    "SurfaceHit",
    "Texture",
    "compare",
    "pass_names",
    "set_file_cache_size",
]
