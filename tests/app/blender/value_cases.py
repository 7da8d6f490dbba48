"""Cases for the nodes that convert, mix and fetch values, and for the ways to link them."""

import itertools

import bpy
import scenes
from node_cases import IS_4, VARYING, case, choices, feed, node, sweep


def math_cases():
    unary = ["SQRT", "INVERSE_SQRT", "ABSOLUTE", "EXPONENT", "SIGN", "ROUND", "FLOOR", "CEIL", "TRUNC", "FRACT", "SINE"]
    unary += ["COSINE", "TANGENT", "ARCSINE", "ARCCOSINE", "ARCTANGENT", "SINH", "COSH", "TANH", "RADIANS", "DEGREES"]
    for kind in ("Math", "VectorMath"):
        for operation in choices(kind, "operation"):
            count = 1 if operation in unary else 3
            sweep(
                kind, operation, kind, count, tolerance=5e-4 if operation == "LOGARITHM" else 1e-4, operation=operation
            )
        for operation, number in itertools.product(("MULTIPLY", "DIVIDE", "SUBTRACT", "POWER"), (1, 2, -1, 0.5)):
            if operation in choices(kind, "operation"):
                case(kind, f"{operation} by {number}", node(kind, [VARYING[0], number], operation=operation))
                case(kind, f"{number} {operation}", node(kind, [number, VARYING[0]], operation=operation))
    sweep("Math", "clamped", "Math", 2, use_clamp=True)
    case("Math", "floats round as in Cycles", node("Math", [0.1, 0.02], operation="SNAP"))
    whole = node("Math", [node("Math", ["x0", 20], operation="MULTIPLY")], operation="FLOOR")
    remainder = node("Math", [whole, 3], operation="MODULO")
    case("Math", "whole remainders are exact", node("Math", [remainder], operation="FLOOR"))
    nearly = node("Math", [node("Math", ["x0", 0.01], operation="MULTIPLY"), 3e-8])
    same = node("Math", ["x0", 0.01], operation="MULTIPLY")
    case("Math", "COMPARE forgives rounding", node("Math", [nearly, same, 0], operation="COMPARE"))

    for data_type, kind, clamp in itertools.product(
        choices("MapRange", "data_type"), choices("MapRange", "interpolation_type"), (False, True)
    ):
        options = {"data_type": data_type, "interpolation_type": kind, "clamp": clamp}
        sweep("Ranges", f"Map Range {data_type} {kind} clamp={clamp}", "MapRange", 6, **options)
    for kind in choices("Clamp", "clamp_type"):
        sweep("Ranges", f"Clamp {kind}", "Clamp", 3, clamp_type=kind)


def vector_cases():
    sweep("Vectors", "Combine XYZ", "CombineXYZ", 3)
    for axis in "XYZ":
        sweep("Vectors", f"Separate {axis}", "SeparateXYZ", 1, axis)
    for kind in choices("Mapping", "vector_type"):
        fixed = {"Rotation": (0.3, -0.8, 2)} | ({"Location": (0.5, -1, 2)} if kind in ("POINT", "TEXTURE") else {})
        for name, inputs in {
            "varying": {"Vector": "v0", "Scale": (2, -0.5, 1.5)},
            "constant": {"Vector": (0.3, -2, 1), "Scale": (2, -0.5, 1.5)},
            "a scale of 0": {"Vector": "v0", "Scale": (2, 0, 1.5)},
            "a varying scale": {"Vector": "v0", "Scale": "v1"} | ({"Location": "v2"} if "Location" in fixed else {}),
        }.items():
            case("Vectors", f"Mapping {kind}, {name}", node("Mapping", fixed | inputs, vector_type=kind))
    case("Vectors", "Mapping, a varying rotation", node("Mapping", {"Vector": "v0", "Rotation": "v1"}), warns=True)


