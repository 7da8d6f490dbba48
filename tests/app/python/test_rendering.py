"""Rendering a scene, and reading and saving its passes."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import twinray
from card import on_cpu

ROOT = Path(__file__).resolve().parents[3]
PASSES = ["color", "denoised", "alpha", "albedo", "normal", "depth", "position", "uv", "variance"]
PASSES += ["object_id", "material_id", "samples"]


def test_a_file_gives_the_bits_and_the_picture_that_render_does(renderer, tmp_path):
    path = ROOT / "tests/scenes/import/cards.gltf"
    flags = ["--cpu", "--size", "24x16", "--spp", "4", "-o", tmp_path / "a.png", "--stats", "/dev/stdout"]
    stats = json.loads(subprocess.run(["render", path, *flags], capture_output=True, check=True).stdout)
    scene = twinray.Scene.load(path)
    scene.edit({"render": {"width": 24, "height": 16, "spp": 4}})
    assert renderer.render(scene)
    assert renderer.image_hash() == stats["image_hash"]
    renderer.save(tmp_path / "b.png")
    without_hash = re.sub(rb"(?s).{4}[ti]..ttwinray:render\0+\w{16}.{4}", b"", (tmp_path / "a.png").read_bytes())
    assert without_hash == (tmp_path / "b.png").read_bytes()


def exr_parts(path):
    """Its attributes by name, and under None the pixels, which follow a table of their offsets."""
    data, parts = path.read_bytes(), {}
    rest = data[8:]
    while rest[0]:
        name, _, rest = rest.split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        parts[name], rest = rest[4 : 4 + size], rest[4 + size :]
    return parts | {None: data[int.from_bytes(rest[1:9], "little") :]}


def test_an_exr_is_the_one_that_render_writes_with_its_camera_time_and_names(renderer, scene, tmp_path):
    renderer.render(scene)
    scene.edit({"camera": None, "time": 2, "materials": {"new": {}}, "nodes": [{"name": "ball", "shape": {}}]})
    scene.save(tmp_path / "scene.json")
    flags = ["--cpu", "--passes", "depth,object_id", "-o", tmp_path / "a.exr"]
    subprocess.run(["render", tmp_path / "scene.json", *flags], check=True)
    renderer.render(scene)
    scene.remove("ball")
    renderer.save(tmp_path / "b.exr", layers=["depth", "object_id"])
    ours, theirs = (exr_parts(tmp_path / name) for name in ("b.exr", "a.exr"))
    del theirs[b"twinray:render"]
    assert ours == theirs


def test_passes_have_their_known_values(renderer, scene):
    renderer.render(scene)
    middle = {name: renderer.read(name)[8, 12] for name in PASSES}
    assert middle["color"].tolist() == [1, 2, 3]
    assert middle["normal"].tolist() == [0, 0, 1]
    assert middle["depth"] == pytest.approx(4)
    assert (middle["alpha"], middle["samples"]) == (1, 4)
    assert scene.object_names[middle["object_id"]] == "card"
    assert scene.material_names[middle["material_id"]] == "lamp"
    assert (renderer.read("uv").shape, renderer.read("depth").shape) == ((16, 24, 2), (16, 24))
    assert (renderer.read().dtype, renderer.read("object_id").dtype) == (np.float32, np.int32)


@pytest.mark.parametrize("transparent", [False, True])
def test_every_pass_is_the_cpus_and_outlives_its_renderer(renderer, scene, transparent):
    scene.edit({"render": {"spp": 40, "transparent": transparent}, "nodes": [{"shape": {"type": "sphere"}}]})
    renderer.render(scene)
    for name in PASSES:
        np.testing.assert_array_equal(renderer.read(name), on_cpu(scene).read(name), name)
    steps = renderer.read("alpha") * (40 if transparent else 32)
    np.testing.assert_allclose(steps, steps.round(), atol=1e-4)


def test_a_picture_goes_through_the_display(renderer, scene):
    scene.edit({"display": {"exposure": -2, "tone_curve": "gamma", "gamma": 2}})
    renderer.render(scene)
    assert (renderer.picture().dtype, renderer.picture().shape) == (np.uint8, (16, 24, 3))
    for name in "color", "denoised":
        np.testing.assert_allclose(renderer.picture(name), 255 * np.sqrt(renderer.read(name) / 4), atol=0.501)

    scene.edit({"render": {"transparent": True}})
    renderer.render(scene)
    picture = renderer.picture()
    np.testing.assert_allclose(picture[..., 3], 255 * renderer.read("alpha"), atol=0.501)
    edges = picture[(picture[..., 3] > 0) & (picture[..., 3] < 255)]
    assert np.unique(edges[:, 1:3], axis=0).tolist() == [[180, 221]]


def test_a_noise_threshold_gives_the_bits_that_render_does(renderer, scene, tmp_path):
    scene.edit({"render": {"spp": 100}})
    scene.save(tmp_path / "scene.json")
    flags = ["--cpu", "--noise-threshold", "0.05", "-o", tmp_path / "a.png", "--stats", "/dev/stdout"]
    stats = subprocess.run(["render", tmp_path / "scene.json", *flags], capture_output=True, check=True).stdout
    assert renderer.render(scene, noise_threshold=0.05)
    with pytest.raises(twinray.InputError, match="noise threshold"):
        renderer.update(scene, noise_threshold=np.nan)
    assert renderer.image_hash() == json.loads(stats)["image_hash"]
    assert (renderer.read("samples").min(), renderer.read("samples").max()) == (16, scene.spp)
    renderer.render(scene)
    assert renderer.image_hash() == on_cpu(scene).image_hash()


@pytest.mark.parametrize("threshold", [0.05, 9])
def test_under_a_noise_threshold_any_change_of_spp_gives_the_bits_of_a_fresh_renderer(renderer, scene, threshold):
    for spp in 20, 100, 10, 32, 64, 16:
        scene.edit({"render": {"spp": spp}})
        fresh = twinray.Renderer("cpu")
        for each in renderer, fresh:
            each.render(scene, noise_threshold=threshold)
        assert renderer.read("samples").tolist() == fresh.read("samples").tolist()
        assert renderer.image_hash() == fresh.image_hash()


def test_dlpack_hands_over_the_devices_memory(renderer, scene):
    library = np if renderer.device == "cpu" else pytest.importorskip("torch")
    renderer.render(scene)
    for name in PASSES:
        array = library.from_dlpack(renderer.read_on_device(name))
        assert str(array.device) == ("cpu" if renderer.device == "cpu" else "cuda:0")
        assert array.tolist() == renderer.read(name).tolist()


def test_samples_too_bright_for_the_film_are_a_warning(renderer, scene):
    scene.edit({"materials": {"lamp": {"emission": 1e30}}})
    with pytest.warns(UserWarning, match=r"^\d+ samples saturated the film"):
        renderer.render(scene)


@pytest.mark.parametrize("spp", [1, 2**31])
def test_python_exits_while_a_daemon_thread_renders(renderer, spp):
    program = f"""
