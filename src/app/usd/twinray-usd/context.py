"""What all parts of the conversion share."""

import os
import zipfile
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

import numpy as np
from glb import Glb, Item, own
from pxr import Ar, Usd, UsdGeom, UsdShade

MAX_FRAMES = 100_000


class Context:
    def __init__(self, stage: Any, files: list[str]) -> None:
        self.stage = stage
        self.glb = Glb()
        self.time = Usd.TimeCode(stage.GetStartTimeCode())  # The time that a still image shows.
        if not stage.HasAuthoredTimeCodeRange():
            self.time = Usd.TimeCode.EarliestTime()
        self.metres: float = UsdGeom.GetStageMetersPerUnit(stage)
        self.is_z_up: bool = UsdGeom.GetStageUpAxis(stage) == UsdGeom.Tokens.z
        upright = [[1, 0, 0], [0, 0, 1], [0, -1, 0]] if self.is_z_up else np.eye(3)
        self.world_from_stage = np.eye(4)
        self.world_from_stage[:3, :3] = np.multiply(upright, self.metres)
        self._files = files
        self._images: dict[str, int] = {}

    def get(self, attribute: Any, fallback: Any = None) -> Any:
        value = attribute.Get(self.time) if attribute else None
        return fallback if value is None else value

    def linear_part_in_world(self, prim: Any) -> Any:
        matrix = np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(self.time)).T
        return (self.world_from_stage @ matrix)[:3, :3]

    def seconds(self, time_codes: Iterable[float]) -> Any:
        return np.array(list(time_codes), float) / self.stage.GetTimeCodesPerSecond()

    def with_every_frame(self, time_codes: list[float]) -> list[float]:
        """Adds the whole time codes between the samples. With none, as for a spline, it takes the stage's range."""
        ends = time_codes or [self.stage.GetStartTimeCode(), self.stage.GetEndTimeCode()]
        first, last = int(np.ceil(ends[0])), int(ends[-1])
        return sorted({*ends, *range(first, last + 1, (last - first) // MAX_FRAMES + 1 or 1)})

    def image(self, attribute: Any) -> str | None:
        """Adds the image that an asset attribute names, and returns its index as TWINRAY_scene wants it."""
        asset = self.get(attribute)
        if not asset or not asset.path:
            return None
        path, tiles = asset.resolvedPath, []
        if not path:  # It is missing, or a pattern of UDIM tiles.
            stack = [spec for spec in attribute.GetPropertyStack(self.time) if spec.HasDefaultValue()]
            layer = stack[0].layer if stack else self.stage.GetRootLayer()
            path = os.path.join(os.path.dirname(Ar.SplitPackageRelativePathOuter(layer.realPath)[0]), asset.path)
            tiles = UsdShade.UdimUtils.ResolveUdimTilePaths(asset.path, layer)
        if path not in self._images:
            numbered = [[int(number), self.glb.add("images", self._image_at(tile))] for tile, number in tiles]
            item = {"extensions": own({"tiles": numbered})} if tiles else self._image_at(path)
            self._images[path] = self.glb.add("images", item)
        return str(self._images[path])

    def _image_at(self, path: str) -> Item:
        package, member = Ar.SplitPackageRelativePathOuter(path)
        if not member:
            return {"uri": quote(os.path.normpath(path), errors="surrogateescape")}
        self._files.append(package)
        archive = zipfile.ZipFile(package)
        while Ar.IsPackageRelativePath(member):
            inner, member = Ar.SplitPackageRelativePathOuter(member)
            archive = zipfile.ZipFile(archive.open(inner))
        return {"name": member, "bufferView": self.glb.add_view(archive.read(member))}