def mix_cases():
    for blend in choices("Mix", "blend_type"):
        options = {"blend_type": blend}
        sweep("Mix", f"{blend} unclamped", "Mix", 3, data_type="RGBA", clamp_factor=False, **options)
        for name, build in {
            "": node("Mix", VARYING, data_type="RGBA", **options),
            " in full": node("Mix", [1, "v1", "v2"], data_type="RGBA", **options),
            " with a clamped result": node("Mix", VARYING, data_type="RGBA", clamp_result=True, **options),
            " MixRGB": node("MixRGB", VARYING, **options),
            " MixRGB clamped": node("MixRGB", VARYING, use_clamp=True, **options),
        }.items():
            case("Mix", blend + name, build)
    for (data_type, mode), clamp in itertools.product(
        (("FLOAT", "UNIFORM"), ("VECTOR", "UNIFORM"), ("VECTOR", "NON_UNIFORM")), (False, True)
    ):
        options = {"data_type": data_type, "factor_mode": mode, "clamp_factor": clamp, "clamp_result": True}
        sweep("Mix", f"{data_type} {mode} clamp={clamp}", "Mix", 3, **options)


def color_cases():
    for kind, count in (("Invert", 2), ("Gamma", 2), ("BrightContrast", 3), ("RGBToBW", 1), ("CombineRGB", 3)):
        sweep("Colours", kind, kind, count, tolerance=3e-4 if kind == "RGBToBW" else 1e-4)
    sweep("Colours", "Hue/Saturation", "HueSaturation", 5, tolerance=1e-3)
    for name, value in (("Hue", 0.8), ("Saturation", 0.4), ("Saturation", 2), ("Value", 1.5), ("Fac", 0.5)):
        build = node("HueSaturation", {"Color": "v0", name: value})
        case("Colours", f"Hue/Saturation, {name}={value}", build, tolerance=1e-3 if name == "Hue" else 1e-4)
    sweep("Colours", "CombineHSV", "CombineHSV", 3)
    for mode in choices("SeparateColor", "mode"):
        sweep("Colours", f"Combine {mode}", "CombineColor", 3, mode=mode)
        for index in range(3):
            sweep("Colours", f"Separate {mode} {index}", "SeparateColor", 1, index, mode=mode)
    for kind, index in itertools.product(("SeparateRGB", "SeparateHSV"), range(3)):
        case("Colours", f"{kind} {index}", node(kind, ["v0"], index))
    for kelvins in (500, 1000, 1900, 3200, 6500, 11000, 20000):
        case("Colours", f"Blackbody {kelvins}", node("Blackbody", [kelvins]), tolerance=3e-3)
    kelvins = node("Math", ["x0", 3000, 6000], operation="MULTIPLY_ADD")
    case("Colours", "Blackbody, varying", node("Blackbody", [kelvins]), tolerance=3e-3)
    case("Colours", "Value", node("Value", prepare=lambda made: setattr(made.outputs[0], "default_value", -2.5)))
    case("Colours", "RGB", node("RGB", prepare=lambda made: setattr(made.outputs[0], "default_value", (2, 0.5, 0, 1))))


