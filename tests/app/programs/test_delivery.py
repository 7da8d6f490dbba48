"""Other programs' readers open what a compositor or a client is sent."""

import json
import os
import shutil
import struct

import cv2
import mmh3
import numpy as np
import OpenImageIO
import pytest
from inputs import read_pfm

CARDS = {
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 90},
    "render": {"width": 8, "height": 8, "spp": 256, "filter": "box"},
    "materials": {
        "red": {"type": "diffuse", "color": 0, "emission": [0.5, 0, 0]},
        "grün": {"type": "diffuse", "color": 0, "emission": 0.25},
    },
    "nodes": [
        # The edge between them runs through the fifth column, a quarter of the way in.
        {"name": "left", "shape": {"type": "quad", "size": 4}, "material": "red", "translate": [-2 + 1 / 16, 0, 0]},
        {
            "name": 'the "right"',
            "shape": {"type": "quad", "size": 4},
            "material": "grün",
            "translate": [2 + 1 / 16, 0, 0],
        },
    ],
}
BRICK = "".join(f"v {x} {y} {z}\n" for x in (3, 5) for y in (0, 1) for z in (0, 1)) + (
    "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
)
OCIO_CONFIG = """ocio_profile_version: 2
roles: {default: lin_rec709, scene_linear: lin_rec709}
displays:
  Panel:
    - !<View> {name: Root, colorspace: rooted}
looks:
  - !<Look> {name: Dim, process_space: lin_rec709, transform: !<CDLTransform> {slope: [0.25, 0.25, 0.25]}}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace>
    name: rooted
    from_scene_reference: !<ExponentTransform> {value: [0.5, 0.5, 0.5, 1]}
"""


@pytest.fixture
def read(tmp_path):
    """Returns an image's channels by their names, and its description."""

    def read_image(name):
        file = OpenImageIO.ImageInput.open(str(tmp_path / name))
        spec = file.spec()
        pixels = file.read_image("float")
        return {channel: pixels[..., index] for index, channel in enumerate(spec.channelnames)}, spec

    return read_image


@pytest.fixture
def cards(tmp_path):
    (tmp_path / "cards.json").write_text(json.dumps(CARDS))
    return "cards.json --cpu"


@pytest.fixture
def brick(tmp_path):
    (tmp_path / "brick.obj").write_text(BRICK)
    return "brick.obj --cpu --studio --size 48x36 --spp 16"


def rgb_at(channels, x, prefix=""):
    return [channels[prefix + name][0, x] for name in "RGB"]


def matte_of(channels, spec, layer, name):
    """Follows the Cryptomatte specification, version 1.2.0."""
    keys = [item.name for item in spec.extra_attribs if item.name.startswith("cryptomatte/") and item.value == layer]
    prefix = keys[0].removesuffix("name")
    assert (spec[prefix + "hash"], spec[prefix + "conversion"]) == ("MurmurHash3_32", "uint32_to_float32")
    bits = mmh3.hash(name, signed=False)
    if bits >> 23 & 255 in (0, 255):
        bits ^= 1 << 23
    assert json.loads(spec[prefix + "manifest"])[name] == f"{bits:08x}"
    (number,) = struct.unpack("f", struct.pack("I", bits))
    pairs = [(f"{layer}{level:02}.{a}", f"{layer}{level:02}.{b}") for level in range(3) for a, b in ("rg", "ba")]
    return sum((channels[ids] == number) * channels[coverage] for ids, coverage in pairs)


def test_a_cryptomatte_gives_the_coverage_of_each_name(render, read, cards):
    render(f"{cards} --passes crypto_object,crypto_material --half --color-space acescg -o a.exr")
    channels, spec = read("a.exr")
    left = np.tile([1, 1, 1, 1, 0.25, 0, 0, 0], (8, 1))
    assert matte_of(channels, spec, "CryptoObject", "left") == pytest.approx(left, abs=0.005)
    assert matte_of(channels, spec, "CryptoObject", 'the "right"') == pytest.approx(1 - left, abs=0.005)
    assert matte_of(channels, spec, "CryptoMaterial", "grün") == pytest.approx(1 - left, abs=0.005)
    assert "would spoil" in render(f"{cards} --passes crypto_object --exr-compression dwaa -o b.exr", status=2)


