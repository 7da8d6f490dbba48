"""The cases of test_nodes.py. Each builds the nodes of one material, and returns the socket that is to be shown."""

import itertools
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
import scenes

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


def own_mapping(kind="POINT", **others):
    def prepare(made):
        options = {"vector_type": kind, "translation": (0.2, -0.4, 0.1), "rotation": (0.3, 0.5, 1), "scale": (2, 1, 3)}
        for name, value in (options | others).items():
            setattr(made.texture_mapping, name, value)

    return prepare


def pattern_cases():
    def pattern(name, kind, inputs=None, output=0, prepare=None, warns=False, tolerance=1e-4, **properties):
        build = node(kind, {"Vector": "v0"} | (inputs or {}), output, prepare, **properties)
        case("Patterns", f"{kind} {name}", build, warns=warns, tolerance=tolerance)

    for kind, output in itertools.product(("TexChecker", "TexNoise", "TexVoronoi", "TexWave"), (0, 1)):
        for name, inputs in {
            "plain": {},
            "at a constant": {"Vector": node("CombineXYZ", [0.33, -1.27, 2.1])},
            "with a varying scale": {"Scale": "x0"},
            "with a negative scale": {"Scale": -1.3},
        }.items():
            pattern(f"{name}, output {output}", kind, inputs, output, tolerance=3e-4)
    pattern("with colours", "TexChecker", {"Color1": "v1", "Color2": "v2"})
    for kind in choices("Mapping", "vector_type"):
        pattern(f"with its own {kind} mapping", "TexNoise", prepare=own_mapping(kind))
    pattern("with swapped axes", "TexNoise", prepare=own_mapping(mapping_x="Z", mapping_y="NONE", mapping_z="X"))
    for kind, output in itertools.product(choices("TexGradient", "gradient_type"), (0, 1)):
        pattern(f"{kind}, output {output}", "TexGradient", output=output, gradient_type=kind)

    noises = [{"Detail": detail, "Roughness": 0.6} for detail in (0, 0.4, 3.7, 15)] + [{"Roughness": 0}]
    noises += [{"Distortion": 1.5}, {"Distortion": -0.5}] + [{"Lacunarity": 3.1}] * IS_4
    for inputs, output in itertools.product(noises, (0, 1)):
        pattern(
            f"{inputs}, output {output}",
            "TexNoise",
            inputs,
            output,
            tolerance=3e-3 if inputs.get("Detail") == 15 else 1e-4,
        )
    pattern("with a roughness above 1", "TexNoise", {"Roughness": 1.5}, warns=IS_4)
    for name in ("Detail", "Roughness", "Distortion"):
        pattern(f"with a varying {name}", "TexNoise", {name: "x0"}, warns=True)
    for dimensions in ("2D", "4D"):
        pattern(dimensions, "TexNoise", noise_dimensions=dimensions, warns=True)
        pattern(dimensions, "TexVoronoi", voronoi_dimensions=dimensions, warns=True)

    for feature, randomness in itertools.product(("F1", "DISTANCE_TO_EDGE"), (0.4, 1, 1.5)):
        pattern(f"{feature} {randomness}", "TexVoronoi", {"Randomness": randomness}, feature=feature)
        if IS_4:
            inputs = {"Randomness": randomness}
            pattern(f"{feature} {randomness} normalized", "TexVoronoi", inputs, feature=feature, normalize=True)
    for feature in ("F2", "SMOOTH_F1", "N_SPHERE_RADIUS"):
        pattern(feature, "TexVoronoi", feature=feature, warns=True)
    pattern("MANHATTAN", "TexVoronoi", distance="MANHATTAN", warns=True)
    pattern("Position", "TexVoronoi", output="Position", warns=True)
    if IS_4:
        pattern("with detail", "TexVoronoi", {"Detail": 2}, warns=True)
        pattern("not normalized", "TexNoise", {"Detail": 2.5}, normalize=False)
        pattern("MULTIFRACTAL", "TexNoise", noise_type="MULTIFRACTAL", warns=True)
        for lacunarity in (0.5, 12):
            pattern(f"with a lacunarity of {lacunarity}", "TexNoise", {"Lacunarity": lacunarity}, warns=True)

    for (kind, key), profile in itertools.product(
        (("BANDS", "bands_direction"), ("RINGS", "rings_direction")), choices("TexWave", "wave_profile")
    ):
        for direction in choices("TexWave", key):
            options = {"wave_type": kind, key: direction, "wave_profile": profile}
            pattern(f"{kind} {direction} {profile}", "TexWave", {"Scale": 0.7, "Phase Offset": 0.3}, **options)
    for inputs in ({"Detail": 2.5, "Detail Roughness": 0.8}, {"Detail Scale": -2}, {"Phase Offset": "x1"}):
        pattern(f"distorted, {inputs}", "TexWave", {"Scale": 0.7, "Distortion": "x0"} | inputs)