def table_cases():
    def ramp(**options):
        def prepare(made):
            for name, value in options.items():
                setattr(made.color_ramp, name, value)
            made.color_ramp.elements[0].position, made.color_ramp.elements[1].position = 0.1, 0.93
            for position, color in ((0.26, (2, 0.1, 0.3, 0.2)), (0.3, (0, 0.9, 0.2, 0.7)), (0.7, (0.2, 0, 1, 0))):
                made.color_ramp.elements.new(position).color = color

        return prepare

    ramps = {kind: ramp(interpolation=kind) for kind in ("LINEAR", "EASE", "CARDINAL", "B_SPLINE", "CONSTANT")}
    for mode, way in itertools.product(("HSV", "HSL"), ("NEAR", "FAR", "CW", "CCW")):
        ramps[f"{mode} {way}"] = ramp(color_mode=mode, hue_interpolation=way)
    ramps["HSV, once CONSTANT"] = ramp(interpolation="CONSTANT", color_mode="HSV")
    for (name, prepare), output in itertools.product(ramps.items(), ("Color", "Alpha")):
        sweep("Tables", f"Color Ramp {name} {output}", "ValToRGB", 1, output, prepare, tolerance=5e-4)

    near_a_stop = node("Math", ["x0", 0.005, 0.296], operation="MULTIPLY_ADD")
    for name, prepare in ramps.items():
        case("Tables", f"Color Ramp {name} near a stop", node("ValToRGB", [near_a_stop], 0, prepare), tolerance=5e-4)

    def curves(extend, is_wide):
        def prepare(made):
            made.mapping.extend, made.mapping.use_clip = extend, not is_wide
            for number, curve in enumerate(made.mapping.curves):
                if is_wide:
                    curve.points[0].location, curve.points[1].location = (-0.5, -0.3 * number), (1.5, 1.2)
                curve.points.new(0.3, 0.5 - 0.1 * number)
                curve.points.new(0.6, 0.4 + 0.1 * number).handle_type = "VECTOR"
            made.mapping.update()

        return prepare

    for kind, extend, is_wide in itertools.product(
        ("RGBCurve", "FloatCurve", "VectorCurve"), ("EXTRAPOLATED", "HORIZONTAL"), (False, True)
    ):
        sweep("Tables", f"{kind} {extend} wide={is_wide}", kind, 2, 0, curves(extend, is_wide), tolerance=1e-3)


def input_cases():
    def add(name, build, **options):
        case("Inputs", name, build, **options)

    smooth = {"sheet": "smooth", "tolerance": 4e-3, "mesh": "tilted"}
    for output in ("Generated", "Object"):
        add(f"Texture Coordinate {output}", node("TexCoord", output=output), **smooth)
    add("Object of another", node("TexCoord", output="Object", object=lambda: bpy.data.objects["Other"]), **smooth)
    add("Position", node("NewGeometry", output="Position"), **smooth)
    add("a texture with no vector", node("TexGradient", gradient_type="DIAGONAL"), **smooth)
    for mesh in ("tilted", "smooth", "backwards"):
        options = smooth | {"mesh": mesh}
        add(f"Texture Coordinate Normal, {mesh}", node("TexCoord", output="Normal"), **options)
        add(f"Geometry Normal, {mesh}", node("NewGeometry", output="Normal"), **options)
        add(f"Backfacing, {mesh}", node("NewGeometry", output="Backfacing"), mesh=mesh)
    for output in ("Camera", "Window", "Reflection"):
        add(f"Texture Coordinate {output}", node("TexCoord", output=output), warns=True)
    for output in ("True Normal", "Tangent", "Incoming", "Parametric", "Pointiness", "Random Per Island"):
        add(f"Geometry {output}", node("NewGeometry", output=output), warns=True)
    add("from the instancer", node("TexCoord", output="UV", from_instancer=True), warns=True)

    add("Texture Coordinate UV", node("TexCoord", output="UV"))
    for name, mesh in itertools.product(("", "first", "second", "missing"), ("flat", "bare")):
        add(f'UV Map "{name}", {mesh}', node("UVMap", uv_map=name), mesh=mesh)
    add("two UV maps", node("VectorMath", [node("UVMap", uv_map="first"), node("UVMap")], operation="SUBTRACT"))
    for name, mesh in itertools.product(("", "BYTE_COLOR CORNER", "FLOAT_COLOR POINT", "missing"), ("flat", "bare")):
        add(f'Color Attribute "{name}", {mesh}', node("VertexColor", layer_name=name), mesh=mesh, tolerance=3e-4)
    add("Color Attribute's alpha", node("VertexColor", output="Alpha"), warns=True)
    add("an object's attribute", node("Attribute", attribute_type="OBJECT", attribute_name="color"), warns=True)
    names = [f"{kind} {domain}" for kind, domain in ATTRIBUTES] + ["first", "missing", ""]
    for name, output in itertools.product(names, ("Color", "Vector", "Fac")):
        add(f'Attribute "{name}" {output}', node("Attribute", output=output, attribute_name=name), tolerance=3e-4)
    twins = [node("Attribute", attribute_name=name) for name in ("Twin name", "twin name")]
    add("attributes with like names", node("VectorMath", twins, operation="SUBTRACT"))
    for name in ("position", "generated"):
        add(f'Attribute "{name}"', node("Attribute", attribute_name=name), **smooth)


