"""The hair curves and point clouds of test_nodes.py. Each case is one object, which fits a unit square."""

import itertools

import bpy
import numpy as np
import scenes
from mathutils import Matrix
from node_cases import GLOSSY, IS_4, Case, node, set_attribute


def link(data):
    made = bpy.data.objects.new("strands", data)
    bpy.context.scene.collection.objects.link(made)
    return made


def wavy_strands(count, length):
    """Returns the points of each strand."""
    along, across = np.meshgrid(np.linspace(-0.38, 0.38, length), np.linspace(-0.3, 0.3, count))
    waves = np.random.default_rng(2).uniform(-1, 1, (2, count, length))
    return np.dstack([across + 0.08 * waves[0], along, 0.05 * waves[1]])


def add_attributes(data, per_point, per_curve=0):
    random = np.random.default_rng(3)
    set_attribute(data, "tint", "FLOAT_COLOR", "POINT", random.uniform(0, 1, (per_point, 4)))
    set_attribute(data, "signed", "FLOAT", "POINT", random.uniform(-1, 1, per_point))
    if per_curve:
        set_attribute(data, "each", "FLOAT_VECTOR", "CURVE", random.uniform(0, 1, (per_curve, 3)))
        set_attribute(data, "surface_uv_coordinate", "FLOAT2", "CURVE", random.uniform(0, 1, (per_curve, 2)))


def hair(count=4, length=5, radii=(0.03, 0.005), kind="CATMULL_ROM", scale=1, is_cyclic=False, slots=None):
    """Returns a function that makes a Curves object. Blender 3.4 can make one only from a curve of the older kind."""

    def make(material, other):
        older = bpy.data.curves.new("strands", "CURVE")
        older.dimensions = "3D"
        for strand in wavy_strands(count, length) / scale:
            spline = older.splines.new("POLY")
            spline.points.add(length - 1)
            spline.points.foreach_set("co", np.pad(strand, ((0, 0), (0, 1)), constant_values=1).ravel())
        made = bpy.context.view_layer.objects.active = link(older)
        bpy.ops.object.select_all(action="DESELECT")
        made.select_set(True)
        bpy.ops.object.convert(target="CURVES")
        data, made.scale = made.data, (scale,) * 3
        assert made.type == "CURVES"
        for name in {"radius", "cyclic", "material_index", *["curve_type"] * (not IS_4)} & set(data.attributes.keys()):
            data.attributes.remove(data.attributes[name])
        if radii:
            set_attribute(data, "radius", "FLOAT", "POINT", np.tile(np.linspace(*radii, length), count) / scale)
        if IS_4:
            data.set_types(type=kind)
        else:
            set_attribute(data, "curve_type", "INT8", "CURVE", [{"POLY": 1, "NURBS": 3}.get(kind, 0)] * count)
        set_attribute(data, "cyclic", "BOOLEAN", "CURVE", [is_cyclic] * count)
        if slots:
            set_attribute(data, "material_index", "INT", "CURVE", slots)
        add_attributes(data, count * length, count)
        for each in [other, material] if slots else [material]:
            data.materials.append(each)
        return made

    return make


