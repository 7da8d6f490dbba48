"""Twinray: a path tracer whose CPU and GPU give the same bits."""

from ._core import (
    Bounce,
    Calibration,
    Checkpoint,
    Comparison,
    DeviceError,
    Divergence,
    Error,
    InputError,
    LightSample,
    Mesh,
    OutputError,
    PathTrace,
    Pick,
    Progress,
    Renderer,
    Scene,
    SurfaceHit,
    compare,
    pass_names,
    version,
)

__version__: str = version()

__all__ = [
    "Bounce",
    "Calibration",
    "Checkpoint",
    "Comparison",
    "DeviceError",
    "Divergence",
    "Error",
    "InputError",
    "LightSample",
    "Mesh",
    "OutputError",
    "PathTrace",
    "Pick",
    "Progress",
    "Renderer",
    "Scene",
    "SurfaceHit",
    "compare",
    "pass_names",
]
