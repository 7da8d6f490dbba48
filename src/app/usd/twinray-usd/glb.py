"""Collects the parts of a GLB file."""

import json
import struct
from collections import defaultdict
from typing import Any

Item = dict[str, Any]


class RefusalError(Exception):
    """Says why a file cannot be converted."""


def own(contents: Item) -> Item:
    """Returns the "extensions" of an object that has TWINRAY_scene."""
    return {"TWINRAY_scene": contents}


class Glb:
    def __init__(self) -> None:
        self.tables: dict[str, list[Item]] = defaultdict(list)
        self.scene: Item = {"warnings": []}
        self.variant: str | None = None
        self._animation: dict[str, list[Item]] = {"samplers": [], "channels": []}
        self._binary = bytearray()

    def add(self, table: str, item: Item) -> int:
        self.tables[table].append(item)
        return len(self.tables[table]) - 1

    def add_node(self, parent: int | None, item: Item) -> int:
        index = self.add("nodes", item)
        if parent is not None:
            self.tables["nodes"][parent].setdefault("children", []).append(index)
        return index

    def add_view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def add_array(self, array: Any) -> int:
        """Adds an accessor for a NumPy array that has a row for each element."""
        is_whole = array.dtype.kind in "iu"
        width = array[0].size if len(array) else 1
        accessor = {
            "bufferView": self.add_view(array.astype("<u4" if is_whole else "<f4").tobytes()),
            "componentType": 5125 if is_whole else 5126,
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
            "count": len(array),
        }
        return self.add("accessors", accessor)

    def animate(self, pointer: str, seconds: Any, values: Any, interpolation: str = "LINEAR") -> None:
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        self._animation["channels"].append({"sampler": len(self._animation["samplers"]), "target": target})
        sampler = {"input": self.add_array(seconds), "output": self.add_array(values), "interpolation": interpolation}
        self._animation["samplers"].append(sampler)

    def warn(self, text: str) -> None:
        if text not in self.scene["warnings"]:
            self.scene["warnings"].append(text)

    def to_bytes(self) -> bytes:
        root: Item = {"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self._binary)}], **self.tables}
        root["extensions"] = own(self.scene)
        if self.variant is not None:
            root["extensions"]["KHR_materials_variants"] = {"variants": [{"name": self.variant}]}
        if self._animation["channels"]:
            root["animations"] = [{"name": "time samples", **self._animation}]
        text = json.dumps(root, default=lambda value: value.tolist()).encode()
        text += b" " * (-len(text) % 4)
        size = 28 + len(text) + len(self._binary)
        if size >= 1 << 32:
            raise RefusalError("the stage is over the limit of 4 GiB of geometry and packaged images")
        header = struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON")
        return header + text + struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
