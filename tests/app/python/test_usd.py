"""USD, through its converter."""

import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
import twinray

DATA = Path(os.environ.get("TWINRAY_DATA", Path(__file__).parents[4] / "shared"))
needs_samples = pytest.mark.skipif(not (DATA / "usd").exists(), reason="the public USD files are absent")


def mesh(name="sheet", extra="", points="(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)", scheme="none", meta=""):
    corners = points.count("(")
    return f"""def Mesh "{name}" ({meta}) {{
        int[] faceVertexCounts = [{corners}]
        int[] faceVertexIndices = {list(range(corners))}
        point3f[] points = [{points}]
        uniform token subdivisionScheme = "{scheme}"
        {extra}
    }}\n"""


def write(path, body, layer="metersPerUnit = 1"):
    path.write_text(f"#usda 1.0\n(\n{layer}\n)\n{body}")
    return path


def load(tmp_path, body, layer="metersPerUnit = 1", **options):
    return twinray.Scene.load(write(tmp_path / "stage.usda", body, layer), **options)


def seen(scene, name="color", size=0.01, pixels=2, spp=64):
    """Looks down the Z axis from close by, with only direct light."""
    camera = {"position": [0, 0, 0.5], "look_at": [0, 0, 0], "projection": "orthographic", "size": size}
    scene.edit({"camera": camera, "render": {"width": pixels, "height": pixels, "spp": spp, "max_bounces": 1}})
    renderer = twinray.Renderer("cpu")
    renderer.render(scene)
    return renderer.read(name)


def surface(name, inputs, shaders=""):
    return f"""def Material "{name}" {{
        token outputs:surface.connect = </{name}/s.outputs:surface>
        def Shader "s" {{
            uniform token info:id = "UsdPreviewSurface"
            token outputs:surface
            {inputs}
        }}
        {shaders}
    }}\n"""


def test_units_the_up_axis_and_concave_faces(tmp_path):
    outline = "(200, 0, 0), (200, 0, 100), (100, 0, 100), (100, 0, 200), (0, 0, 200), (0, 0, 0)"
    scene = load(tmp_path, mesh(points=outline), 'upAxis = "Z"')
    np.testing.assert_allclose(scene.bounds, [[0, 0, 0], [2, 2, 0]], atol=1e-6)
    posed = scene.posed_mesh()
    a, b, c = posed.positions[posed.indices].transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(3)


MATTE = surface("matte", "color3f inputs:diffuseColor = (1, 1, 1)\nfloat inputs:ior = 1")
BOUND = {"meta": 'prepend apiSchemas = ["MaterialBindingAPI"]'}
ABOVE = 'double3 xformOp:translate = (0, 0, 2)\nuniform token[] xformOpOrder = ["xformOp:translate"]'


@pytest.mark.parametrize(
    "kind, inputs, irradiance",
    [
        ("DistantLight", "float inputs:intensity = 3\nfloat inputs:angle = 0", 3),
        (
            "DistantLight",
            "float inputs:intensity = 3\nfloat inputs:angle = 20",
            3 * math.pi * math.sin(math.pi / 18) ** 2,
        ),
        ("SphereLight", "float inputs:intensity = 3\nfloat inputs:exposure = 1", 6 * math.pi * 0.25 / 4),
        ("SphereLight", "float intensity = 16\nbool inputs:normalize = 1", 1),
        ("DiskLight", "float inputs:intensity = 3\nfloat inputs:radius = 1", 3 * math.pi / 5),
        ("RectLight", "float inputs:width = 0.1\nfloat inputs:height = 0.02\nbool inputs:normalize = 1", 0.25),
        ("CylinderLight", "float inputs:radius = 0.01\nfloat inputs:length = 0.1", 0.002 / 4),
        ("DomeLight", "float inputs:intensity = 0.5", 0.5 * math.pi),
    ],
)
def test_lights_have_the_units_of_usdlux(tmp_path, kind, inputs, irradiance):
    light = f'def {kind} "light" {{\n{inputs}\n{ABOVE}\n}}\n'
    scene = load(
        tmp_path,
        MATTE + mesh(extra="rel material:binding = </matte>", **BOUND) + light,
        env=None if kind == "DomeLight" else "none",
    )
    assert seen(scene, spp=1024).mean() == pytest.approx(irradiance / math.pi, rel=0.02)


