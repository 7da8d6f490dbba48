"""People's real files give the right picture and the right labels, with no flags."""

import gzip
import json
import struct

import numpy as np
import pytest
from inputs import TRIANGLE, exr_attributes, gltf, png_chunks, read_pfm, write_ball, write_png

FRONT = {"position": [0, 0, 4], "look_at": [0, 0, 0]}
PLY = (
    "ply\nformat ascii 1.0\n{}element vertex 3\n{}element face 1\nproperty list uchar int vertex_indices\nend_header\n"
)
XYZ = "property float x\nproperty float y\nproperty float z\n"


def lit_gltf(light, place, *cameras):
    nodes = [{"mesh": 0}, place | {"extensions": {"KHR_lights_punctual": {"light": 0}}}]
    nodes += [{"camera": 0, "name": f"view{index}", "translation": at} for index, at in enumerate(cameras)]
    return gltf(
        nodes=nodes,
        cameras=[{"type": "perspective", "perspective": {"yfov": 0.3, "znear": 0.01}}] if cameras else [],
        extensionsUsed=["KHR_lights_punctual"],
        extensions={"KHR_lights_punctual": {"lights": [light]}},
    )


@pytest.mark.parametrize(("opacity", "seen"), [(0.8, 1), (0.5, 1), (0.4, 2)])
def test_a_surface_counts_from_an_opacity_of_a_half(render, tmp_path, opacity, seen):
    wall = {"shape": {"type": "box"}, "scale": [9, 9, 0.01]}
    nodes = [wall | {"material": "veil"}, wall | {"translate": [0, 0, -1]}]
    write_ball(tmp_path / "a.json", camera=FRONT, materials={"veil": {"opacity": opacity}}, nodes=nodes)
    render("a.json --cpu --passes object_id -o {pass}.pfm")
    assert (read_pfm(tmp_path / "object_id.pfm") == seen).all()


def test_normals_are_of_unit_length_just_where_there_is_a_depth(render, tmp_path):
    write_ball(tmp_path / "a.json")
    render("a.json --cpu --passes normal,depth -o {pass}.pfm")
    is_hit = read_pfm(tmp_path / "depth.pfm")[..., 0] > 0
    assert 0 < is_hit.mean() < 1
    np.testing.assert_allclose(np.linalg.norm(read_pfm(tmp_path / "normal.pfm"), axis=-1), is_hit, atol=1e-5)


@pytest.mark.parametrize("flags", ["", "--env studio"])
def test_a_job_has_one_exposure_which_its_files_record(render, tmp_path, flags):
    lamp = {"type": "point", "intensity": 500}
    (tmp_path / "a.gltf").write_text(lit_gltf(lamp, {"translation": [0.8, 0, 0.2]}, [0.8, 0, 1], [-0.8, 0, 1]))
    render(f"a.gltf --cpu --size 8x8 --spp 1 --all-cameras -o a.exr {flags}")
    render(f"a.gltf --cpu --size 9x4 --spp 1 --camera view1 -o a.alone.exr {flags}")
    exposures = [float(exr_attributes(path)["twinray:exposure"]) for path in tmp_path.glob("a.*.exr")]
    assert len(exposures) == 3 and len(set(exposures)) == 1 and exposures[0] < 0


def test_the_bump_map_of_a_model_scales_with_it(picture, tmp_path):
    write_png(tmp_path / "bumps.png", 128 + 100 * np.sin(np.arange(64) / 3) * np.ones((64, 1)))
    (tmp_path / "a.mtl").write_text("newmtl a\nKd 1 1 1\nbump -bm 2 bumps.png\n")
    corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nusemtl a\n{corners}f 1/1 2/2 3/3 4/4\n")
    pictures = []
    for scale in 1, 0.01:
        nodes = [{"file": "a.obj", "scale": scale}, {"light": {"type": "sun", "direction": [2, 0, -1]}}]
        write_ball(tmp_path / "a.json", environment={}, camera=FRONT | {"position": [0, 0, 2 * scale]}, nodes=nodes)
        pictures.append(picture("a.json"))
    assert pictures[0].std() > 0.02 * pictures[0].mean()
    np.testing.assert_allclose(*pictures, rtol=0.01, atol=1e-3)


@pytest.mark.parametrize(("rotation", "gets_studio"), [([0, 0, 0, 1], False), ([0, 1, 0, 0], True)])
def test_a_model_gets_the_studio_unless_its_own_lights_show_it(info, picture, tmp_path, rotation, gets_studio):
    (tmp_path / "a.gltf").write_text(lit_gltf({"type": "directional", "intensity": 3}, {"rotation": rotation}))
    assert any("studio" in note for note in info("a.gltf")["notes"]) == gets_studio
    assert picture("a.gltf")[8, 8].min() > 0.01