def test_objects_that_share_their_materials_have_their_own_mattes(render, read, tmp_path):
    (tmp_path / "corners.bin").write_bytes(np.float32([0, 0, 0, 1, 0, 0, 0, 1, 0]).tobytes())
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "corners.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "materials": [{"name": "Oak"}, {"name": "Steel"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": index} for index in (0, 1)]}],
        "nodes": [{"name": "Chair", "mesh": 0}, {"name": "Table", "mesh": 0, "translation": [2, 0, 0]}],
        "scenes": [{"nodes": [0, 1]}],
    }
    (tmp_path / "two.gltf").write_text(json.dumps(model))
    (tmp_path / "room.json").write_text(json.dumps({"nodes": [{"name": "set", "file": "two.gltf"}]}))
    for scene, prefix in ("two.gltf", ""), ("room.json", "set/"):
        render(f"{scene} --cpu --size 8x8 --spp 1 --passes crypto_object -o a.exr")
        (manifest,) = [item.value for item in read("a.exr")[1].extra_attribs if item.name.endswith("/manifest")]
        expected = {f"{prefix}{node}/{material}" for node in ("Chair", "Table") for material in ("Oak", "Steel")}
        assert set(json.loads(manifest)) == expected


@pytest.mark.parametrize(
    ("space", "red", "chromaticities"),
    [
        ("acescg", [0.6131, 0.0702, 0.0206], [0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767]),
        ("rec2020", [0.6274, 0.0691, 0.0164], [0.708, 0.292, 0.170, 0.797, 0.131, 0.046, 0.3127, 0.3290]),
    ],
)
def test_linear_output_is_converted_and_tagged(render, read, cards, space, red, chromaticities):
    render(f"{cards} --color-space {space} --passes emission --half --exr-compression piz -o a.exr")
    channels, spec = read("a.exr")
    for prefix in ("", "emission."):
        assert rgb_at(channels, 0, prefix) == pytest.approx(np.multiply(red, 0.5), rel=3e-3)
    assert spec["chromaticities"] == pytest.approx(chromaticities, abs=1e-5)
    render(f"{cards} --color-space {space} --passes depth -o {{pass}}.exr")
    assert read("depth.exr")[1]["chromaticities"][:2] == pytest.approx([0.64, 0.33])
    assert (spec["compression"], str(spec.format)) == ("piz", "half")


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_pictures_can_have_16_bits(render, read, cards, name):
    render(f"{cards} --bit-depth 16 -o {name}")
    channels, spec = read(name)
    assert str(spec.format) == "uint16"
    assert rgb_at(channels, 7) == pytest.approx([1.055 * 0.25 ** (1 / 2.4) - 0.055] * 3, abs=1 / 65535)


def test_white_balance_makes_its_light_grey(render, read, tmp_path):
    floor = {"shape": {"type": "quad", "size": 9}, "material": "grey"}
    nodes = [floor, {"light": {"type": "sun", "temperature": 3200}}]
    (tmp_path / "warm.json").write_text(
        json.dumps(CARDS | {"nodes": nodes, "materials": {"grey": {"type": "diffuse"}}})
    )
    render("warm.json --cpu --white-balance 3200 --bit-depth 16 -o a.png")
    assert np.ptp(rgb_at(read("a.png")[0], 0)) < 1e-3


def test_a_tint_makes_light_above_the_planckian_locus_as_grey_as_light_on_it(render, read, tmp_path):
    def balanced(light_tint, tint):
        # At 4000 K the locus is at (0.22511, 0.33439) in CIE 1960 uv, and its isotherm's slope is -1.4512 (Robertson).
        u, v = np.array([0.22511, 0.33439]) + np.array([-1, 1.4512]) / np.hypot(1, 1.4512) * light_tint / 3000
        from_xyz = [[3.24097, -1.53738, -0.49861], [-0.96924, 1.87597, 0.04156], [0.05563, -0.20398, 1.05697]]
        light = np.array(from_xyz) @ [1.5 * u / v, 1, (2 - u / 2 - 5 * v) / v] / 4
        (tmp_path / "lit.json").write_text(json.dumps(CARDS | {"nodes": [], "environment": {"color": light.tolist()}}))
        render(f"lit.json --cpu --white-balance 4000 --tint {tint} --bit-depth 16 -o a.png")
        return rgb_at(read("a.png")[0], 0)

    assert np.ptp(balanced(30, 0)) > 0.03
    assert balanced(30, 30) == pytest.approx(balanced(0, 0), abs=1e-3)