def test_a_dome_has_the_middle_of_its_image_at_plus_z(tmp_path):
    (tmp_path / "sky.pfm").write_bytes(
        b"PF\n8 1\n-1\n" + np.repeat([1, 2, 2, 3, 3, 4, 4, 1], 3).astype("<f4").tobytes()
    )
    scene = load(tmp_path, 'def DomeLight "dome" {\nasset inputs:texture:file = @sky.pfm@\n}')
    renderer = twinray.Renderer("cpu")
    for direction, value in (([0, 0, 1], 3), ([1, 0, 0], 2), ([-1, 0, 0], 4)):
        scene.edit(
            {"camera": {"position": [0, 0, 0], "look_at": direction, "fov": 1}, "render": {"width": 1, "height": 1}}
        )
        renderer.render(scene)
        assert renderer.read()[0, 0, 0] == pytest.approx(value, rel=1e-3)


def test_a_texture_is_transformed_in_usds_own_coordinates(tmp_path):
    u, v = np.meshgrid(*[(np.arange(64) + 0.5) / 64] * 2)
    (tmp_path / "uv.pfm").write_bytes(b"PF\n64 64\n-1\n" + np.dstack([u, v, 0 * u]).astype("<f4").tobytes())
    shaders = """def Shader "t" {
            uniform token info:id = "UsdUVTexture"
            asset inputs:file = @uv.pfm@
            float2 inputs:st.connect = </m/x.outputs:result>
            float3 outputs:rgb
        }
        def Shader "x" {
            uniform token info:id = "UsdTransform2d"
            float2 inputs:scale = (2, 1)
            float inputs:rotation = 90
            float2 inputs:translation = (0.5, 0.1)
            float2 outputs:result
        }"""
    material = surface("m", "color3f inputs:diffuseColor.connect = </m/t.outputs:rgb>", shaders)
    extra = 'rel material:binding = </m>\ntexCoord2f[] primvars:st = [(0.3, 0.2)] (interpolation = "constant")'
    scene = load(tmp_path, material + mesh(extra=extra, **BOUND))
    assert seen(scene, "albedo")[0, 0] == pytest.approx([0.3, 0.7, 0], abs=1e-3)


def test_variants_and_instances(tmp_path):
    choices = "".join(
        f'"{name}" {{\n{mesh(extra=f"color3f[] primvars:displayColor = [{color}]")}}}\n'
        for name, color in (("red", (1, 0, 0)), ("blue", (0, 0, 1)))
    )
    body = f"""def "model" (variants = {{ string paint = "red" }}\nprepend variantSets = "paint") {{
        variantSet "paint" = {{ {choices} }}
    }}
    def PointInstancer "crowd" {{
        point3f[] positions = [(20, 0, 0), (40, 0, 0), (90, 0, 0)]
        int[] protoIndices = [0, 0, 0]
        int64[] invisibleIds = [2]
        rel prototypes = </crowd/box>
        def Cube "box" {{ }}
    }}"""
    assert seen(load(tmp_path, body), "albedo")[0, 0] == pytest.approx([1, 0, 0])
    for variant in ("blue", "paint=blue"):
        scene = load(tmp_path, body, variant=variant)
        assert seen(scene, "albedo")[0, 0] == pytest.approx([0, 0, 1])
    assert scene.bounds[1, 0] == 41
    with pytest.raises(twinray.InputError, match='no variant "green"; the stage has blue, red'):
        load(tmp_path, body, variant="green")


def test_time_samples_of_angles_points_and_visibility(tmp_path):
    extra = """float xformOp:rotateZ.timeSamples = {0: 0, 48: 360}
        uniform token[] xformOpOrder = ["xformOp:rotateZ"]
        token visibility.timeSamples = {0: "inherited", 48: "invisible"}
        point3f[] points.timeSamples = {0: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], 24: [(0, 0, 0), (3, 0, 0), (0, 1, 0)]}"""
    scene = load(tmp_path, mesh(extra=extra, points="(0, 0, 0), (1, 0, 0), (0, 1, 0)"), time=0)
    scene.set_time(0.5)
    np.testing.assert_allclose(scene.bounds_of("sheet"), [[-1, 0, 0], [0, 2, 0]], atol=1e-5)
    scene.set_time(2)
    assert not next(node for node in scene.nodes if node.name == "sheet").is_visible


