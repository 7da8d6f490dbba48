"""How the cases of test_nodes.py are written. Each builds a material's nodes, and returns the socket to be shown."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

IS_4 = bpy.app.version >= (4, 0)
GLOSSY = "BsdfAnisotropic" if IS_4 else "BsdfGlossy"
CASES = []


@dataclass
class Case:
    family: str
    name: str
    build: Any
    warns: bool | str = False  # A warning must name the last node, or hold this text. The tile may then show anything.
    tolerance: float = 1e-4  # Relative to Cycles' value, or to 1 if that is less.
    is_signed: bool = True  # A constant is added, so that negative values show.
    mesh: str = "flat"
    sheet: str = "exact"  # Or "smooth" if it varies within a face and so needs many samples, or "lit" for a sun too.


def case(family, name, build, **options):
    CASES.append(Case(family, name, build, **options))


def choices(kind, name):
    return [item.identifier for item in getattr(bpy.types, f"ShaderNode{kind}").bl_rna.properties[name].enum_items]


def set_attribute(data, name, kind, domain, values):
    key = "color" if "COLOR" in kind else "vector" if kind in ("FLOAT2", "FLOAT_VECTOR") else "value"
    data.attributes.new(name, kind, domain).data.foreach_set(key, np.ravel(values).tolist())


def enabled(sockets):
    return [socket for socket in sockets if socket.enabled]


def feed(nodes, socket, value):
    """A value is a constant, a socket, a function that builds a socket, or the name of one of the tile's attributes:
    the numbers "x0" to "x5", the vectors "v0" to "v5", and "unit", a vector from 0 to 1."""
    value = value(nodes) if callable(value) else value
    if isinstance(value, str):
        is_number = value.startswith("x")
        value = nodes.add("Attribute", attribute_name=value).outputs["Fac" if is_number else "Color"]
    if isinstance(value, bpy.types.NodeSocket):
        nodes.tree.links.new(value, socket)
    elif socket.type == "VALUE":
        socket.default_value = np.ravel(value)[0]
    else:
        socket.default_value = (*np.broadcast_to(value, 3), 1)[: 4 if socket.type == "RGBA" else 3]


def node(kind, inputs=(), output=0, prepare=None, **properties):
    """Returns a function that builds a node. `inputs` go by name, or by their order among those that are enabled."""

    def build(nodes):
        made = nodes.add(kind, **{name: each() if callable(each) else each for name, each in properties.items()})
        if prepare:
            prepare(made)
        sockets = enabled(made.inputs)
        for key, value in inputs.items() if isinstance(inputs, dict) else enumerate(inputs[: len(sockets)]):
            socket = sockets[key] if isinstance(key, int) else next(s for s in sockets if s.name in key.split("|"))
            feed(nodes, socket, value(socket) if isinstance(value, ByType) else value)
        return enabled(made.outputs)[output] if isinstance(output, int) else made.outputs[output]

    return build


@dataclass
class ByType:
    """The attribute of this number that suits a socket."""

    number: int

    def __call__(self, socket):
        return f"{'x' if socket.type == 'VALUE' else 'v'}{self.number}"


VARYING = [ByType(number) for number in range(6)]
CONSTANTS = {
    "ordinary constants": [(0.3, 0.8, 0.1), (0.7, 0.2, 0.45), (0.15, 0.55, 0.9), (0.2, 0.3, 0.1), (0.9, 1.2, 0.6), 3],
    "wild constants": [(-1.7, 2.3, 0), (3, -0.6, 0), (-0.4, 0, 1.8), (1.5, -1, 0), (-0.5, 2, 0), (2.5, 0, -1)],
    "large constants": [(1.6, 0, -2), (-0.7, 1.4, 0.5), (2.2, -1.3, 0), 0, 1, 4],
}


def sweep(family, name, kind, count, output=0, prepare=None, tolerance=1e-4, **properties):
    """Adds a node with inputs that all vary, that are all constant, and of which just one or all but one vary."""
    wild = CONSTANTS["wild constants"]
    variants = {"varying": VARYING} | CONSTANTS
    if count > 1:
        variants["the first varying"] = [VARYING[0], *wild[1:]]
        variants["the first constant"] = [wild[0], *VARYING[1:]]
        variants["with zeros"] = [VARYING[0], *[0] * 5]
    for variant, inputs in variants.items():
        build = node(kind, inputs[:count], output, prepare, **properties)
        case(family, f"{name}, {variant}", build, tolerance=tolerance)