def picture(folder, name, space=None, alpha_mode=None, has_alpha=False, is_float=False, is_file=True, least=0):
    """Returns a function that makes an image of 5x4 random texels."""

    def make():
        if name not in bpy.data.images:
            pixels = np.random.default_rng(1).uniform(least, 1, (4, 5, 4)) * ((2, 2, 2, 1) if is_float else 1)
            pixels[..., 3] = pixels[..., 3] * 0.7 + 0.3 if has_alpha else 1
            made = bpy.data.images.new(name, 5, 4, alpha=has_alpha, float_buffer=is_float)
            made.pixels.foreach_set(pixels.astype(np.float32).ravel())
            if is_file:
                made.filepath_raw = str(folder / f"{name}.{'exr' if is_float else 'png'}")
                made.file_format = "OPEN_EXR" if is_float else "PNG"
                made.save()
                path = made.filepath_raw
                bpy.data.images.remove(made)
                made = bpy.data.images.load(path)
                made.name = name
                made.colorspace_settings.name = space or made.colorspace_settings.name
                made.alpha_mode = alpha_mode or made.alpha_mode
        return bpy.data.images[name]

    return make


def image_cases(folder):
    linear, srgb = picture(folder, "linear", "Non-Color"), picture(folder, "srgb")

    def image(made=linear, vector="unit", output=0, prepare=None, **properties):
        return node("TexImage", {"Vector": vector} if vector else {}, output, prepare, image=made, **properties)

    def add(name, build, **options):
        case("Images", name, build, **{"is_signed": False} | options)

    off_the_edges = node("VectorMath", ["v0", (0.013, 0.017, 0.011)])
    for extension, filtering in itertools.product(choices("TexImage", "extension"), ("Linear", "Closest")):
        add(f"{extension} {filtering}", image(vector=off_the_edges, extension=extension, interpolation=filtering))
    for is_file in (True, False):
        signed = picture(folder, f"signed {is_file}", is_float=True, is_file=is_file, least=-1)
        add(f"negative texels, {'in a file' if is_file else 'painted'}", image(signed), is_signed=True, tolerance=0.004)
    for filtering in ("Cubic", "Smart"):
        add(filtering, image(interpolation=filtering), warns=True)
    for projection in ("SPHERE", "TUBE"):
        add(projection, image(projection=projection), warns=True)
    add("BOX", image(vector="v0", projection="BOX"), mesh="tilted")
    placed = node("Mapping", [node("TexCoord", output="Object"), (0.1, 0.2, 0.3), (0.2, 0, 1), (0.1, 0.2, 0.15)])
    add("BOX, placed", image(vector=placed, projection="BOX"), mesh="tilted", sheet="smooth", tolerance=2e-3)
    add("BOX, blended", image(vector="v0", projection="BOX", projection_blend=0.3), warns=True)
    add("at a constant", image(vector=node("CombineXYZ", [0.3, 0.6, 0])))
    add("with its own mapping", image(prepare=own_mapping()))
    add("by the UV map", image(vector=None))
    for scale in ((2, 3, 1), (-2, 2, 1), (1, 0, 1), (0, 1, 1)):
        for kind in ("POINT", "TEXTURE"):
            mapped = node("Mapping", [node("UVMap"), (0.1, 0.3, 0), (0, 0, 0.4), scale], vector_type=kind)
            add(f"by a UV map under a {kind} scale of {scale}", image(vector=mapped))
    add("missing", image(None), warns=True)
    add("Filmic Log", image(picture(folder, "log", "Filmic Log")), warns=True)

    # Cycles filters sRGB before it decodes it, so these take the nearest texel.
    pictures = {
        "sRGB": srgb,
        "float": picture(folder, "float", is_float=True),
        "painted": picture(folder, "painted", is_file=False),
        "painted float": picture(folder, "painted float", is_float=True, is_file=False),
        "painted with alpha": picture(folder, "painted alpha", has_alpha=True, is_file=False),
        "painted float with alpha": picture(folder, "painted both", is_float=True, has_alpha=True, is_file=False),
        "data with alpha": picture(folder, "data", "Non-Color", has_alpha=True),
        "float with alpha": picture(folder, "float alpha", is_float=True, has_alpha=True),
    } | {
        mode: picture(folder, mode, alpha_mode=mode, has_alpha=True) for mode in ("STRAIGHT", "CHANNEL_PACKED", "NONE")
    }
    for name, made in pictures.items():
        nearest = image(made, None, interpolation="Closest")
        tolerance = {"STRAIGHT": 0.01, "painted with alpha": 0.01, "float": 1e-3, "float with alpha": 2e-3}.get(
            name, 1e-4
        )
        add(f"{name}, the colour alone", nearest, tolerance=tolerance)
        add(f"{name}, the alpha", image(made, None, "Alpha", interpolation="Closest"), tolerance=min(tolerance, 1e-3))

        def both(nodes, nearest=nearest):
            color = nearest(nodes)
            return node("MixRGB", [color.node.outputs["Alpha"], 0.5, color])(nodes)

        add(f"{name}, both", both, tolerance=tolerance)
    add("PREMUL", image(picture(folder, "PREMUL", alpha_mode="PREMUL", has_alpha=True)), warns=True)

    # The engine has short cuts for an image that is looked up by a UV map.
    plain, bright = image(vector=None), image(pictures["float"], None)
    inverted, tinted = node("Invert", [1, bright]), node("MixRGB", [1, plain, (0.2, 2, 0.7)], blend_type="MULTIPLY")
    for name, color in {"plain": plain, "inverted": inverted, "tinted": tinted}.items():
        green = node("SeparateColor", [color], 1)
        for use, build in {
            "as it is": color,
            "its green": green,
            "its luminance": node("RGBToBW", [color]),
            "times vertex colours": node("MixRGB", [1, color, node("VertexColor")], blend_type="MULTIPLY"),
            "its blue after a sum, in a ramp": node(
                "ValToRGB", [node("SeparateXYZ", [node("VectorMath", [color, "unit"], operation="MULTIPLY")], 2)]
            ),
            "its hue as a factor": node("MixRGB", [node("SeparateColor", [color], mode="HSV"), "unit", 1]),
            "saturated": node("HueSaturation", {"Color": color, "Saturation": 1.3}),
        }.items():
            case("Images", f"{name}, {use}", build, tolerance=2e-3 if name == "inverted" else 3e-4)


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


