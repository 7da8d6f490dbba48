"""A glTF, Mitsuba or pbrt file means here what it means to its specification or its own renderer.

The values follow from formulas. Mitsuba 3.9 gives those of the Mitsuba scenes too.
"""

import json
import math
import struct

import numpy as np
import pytest
from inputs import gltf, read_pfm, write_png

WALL = """<shape type="rectangle"><transform name="to_world"><scale value="9"/><translate z="-1"/></transform>
  <bsdf type="diffuse"><rgb name="reflectance" value="0.5"/></bsdf></shape>"""
GLOW = '<emitter type="area"><rgb name="radiance" value="2"/></emitter>'
SKY = '<emitter type="constant"><rgb name="radiance" value="1"/></emitter>'
SUN = f"""<emitter type="directional"><vector name="direction" x="0" y="0" z="-1"/>
  <rgb name="irradiance" value="{math.pi}"/></emitter>"""
BLACK = '<bsdf type="diffuse"><rgb name="reflectance" value="0"/></bsdf>'
QUARTER = """<texture type="checkerboard" name="opacity">
  <float name="color0" value="0.25"/><float name="color1" value="0.25"/></texture>"""


def mask(opacity, inner=BLACK):
    return f'<bsdf type="mask">{opacity}{inner}</bsdf>'


def pane(*contents):
    return f'<shape type="rectangle">{"".join(contents)}</shape>'


def mitsuba(contents, integrator="path", options="", lens=""):
    return f"""<scene version="3.0.0"><integrator type="{integrator}">{options}</integrator>
      <sensor type="orthographic">{lens}<film type="hdrfilm"><rfilter type="box"/></film>
        <transform name="to_world"><scale x="0.5" y="0.5"/>
          <lookat origin="0,0,5" target="0,0,0" up="0,1,0"/></transform>
      </sensor>{contents}</scene>"""


CORNER = """<texture type="checkerboard" name="opacity">
  <float name="color0" value="0"/><float name="color1" value="0.75"/>
  <transform name="to_uv"><scale value="0.25"/></transform></texture>"""
HIDE = '<boolean name="hide_emitters" value="true"/>'
HALF = '<float name="opacity" value="0.5"/>'
BLEND = f'<bsdf type="blendbsdf"><float name="weight" value="0.5"/>{mask(HALF)}{BLACK}</bsdf>'
THIN = pane('<bsdf type="thindielectric"><float name="int_ior" value="1.5"/></bsdf>')
PASSED = 0.96 / 1.04
LAMP = f'<shape type="rectangle"><transform name="to_world"><translate z="-0.5"/></transform>{GLOW}</shape>'
# It is above the wall, and so large that all of the sky's light passes it.
ROOF = """<shape type="rectangle"><transform name="to_world"><scale value="9999"/><translate z="6"/></transform>
  <bsdf type="thindielectric"><float name="int_ior" value="1.0003"/></bsdf></shape>"""
ROOF_LAMP = f"""<shape type="rectangle"><transform name="to_world"><scale value="9999"/><rotate x="1" angle="180"/>
  <translate z="7"/></transform>{GLOW}</shape>"""


def depth(segments):
    return f'<integer name="max_depth" value="{segments}"/>'


