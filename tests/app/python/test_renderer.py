"""Crops, devices, threads, picking, path traces and denoisers."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import twinray
from twinray import InputError, Renderer, Scene

Run = Callable[..., str]


def reference(scene: Scene, **options: Any) -> Renderer:
    renderer = Renderer("cpu")
    assert renderer.render(scene, **options)
    return renderer


def test_a_crop_has_the_whole_images_pixels(run: Run, renderer: Renderer, room: Scene, tmp_path: Path) -> None:
    room.edit({"render": {"filter": "gaussian"}})
    whole = reference(room)
    assert renderer.render(room, crop=(7, 3, 11, 9))
    for name in set(twinray.pass_names()) - {"denoised"}:
        np.testing.assert_array_equal(renderer.read(name), whole.read(name)[3:12, 7:18], name, strict=True)
    np.testing.assert_array_equal(renderer.picture(), whole.picture()[3:12, 7:18])

    room.save(tmp_path / "room.json")
    run("render", "room.json", "--cpu", "--crop", "11x9+7+3", "-o", "theirs.exr")
    renderer.save(tmp_path / "ours.exr")
    data_window = b"dataWindow\0box2i\0" + np.array([16, 7, 3, 17, 11], "<i4").tobytes()
    assert all(data_window in (tmp_path / name).read_bytes() for name in ("ours.exr", "theirs.exr"))
    assert twinray.compare(tmp_path / "theirs.exr", tmp_path / "ours.exr").identical


@pytest.mark.parametrize("threshold", [0, 0.05])
def test_several_devices_give_the_bits_of_one(renderer: Renderer, room: Scene, threshold: float) -> None:
    room.edit({"render": {"spp": 300}})
    several, one = Renderer(["cpu", renderer.device]), reference(room, noise_threshold=threshold)
    assert several.render(room, noise_threshold=threshold)
    assert (several.device, several.device_name.count(" + ")) == (renderer.device, 1)
    for name in twinray.pass_names():
        np.testing.assert_array_equal(several.read(name), one.read(name), name)
    assert Renderer("all").device_name.endswith(one.device_name)


@pytest.mark.parametrize("threshold", [0, 0.05])
def test_switching_devices_keeps_the_samples(renderer: Renderer, room: Scene, threshold: float) -> None:
    device = renderer.device
    route: list[str | list[str]] = ["cpu", ["cpu", device], device, "cpu,cpu", "cpu"]
    renderer.switch_device(route[1])
    for step, devices in enumerate(route):
        room.edit({"render": {"spp": 16 * (step + 1)}})
        assert renderer.render(room, noise_threshold=threshold)
        before = renderer.image_hash(), renderer.progress.samples, renderer.progress.rays
        renderer.switch_device(devices)
        assert (renderer.image_hash(), renderer.progress.samples, renderer.progress.rays) == before
        assert renderer.device == ("gpu" if "gpu" in devices else "cpu")
    whole = reference(room, noise_threshold=threshold)
    assert (renderer.image_hash(), renderer.progress.rays) == (whole.image_hash(), whole.progress.rays)
    np.testing.assert_array_equal(renderer.read("denoised"), whole.read("denoised"))


def test_a_switch_that_fails_changes_nothing(renderer: Renderer, room: Scene) -> None:
    renderer.render(room)
    name = renderer.device_name
    with pytest.raises(twinray.DeviceError):
        renderer.switch_device(["cpu", "gpu99"])
    room.edit({"render": {"spp": 20}})
    assert renderer.render(room)
    assert (renderer.device_name, renderer.image_hash()) == (name, reference(room).image_hash())


def test_other_threads_read_and_switch_while_it_renders(renderer: Renderer, room: Scene) -> None:
    """Every sample of the ball is its emission, so sums that were out of step with their counts would show."""
    room.edit({"render": {"spp": 2**31, "max_bounces": 0}, "materials": {"paint": {"emission": [1, 2, 3]}}})
    renderer.update(room)
    device, stop = renderer.device, threading.Event()
    thread = threading.Thread(target=lambda: renderer.render(progress=lambda _: not stop.is_set()), daemon=True)
    thread.start()
    try:
        totals: set[int] = set()
        while len(totals) < 4:
            assert thread.is_alive()
            progress = renderer.progress
            if progress.spp > 0 and progress.samples not in totals:
                assert renderer.read()[8, 12].tolist() == [1, 2, 3]
                assert renderer.read("samples").sum() >= progress.samples
                totals.add(progress.samples)
                renderer.switch_device(["cpu", "cpu"] if len(totals) == 2 else device)
    finally:
        stop.set()
        thread.join()
    assert renderer.read("samples").sum() == renderer.progress.samples


def test_reading_from_a_callback_changes_no_bit(renderer: Renderer, room: Scene) -> None:
    room.edit({"render": {"spp": 64}})
    fractions = []

    def look(fraction: float) -> None:
        assert fraction == renderer.progress.fraction
        fractions.append(fraction)
        for name in twinray.pass_names():
            assert np.isfinite(renderer.read(name)[8, 12]).all()

    assert renderer.render(room, noise_threshold=0.05, progress=look)
    assert len(fractions) > 1 and fractions[-1] == 1 and renderer.progress.is_complete
    assert renderer.image_hash() == reference(room, noise_threshold=0.05).image_hash()
    renderer.restart()
    assert (renderer.progress.samples, renderer.read().max()) == (0, 0)


def test_a_time_limit_leaves_every_pixel_a_sample(renderer: Renderer, room: Scene) -> None:
    room.edit({"render": {"width": 300, "height": 200, "spp": 2**31}})
    assert not renderer.render(room, time_limit=0)
    assert renderer.read("samples").min() == renderer.progress.spp > 0


def test_picking_agrees_with_the_passes(renderer: Renderer, room: Scene) -> None:
    ids, positions = (reference(room).read(name) for name in ("object_id", "position"))
    renderer.update(room, crop=(0, 0, 2, 2))
    room.remove("toys")
    middle = renderer.pick(12, 8)
    assert middle is not None and (middle.node, middle.distance) == ("toys/ball", pytest.approx(3))
    assert set(np.unique(ids)) == {0, 1, 2}
    for y, x in np.ndindex(ids.shape):
        pick = renderer.pick(x, y)
        assert (pick.object_id if pick else 0) == ids[y, x]
        if pick:
            np.testing.assert_allclose(pick.position, positions[y, x], atol=1e-3)
            assert pick.distance == pytest.approx(np.linalg.norm(pick.position - [0, 0, 4]))


def test_a_pixels_paths_add_up_to_it_and_are_what_render_traces(
    run: Run, renderer: Renderer, room: Scene, tmp_path: Path
) -> None:
    renderer.render(room)
    before, paths = renderer.image_hash(), renderer.trace(12, 8)
    assert [path.sample for path in paths] == list(range(12))
    np.testing.assert_allclose(np.mean([path.radiance for path in paths], axis=0), renderer.read()[8, 12], rtol=1e-6)
    assert str(renderer.trace(12, 8, samples=range(5, 7))[1]) == str(paths[6])
    assert (renderer.image_hash(), renderer.find_divergence(12, 8)) == (before, None)

    hit = paths[0].bounces[0].surface
    assert hit is not None and (hit.node, hit.material, hit.object_id, hit.triangle) == ("toys/ball", "paint", 1, None)
    np.testing.assert_allclose(hit.position, hit.normal, atol=1e-5)

    room.save(tmp_path / "room.json")
    command = "render", "trace", "room.json", "--cpu", "--quiet", "--pixel", "12,8"
    assert run(*command) == "\n".join(map(str, paths))
    lights = set()
    for ours, theirs in zip(paths, json.loads(run(*command, "--json"))["paths"], strict=True):
        assert (ours.has_lost_roulette, ours.fault) == (theirs["lost_roulette"], None)
        for bounce, expected in zip(ours.bounces, theirs["bounces"], strict=True):
            assert bounce.event == expected["event"]
            for key in "origin", "direction", "throughput", "emitted", "radiance":
                np.testing.assert_array_equal(getattr(bounce, key), np.array(expected[key], np.float32))
            if light := bounce.light:
                assert (light.kind, light.is_blocked) == (expected["light"]["kind"], expected["light"]["blocked"])
                np.testing.assert_array_equal(light.radiance, np.array(expected["light"]["radiance"], np.float32))
                lights.add((light.node, light.object_id))
    assert ("bulb", 3) in lights


def test_each_denoiser_gives_what_render_does(run: Run, renderer: Renderer, room: Scene, tmp_path: Path) -> None:
    room.save(tmp_path / "room.json")
    renderer.render(room, checkpoint=tmp_path / "sums.exr")
    for denoiser in "builtin", "oidn":
        for source, device in (renderer, renderer.device), (twinray.Checkpoint.load(tmp_path / "sums.exr"), "cpu"):
            # Only the built-in denoiser has the same bits on every device.
            flag = "--cpu" if denoiser == "builtin" else f"--{device}"
            command = ["render", "room.json", flag, "--denoiser", denoiser, "-o", "a.pfm", "-o", "a.png"]
            result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            if denoiser == "oidn" and "no Open Image Denoise" in result.stderr:
                with pytest.raises(InputError, match="no Open Image Denoise"):
                    source.read("denoised", denoiser=denoiser)
                continue
            assert result.returncode == 0, result.stderr
            assert twinray.compare(tmp_path / "a.pfm", source.read("denoised", denoiser=denoiser)).identical
            assert twinray.compare(tmp_path / "a.png", source.picture("denoised", denoiser=denoiser)).identical


def test_the_library_prints_nothing_and_leaves_the_signals_alone(run: Run, renderer: Renderer, tmp_path: Path) -> None:
    (tmp_path / "a.json").write_text('{"render": {"width": 8, "height": 8}, "environment": {"image": "absent.hdr"}}')
    program = f"""