def shader_cases():
    """With no light in the scene, these show only what is emitted, and how much of it is there."""

    def add(name, build, **options):
        case("Shaders", name, build, **{"is_signed": False} | options)

    red, lit, clear = node("Emission", [(1, 0.2, 0), 2]), node("Emission", ["unit", 1.5]), node("BsdfTransparent")
    add("Emission", node("Emission", ["unit", node("Math", ["x0"], operation="ABSOLUTE")]))
    add("Emission from behind", lit, mesh="backwards")
    add("a negative Emission", node("Emission", [1, -1]), warns=True)
    add("Principled emission", node("BsdfPrincipled", {"Emission|Emission Color": "unit", "Emission Strength": 3}))
    add("Add", node("AddShader", [red, lit]))
    add("Add to a BSDF", node("AddShader", [node("BsdfDiffuse"), lit]))
    add("Add to nothing", node("AddShader", {1: lit}))
    noisy = {"sheet": "smooth", "tolerance": 0.03}
    for amount in (-1, 0.3, 2, "x0"):
        add(f"Mix by {amount}", node("MixShader", [amount, red, lit]), **noisy)
    add("Mix with nothing", node("MixShader", {0: "x0", 2: lit}), **noisy)
    add("Add to a mix", node("AddShader", [node("MixShader", ["x0", red, lit]), red]), **noisy)
    add("Add to Transparent", node("AddShader", [clear, lit]), **noisy)
    faint = node("Emission", ["unit", 0.2])
    add("Mix with Transparent", node("MixShader", ["x0", clear, faint]), **noisy)
    add(
        "Mix with Transparent, twice",
        node("MixShader", ["x1", node("MixShader", ["x0", faint, clear]), faint]),
        **noisy,
    )
    add("Mix by Backfacing", node("MixShader", [node("NewGeometry", output="Backfacing"), red, lit]), mesh="backwards")

    left_out = [
        ("BsdfDiffuse", {"Roughness": 0.5}, {}),
        ("BsdfDiffuse", {"Normal": "v0"}, {}),
        ("BsdfDiffuse", {"Color": 1.5}, {}),
        ("BsdfPrincipled", {"Coat Weight|Clearcoat": 1, "Coat Normal|Clearcoat Normal": "v0"}, {}),
        ("BsdfPrincipled", {"Anisotropic": 0.5, "Tangent": "v0"}, {}),
        ("BsdfPrincipled", {"Subsurface Weight|Subsurface": 1, "Subsurface Anisotropy": 0.5}, {}),
        (GLOSSY, {}, {"distribution": "ASHIKHMIN_SHIRLEY"}),
        ("BsdfToon", {}, {}),
        ("BsdfHair", {}, {}),
    ]
    if IS_4:
        left_out += [
            ("BsdfPrincipled", {"Diffuse Roughness": 0.5}, {}),
            ("BsdfPrincipled", {"Coat Weight": 1, "Coat IOR": 2}, {}),
            ("BsdfMetallic", {"Edge Tint": (1, 0, 0)}, {}),
            ("BsdfHairPrincipled", {}, {"model": "HUANG"}),
        ]
    else:
        left_out += [("BsdfPrincipled", {"Transmission": 1, "Transmission Roughness": 0.5}, {"distribution": "GGX"})]
    left_out += [("BsdfHairPrincipled", {name: 0.5}, {}) for name in ("Coat", "Random Roughness")]
    for kind, inputs, properties in left_out:
        warns = "(Attribute)" if "Normal" in inputs else True
        add(f"{kind} {inputs | properties}", node(kind, inputs, **properties), warns=warns)