MITSUBA_SCENES = {
    "within the far plane": (mitsuba(pane(GLOW) + SKY, lens='<float name="far_clip" value="5.1"/>'), 2),
    "beyond the far plane": (mitsuba(pane(GLOW) + SKY, lens='<float name="far_clip" value="4.9"/>'), 1),
    "a hidden environment": (mitsuba(SKY, options=HIDE), 0),
    "a hidden emitter casts a shadow": (mitsuba(pane(GLOW) + WALL + SUN, options=HIDE), 0),
    "what is behind a hidden emitter": (
        mitsuba(pane(GLOW, '<bsdf type="null"/>') + WALL + SUN, "volpath", HIDE),
        0.5,
    ),
    "an emitter under a textured mask": (mitsuba(pane(GLOW, mask(QUARTER)) + SKY, "volpath"), 2.75),
    "its shadow": (mitsuba(pane(GLOW, mask(QUARTER)) + WALL + SUN, "volpath"), 2 + 0.5 * 0.75**2),
    "path stops shadow rays at a null": (mitsuba(pane('<bsdf type="null"/>') + WALL + SUN), 0),
    "and at a mask": (mitsuba(pane(mask(HALF)) + WALL + SUN), 0),
    "a mask costs a bounce": (mitsuba(pane(mask(HALF)) + SKY, options=depth(1)), 0),
    "and so does thin glass": (mitsuba(THIN + LAMP, options=depth(1)), 0),
    "except under volpath": (mitsuba(THIN + LAMP, "volpath", depth(1)), 2 * PASSED),
    "for the sky's light too": (mitsuba(ROOF + WALL + SKY, "volpath", depth(2)), 0.5),
    "and for a lamp's": (mitsuba(ROOF + WALL + ROOF_LAMP, "volpath", depth(2)), 1),
    "a hidden environment behind thin glass": (mitsuba(THIN + SKY, options=HIDE), 1 - PASSED),
    "and under volpath": (mitsuba(THIN + SKY, "volpath", HIDE), 1 - PASSED),
    "a hidden environment behind a mask": (mitsuba(pane(mask(HALF)) + SKY, options=HIDE), 0),
    "path shows a hidden emitter behind a mask": (mitsuba(pane(mask(HALF)) + LAMP, options=HIDE), 1),
    "volpath does not": (mitsuba(pane(mask(HALF)) + LAMP, "volpath", HIDE), 0),
    "nor behind thin glass": (mitsuba(THIN + LAMP, "volpath", HIDE), 0),
    "two textured masks": (mitsuba(pane(mask(QUARTER, mask(QUARTER))) + SKY), 1 - 0.25**2),
    "a checkerboard of numbers": (mitsuba(pane(mask(CORNER)) + SKY), 0.25),
    "a mask in a blend": (mitsuba(pane(BLEND) + SKY), 0.25),
}


@pytest.mark.parametrize("name", MITSUBA_SCENES)
def test_a_mitsuba_scene_gives_mitsubas_result(picture, tmp_path, name):
    text, expected = MITSUBA_SCENES[name]
    (tmp_path / "a.xml").write_text(text)
    assert picture("a.xml --spp 256").mean() == pytest.approx(expected, abs=0.01)


def test_a_pbrt_light_of_alpha_0_lights_but_is_never_hit(picture, tmp_path):
    (tmp_path / "a.pbrt").write_text(
        """LookAt 0 0 5 0 0 0 0 1 0 Camera "perspective" "float fov" 1 WorldBegin
        AttributeBegin Translate 0 0 2 AreaLightSource "diffuse" "rgb L" [8 8 8]
        Shape "sphere" "float alpha" 0 AttributeEnd
        Material "diffuse" "rgb reflectance" [0.5 0.5 0.5] Shape "disk" "float radius" 9"""
    )
    assert picture("a.pbrt --strict").mean() == pytest.approx(0.5 * 8 * (1 / 2) ** 2, rel=0.01)


def camera(**lens):
    return {"type": "perspective", "perspective": {"yfov": 0.01, "znear": 0.01} | lens}


@pytest.mark.parametrize("kind", [{"type": "point"}, {"type": "spot", "spot": {}}])
@pytest.mark.parametrize(("reach", "share"), [(4, 1 - 0.5**4), (2.5, 1 - 0.8**4), (1.9, 0)])
def test_a_gltf_light_fades_out_at_its_range(picture, tmp_path, kind, reach, share):
    def lit_by(light):
        lamp = {"translation": [0, 0, 2], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}
        lights = {"KHR_lights_punctual": {"lights": [light]}}
        (tmp_path / "a.gltf").write_text(gltf(nodes=[{"mesh": 0}, lamp], cameras=[camera()], extensions=lights))
        return picture("a.gltf --strict").mean()

    assert lit_by(kind | {"range": reach}) == pytest.approx(share * lit_by(kind), rel=1e-3)