def test_subdivision_keeps_only_the_corners_that_are_sharp(tmp_path):
    extra = "int[] cornerIndices = [4]\nfloat[] cornerSharpnesses = [10]"
    pyramid = f"""def Mesh "pyramid" {{
        int[] faceVertexCounts = [4, 3, 3, 3, 3]
        int[] faceVertexIndices = [3, 2, 1, 0, 0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4]
        point3f[] points = [(-1, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1), (0, 0, 0)]
        {extra}
    }}"""
    sharp, smooth = (
        seen(load(tmp_path, text), "position", size=1e-4)[0, 0, 2] for text in (pyramid, pyramid.replace(extra, ""))
    )
    assert sharp == pytest.approx(0, abs=1e-3) and smooth < -0.3


def test_a_camera_has_its_lens(tmp_path):
    lens = "float focalLength = 40\nfloat horizontalAperture = 32\nfloat verticalAperture = 16"
    camera = f'def Camera "view" {{\n{lens}\n{ABOVE}\n}}'
    scene = load(tmp_path, mesh() + camera)
    assert (scene.width, scene.height) == (1280, 640)
    assert scene.calibration.intrinsics[0, 0] == pytest.approx(1280 * 40 / 32)
    np.testing.assert_allclose(scene.calibration.camera_to_world[:3, 3], [0, 0, 2])


def test_references_are_dependencies_and_keep_to_the_root(tmp_path, info):
    (tmp_path / "inner").mkdir()
    part = write(tmp_path / "part.usda", mesh("secret"))
    stage = write(tmp_path / "inner/stage.usda", 'def "copy" (references = @../part.usda@</secret>) { }')
    assert str(part) in info(stage)["files"]
    with pytest.raises(twinray.InputError, match="outside the root"):
        twinray.Scene.load(stage, root=tmp_path / "inner")
    part.write_text("#usda 1.0\npassword = hunter2")
    with pytest.warns(match="part.usda") as warnings:
        twinray.Scene.load(stage, root=tmp_path / "inner")
    assert "password" not in str(warnings[0].message)


@pytest.mark.parametrize(
    "body, cause",
    [
        ("def {", "not a readable USD file"),
        (mesh().replace("[0, 1, 2, 3]", "[0, 1, 2, 7]"), "/sheet: faceVertexIndices"),
    ],
)
def test_a_damaged_stage_is_refused(tmp_path, body, cause):
    with pytest.raises(twinray.InputError, match=cause):
        load(tmp_path, body)