def relief_cases():
    """A diffuse surface under a sun shows its normal."""

    def add(name, build, **options):
        case(
            "Relief",
            name,
            build,
            **{"is_signed": False, "sheet": "lit", "mesh": "square", "tolerance": 0.01 if IS_4 else 0.025} | options,
        )

    def under(normal):
        return node("BsdfDiffuse", {"Normal": normal})

    def displaced(displacement, method="BUMP", surface=None):
        def build(nodes):
            result = displacement(nodes)
            nodes.output(Displacement=result)
            (nodes.owner if IS_4 else nodes.owner.cycles).displacement_method = method
            return (surface or node("BsdfDiffuse"))(nodes)

        return build

    def slope(*direction):
        return node("VectorMath", [node("TexCoord", output="Object"), direction], operation="DOT_PRODUCT")

    def bump(height, inputs=None, **properties):
        return node("Bump", {"Height": height, "Distance": 1} | (inputs or {}), **properties)

    hill = node("Math", [node("Math", [slope(3, 1, 0)], operation="SINE"), 0.1], operation="MULTIPLY")
    add("no relief", node("BsdfDiffuse"))
    add("the geometry's normal", under(node("NewGeometry", output="Normal")))
    add("Bump", under(bump(hill)))
    add("Bump, inverted", under(bump(hill, invert=True)))
    add("Bump, with a distance", under(bump(hill, {"Distance": 0.4})))
    add("Bump, with a strength", under(bump(hill, {"Strength": 0.3, "Distance": 5})))
    add("Bump, with a strength above 1", under(bump(hill, {"Strength": 2})), warns="(Bump)")
    add("Bump, with a varying distance", under(bump(hill, {"Distance": "x0"})), warns="(Bump)")
    add("Bump on a Bump", under(bump(hill, {"Normal": bump(slope(0.05, -0.2, 0))})))

    tilts = node("VectorMath", ["unit", (0.3, 0.3, 0), (0.35, 0.35, 0.95)], operation="MULTIPLY_ADD")
    for strength in (1, 0.5, 0):
        add(f"Normal Map, at a strength of {strength}", under(node("NormalMap", [strength, tilts])))
    add("Bump on a Normal Map", under(bump(hill, {"Normal": node("NormalMap", [1, tilts])})), tolerance=0.025)
    add("Normal Map, constant", under(node("NormalMap", [1, (0.7, 0.5, 0.9)])), warns="(Normal Map)")
    add("Normal Map, in object space", under(node("NormalMap", [1, tilts], space="OBJECT")), warns="(Normal Map)")
    add("Normal Map, of another UV map", under(node("NormalMap", [1, tilts], uv_map="first")))

    both = node("MixRGB", [0.001, tilts, node("UVMap")])
    add("Normal Map, of a second UV map", under(node("NormalMap", [1, both], uv_map="first")))

    for space in ("OBJECT", "WORLD"):
        add(f"Displacement as a bump, {space}", displaced(node("Displacement", [hill, 0.2, 0.7], space=space)))
    add("Displacement", displaced(node("Displacement", [slope(0.2, -0.1, 0), 0.1, 0.7]), "DISPLACEMENT"))
    tilt = node("Displacement", [slope(0.05, -0.2, 0), 0, 1])
    add("Bump beside a Displacement", displaced(tilt, surface=under(bump(hill))), warns="(Bump)")
    add("Displacement, constant", displaced(node("Displacement", [0.501]), "DISPLACEMENT"), warns="(Displacement)")
    add("Displacement and bump", displaced(node("Displacement", [hill, 0, 0.01]), "BOTH"), warns="(Displacement)")

    red, blue = node("BsdfDiffuse", [(1, 0.2, 0)]), node("BsdfDiffuse", ["unit"])
    add("a Mix Shader", node("MixShader", [0.3, red, blue]), tolerance=0.02)
    add("a Mix Shader by Backfacing", node("MixShader", [node("NewGeometry", output="Backfacing"), red, blue]))