def test_an_ocio_view_takes_the_place_of_the_tone_curve(render, read, cards, tmp_path):
    (tmp_path / "config.ocio").write_text(OCIO_CONFIG)
    render(f"{cards} --ocio-view Root --bit-depth 16 -o a.png", env=os.environ | {"OCIO": "config.ocio"})
    assert rgb_at(read("a.png")[0], 7) == pytest.approx([0.5] * 3, abs=1e-4)
    render(f"{cards} --ocio-config config.ocio --ocio-look Dim --bit-depth 16 -o dim.png")
    assert rgb_at(read("dim.png")[0], 7) == pytest.approx([0.25] * 3, abs=1e-4)
    assert "Root" in render(f"{cards} --ocio-config config.ocio --ocio-view Rot -o b.png", status=2)


def test_a_scene_can_ask_for_denoising_and_passes(render, read, root, tmp_path):
    scene = f"{root}/tests/scenes/features/product.json --cpu --size 32x24 --spp 8"
    render(f"convert {scene.replace('--cpu', '')} shot.json")
    saved = json.loads((tmp_path / "shot.json").read_text())
    (tmp_path / "shot.json").write_text(json.dumps(saved | {"output": {"denoise": True, "passes": ["light_groups"]}}))
    render("shot.json --cpu")
    render("shot.json --cpu --no-denoise --passes none -o plain.exr")
    shot, plain = read("shot.exr")[0], read("plain.exr")[0]
    assert list(plain) == ["R", "G", "B"]
    assert np.array_equal(shot["noisy.R"], plain["R"])
    assert not np.array_equal(shot["R"], plain["R"])
    assert shot["light_key.G"].max() > 0


def test_parts_with_light_passes_merge_into_the_same_file(render, root, tmp_path):
    scene = f"{root}/tests/scenes/features/product.json --cpu --size 32x24 --spp 8 --half"
    passes = "--passes lighting,light_groups,ambient_occlusion,crypto_material,alpha --denoise"
    render(f"{scene} {passes} -o whole.exr")
    render(f"{scene} {passes} --samples 0:3 -o a.exr")
    render(f"{scene} --samples 3:8 -o b.exr")
    assert "light passes" in render("merge a.exr b.exr -o sum.exr", status=2)
    assert "light passes" in render(f"{scene} {passes} --samples 3:8 -o b.exr", status=2)
    render(f"{scene} {passes} --samples 3:8 -o c.exr")
    render(f"merge a.exr c.exr {passes} -o sum.exr")
    whole, merged = (OpenImageIO.ImageBuf(str(tmp_path / name)).get_pixels() for name in ("whole.exr", "sum.exr"))
    assert np.array_equal(whole, merged)


def test_the_studio_is_white_with_a_contact_shadow(render, brick, tmp_path):
    render(f"{brick} --passes object_id -o a.png -o a.{{pass}}.pfm")
    picture = cv2.imread(str(tmp_path / "a.png"))
    assert (picture[[0, -1]] == 255).all()
    assert (picture[:, [0, -1]] == 255).all()
    is_brick = cv2.dilate(
        (np.array(read_pfm(tmp_path / "a.object_id.pfm")).reshape(36, 48, 3)[..., 0] == 1).astype(np.uint8),
        np.ones((3, 3)),
    )
    assert picture[is_brick == 0].min() < 230


@pytest.mark.parametrize("scale", [[1, 1, 1], [1, 0.3, 0.4], [0.1, 1, 0.1], [1, 0.2, 0.05], [0.05, 0.2, 1]])
@pytest.mark.parametrize(
    "flags",
    ["--size 160x90 -o a.png", "--size 150x240 --denoise -o a.png", "--size 96x96 --turntable 5 -o {frame}.png"],
)
def test_the_studios_floor_stays_clear_of_the_pictures_edges(render, tmp_path, scale, flags):
    shade = {
        "shape": {"type": "quad", "size": 50},
        "translate": [0, 1, 0],
        "camera_visible": False,
    }  # For all the floor.
    (tmp_path / "box.json").write_text(json.dumps({"nodes": [{"shape": {"type": "box"}, "scale": scale}, shade]}))
    render(f"box.json --cpu --studio --env studio --spp 16 {flags}")
    pictures = np.array([cv2.imread(str(path)) for path in tmp_path.glob("*.png")])
    assert pictures.min() < 230
    assert (pictures[:, [0, -1]] == 255).all()
    assert (pictures[:, :, [0, -1]] == 255).all()