ATTRIBUTES = [
    *itertools.product(("FLOAT", "FLOAT_VECTOR", "FLOAT_COLOR"), ("POINT", "FACE", "CORNER")),
    *itertools.product(("INT", "BOOLEAN", "FLOAT2", "BYTE_COLOR", "INT8"), ("POINT", "FACE")),
    ("BYTE_COLOR", "CORNER"),
    ("FLOAT", "EDGE"),
]


def group(socket_type, value, inner=None, is_muted=False):
    """Returns a function that builds a group, with an input of this type and a colour for its output."""

    def build(nodes):
        tree = bpy.data.node_groups.new("group", "ShaderNodeTree")
        for side, kind in (("INPUT", socket_type), ("OUTPUT", "Color")):
            if IS_4:
                tree.interface.new_socket("socket", in_out=side, socket_type=f"NodeSocket{kind}")
            else:
                getattr(tree, f"{side.lower()}s").new(f"NodeSocket{kind}", "socket")
        inside = scenes.Nodes.__new__(scenes.Nodes)
        inside.tree = tree
        given = tree.nodes.new("NodeGroupInput").outputs[0]
        tree.links.new(inner(given)(inside) if inner else given, tree.nodes.new("NodeGroupOutput").inputs[0])
        return node("Group", [value], node_tree=tree, mute=is_muted)(nodes)

    return build


def link_cases():
    def add(name, build, **options):
        case("Links", name, build, **{"tolerance": 3e-4} | options)

    def rerouted(nodes):
        reroute = nodes.tree.nodes.new("NodeReroute")
        feed(nodes, reroute.inputs[0], "v0")
        return reroute.outputs[0]

    def with_a_muted_link(nodes):
        result = node("Math", ["x0", "x1"])(nodes)
        result.node.inputs[1].links[0].is_muted = True
        return result

    vector = node("VectorMath", ["v0", 0])
    add("a colour as a number", node("Math", ["v0", 0]))
    add("a vector as a number", node("Math", [vector, 0]))
    add("a reroute", node("Math", [rerouted, 0]))
    add("a muted link", with_a_muted_link)
    for kind in ("Math", "MixRGB", "HueSaturation", "VectorMath", "RGBToBW"):
        add(f"a muted {kind}", node("VectorMath", [node(kind, VARYING, mute=True), 0.25]))
    add("a muted texture", node("Math", [node("TexNoise", mute=True), 0.25]))
    for kind, (name, value) in itertools.product(
        ["Float", "Color", "Vector", "Int"] + ["Bool"] * IS_4,
        {"a colour": "v0", "a vector": vector, "a number": "x0"}.items(),
    ):
        add(f"{name} through a group's {kind}", group(kind, value))
    add("a group's own constant", group("Color", (0.2, 2, 0.4), lambda given: node("Math", [given, 1])))
    add("a group in a group", group("Color", "v0", lambda given: group("Float", given)))
    add("a muted group", group("Color", "v0", lambda given: node("Invert", [1, given]), is_muted=True))

    deep = "v0"
    for count in range(1, 7):
        deep = node("HueSaturation", {"Color": deep, "Hue": 0.3})
        if count == 3:
            add("a large graph", deep, tolerance=0.001)
    add("a graph past the limit", deep, warns="past 2048 textures")


def add_all():
    for add in (math_cases, vector_cases, mix_cases, color_cases, table_cases, input_cases, link_cases):
        add()
