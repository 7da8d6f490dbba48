"""The evaluation of any node that gives a value."""

from collections.abc import Callable

from ... import InputError
from .color_nodes import COLOR_NODES
from .image_node import image_node
from .input_nodes import INPUT_NODES, unknown_node
from .math_nodes import MATH_NODES
from .table_nodes import TABLE_NODES
from .texture_nodes import TEXTURE_NODES
from .tree import Output
from .values import Value, size_of

MOST_STEPS = 4096  # Nested groups and shaders are read once for each use, which can take exponential time.
MOST_TEXTURES = 2048  # The limit of a texture graph.

NODES: dict[str, Callable[[Output], Value]] = (
    MATH_NODES | COLOR_NODES | TABLE_NODES | INPUT_NODES | TEXTURE_NODES | {"TEX_IMAGE": image_node}
)


def _within_limit(output: Output) -> Value:
    value = NODES.get(output.node.type, unknown_node)(output)
    if size_of(value) <= MOST_TEXTURES:
        return value
    output.warn(f"takes its graph past {MOST_TEXTURES} textures, so its largest input takes its place")
    return max(map(output.value, range(len(output.node.inputs))), key=size_of)


def evaluate(output: Output) -> Value:
    tree = output.tree
    tree.steps += 1
    if tree.steps > MOST_STEPS:
        raise InputError(f"its nodes are used more than {MOST_STEPS} times")
    key = (tree.is_back, *(each.as_pointer() for each in (output.socket, *output.groups)))
    if key not in tree.results:
        tree.results[key] = _within_limit(output)
    return tree.results[key]