def test_without_the_library_the_error_gives_the_command(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    monkeypatch.setenv("TWINRAY_PYTHON", str(tmp_path / "bare/bin/python"))
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(twinray.InputError, match="bare/bin/python -m pip install usd-core numpy"):
        load(tmp_path, mesh())


@needs_samples
@pytest.mark.parametrize(
    "name, triangles",
    {
        "RoughnessTest.usdz": 504,
        "BoxAnimated.usdz": 254,
        "RiggedSimple.usdz": 188,
        "TextureCoordinateTest/TextureCoordinateTest.usda": 10,
        "MiniCarKit/assets/vehicles/vehicleVariants.usda": 1988,
        "SubdivisionSurfaces/Creases_SpinningPyramids.usda": 144,
        "geom/complex_transform.usda": 12,
        "geom/normalsTypes.usda": 204,
        "geom/subdiv_catmullClark.usda": 12,
    }.items(),
)
def test_public_samples_have_their_triangles(info, name, triangles):
    assert info(DATA / "usd" / name)["triangles"] == triangles


@needs_samples
@pytest.mark.parametrize("name", ["BoxAnimated", "RiggedSimple"])
def test_a_twin_of_a_gltf_file_matches_it(name):
    gltf = next(path for path in (DATA / "gltf" / name).iterdir() if path.suffix in (".gltf", ".glb"))
    twins = [twinray.Scene.load(path, time=0) for path in (gltf, DATA / "usd" / f"{name}.usdz")]
    renderer = twinray.Renderer("cpu")
    size = np.ptp(twins[0].bounds, axis=0).max()
    # By USD's own skinning too, this twin stands that much higher.
    offset = np.array([0, 4.18033 if name == "RiggedSimple" else 0, 0])
    for seconds in (0.25, 1, 1.75):
        images = []
        for scene in twins:
            scene.set_time(seconds)
            scene.edit({"render": {"width": 48, "height": 48, "spp": 32}})
            shift = offset * (scene is twins[1])
            scene.edit({"camera": {"position": shift + np.array([1, 1, 2]) * size, "look_at": shift}})
            renderer.render(scene)
            images.append(renderer.read())
        np.testing.assert_allclose(twins[1].bounds - offset, twins[0].bounds, atol=0.01)
        assert np.abs(images[1] - images[0]).mean() < 0.01 * images[0].mean()


@pytest.mark.parametrize("specifier", ["def", "over", "class"])
def test_prototypes_may_lie_under_a_prim_that_is_not_defined(tmp_path, specifier):
    body = f"""def PointInstancer "crowd" {{
        point3f[] positions = [(0, 0, 0), (0, 0, -1)]
        int[] protoIndices = [0, 0]
        rel prototypes = </crowd/kinds/one>
        {specifier} "kinds" {{ def Xform "one" {{ {mesh()} }}\n}}
    }}"""
    assert len(load(tmp_path, body).posed_mesh().indices) == 4


def test_a_value_clip_must_lie_within_the_root(tmp_path):
    (tmp_path / "scene").mkdir()
    write(tmp_path / "clip.usda", 'def Sphere "ball" {\ndouble radius.timeSamples = {0: 7}\n}')
    clips = """clips = { dictionary default = {
        asset[] assetPaths = [@../clip.usda@]
        string primPath = "/ball"
        double2[] active = [(0, 0)]
    }\n}"""
    body = f'def Sphere "ball" (\n{clips}\n) {{}}'
    assert seen(load(tmp_path / "scene", body), "depth") == pytest.approx(7.5, abs=0.01)
    with pytest.raises(twinray.InputError, match="clip.usda"):
        load(tmp_path / "scene", body, root=tmp_path / "scene")


@pytest.mark.parametrize("is_packaged", [False, True])
def test_udim_tiles_of_a_preview_binding_go_into_a_saved_animation(tmp_path, is_packaged):
    (source := tmp_path / "source").mkdir()
    for number, color in ((1001, [1, 0, 0]), (1002, [0, 1, 0])):
        OpenImageIO.ImageBuf(np.uint8([[color]]) * 255).write(str(source / f"paint.{number}.png"))
    shader = """def Shader "t" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @paint.<UDIM>.png@
        float3 outputs:rgb
    }"""
    extra = """rel material:binding:preview = </m>
        texCoord2f[] primvars:st = [(1.5, 0.5)]
        double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 9: (1, 0, 0)}
        uniform token[] xformOpOrder = ["xformOp:translate"]"""
    material = surface("m", "color3f inputs:emissiveColor.connect = </m/t.outputs:rgb>", shader)
    path = write(source / "stage.usda", material + mesh(extra=extra, meta='apiSchemas = ["MaterialBindingAPI"]'))
    if is_packaged:
        script = "import sys; from pxr import UsdUtils; UsdUtils.CreateNewUsdzPackage(*sys.argv[1:])"
        subprocess.run([sys.executable, "-c", script, path, path := tmp_path / "stage.usdz"], check=True)
    twinray.Scene.load(path).save(tmp_path / "copy.json")
    source.rename(tmp_path / "moved")
    copy = twinray.Scene.load(tmp_path / "copy.json")
    assert not copy.warnings
    assert seen(copy, "emission").mean(axis=(0, 1)) == pytest.approx([0, 1, 0], abs=0.05)