import threading, twinray
scene, renderer, started = twinray.Scene(), twinray.Renderer({renderer.device!r}), threading.Event()
def work():
    for seed in range(10**9):
        scene.edit({{"render": {{"width": 8, "height": 8, "spp": {spp}, "seed": seed}}}})
        renderer.render(scene, progress=lambda _: started.set())
        twinray.Mesh(renderer.read()[0], [[0, 1, 2]])
        repr(renderer.trace(0, 0, samples=range(8)))
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("mirror", [1, -1])
def test_intrinsics_and_pose_say_where_every_point_is_seen(renderer, scene, mirror):
    intrinsics = np.array([[40, 0, 9.25], [0, 31, 10.5], [0, 0, 1]])
    pose = np.array([[0.8 * mirror, 0, -0.6, 2], [0, -1, 0, 0.3], [-0.6 * mirror, 0, -0.8, 3], [0, 0, 0, 1]])
    scene.calibration = twinray.Calibration(intrinsics, pose)
    np.testing.assert_allclose(scene.calibration.intrinsics, intrinsics, atol=1e-4)
    np.testing.assert_allclose(scene.calibration.camera_to_world, pose, atol=1e-6)

    renderer.render(scene)
    rows, columns = np.nonzero(renderer.read("object_id"))
    assert len(rows) > 50
    projected = (renderer.read("position")[rows, columns] - pose[:3, 3]) @ pose[:3, :3] @ intrinsics.T
    np.testing.assert_allclose(projected[:, 2], renderer.read("depth")[rows, columns], atol=1e-4)
    np.testing.assert_allclose(projected[:, :2] / projected[:, 2:], np.stack([columns, rows], axis=1), atol=1e-3)


def test_ctrl_c_from_a_thread_that_runs_meanwhile_loses_no_samples(renderer, scene):
    scene.edit({"render": {"spp": 2**31}})
    started = threading.Event()
    thread = threading.Thread(target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT))
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        renderer.render(scene, progress=lambda _: started.set())
    thread.join()
    scene.edit({"render": {"spp": int(renderer.read("samples").max()) + 1}})
    assert renderer.render(scene)
    assert renderer.image_hash() == on_cpu(scene).image_hash()


def test_the_gil_is_free_during_a_render_with_no_callback(scene):
    scene.edit({"render": {"spp": 2**31}})
    renderer = twinray.Renderer("cpu")
    renderer.update(scene)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        renderer.render()


def test_progress_can_look_at_the_image_and_stop(renderer, scene):
    scene.edit({"render": {"spp": 2**31}})
    assert not renderer.render(scene, progress=lambda _: renderer.read("samples").min() == 0)
    assert renderer.read()[8, 12].tolist() == [1, 2, 3]


def test_layers_are_saved_in_an_exr(scene, tmp_path):
    on_cpu(scene).save(tmp_path / "a.exr", "denoised", layers=["normal", "object_id"])
    assert all(name in (tmp_path / "a.exr").read_bytes() for name in (b"N.X\0", b"object.id\0"))
