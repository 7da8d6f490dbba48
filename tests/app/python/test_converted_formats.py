"""STL, OFF, and the formats that Assimp reads."""

import os
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
import twinray

SAMPLES = Path(os.environ.get("TWINRAY_DATA", Path(__file__).parents[4] / "shared")) / "meshes/assimp"
TRIANGLE = [[0, 0, 0], [2, 0, 0], [0, 1, 3]]


def load(path, contents, **options):
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return twinray.Scene.load(path, **options)


def corners_of(scene):
    mesh = scene.posed_mesh()
    return mesh.positions[mesh.indices].reshape(-1, 3)


def albedo_of(scene):
    scene.edit({"render": {"width": 32, "height": 32, "spp": 1}})
    renderer = twinray.Renderer("cpu")
    renderer.render(scene)
    return np.median(renderer.read("albedo")[renderer.read("alpha") == 1], axis=0)


def binary_stl(header=b"", count=1, spare=0):
    return header.ljust(80) + struct.pack("<I12fH", count, 0, 0, 0, *np.ravel(TRIANGLE), spare)


FACET = (
    "facet normal 0 0 0\n outer loop\n"
    + "".join(f"  vertex {x} {y} {z}\n" for x, y, z in TRIANGLE)
    + " endloop\nendfacet\n"
)
TEXT_STL = f"solid my part\n{FACET}endsolid my part\n"


@pytest.mark.parametrize(
    "contents",
    [
        TEXT_STL,
        "\ufeff" + TEXT_STL.upper().replace("\n", "\r\n"),
        TEXT_STL.replace("\n", " "),
        f"solid\n{FACET}".replace("normal 0 0 0", "normal nan -1.#IND 0"),
        binary_stl(),
        binary_stl(b"solid though binary"),
        binary_stl(count=0),
        binary_stl() + b"\n",
    ],
)
def test_stl_as_people_save_it(tmp_path, contents):
    scene = load(tmp_path / "part.STL", contents)
    assert not scene.warnings
    np.testing.assert_array_equal(corners_of(scene), TRIANGLE)


@pytest.mark.parametrize("header, spare", [(b"COLOR=\x00\xff\x00\xff", 31), (b"", 0x8000 | 31 << 10)])
def test_stl_has_the_colours_of_its_facets(tmp_path, header, spare):
    assert albedo_of(load(tmp_path / "part.stl", binary_stl(header, spare=spare))) == pytest.approx([1, 0, 0])