def world_cases():
    """Returns cases of which each is a world's colour."""
    direction, cases = node("TexCoord", output="Generated"), {}
    for kind, output in (("TexCoord", "Generated"), ("TexCoord", "Normal"), ("NewGeometry", "Position")):
        cases[output] = node("VectorMath", [node(kind, output=output), 1])
    cases["a gradient"] = node("TexGradient", gradient_type="DIAGONAL")
    v, u = np.mgrid[0:1:32j, 0:1:64j] * np.pi
    sky = np.dstack([1 + np.sin(v) * np.sin(2 * u), 1 + np.sin(v) * np.cos(2 * u), v / 2])

    def environment(vector, prepare=None):
        return node("TexEnvironment", [vector], prepare=prepare, image=lambda: scenes.image("sky", sky, is_float=True))

    for kind in choices("Mapping", "vector_type"):
        turned = node("Mapping", {"Vector": direction, "Rotation": (0.3, 0.5, 1)}, vector_type=kind)
        cases[f"an image under a {kind} mapping"] = environment(
            turned, own_mapping(translation=(0, 0, 0), scale=(1, 1, 1))
        )
    moved = environment(node("Mapping", {"Vector": direction, "Location": (0, 0, 0.5)}))
    return [Case("World", name, build, tolerance=0.01) for name, build in cases.items()] + [
        Case("World", "a moved image", moved, warns=True)
    ]


def all_cases(folder):
    for add in (math_cases, vector_cases, mix_cases, color_cases, table_cases, pattern_cases, input_cases, link_cases):
        add()
    image_cases(folder)
    shader_cases()
    relief_cases()
    return CASES
