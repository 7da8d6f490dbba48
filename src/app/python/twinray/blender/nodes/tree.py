"""Following the links of a node tree, through reroutes, muted nodes and groups."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..images import Images
from . import values
from .values import Value


@dataclass
class Needs:
    """What a material reads from a mesh. An empty name stands for the layer that is active for rendering."""

    uv_maps: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)  # Blender's names by ours.
    colors: str | None = None  # The attribute that becomes the vertex colours.

    def add_attribute(self, name: str) -> str:
        ours = f"{re.sub('[^a-z0-9]', '_', name.lower())}_{zlib.crc32(name.encode()):08x}"
        self.attributes[ours] = name
        return ours


GENERATED = "\0generated"  # The attribute for Blender's Generated coordinates.
NORMAL = "\0normal"  # That for the normal in the object's space.
AS_NUMBER = "\0number"  # After an attribute's name, this asks for what the output Fac gives.


@dataclass
class Tree:
    """What all nodes of one material, world or lamp share."""

    owner: str  # As in: the material "Oak".
    images: Images
    report: Callable[[str], None]
    evaluate: Callable[["Output"], Value]
    is_world: bool = False
    is_on_strands: bool = False  # Curves and points have colours, but no other attributes.
    needs: Needs = field(default_factory=Needs)
    steps: int = 0
    results: dict[tuple[int, ...], Value] = field(default_factory=dict)
    displacement_bump: list[tuple[Value, float]] = field(default_factory=list)  # The output's height and its size.
    is_back: bool = False  # Whether it is being read for the back of a surface.
    sided_node: "Output | None" = None  # A node that has asked which side it is.


@dataclass(frozen=True)
class Output:
    """An output socket of a node, within the group nodes that led to it."""

    tree: Tree
    node: Any
    socket: Any = None
    groups: tuple[Any, ...] = ()

    def warn(self, what: str = "cannot be followed") -> None:
        self.tree.report(f'{self.tree.owner}: the node "{self.node.name}" ({self.node.bl_label}) {what}')

    @property
    def index(self) -> int:
        return list(self.node.outputs).index(self.socket)

    def is_seen_from_behind(self) -> bool:
        if not (self.tree.is_world or self.tree.is_on_strands):
            self.tree.sided_node = self
        return self.tree.is_back

    def find_input(self, *names: str | int) -> Any:
        """Names differ among Blender's versions, and a node may have one input of a name for each data type."""
        inputs = [socket for socket in self.node.inputs if socket.enabled]
        for name in names:
            found = inputs[name : name + 1] if isinstance(name, int) else [s for s in inputs if s.name == name]
            if found:
                return found[0]
        return None

    def source(self, *names: str | int) -> "Output | None":
        """Returns the output that feeds an input, or None if there is no link."""
        socket = self.find_input(*names)
        found = self._follow(socket, self.groups)[0] if socket else None
        return found if isinstance(found, Output) else None

    def value(self, *names: str | int, fallback: Any = 0) -> Value:
        socket = self.find_input(*names)
        if socket is None:
            return values.constant(fallback)
        found, kinds = self._follow(socket, self.groups)
        value = self.tree.evaluate(found) if isinstance(found, Output) else values.constant(found)
        for earlier, later in zip(kinds[:0:-1], kinds[-2::-1], strict=True):
            if later in ("VALUE", "INT", "BOOLEAN") and earlier in ("RGBA", "VECTOR"):
                value = values.luminance_of(value) if earlier == "RGBA" else values.dot(value, 1 / 3)
            if later in ("INT", "BOOLEAN") and earlier not in ("INT", "BOOLEAN"):
                value = values.truncated(value)
        return value

    def fixed(self, *names: str | int, fallback: Any = 0) -> Any:
        """Returns an input that Twinray cannot vary over a surface."""
        value = self.value(*names, fallback=fallback)
        if values.is_constant(value):
            return values.constant(value)
        self.warn(f'has a texture for "{self.find_input(*names).name}", which is left out')
        return values.constant(self.find_input(*names).default_value)

    def number(self, *names: str | int, fallback: float = 0) -> float:
        return float(self.fixed(*names, fallback=fallback)[0])

    def number_within(self, name: str, least: float, most: float, fallback: float = 0) -> float:
        number = self.number(name, fallback=fallback)
        if not least <= number <= most:
            self.warn(f'has {number:g} for "{name}", which is kept from {least:g} to {most:g}')
        return min(max(number, least), most)

    def leave_out(self, usual: dict[str, float | None]) -> None:
        """Warns of each of these inputs that has another value. None stands for any value that is not from a link."""
        for name, number in usual.items():
            if number is None:
                is_usual = self.source(name) is None
            else:
                value = self.value(name, fallback=number)
                is_usual = values.is_constant(value) and np.allclose(value, number)
            if not is_usual:
                self.warn(f'has a value for "{name}", which is left out')

    def _follow(self, socket: Any, groups: tuple[Any, ...]) -> tuple[Any, list[str]]:
        """Returns an Output or a constant, and the types of the sockets on the way."""
        kinds = [socket.type]
        while links := [link for link in socket.links if link.is_valid and not link.is_muted]:
            node, output = links[0].from_node, links[0].from_socket
            kinds.append(output.type)
            if node.mute or node.type == "REROUTE":
                inner = [link.from_socket for link in node.internal_links if link.to_socket == output]
                inner = list(node.inputs) if node.type == "REROUTE" else inner
            elif node.type == "GROUP":
                nodes = node.node_tree.nodes if node.node_tree else []
                ends = sorted((n for n in nodes if n.type == "GROUP_OUTPUT"), key=lambda end: not end.is_active_output)
                inner = [s for end in ends[:1] for s in end.inputs if s.identifier == output.identifier]
                groups = (*groups, node) if inner else groups
            elif node.type == "GROUP_INPUT":
                inner = [s for group in groups[-1:] for s in group.inputs if s.identifier == output.identifier]
                groups = groups[:-1]
            else:
                return Output(self.tree, node, output, groups), kinds
            if not inner:
                break
            socket = inner[0]
            kinds.append(socket.type)
        return getattr(socket, "default_value", 0), kinds


def output_of(tree: Tree, owner: Any) -> Output | None:
    """Returns the output node of a material, a world or a lamp, or None if it uses no nodes."""
    node = owner.node_tree.get_output_node("CYCLES") if owner.use_nodes and owner.node_tree else None
    return Output(tree, node) if node else None