def test_a_gltf_camera_sees_nothing_beyond_zfar_in_any_pass(render, tmp_path):
    nodes = [{"mesh": 0, "rotation": [0, math.sin(0.5), 0, math.cos(0.5)]}, {"camera": 0, "translation": [0, 0, 4]}]
    (tmp_path / "a.gltf").write_text(gltf(nodes=nodes, cameras=[camera(yfov=0.1, zfar=4)]))
    render("a.gltf --cpu --strict --size 8x8 --spp 1 --passes depth -o {pass}.pfm")
    depth = read_pfm(tmp_path / "depth.pfm")
    assert (depth[:, :4] > 0).all() and (depth[:, 4:] == 0).all()


def size_of(path):
    return struct.unpack(">II", path.read_bytes()[16:24])


def test_each_camera_of_a_file_has_its_own_shape(render, tmp_path):
    nodes = [{"mesh": 0}] + [{"camera": index, "name": name} for index, name in enumerate(["wide", "tall"])]
    (tmp_path / "a.gltf").write_text(gltf(nodes=nodes, cameras=[camera(aspectRatio=16), camera(aspectRatio=1 / 32)]))
    render("convert a.gltf b.json")
    for scene in ["b.json", "a.gltf"]:
        render(f"{scene} --cpu --strict --spp 1 --all-cameras -o all.png")
        render(f"{scene} --cpu --spp 1 --camera tall -o one.png")
        render(f"{scene} --cpu --spp 1 --all-cameras --size 1280x80 -o set.png")
        sizes = [size_of(tmp_path / f"{name}.png") for name in ["all.wide", "all.tall", "one", "set.tall"]]
        assert sizes == [(1280, 80), (40, 1280), (40, 1280), (1280, 80)]

    job = "a.gltf --cpu --spp 1 --all-cameras --skip-finished -o set.png"
    assert "skipped 1" in render(job) and size_of(tmp_path / "set.tall.png") == (40, 1280)
    assert "skipped 2" in render(job)
    assert 'camera "tall"' in render("a.gltf --cpu --all-cameras --crop 99x9+0+0", status=2)
    render("convert a.gltf sized.json --size 8x8")
    render("sized.json --cpu --spp 1 --camera tall -o one.png")
    assert size_of(tmp_path / "one.png") == (8, 8)


def test_only_a_camera_that_clips_has_its_picture_corrected(render, tmp_path):
    nodes = [{"mesh": 0}] + [{"camera": index, "name": f"v{index}", "translation": [0, 0, 4]} for index in range(2)]
    (tmp_path / "a.gltf").write_text(gltf(nodes=nodes, cameras=[camera(zfar=9), camera(zfar=3)]))
    render("a.gltf --cpu --size 4x4 --spp 1 --all-cameras --checkpoint c.exr")
    render("a.gltf --cpu --size 4x4 --spp 1 --camera v1 --checkpoint alone.exr")
    lists = [(tmp_path / name).read_bytes() for name in ["c.v0.exr", "c.v1.exr", "alone.exr"]]
    assert [b"far-plane" in each for each in lists] == [False, True, True]


def test_each_mitsuba_sensor_has_its_own_film_size(render, tmp_path):
    film = '<film type="hdrfilm"><integer name="width" value="{}"/><integer name="height" value="{}"/></film>'
    sensors = "".join(f'<sensor type="perspective">{film.format(*size)}</sensor>' for size in [(8, 4), (3, 5)])
    (tmp_path / "a.xml").write_text(f'<scene version="3.0.0">{sensors}{SKY}</scene>')
    render("a.xml --cpu --strict --camera 1 -o a.png")
    assert size_of(tmp_path / "a.png") == (3, 5)


@pytest.mark.parametrize("flags", ["", "--time 0.5"])
def test_a_far_model_with_its_own_camera_keeps_its_precision(picture, render, tmp_path, flags):
    def write(distance):
        nodes = [
            {"translation": [distance, 0, 0], "children": [1, 2]},
            {"mesh": 0, "scale": [0.1, 0.1, 0.1]},
            {"camera": 0, "translation": [0.03, 0, 1]},
        ]
        animation = {
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}],
        }
        keys = np.float32([0, 1]), np.float32([[0.03, 0, 1], [0.1, 0, 1]])
        (tmp_path / "a.gltf").write_text(gltf(*keys, nodes=nodes, cameras=[camera(yfov=0.3)], animations=[animation]))

    write(0)
    near = picture(f"a.gltf {flags}")
    write(2**22)
    np.testing.assert_allclose(picture(f"a.gltf {flags}"), near, atol=0.02)
    render("convert a.gltf saved.json")
    np.testing.assert_allclose(picture(f"saved.json {flags}"), near, atol=0.02)


