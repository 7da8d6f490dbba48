"""Twinray: a path tracer whose CPU and GPU give the same bits."""

from ._core import Calibration, DeviceError, Error, InputError, Mesh, OutputError, Renderer, Scene, version

__version__: str = version()

__all__ = ["Calibration", "DeviceError", "Error", "InputError", "Mesh", "OutputError", "Renderer", "Scene"]
