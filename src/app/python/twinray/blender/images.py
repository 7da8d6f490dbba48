"""Blender's images, decoded once for as long as they stay the same."""

import glob
import warnings
import zlib
from collections.abc import Callable, Hashable
from typing import Any

import bpy
import numpy as np

from .. import InputError, Texture
from .cache import Cache, stamp_of


def has_known_colors(image: Any) -> bool:
    """Returns whether an image holds data, sRGB or linear Rec. 709."""
    settings = image.colorspace_settings
    return settings.is_data or settings.name in ("sRGB", "Linear", "Linear Rec.709", "Non-Color", "Raw")


def _pixels_of(image: Any) -> Any:
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels


class Images:
    def __init__(self) -> None:
        self.tile_stamps: set[Hashable] = set()  # Of the UDIM tiles that this reading names.
        self.negative_parts: dict[Texture | str, Texture | None] = {}  # What a texture's negative texels have lost.
        self._cache: Cache[tuple[Texture, Texture | None]] = Cache()
        self._transparency: Cache[bool] = Cache()

    def forget_unused(self) -> None:
        self.tile_stamps, self.negative_parts = set(), {}
        self._cache.forget_unused()
        self._transparency.forget_unused()

    def has_transparency(self, image: Any, source: Texture | str) -> bool:
        """Returns whether any alpha is below 1. `source` is what source_of() gave for the image."""
        image = image.original
        if image.filepath.lower().endswith((".jpg", ".jpeg", ".hdr")) and not image.is_dirty:
            return False  # This spares Blender from decoding it.
        return self._transparency.get(
            source, lambda: image.depth in (16, 32, 64, 128) and bool((_pixels_of(image)[..., 3:] < 1).any())
        )

    def source_of(self, image: Any, user: Any) -> tuple[Texture | str, str] | None:
        """Returns the value for "image" and its encoding, or None if the image cannot be read."""
        image = image.original
        settings = image.colorspace_settings
        encoding = "linear" if settings.is_data or settings.name.startswith(("Linear", "Non-Color", "Raw")) else "srgb"
        is_sequence = image.source == "SEQUENCE"
        path = image.filepath_from_user(image_user=user) if is_sequence else image.filepath
        path = bpy.path.abspath(path, library=image.library)
        if image.source == "TILED" and not image.packed_file:
            tiles = glob.escape(path).replace("<UDIM>", "*").replace("<UVTILE>", "*")
            self.tile_stamps.update(map(stamp_of, glob.glob(tiles)))
            return path, encoding

        if image.source in ("FILE", "SEQUENCE") and not image.is_dirty:
            try:
                if image.packed_file:
                    data = image.packed_file.data
                    return self._decoded(image, (zlib.crc32(data), len(data)), lambda: data), encoding
                return self._decoded(image, stamp_of(path), lambda: path), encoding
            except (InputError, OSError):
                pass  # Blender reads further formats, and may still hold the pixels of a file that is gone.
        texture = self._from_pixels(image)
        return None if texture is None else (texture, "linear" if image.is_float else encoding)

    def _from_pixels(self, image: Any) -> Texture | None:
        width, height = image.size
        if width == 0 or height == 0:
            return None
        pixels = _pixels_of(image)
        rows = pixels[::-1]
        key = (zlib.crc32(pixels.data), pixels.shape, image.is_float)
        return self._decoded(image, key, lambda: rows if image.is_float else np.rint(rows * 255).astype(np.uint8))

    def _decoded(self, image: Any, key: Hashable, contents: Callable[[], Any]) -> Texture:
        def decode() -> tuple[Texture, Texture | None]:
            if image.source == "SEQUENCE":  # Blender's pixels may be those of another frame.
                return Texture(contents()), None
            with warnings.catch_warnings(record=True) as repairs:
                warnings.simplefilter("always")
                texture = Texture(contents())
                if not repairs:
                    return texture, None
                negated = _pixels_of(image)[::-1]
                negated[..., :3] *= -1
                return texture, Texture(negated)

        texture, negative_part = self._cache.get(key, decode)
        self.negative_parts[texture] = negative_part
        return texture