def test_a_turntable_turns_the_product_and_leaves_the_lights(render, read, tmp_path):
    toy = {
        "name": "toy",
        "children": [{"name": "toy", "shape": {"radius": 0.5}, "translate": [x, 0, 0]} for x in (-1, 1)],
    }
    scene = CARDS | {"nodes": [toy, {"light": {"type": "sun", "direction": [1, -1, 0]}}]}
    scene["camera"] = {"position": [0, 0, 5], "look_at": [0, 0, 0]}
    (tmp_path / "toy.json").write_text(json.dumps(scene))
    for turn in ("product", "toy"):
        render(f"toy.json --cpu --turntable 4 --turn {turn} -o {{frame}}.exr")
        first, second, third = (read(f"000{frame}.exr")[0]["R"] for frame in range(3))
        assert third == pytest.approx(first, abs=0.01)
        assert second != pytest.approx(first, abs=0.01)
    assert "0 nodes are named" in render("toy.json --cpu --turntable 4 --turn boy", status=2)


def test_each_variant_gets_a_file(render, read, root, tmp_path):
    for path in (root / "tests/scenes/import").iterdir():
        shutil.copy(path, tmp_path)
    model = json.loads((tmp_path / "cards.gltf").read_text())
    first = len(model["materials"])
    model["materials"] += [{"emissiveFactor": color, "doubleSided": True} for color in ([1, 0, 0], [0, 0, 1])]
    model.setdefault("extensions", {})["KHR_materials_variants"] = {"variants": [{"name": "a/b"}, {"name": "a:b"}]}
    for mesh in model["meshes"]:
        for primitive in mesh["primitives"]:
            mappings = [{"material": first + index, "variants": [index]} for index in range(2)]
            primitive["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    (tmp_path / "cards.gltf").write_text(json.dumps(model))
    render("cards.gltf --cpu --size 8x8 --spp 1 --env none --all-variants -o out/{variant}.exr")
    images = [read(path)[0] for path in sorted((tmp_path / "out").iterdir(), key=lambda path: len(path.name))]
    assert [image["R"].sum() > image["B"].sum() for image in images] == [True, False]


@pytest.mark.parametrize("name", ["spin%d.mp4", "spin.gif"])
def test_a_turntable_becomes_a_video(render, brick, tmp_path, name):
    render(f"{brick} --spp 1 --turntable 5 --fps 10 -o {name}")
    assert "Skipped the video" in render(f"{brick} --spp 1 --turntable 5 --fps 10 -o {name} --skip-finished")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["brick.obj", name]
    video = cv2.VideoCapture(str((tmp_path / name).rename(tmp_path / f"video{name[-4:]}")))
    frames = [frame for is_there, frame in (video.read() for _ in range(9)) if is_there]
    assert (len(frames), video.get(cv2.CAP_PROP_FPS)) == (5, 10)
    assert frames[0][0, 0].min() >= 253
    (tmp_path / f"video{name[-4:]}").rename(tmp_path / name)
    assert "Skipped the video" not in render(f"{brick} --spp 2 --turntable 5 --fps 10 -o {name} --skip-finished")


def test_a_video_says_what_it_needs(run, render, brick):
    assert "--turntable" in render(f"{brick} -o a.mp4", status=2)
    said = run(shutil.which("render"), *brick.split(), "--turntable=2", "-o", "a.mp4", status=2, env={"PATH": ""})
    assert "needs the program ffmpeg" in said


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_stands_as_its_exif_data_says(render, tmp_path, orientation):
    photograph = OpenImageIO.ImageBuf(np.random.default_rng(2).integers(0, 255, (6, 4, 1), np.uint8).repeat(3, axis=2))
    photograph.specmod().attribute("Orientation", orientation)
    photograph.write(str(tmp_path / "photo.jpg"))
    upright = cv2.imread(str(tmp_path / "photo.jpg")).astype(int)
    (tmp_path / "empty.json").write_text("{}")
    render(f"empty.json --cpu --spp 1 --size {upright.shape[1]}x{upright.shape[0]} --background photo.jpg")
    assert cv2.imread(str(tmp_path / "empty.png")) == pytest.approx(upright, abs=1)


def test_a_batch_in_the_studio_stays_above_the_floor(render, brick, tmp_path):
    render(f"batch {brick} --spp 2 --views 6 --cameras nerf -o out/{{frame}}.png")
    frames = json.loads((tmp_path / "out/transforms.json").read_text())["frames"]
    assert len(frames) == 6
    assert all(cv2.imread(str(tmp_path / "out" / frame["file_path"]))[18, 24].min() > 60 for frame in frames)