@pytest.mark.parametrize(
    "name, contents, cause",
    [
        ("part.stl", binary_stl(count=2**32 - 1), "declares 4294967295 triangles, but holds 1"),
        ("part.stl", TEXT_STL[:60], "cut short|expected a number"),
        ("part.stl", "<html>", 'part.stl:1:1: expected "solid"'),
        ("part.fbx", b"Kaydara FBX Binary  \x00\x1a\x00" + b"\xff" * 200, "part.fbx: "),
        ("part.dae", "<html></html>", "part.dae: not a readable .dae file"),
        ("part.off", "OFF\n2000000000 2000000000 0\n", "part.off: "),
        ("part.off", "OFF\n4294967299 1 0\n", "expected a whole number"),
        ("part.3mf", "PK", "part.3mf: "),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, name, contents, cause):
    with pytest.raises(twinray.InputError, match=cause):
        load(tmp_path / name, contents)


COLLADA = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="skin"><init_from>{image}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
  <diffuse><texture texture="skin" texcoord="uv"/></diffuse></lambert>
  </technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="9">0 0 0 2 0 0 0 1 3</float_array><technique_common>
    <accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
  </technique_common></source>
  <source id="u"><float_array id="ua" count="2">0.5 0.75</float_array><technique_common>
    <accessor source="#ua" count="1" stride="2"><param name="S"/><param name="T"/></accessor>
  </technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
    <input semantic="TEXCOORD" source="#u" offset="1"/><p>0 0 1 0 2 0</p>
  </triangles></mesh></geometry></library_geometries>
<library_animations><animation>
  <source id="t"><float_array id="ta" count="2">0 2</float_array><technique_common>
    <accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
  <source id="x"><float_array id="xa" count="2">0 8</float_array><technique_common>
    <accessor source="#xa" count="2"><param name="X" type="float"/></accessor></technique_common></source>
  <sampler id="a"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
  <channel source="#a" target="n/place.X"/></animation></library_animations>
<library_visual_scenes><visual_scene id="w"><node id="n"><translate sid="place">0 0 0</translate>
  <instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m"/>
  </technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>"""
UPRIGHT = np.array([[0, 0, 0], [2, 0, 0], [0, 3, -1]])


def write_red_over_green(path):
    path.write_bytes(b"PF\n1 2\n-1\n" + struct.pack("<6f", 0, 1, 0, 1, 0, 0))


def test_collada_has_its_unit_up_axis_texture_and_animation(tmp_path):
    write_red_over_green(tmp_path / "a skin.pfm")
    scene = load(tmp_path / "model.dae", COLLADA.format(image="a%20skin.pfm"), time=0)
    np.testing.assert_allclose(corners_of(scene), UPRIGHT / 2, atol=1e-6)
    assert albedo_of(scene) == pytest.approx([1, 0, 0])

    scene.save(tmp_path / "packed.json")
    for name in ("model.dae", "a skin.pfm"):
        (tmp_path / name).unlink()
    for each in (scene, pickle.loads(pickle.dumps(scene)), twinray.Scene.load(tmp_path / "packed.json", time=0)):
        each.set_time(0.5)
        np.testing.assert_allclose(corners_of(each), UPRIGHT / 2 + [1, 0, 0], atol=1e-6)


def test_a_converted_file_cannot_read_outside_the_root(tmp_path):
    write_red_over_green(tmp_path / "secret.pfm")
    (tmp_path / "inner").mkdir()
    with pytest.warns(match="secret.pfm"):
        scene = load(tmp_path / "inner/model.dae", COLLADA.format(image="../secret.pfm"), root=tmp_path / "inner")
    assert albedo_of(scene) == pytest.approx([0.8] * 3)


@pytest.mark.parametrize("unit, metres", [("", 0.001), ('unit="inch"', 0.0254)])
def test_3mf_has_its_unit_up_axis_and_srgb_colours(tmp_path, unit, metres):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in TRIANGLE)
    with zipfile.ZipFile(tmp_path / "model.3mf", "w", zipfile.ZIP_DEFLATED) as package:
        kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
        package.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Target="/3D/3dmodel.model" Type="{kind}"/></Relationships>',
        )
        package.writestr(
            "3D/3dmodel.model",
            f"""<model {unit}><resources><basematerials id="1"><base name="a" displaycolor="#BC0000"/></basematerials>
            <object id="2" pid="1" pindex="0"><mesh><vertices>{vertices}</vertices>
            <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
            <build><item objectid="2"/></build></model>""",
        )
    scene = twinray.Scene.load(tmp_path / "model.3mf")
    np.testing.assert_allclose(corners_of(scene) / metres, UPRIGHT, atol=1e-5)
    assert albedo_of(scene) == pytest.approx([0.503, 0, 0], abs=0.01)


def test_3mf_from_a_slicer_has_its_parts_and_colour_groups(tmp_path):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in TRIANGLE)
    with zipfile.ZipFile(tmp_path / "model.3mf", "w", zipfile.ZIP_DEFLATED) as package:
        kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
        link = f'<Relationship Id="a" Target="/3D/plate.model" Type="{kind}"/>'
        package.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        package.writestr(
            "3D/plate.model",
            """<model unit="meter"><resources><object id="2"><components>
            <component p:path="/3D/Objects/part.model" objectid="2"/></components></object></resources>
            <build><item objectid="2"/></build></model>""",
        )
        package.writestr(
            "3D/Objects/part.model",
            f"""<model><resources><m:colorgroup id="1"><m:color color="#BC0000"/></m:colorgroup>
            <object id="2" pid="1" pindex="0"><mesh><vertices>{vertices}</vertices>
            <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources></model>""",
        )
    scene = twinray.Scene.load(tmp_path / "model.3mf")
    np.testing.assert_allclose(corners_of(scene), UPRIGHT, atol=1e-5)
    assert albedo_of(scene) == pytest.approx([0.503, 0, 0], abs=0.01)


@pytest.mark.parametrize("header", ["OFF\n12 1 0", "OFF12 1 0", "\ufeff# A comment.\r\nOFF\r\n\r\n12 1 0", "12 1"])
def test_off_has_large_polygons_and_face_colours(tmp_path, header):
    ring = "".join(f"{np.cos(angle)} {np.sin(angle)} 0\n" for angle in np.arange(12) * np.pi / 6)
    scene = load(tmp_path / "disk.off", f"{header}\n{ring}12 {' '.join(map(str, range(12)))} 188 0 0\n")
    assert len(corners_of(scene)) == 30
    red, green, blue = albedo_of(scene)
    assert red > 0.3 and green == blue == 0


def test_an_stl_file_on_one_line_has_all_of_its_solids(tmp_path):
    facet = "facet normal 0 0 0 outer loop vertex 0 0 {0} vertex 1 0 {0} vertex 0 1 {0} endloop endfacet"
    text = " ".join(f"solid part {facet.format(z)} endsolid part" for z in (0, 1))
    assert len(corners_of(load(tmp_path / "parts.stl", text))) == 6


@pytest.mark.skipif(not SAMPLES.exists(), reason="the public meshes are absent")
@pytest.mark.parametrize(
    "name, triangles",
    {
        "Spider_binary.stl": 1368,
        "sphereWithHole.stl": 285,
        "3DSMaxExport.STL": 2000,
        "triangle_with_two_solids.stl": 2,
        "teapot_instancenodes.DAE": 2048,
        "Cinema4D.dae": 1296,
        "cube_UTF8BOM.dae": 12,
        "lights.dae": 0,
        "Wuson.off": 3732,
        "box.3mf": 12,
        "spider.fbx": 1368,
    }.items(),
)
def test_public_samples_have_their_triangles(info, name, triangles):
    assert info(SAMPLES / name)["triangles"] == triangles
