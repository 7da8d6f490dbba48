"""Cases for the texture nodes, on a material and on the world."""

import itertools

import bpy
import numpy as np
import scenes
from node_cases import IS_4, Case, case, choices, node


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


def add_all(folder):
    pattern_cases()
    image_cases(folder)
