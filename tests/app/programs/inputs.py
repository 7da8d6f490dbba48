"""Small scenes for the tests of the programs, and readers of what those write."""

import base64
import json
import struct
import zlib

import numpy as np

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
CORNERS = np.float32([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]])


def write_ball(path, color=(1, 0, 0), **more):
    scene = {
        "render": {"width": 16, "height": 12, "spp": 4},
        "environment": {"color": 1},
        "materials": {"paint": {"color": color}},
        "nodes": [{"shape": {"type": "sphere"}, "material": "paint"}],
    }
    path.write_text(json.dumps(scene | more))


def gltf(*arrays, **contents):
    """A square, facing +Z, as mesh 0 and accessor 0. The arrays become the accessors that follow."""
    arrays = [CORNERS, *arrays]
    data = b"".join(array.tobytes() for array in arrays)
    offsets = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    kinds = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4"}
    accessors = [
        {
            "bufferView": 0,
            "byteOffset": offset,
            "count": len(array),
            "type": kinds[array.shape[1:]],
            "componentType": 5126 if array.dtype == np.float32 else 5123,
        }
        for array, offset in zip(arrays, offsets, strict=False)
    ]
    base = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "paint", "pbrMetallicRoughness": {"metallicFactor": 0}}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": accessors,
    } | contents
    children = {child for node in base["nodes"] for child in node.get("children", [])}
    return json.dumps({"scenes": [{"nodes": sorted(set(range(len(base["nodes"]))) - children)}]} | base)


def write_png(path, pixels):
    """From rows of 8-bit grey or RGB."""
    pixels = np.uint8(pixels)

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", pixels.shape[1], len(pixels), 8, 2 if pixels.ndim == 3 else 0, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b""))


def png_chunks(path):
    data, chunks = path.read_bytes()[8:], []
    while data:
        size = int.from_bytes(data[:4], "big")
        chunks.append((data[4:8], data[8 : 8 + size]))
        data = data[12 + size :]
    return chunks


def read_pfm(path):
    """Rows from the top."""
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    return np.frombuffer(data, "<f4").reshape(*map(int, size.split()[::-1]), 3)[::-1]


def exr_attributes(path):
    rest, attributes = path.read_bytes()[8:], {}
    while rest[0]:
        name, _, rest = rest.split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        attributes[name.decode()], rest = rest[4 : 4 + size], rest[4 + size :]
    return attributes
