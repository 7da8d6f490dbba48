"""Twinray: a path tracer whose CPU and GPU give the same bits."""

from ._core import Calibration, DeviceError, InputError, Mesh, OutputError, Renderer, Scene, version

__version__: str = version()

__all__ = ["Calibration", "DeviceError", "InputError", "Mesh", "OutputError", "Renderer", "Scene"]