def test_a_dark_fabric_that_is_half_in_shadow_gets_the_studio(info, tmp_path):
    model = json.loads(lit_gltf({"type": "directional"}, {}))
    model["nodes"].append({"mesh": 0, "translation": [0, 1, 1], "rotation": [-0.7072, 0, 0, 0.707]})
    model["scenes"][0]["nodes"].append(2)
    model["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0.005, 0.01, 1]
    (tmp_path / "a.gltf").write_text(json.dumps(model))
    assert any("studio" in note for note in info("a.gltf")["notes"])


def test_up_turns_a_model_upright(info, render, tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n")
    (tmp_path / "a.json").write_text(json.dumps({"nodes": [{"file": "a.obj", "up": "z"}]}))
    for line in "a.obj --up z", "a.json":
        assert info(line)["bounds"] == {"min": [0, 0, -2], "max": [1, 3, 0]}
    render("a.obj --cpu --size 4x4 --spp 1 --checkpoint c.exr")
    assert "its up is y, not z" in render("a.obj --cpu --size 4x4 --spp 1 --checkpoint c.exr --up z", status=2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ply", PLY.format("Created by Blender3D 249\n", XYZ) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
        ("a.ply", "\n" + PLY.format("property of ACME\n", XYZ) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
        ("a.obj", "vn 0 0\n" + TRIANGLE),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//7\n"),
    ],
)
def test_a_sloppy_model_gives_a_warning_and_the_model(info, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    found = info(name)
    assert (found["triangles"], len(found["warnings"])) == (1, 1)


def test_an_obj_may_have_decimal_commas_and_capitals(info, tmp_path):
    (tmp_path / "a.obj").write_text("V 0 0 0\nV 1,5 0 0\nV 0 2,25 0\nF 1 2 3\n")
    assert info("a.obj")["bounds"]["max"] == [1.5, 2.25, 0]


def test_every_member_of_a_gz_is_read(info, render, tmp_path):
    first, second = gzip.compress(TRIANGLE.encode()), gzip.compress(b"v 0 0 1\nf 1 2 4\n")
    for padding in b"", bytes(7):
        (tmp_path / "a.obj.gz").write_bytes(first + padding + second + padding)
        assert info("--strict a.obj.gz")["triangles"] == 2
    (tmp_path / "a.obj.gz").write_bytes(first + second[:1])
    assert "cut short" in render("info a.obj.gz", status=2)


def test_the_sides_of_a_quad_may_be_cut_along_different_diagonals(picture, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    corners = "mtllib a.mtl\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\n"
    (tmp_path / "a.obj").write_text(corners + "usemtl red\nf 1 2 3\nf 1 3 4\nusemtl blue\nf 4 3 2\nf 4 2 1\n")
    for side, color in (4, [1, 0, 0]), (-4, [0, 0, 1]):
        write_ball(tmp_path / "a.json", camera=FRONT | {"position": [0, 0, side]}, nodes=[{"file": "a.obj"}])
        np.testing.assert_allclose(picture("a.json").mean(axis=(0, 1)), color, atol=0.02)


@pytest.mark.parametrize("between", ["", "g inside\n"])
@pytest.mark.parametrize("order", [1, -1])
def test_closed_glass_that_is_doubled_is_one_solid(picture, tmp_path, between, order):
    (tmp_path / "a.mtl").write_text("newmtl glass\nillum 7\nNi 1.5\nTf 1 0.5 0.5\n")
    start = "mtllib a.mtl\nusemtl glass\nv 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\n"
    sides = ["f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n", "f 3 2 1\nf 2 4 1\nf 4 3 1\nf 3 4 2\n"]
    pictures = []
    for faces in sides[0], between.join(sides[::order]):
        (tmp_path / "a.obj").write_text(start + faces)
        pictures.append(picture("a.obj"))
    np.testing.assert_allclose(*pictures, atol=1e-3)


def test_a_doubled_face_keeps_its_sides_when_a_material_is_replaced(picture, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n")
    corners = "v -9 -9 0.3\nv 9 -9 -0.4\nv 0 9 0.1\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{corners}usemtl back\nf 3 2 1\nusemtl front\nf 1 2 3\n")
    nodes = [{"file": "a.obj", "materials": {"back": "green"}}]
    write_ball(tmp_path / "a.json", nodes=nodes, materials={"green": {"color": [0, 1, 0]}})
    red, green, blue = picture("a.json").mean(axis=(0, 1))
    assert red > green == blue, "there is only the red side, and the white sky"


def test_a_liquid_that_exactly_fills_a_cavity_keeps_the_energy(picture, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl glass\nillum 7\nNi 1.5\nnewmtl water\nillum 7\nNi 1.33\n")
    corners = "".join(f"v {s} {s} {s}\nv {s} -{s} -{s}\nv -{s} {s} -{s}\nv -{s} -{s} {s}\n" for s in (1, 0.7))
    glass = "usemtl glass\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\nf 7 6 5\nf 6 8 5\nf 8 7 5\nf 7 8 6\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{corners}{glass}usemtl water\nf 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n")
    write_ball(tmp_path / "a.json", nodes=[{"file": "a.obj"}])
    np.testing.assert_allclose(picture("a.json --max-bounces 200 --spp 256"), 1, atol=0.08)


@pytest.mark.parametrize(
    ("tags", "stored", "shown"),
    [
        ({274: 3}, [[0, 51, 255]], [[255, 51, 0]]),
        ({274: 6}, [[0, 51, 255]], [[0], [51], [255]]),
        ({274: 8}, [[0, 51, 255]], [[255], [51], [0]]),
        ({339: 2}, [[0, 127, 200]], [[0, 255, 0]]),
    ],
)
def test_a_tiff_has_its_orientation_and_its_sign(render, tmp_path, tags, stored, shown):
    tags = {256: 3, 257: 1, 258: 8, 259: 1, 262: 1, 273: 8, 277: 1, 278: 1, 279: 3} | tags
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in sorted(tags.items()))
    header = b"II*\0" + struct.pack("<I", 12) + bytes(stored[0]) + b"\0"
    (tmp_path / "a.tif").write_bytes(header + struct.pack("<H", len(tags)) + entries + bytes(4))
    write_png(tmp_path / "a.png", shown)
    render("diff a.png a.tif")


def test_a_mitsuba_emitter_is_not_dimmed_by_a_mask(picture, tmp_path):
    (tmp_path / "a.xml").write_text("""<scene version="3.0.0"><sensor type="perspective">
      <transform name="to_world"><lookat origin="0,0,1" target="0,0,0" up="0,1,0"/></transform></sensor>
      <shape type="rectangle"><bsdf type="mask"><float name="opacity" value="0.3"/><bsdf type="diffuse"/></bsdf>
      <emitter type="area"><rgb name="radiance" value="2"/></emitter></shape></scene>""")
    assert picture("--strict a.xml --spp 256").mean() == pytest.approx(2, rel=0.03)


def test_a_mitsuba_attribute_takes_numbered_ply_properties(picture, tmp_path):
    colors = "".join(f"property float color_{index}\n" for index in range(3))
    rows = "".join(f"{x} {y} 0 0.75 0.5 0.25\n" for x, y in [(-9, -9), (9, -9), (0, 9)])
    (tmp_path / "a.ply").write_text(PLY.format("", XYZ + colors) + rows + "3 0 1 2\n")
    (tmp_path / "a.xml").write_text("""<scene version="3.0.0"><emitter type="constant"/><sensor type="perspective">
      <transform name="to_world"><lookat origin="0,0,2" target="0,0,0" up="0,1,0"/></transform></sensor>
      <shape type="ply"><string name="filename" value="a.ply"/><bsdf type="diffuse">
        <texture type="mesh_attribute" name="reflectance"><string name="name" value="vertex_color"/></texture>
      </bsdf></shape></scene>""")
    np.testing.assert_allclose(picture("--strict a.xml").mean(axis=(0, 1)), [0.75, 0.5, 0.25], rtol=0.03)


@pytest.mark.parametrize(("flags", "space"), [("", b"sRGB"), ("--gamma 1.8", b"gAMA")])
def test_a_png_names_its_colour_space_and_has_no_utf8_in_latin_1_text(render, tmp_path, flags, space):
    write_ball(tmp_path / "a.json", nodes=[{"name": "café ❤", "shape": {}}])
    render(f"a.json --cpu --passes object_id -o a.exr -o a.png {flags}")
    chunks = png_chunks(tmp_path / "a.png")
    assert space in dict(chunks)
    assert all(data.isascii() for kind, data in chunks if kind == b"tEXt")
    assert any("café ❤".encode() in data for kind, data in chunks if kind == b"iTXt")


def test_the_built_in_scene_is_small_enough_for_a_first_try(info):
    found = info("")
    assert (found["width"], found["height"], found["spp"]) == (640, 360, 64)