def add_geometry_nodes(owner, step, radius, material):
    tree = bpy.data.node_groups.new("strands", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        if IS_4:
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        else:
            getattr(tree, f"{side.lower()}s").new("NodeSocketGeometry", "Geometry")
    kinds = ("NodeGroupInput", f"GeometryNode{step}", "GeometryNodeSetMaterial", "NodeGroupOutput")
    chain = [tree.nodes.new(kind) for kind in kinds]
    chain[1].inputs["Radius"].default_value, chain[2].inputs["Material"].default_value = radius, material
    for earlier, later in itertools.pairwise(chain):
        tree.links.new(earlier.outputs[0], later.inputs[0])
    owner.modifiers.new("strands", "NODES").node_group = tree
    return owner


def hair_from_nodes(material, other):
    return add_geometry_nodes(hair()(other, other), "SetCurveRadius", 0.02, material)


def points(material, other):
    mesh = bpy.data.meshes.new("strands")
    mesh.from_pydata(wavy_strands(4, 5).reshape(-1, 3).tolist(), [], [])
    add_attributes(mesh, len(mesh.vertices))
    mesh.materials.append(other)
    return add_geometry_nodes(link(mesh), "MeshToPoints", 0.06, material)


def particles(children):
    """Returns a function that makes particle hair on an upright square, which does not show."""

    def make(material, other):
        made = scenes.shape("plane", material, size=0.7, rotation=(np.pi / 2, 0, 0))
        made.data.transform(Matrix.Translation((0, 0, -0.35)))
        made.data.uv_layers.new(name="second").data.foreach_set("uv", [1, 0, 0.5, 0, 0, 1, 1, 1])
        set_attribute(made.data, "tint", "BYTE_COLOR", "CORNER", np.eye(4))
        made.show_instancer_for_render = False
        settings = made.modifiers.new("hair", "PARTICLE_SYSTEM").particle_system.settings
        settings.type, settings.count, settings.hair_length, settings.radius_scale = "HAIR", 12, 0.7, 0.03
        if children:
            settings.child_type, settings.rendered_child_count = "INTERPOLATED", children
        return made

    return make


def all_cases():
    """Returns each case with the function that makes its object from its material and another one."""
    cases = []

    def add(family, name, make, build, tolerance=0.008, warns=False):
        cases.append((Case(family, name, build, warns, tolerance, is_signed=False), make))

    def glowing(color):
        return node("Emission", [color])

    shapes = {
        "tapered": hair(),
        "with the default radius": hair(count=16, radii=None),
        "thick": hair(radii=(0.05, 0.05)),
        "of two points": hair(length=2),
        "scaled": hair(scale=0.25),
        "poly": hair(kind="POLY"),
        "NURBS": hair(kind="NURBS"),
        "cyclic": hair(is_cyclic=True),
        "with two materials": hair(slots=[0, 1, 1, 0]),
        "from geometry nodes": hair_from_nodes,
    }
    for name, make in shapes.items():
        add("Hair", name, make, glowing(0))
    add("Points", "their size", points, glowing(0))
    for children in (0, 2):
        for name, color in {
            "UV": node("TexCoord", output="UV"),
            "the default Color Attribute": node("VertexColor"),
            "a UV map": node("UVMap", uv_map="second"),
            "a Color Attribute": node("VertexColor", layer_name="tint"),
        }.items():
            add("Particles", f"{name}, with {children} children", particles(children), glowing(color))

    for family, make in (("Hair", hair(radii=(0.03, 0.02))), ("Points", points)):
        signed = node("Math", [node("Attribute", output="Fac", attribute_name="signed"), 1])
        colors = {
            "a colour attribute": node("Attribute", attribute_name="tint"),
            "a Color Attribute": node("VertexColor", layer_name="tint"),
            "the default Color Attribute": node("VertexColor"),
            "a signed attribute": signed,
            "UV": node("TexCoord", output="UV"),
            "an attribute of each strand": node("Attribute", attribute_name="each"),
            "a named UV map": node("UVMap", uv_map="surface_uv_coordinate"),
            "a missing attribute": node("Attribute", attribute_name="missing"),
        }
        for name, color in colors.items():
            add(family, name, make, glowing(color))
        for output in ("Generated", "Object", "Normal"):
            add(family, output, make, node("TexCoord", output=output), warns=True)
        add(family, "a checker", make, node("TexChecker"), warns=True)
        add(family, "Geometry Normal", make, node("NewGeometry", output="Normal"), warns=True)
        add(family, "two attributes", make, node("VectorMath", [colors["a colour attribute"], signed]), warns="second")
        add(
            family, "its info", make, node("HairInfo" if family == "Hair" else "PointInfo", output="Random"), warns=True
        )
        add(family, "no material", make, None)
        add(family, "Diffuse", make, node("BsdfDiffuse", [(0.8, 0.4, 0.1)]))
        add(family, "Principled", make, node("BsdfPrincipled", [(0.8, 0.4, 0.1)]))
        add(family, "Glossy", make, node(GLOSSY, [(0.8, 0.4, 0.1), 0.3]), 0.015)
        add(family, "Glass", make, node("BsdfGlass"), warns=True)

    chiang = {"model": "CHIANG"} if IS_4 else {}
    for parametrization, inputs in (
        ("COLOR", {}),
        ("COLOR", {"Color": (0.8, 0.4, 0.1)}),
        ("COLOR", {"Color": (0.8, 0.4, 0.1), "Roughness": 0.6, "Radial Roughness": 0.8}),
        ("COLOR", {"Color": node("Attribute", attribute_name="each")}),
        ("COLOR", {"Color": (0.1, 0.4, 0.8), "IOR": 2, "Offset": 0.15}),
        ("MELANIN", {}),
        ("MELANIN", {"Melanin": 0.25, "Melanin Redness": 0.2}),
        ("MELANIN", {"Melanin": 0.2, "Tint": (0.2, 0.4, 0.9)}),
        ("ABSORPTION", {"Absorption Coefficient": (0.1, 0.5, 1.2)}),
    ):
        build = node("BsdfHairPrincipled", inputs, parametrization=parametrization, **chiang)
        shown = {name: "varying" if callable(value) else value for name, value in inputs.items()}
        add("Hair", f"Principled Hair {parametrization} {shown}", hair(count=24, radii=(0.015, 0.01)), build, 0.018)
    return cases
