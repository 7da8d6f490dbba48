"""The nodes that bring in coordinates, normals and attributes."""

from collections.abc import Callable

import numpy as np

from .math_nodes import mapped, normalized
from .tree import AS_NUMBER, GENERATED, NORMAL, Output
from .values import FLIP_V, Coordinates, Value, constant, dot, multiply, transformed

# What an output is taken for if Twinray cannot follow it, where that is not 0: its mean, or its value for the camera.
STAND_INS = {"Fresnel": 0.09, "Facing": 0.33, "Is Camera Ray": 1, "AO": 1, "Alpha": 1, "Random": 0.5, "Pointiness": 0.5}


def unknown_node(output: Output) -> Value:
    output.warn(f'cannot be followed, so its output "{output.socket.name}" is replaced by a constant')
    if output.socket.type == "RGBA":
        return output.value("Color", "Color1", fallback=0.5)
    if output.node.type.startswith("TEX_") and output.socket.name == "Fac":
        return constant(0.5)
    return constant(STAND_INS.get("Fresnel" if output.node.type == "FRESNEL" else output.socket.name, 0))


def _space(output: Output, name: str) -> Coordinates:
    if output.tree.is_on_strands and name == "normal":
        output.warn("cannot read the normal of curves or points")
    elif output.tree.is_on_strands:
        output.warn("is looked up on a curve's axis or at a point's centre, not on its surface")
    return Coordinates({"coordinates": name}, np.eye(4))


def _attribute(output: Output, name: str) -> Value:
    """Curves and points have no named attributes, so the one that they can have becomes their colours."""
    needs = output.tree.needs
    if not output.tree.is_on_strands:
        return {"attribute": needs.add_attribute(name)}
    if needs.colors not in (None, name):
        output.warn("reads a second attribute of curves or points, which is taken as 0")
        return constant(0)
    needs.colors = name
    return {"vertex_color": True}


def uv_set_of(output: Output, name: str) -> int:
    maps = output.tree.needs.uv_maps
    if name not in maps and len(maps) < 2:
        maps.append(name)
    if name not in maps:
        output.warn("needs a third UV map, and takes the first")
    return maps.index(name) if name in maps else 0


def uv_map(output: Output, name: str = "") -> Value:
    if name and output.tree.is_on_strands:
        return _attribute(output, name)
    return Coordinates({"uv_set": uv_set_of(output, name)}, FLIP_V)


def generated(output: Output) -> Coordinates:
    if output.tree.is_on_strands:
        output.warn("takes the object's coordinates on a curve's axis or at a point's centre for Generated ones")
        return Coordinates({"coordinates": "object"}, np.eye(4))
    if output.tree.is_world:
        return _space(output, "object")
    return Coordinates({"vector": _attribute(output, GENERATED)}, np.eye(4))


def _facing(output: Output, normal: Value) -> Value:
    """Cycles turns a normal towards the ray. The world is baked on a sphere, which is seen from inside."""
    return multiply(normal, -1 if output.tree.is_world or output.is_seen_from_behind() else 1)


def object_normal(output: Output) -> Value:
    """Returns the normal in the object's space. It need not be a unit vector."""
    is_on_mesh = not (output.tree.is_world or output.tree.is_on_strands)
    return _facing(output, _attribute(output, NORMAL) if is_on_mesh else _space(output, "normal"))


def coordinates_node(output: Output) -> Value:
    name, node = output.socket.name, output.node
    if getattr(node, "from_instancer", False) and name in ("Generated", "UV"):
        output.warn("takes its object's own coordinates, not the instancer's")
    if name == "Generated" or (output.tree.is_world and name == "Position"):
        return generated(output)
    if name == "UV" and not output.tree.is_world:
        return uv_map(output, getattr(node, "uv_map", ""))
    if name == "Object":
        owner = node.object
        return (
            _space(output, "world").transformed(np.array(owner.matrix_world.inverted_safe()))
            if owner
            else _space(output, "object")
        )
    if name == "Position":
        return _space(output, "world")
    if name == "Normal" and node.type == "TEX_COORD":
        return normalized(object_normal(output))
    if name == "True Normal":
        output.warn("gives the smooth normal for the true one")
    if name in ("Normal", "True Normal"):
        return _facing(output, _space(output, "normal"))
    return constant(output.is_seen_from_behind()) if name == "Backfacing" else unknown_node(output)


def attribute_node(output: Output) -> Value:
    node, tree = output.node, output.tree
    name = node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name
    if getattr(node, "attribute_type", "GEOMETRY") != "GEOMETRY" or output.socket.name == "Alpha" or tree.is_world:
        return unknown_node(output)
    if node.type == "VERTEX_COLOR" and not name and not tree.is_on_strands:
        tree.needs.colors = name
        return {"vertex_color": True}
    if not name:
        return constant(0)
    if name == "generated":
        return dot(generated(output), 1 / 3) if output.socket.name == "Fac" else generated(output)
    return _attribute(output, name + AS_NUMBER if output.socket.name == "Fac" else name)


def with_own_mapping(output: Output, vector: Value) -> Value:
    """Applies the Texture Mapping in a texture node's sidebar."""
    own = output.node.texture_mapping
    axes = [[axis == chosen for axis in "XYZ"] for chosen in (own.mapping_x, own.mapping_y, own.mapping_z)]
    location, scale = constant(own.translation), constant(own.scale)
    return mapped(transformed(vector, axes), own.vector_type, location, own.rotation, scale)


def vector_of(output: Output, fallback: Callable[[Output], Value] = generated) -> Value:
    """Returns where a texture node is looked up."""
    return with_own_mapping(output, output.value("Vector") if output.source("Vector") else fallback(output))


INPUT_NODES: dict[str, Callable[[Output], Value]] = {
    "TEX_COORD": coordinates_node,
    "NEW_GEOMETRY": coordinates_node,
    "UVMAP": coordinates_node,
    "ATTRIBUTE": attribute_node,
    "VERTEX_COLOR": attribute_node,
}