@pytest.mark.parametrize("back", ["sky", "other"])
@pytest.mark.parametrize(("radius", "is_backdrop"), [(20, True), (2, False)])
def test_a_doubled_dome_is_a_backdrop_and_a_doubled_body_is_not(render, tmp_path, back, radius, is_backdrop):
    write_png(tmp_path / "sky.png", [[[0, 0, 255]]])
    (tmp_path / "a.mtl").write_text("newmtl sky\nmap_Kd sky.png\nnewmtl other\nKd 1 0 0\nnewmtl thing\nKd 0 1 0\n")
    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in radius * np.vstack([np.eye(3), -np.eye(3)]))
    faces = [
        (x, y, z)[:: 1 if ((x > 3) + (y > 3) + (z > 3)) % 2 else -1] for x in (1, 4) for y in (2, 5) for z in (3, 6)
    ]
    inner, outer = ("".join("f {}/1 {}/1 {}/1\n".format(*face[::way]) for face in faces) for way in (1, -1))
    thing = "v -1 0 0\nv 1 0 0\nv 0 1 0\nusemtl thing\nf 7 8 9\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nvt 0 0\n{corners}usemtl {back}\n{outer}usemtl sky\n{inner}{thing}")
    said = render("a.obj --cpu --size 16x16 --spp 16 -o a.pfm")
    assert ("backdrop" in said) == is_backdrop
    assert (read_pfm(tmp_path / "a.pfm")[10, 8, 1] > 0.1) == is_backdrop, "the green thing is seen, and lit"


@pytest.mark.parametrize(("written", "meant"), [("1.0 0 0", "255 0 0"), ("1 0.2 0", "255 51 0"), ("1 0 1", None)])
def test_ply_colours_written_as_reals_under_an_integer_type(picture, tmp_path, written, meant):
    def painted(color):
        properties = "".join(f"property float {axis}\n" for axis in "xyz")
        properties += "".join(f"property uchar {name}\n" for name in ["red", "green", "blue"])
        (tmp_path / "a.ply").write_text(
            f"ply\nformat ascii 1.0\nelement vertex 3\n{properties}element face 1\n"
            f"property list uchar int vertex_indices\nend_header\n"
            f"0 0 0 {color}\n1 0 0 {color}\n0 1 0 {color}\n3 0 1 2\n"
        )
        return picture("a.ply")

    np.testing.assert_allclose(painted(written), painted(meant or "0 0 0"), atol=2e-3)


def test_a_palette_tiff_keeps_its_alpha(picture, tmp_path):
    fields = {256: 1, 257: 1, 258: 8, 259: 1, 262: 3, 273: 8, 277: 2, 278: 1, 279: 2, 338: 2}
    entries = {tag: struct.pack("<HHII", tag, 3, 1, value) for tag, value in fields.items()}
    entries[320] = struct.pack("<HHII", 320, 3, 768, 10)
    palette = np.full(768, 65535, "<u2").tobytes()
    directory = struct.pack("<H", len(entries)) + b"".join(entries[tag] for tag in sorted(entries)) + bytes(4)
    (tmp_path / "a.tif").write_bytes(
        b"II*\0" + struct.pack("<I", 10 + len(palette)) + bytes([7, 51]) + palette + directory
    )
    scene = {
        "camera": {"position": [0, 0.1, 0], "look_at": [0, 0, 0], "up": [0, 0, 1]},
        "materials": {"glow": {"emission": {"image": "a.tif"}, "opacity": {"image": "a.tif", "channel": "alpha"}}},
        "nodes": [{"shape": {"type": "quad"}, "material": "glow"}],
    }
    (tmp_path / "a.json").write_text(json.dumps(scene))
    assert picture("a.json --strict --spp 256").mean() == pytest.approx(0.2, abs=0.01)
