"""Turns a description into the scene.json text that the library reads, and places in that text back into keys."""

import json
import os
import re
from typing import Any

from ._core import Grid, Mesh, Texture


def unpickle_curves(points: Any, radii: Any, counts: Any, basis: str, uvs: Any, colors: Any) -> Mesh:
    """Pickle passes only positional arguments, and Mesh.curves() takes keywords."""
    return Mesh.curves(points, radii, counts, basis=basis, uvs=uvs, colors=colors)


class Encoded:
    """A description as JSON text, and the meshes, textures and grids that the text names."""

    def __init__(self, description: dict[str, Any]) -> None:
        self.meshes: dict[str, Mesh] = {}
        self.textures: dict[str, Texture] = {}
        self.grids: dict[str, Grid] = {}
        if isinstance(table := description.get("meshes"), dict):
            self.meshes = {name: mesh for name, mesh in table.items() if isinstance(mesh, Mesh)}
            description = description | {"meshes": {name: table[name] for name in table if name not in self.meshes}}
        self.text = json.dumps(description, default=self._plain)

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Mesh):
            name = f"<mesh {len(self.meshes)}>"
            self.meshes[name] = value
            return name
        if isinstance(value, Texture):
            name = f"<texture {len(self.textures)}>"
            self.textures[name] = value
            return name
        if isinstance(value, Grid):
            name = f"<grid {len(self.grids)}>"
            self.grids[name] = value
            return name
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        raise TypeError(f"a scene cannot hold a {type(value).__name__}")

    def locate(self, message: str) -> str:
        """Replaces a message's line and column by keys such as nodes[3].shape. The text is one line of ASCII."""
        return re.sub(r"^edit:1:(\d+)", lambda place: self._keys_at(int(place[1]) - 1), message)

    def _keys_at(self, offset: int) -> str:
        keys: list[str | int] = []
        for token in re.finditer(r'("(?:[^"\\]|\\.)*")(:)?|[][{},]', self.text):
            if token.start() > offset or (token.start() == offset and not token[2]):
                break
            if token[2]:
                keys[-1] = json.loads(token[1])
            elif token[0] in ("[", "{"):
                keys.append(0 if token[0] == "[" else "")
            elif token[0] in ("]", "}"):
                keys.pop()
            elif token[0] == "," and isinstance(keys[-1], int):
                keys[-1] += 1
        return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).strip(".") or "edit"
