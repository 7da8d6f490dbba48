"""Known answers for the rarer parts of pbrt, Mitsuba and glTF files."""

import base64
import json
import math

import numpy as np
import pytest
import twinray

LOOKING_DOWN_Z = """LookAt 0 0 -5  0 0 0  0 1 0
Camera "orthographic" "float screenwindow" [-1 1 -1 1]
Film "rgb" "integer xresolution" 16 "integer yresolution" 16
PixelFilter "box"
Sampler "independent" "integer pixelsamples" 64
Integrator "volpath" "integer maxdepth" 64
WorldBegin
"""
WALL = 'Shape "trianglemesh" "point3 P" [-9 -9 0  -9 9 0  9 9 0  9 -9 0] "integer indices" [0 1 2  0 2 3]\n'


def image_of(renderer, scene):
    renderer.render(scene)
    return renderer.read()


def load(path, text, **options):
    path.write_text(text)
    return twinray.Scene.load(path, **options)


def write_pfm(path, rows):
    rows = np.asarray(rows, "<f4")
    path.write_bytes(f"PF\n{rows.shape[1]} {rows.shape[0]}\n-1\n".encode() + rows[::-1].tobytes())


def test_a_projection_light_has_its_image_upright_and_dims_towards_the_edges(renderer, tmp_path):
    write_pfm(tmp_path / "slide.pfm", [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]])
    light = 'AttributeBegin Translate 0 0 -1 LightSource "projection" "string filename" "slide.pfm" AttributeEnd\n'
    image = image_of(renderer, load(tmp_path / "scene.pbrt", LOOKING_DOWN_Z + light + WALL))
    x, y = np.meshgrid(*[(np.arange(16) + 0.5) / 8 - 1] * 2)
    colors = np.kron([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]], np.ones((8, 8, 1)))
    expected = colors * (0.5 / math.pi * (1 + x * x + y * y) ** -1.5)[..., None]
    np.testing.assert_allclose(image, expected, atol=0.003)


def test_a_temperature_grid_glows_as_a_black_body_whose_peak_is_one(renderer, tmp_path):
    medium = f"""MakeNamedMedium "fire" "string type" "uniformgrid" "rgb sigma_a" [3 3 3] "rgb sigma_s" [0 0 0]
        "integer nx" 2 "integer ny" 2 "integer nz" 2 "point3 p0" [-9 -9 -9] "point3 p1" [9 9 9]
        "float density" [{"1 " * 8}] "float temperature" [{"2700 " * 8}]
        "float temperatureoffset" 100 "float temperaturescale" 2
        MediumInterface "fire" "" Material "interface" Shape "sphere" "float radius" 2"""
    scene = load(tmp_path / "scene.pbrt", LOOKING_DOWN_Z + medium)
    scene.edit({"render": {"spp": 1024}})
    assert not scene.warnings
    # At 5200 K the peak is at 557 nm, so the spectrum is a little below 1 wherever the eye is sensitive.
    color = image_of(renderer, scene).mean(axis=(0, 1))
    assert color @ [0.2126, 0.7152, 0.0722] == pytest.approx(106.857 * 0.987, rel=0.02)
    assert color[0] > color[1] > color[2]


def test_a_ply_mesh_is_displaced_along_its_normals(renderer, tmp_path):
    write_pfm(tmp_path / "height.pfm", np.full((1, 1, 3), 0.5))
    header = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    faces = "element face 1\nproperty list uchar int vertex_indices\nend_header\n-9 -9 0\n0 9 0\n9 -9 0\n3 0 1 2\n"
    (tmp_path / "wall.ply").write_text(header + faces)
    shape = """Texture "height" "float" "imagemap" "string filename" "height.pfm"
        Shape "plymesh" "string filename" "wall.ply" "texture displacement" "height" """
    renderer.render(load(tmp_path / "scene.pbrt", LOOKING_DOWN_Z + shape))
    np.testing.assert_allclose(renderer.read("position")[..., 2], -0.5, atol=1e-4)


MITSUBA = """<scene version="3.0.0"><integrator type="volpath"/>
<sensor type="orthographic"><transform name="to_world"><lookat origin="0,0,5" target="0,0,0" up="0,1,0"/></transform>
  <film type="hdrfilm"><rfilter type="box"/><integer name="width" value="4"/><integer name="height" value="4"/></film>
  <sampler type="independent"><integer name="sample_count" value="1024"/></sampler></sensor>{}</scene>"""


def test_a_flat_spectrum_in_a_light_is_slightly_red(renderer, tmp_path):
    text = MITSUBA.format('<emitter type="constant"><spectrum name="radiance" value="2"/></emitter>')
    color = image_of(renderer, load(tmp_path / "scene.xml", text))[0, 0]
    assert color / 2 == pytest.approx([1.205, 0.948, 0.909], rel=0.01)