import numpy, warnings
def handled():
    masks = [int(line.split()[1], 16) for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigIgn"))]
    return [mask & 0x7FFFFFFF for mask in masks]  # glibc keeps the next two for its threads.
before = handled()
import twinray
warnings.simplefilter("ignore")
scene = twinray.Scene.load("a.json")
twinray.Renderer(["cpu", {renderer.device!r}]).render(scene, checkpoint="a.exr")
twinray.compare("a.exr", twinray.Checkpoint.merge(["a.exr"]).picture())
assert scene.warnings and handled() == before
"""
    assert run(sys.executable, "-c", program) == ""


@pytest.mark.parametrize(
    ("mistake", "text"),
    [
        (lambda r, s: r.update(s, crop=(20, 0, 6, 1)), "does not lie within the image of 25x17"),
        (lambda r, s: r.update(s, crop=(0, 0, 0, 0)), "does not lie within"),
        (lambda r, s: r.update(s, crop=(-1, 0, 6, 1)), "crop must be from 0"),
        (lambda r, s: r.update(s, samples=(4, 13)), "not among the image's 12"),
        (lambda r, s: r.update(s, samples=range(0, 8, 2)), "step of 1"),
        (lambda r, s: r.update(s, samples=range(4), noise_threshold=0.1), "noise threshold"),
        (lambda r, s: r.render(crop=(0, 0, 1, 1)), "with the scene"),
        (lambda r, s: r.switch_device([]), "unknown device"),
        (lambda r, s: r.switch_device(["cpu", "tpu"]), "unknown device"),
        (lambda r, s: r.pick(25, 0), "no pixel 25,0"),
        (lambda r, s: r.pick(-1, 0), "x must be from 0"),
        (lambda r, s: r.trace(0, 17), "no pixel 0,17"),
        (lambda r, s: r.trace(0, 0, samples=range(5000)), "from 1 to 4096"),
        (lambda r, s: Renderer("cpu").pick(0, 0), "no scene"),
        (lambda r, s: Renderer("cpu").trace(0, 0), "no scene"),
        (lambda r, s: r.read("denoised", denoiser="optix"), "builtin, oidn"),
        (lambda r, s: r.read("depth", denoiser="oidn"), "only to the pass denoised"),
    ],
)
def test_a_mistake_raises_and_keeps_the_image(
    room: Scene, mistake: Callable[[Renderer, Scene], object], text: str
) -> None:
    renderer = reference(room)
    before = renderer.image_hash()
    with pytest.raises(InputError, match=text):
        mistake(renderer, room)
    assert renderer.image_hash() == before
