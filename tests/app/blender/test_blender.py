"""The engine inside Blender, beside Cycles. TWINRAY_BPY may name a Python that has the module bpy, to test that too."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
import twinray

JOBS = Path(__file__).with_name("jobs.py")
BLENDER = ["blender", "--factory-startup", "--python-use-system-env", "--python-exit-code", "1"]
SCENES = ["default_cube", "textured_model_under_hdri", "room_with_area_lamps", "glass", "instances", "procedural_nodes"]


def run(command, job, folder, status=0):
    packages = str(Path(twinray.__file__).parents[1])
    environment = os.environ | {"PYTHONPATH": packages, "PYTHONDONTWRITEBYTECODE": "1", "HOME": str(folder)}
    environment["PATH"] = os.defpath  # Blender would take the first Python on the path for its own.
    done = subprocess.run([*command, job, folder], env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == status and "Traceback" not in done.stdout + done.stderr, done.stdout[-2000:] + done.stderr
    return done.stderr


@pytest.fixture(scope="module", params=["program", "module"])
def blender(request):
    if request.param == "module":
        return [os.environ.get("TWINRAY_BPY") or pytest.skip("TWINRAY_BPY is not set"), JOBS]
    if not shutil.which("blender"):
        pytest.skip("there is no blender")
    return [*BLENDER, "--background", "--python", JOBS, "--"]


@pytest.fixture(scope="module")
def compared(blender, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    assert "Twinray: warning" not in run(blender, "compare", folder)
    return folder


def read(path, name="Combined"):
    image = OpenImageIO.ImageBuf(str(path))
    channels = [index for index, channel in enumerate(image.spec().channelnames) if f".{name}." in channel]
    return image.get_pixels(OpenImageIO.FLOAT)[..., channels]


def blocks(image):
    return image.reshape(4, image.shape[0] // 4, 4, image.shape[1] // 4, -1).mean(axis=(1, 3))


@pytest.mark.parametrize(
    "scene",
    [
        *SCENES,
        "lenses_and_compositing",
        "smoke_and_hair",
        "saturation_and_powers",
        "fog",
        "large_lamps",
        "overlapping_fog",
        "world_fog",
        "smoke_in_world_fog",
        "glass_sheets_and_a_bulb",
        "lamps_in_view",
        "tinted_transparency",
    ],
)
def test_block_means_are_those_of_cycles(compared, scene):
    ours, cycles = (blocks(read(compared / f"{scene}-{engine}.exr")) for engine in ("TWINRAY", "CYCLES"))
    print(f"the worst block is off by {np.max(np.abs(ours - cycles) / np.maximum(cycles, 0.02)):.1%}")
    assert np.all(np.abs(ours - cycles) <= 0.05 * np.maximum(cycles, 0.02))


def test_the_worlds_fog_goes_on_behind_a_sheet_of_glass(compared):
    behind, bare = (blocks(read(compared / f"{scene}-TWINRAY.exr")) for scene in ("window_in_world_fog", "world_fog"))
    assert behind == pytest.approx(bare, rel=0.02, abs=1e-4)


@pytest.mark.parametrize("scene", SCENES)
def test_depth_is_that_of_cycles(compared, scene):
    ours, cycles = (read(compared / f"{scene}-{engine}.exr", "Depth") for engine in ("TWINRAY", "CYCLES"))
    errors = np.abs(ours / cycles - 1)
    print(
        f"{np.mean(errors > 0.001):.2%} of the pixels are off, and the median by {np.median(errors[cycles < 1e9]):.1e}"
    )
    assert np.mean(errors > 0.001) < 0.002  # A ray through an edge may go either way.


def test_passes_and_the_border(blender, tmp_path):
    run(blender, "passes", tmp_path)
    for name in ("Mist", "Position", "Normal", "UV", "IndexOB", "IndexMA", "Emit", "Env"):
        ours, cycles = (read(tmp_path / f"{engine}.exr", name) for engine in ("TWINRAY", "CYCLES"))
        for pixel in ((24, 28), (24, 36), (2, 2)):
            np.testing.assert_allclose(ours[pixel], cycles[pixel], atol=0.03, err_msg=name)
    assert read(tmp_path / "TWINRAY.exr", "IndexOB")[24, 32] == 7
    np.testing.assert_allclose(read(tmp_path / "TWINRAY.exr", "DiffCol")[24, 28], 0.8, atol=0.01)
    np.testing.assert_array_equal(read(tmp_path / "border.exr"), read(tmp_path / "TWINRAY.exr")[12:24, 16:48])


def test_only_what_has_changed_is_made_again(blender, tmp_path):
    run(blender, "edits", tmp_path)
    uploads = json.loads((tmp_path / "uploads.json").read_text())
    assert [each["changed"] for each in uploads.values()] == [True, False, True, True]
    assert [each["new_meshes"] for each in uploads.values()] == [3, 0, 0, 1]


def test_persistent_data_misses_no_edit(blender, tmp_path):
    # Blender 3.4 sums a vertex's normals in whichever order its threads finish.
    run(
        ["blender", "--threads", "1", *blender[1:]] if blender[0] == "blender" else blender, "persistent_data", tmp_path
    )
    kept, fresh = ([read(path) for path in sorted(tmp_path.glob(f"{name}-*.exr"))] for name in ("True", "False"))
    assert len({image.tobytes() for image in fresh}) >= 8
    np.testing.assert_array_equal(kept, fresh)


def test_a_tile_that_is_written_again_is_read_again(blender, tmp_path):
    run(blender, "rewritten_tile", tmp_path)
    assert [list(read(tmp_path / f"{name}.exr")[24, 28, :3]) for name in ("before", "after")] == [[1, 0, 0], [0, 1, 0]]


def test_a_frame_is_the_same_in_an_animation_alone_and_exported(blender, tmp_path):
    run(blender, "animation", tmp_path)
    second = read(tmp_path / "frame0002.exr")
    assert not np.array_equal(second, read(tmp_path / "frame0001.exr"))
    np.testing.assert_array_equal(second, read(tmp_path / "alone.exr"))
    renderer = twinray.Renderer("cpu")
    renderer.render(twinray.Scene.load(tmp_path / "scene.json"))
    np.testing.assert_array_equal(renderer.read(), second[..., :3])


def test_a_node_that_cannot_be_followed_is_named_with_its_material(blender, tmp_path):
    errors = run(blender, "unknown_node", tmp_path)
    assert errors.count('warning: the material "Wall": the node "Swirls" (Magic Texture)') == 1
    assert 'the object "Cube" is hidden from glossy rays' in errors and 'the pass "nocs" is left out' in errors
    assert "caustics are switched off" in errors
    assert 'the node "Cloud" (Add Shader) mixes volumes that differ in anisotropy' in errors


def test_the_panels_for_materials_and_lamps_show(blender, tmp_path):
    assert "Error" not in run(blender, "panels", tmp_path)


def test_each_eye_sees_what_it_does_in_cycles(blender, tmp_path):
    run(blender, "stereo", tmp_path)
    left, right = ([blocks(read(tmp_path / f"{engine}_{eye}.exr")) for engine in ("TWINRAY", "CYCLES")] for eye in "LR")
    assert np.abs(left[1] - right[1]).max() > 0.02
    np.testing.assert_allclose([left[0], right[0]], [left[1], right[1]], atol=0.004)


@pytest.mark.skipif(not shutil.which("blender"), reason="there is no blender")
def test_a_render_can_be_cancelled(tmp_path):
    run([*BLENDER, "--background", "--python", JOBS, "--"], "cancel", tmp_path, status=1)
    assert not list(tmp_path.glob("*.exr"))


def test_a_volume_object_is_as_dense_as_in_cycles(blender, tmp_path):
    run(blender, "volume", tmp_path)
    ours, cycles = (blocks(read(tmp_path / f"{engine}.exr")) for engine in ("TWINRAY", "CYCLES"))
    assert cycles.min() < 0.95
    np.testing.assert_allclose(ours, cycles, atol=0.02)


@pytest.mark.skipif("TWINRAY_BPY" not in os.environ, reason="TWINRAY_BPY is not set")
def test_the_benchmark_reaches_the_noise_of_cycles(tmp_path):
    root = Path(__file__).parents[3]
    OpenImageIO.ImageBuf(np.ones((8, 16, 3), np.float32)).write(str(tmp_path / "sky.hdr"))
    script = [os.environ["TWINRAY_BPY"], root / "bench/cycles/views-in-blender", "--device", "cpu", "--cases", "16:8"]
    inputs = [root / "tests/scenes/import/cards.gltf", tmp_path / "sky.hdr"]
    run([*script, "--save", tmp_path], *inputs)
    assert len(list(tmp_path.glob("TWINRAY-*.png"))) == len(list(tmp_path.glob("CYCLES-*.png"))) == 24


@pytest.mark.skipif(not shutil.which("blender") or not shutil.which("xvfb-run"), reason="it needs blender and Xvfb")
def test_the_viewport_follows_an_edit(tmp_path):
    window = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 800x600x24", *BLENDER]
    run([*window, "--python", JOBS, "--"], "viewport", tmp_path)
    grey, red = (OpenImageIO.ImageBuf(str(tmp_path / f"{name}.png")).get_pixels() for name in ("grey", "red"))
    is_cube = red[..., 0] > 2 * red[..., 1] + 0.1
    assert 0.01 < is_cube.mean() < 0.3
    np.testing.assert_allclose(grey[is_cube].mean(axis=0)[:3], red[is_cube][:, 0].mean(), atol=0.03)