def test_a_constant_extinction_of_a_heterogeneous_medium_fills_the_unit_cube(renderer, tmp_path):
    text = MITSUBA.format("""<emitter type="constant"/><shape type="cube"><bsdf type="null"/>
      <medium type="heterogeneous" name="interior"><rgb name="albedo" value="0"/>
        <volume type="constvolume" name="sigma_t"><float name="value" value="1"/></volume></medium></shape>""")
    expected = np.ones((4, 4))
    expected[:2, 2:] = math.exp(-1)
    np.testing.assert_allclose(image_of(renderer, load(tmp_path / "scene.xml", text))[..., 1], expected, atol=0.01)


def test_an_attribute_that_no_shape_has_gives_a_warning():
    with pytest.warns(match='attribute "wear"'):
        twinray.Scene({"materials": {"m": {"color": {"attribute": "wear"}}}, "nodes": [{"shape": {}, "material": "m"}]})


def animated_gltf(channels):
    """A white triangle under a point light, each 1 m from a camera. A channel runs from 0 s to 2 s."""
    data, accessors = bytearray(), []

    def add(values, kind):
        accessors.append(
            {"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "count": len(values), "type": kind}
        )
        data.extend(np.array(values, "<f4").tobytes())
        return len(accessors) - 1

    add([[-9, -9, -1], [9, -9, -1], [0, 9, -1]], "VEC3")
    times, animation = add([0, 2], "SCALAR"), {"samplers": [], "channels": []}
    for pointer, (values, interpolation) in channels.items():
        output = add(values, f"VEC{len(values[0])}" if np.ndim(values) > 1 else "SCALAR")
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        animation["samplers"].append({"input": times, "output": output, "interpolation": interpolation})
    matte = {"KHR_materials_specular": {"specularFactor": 0}}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": accessors,
            "materials": [{"name": "wall", "pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": matte}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.01, "znear": 0.1, "aspectRatio": 1}}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": math.pi}]}},
            "nodes": [
                {"mesh": 0, "extensions": {"KHR_node_visibility": {}}},
                {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            ],
            "animations": [animation],
        }
    )


def color_at(renderer, scene, seconds):
    scene.edit({"render": {"width": 2, "height": 2, "spp": 1}, "environment": {"image": None}})
    scene.set_time(seconds)
    return image_of(renderer, scene).mean(axis=(0, 1))


@pytest.mark.parametrize("fit", [None, 1])
def test_pointers_animate_materials_lights_and_cameras(renderer, tmp_path, fit):
    channels = {
        "/materials/0/pbrMetallicRoughness/baseColorFactor": ([[1, 0, 0.5, 1], [0, 1, 0.5, 1]], "LINEAR"),
        "/extensions/KHR_lights_punctual/lights/0/intensity": ([math.pi, 3 * math.pi], "LINEAR"),
        "/cameras/0/perspective/yfov": ([0.01, 0.03], "LINEAR"),
    }
    scene = load(tmp_path / "model.gltf", animated_gltf(channels), time=0, fit=fit)
    assert not scene.warnings
    for seconds in (0.5, 9, 0):
        fraction = min(seconds / 2, 1)
        expected = np.array([1 - fraction, fraction, 0.5]) * (1 + 2 * fraction)
        assert color_at(renderer, scene, seconds) == pytest.approx(expected, rel=0.002, abs=1e-6)
        assert scene.calibration.intrinsics[1, 1] == pytest.approx(2 / (0.01 + 0.02 * fraction), rel=0.001)


@pytest.mark.parametrize("references", [False, True])
def test_an_animated_material_keeps_other_edits_and_its_animation_when_it_is_saved(renderer, tmp_path, references):
    channels = {
        "/materials/0/pbrMetallicRoughness/baseColorFactor": ([[1, 1, 1, 1], [0, 0, 0, 1]], "LINEAR"),
        "/nodes/0/extensions/KHR_node_visibility/visible": ([1, 0], "STEP"),
    }
    scene = load(tmp_path / "model.gltf", animated_gltf(channels), time=0)
    scene.update_material("wall", {"emission": 2, "unlit": True})
    assert color_at(renderer, scene, 1) == pytest.approx(2.5, rel=0.001)
    scene.save(tmp_path / "saved.json", references=references)
    saved = twinray.Scene.load(tmp_path / "saved.json", time=0)
    assert [color_at(renderer, saved, seconds)[0] for seconds in (0, 1.99, 2)] == pytest.approx(
        [3, 2.005, 0], rel=0.001
    )
