"""Known answers for light passes and light groups."""

import math
import resource
from pathlib import Path

import numpy as np
import pytest
import twinray
from product_scenes import BALL, FLOOR, LIGHTING, rendered, scene_of


@pytest.mark.parametrize(
    ("material", "name", "value"),
    [
        ({"type": "diffuse", "color": 0.5}, "diffuse_direct", 0.5),
        ({"type": "conductor", "color": 1}, "glossy_direct", 1),
        ({"type": "dielectric", "ior": 1.5}, "glossy_direct", 0.04),
        ({"type": "dielectric", "ior": 1.5}, "transmission_indirect", 0.96),
        ({"type": "diffuse", "color": 0.5, "emission": 2}, "emission", 2),
    ],
)
def test_light_goes_to_the_pass_of_its_first_lobe(renderer, material, name, value):
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}
    scene = scene_of([BALL], camera=camera, environment={"color": 1}, materials={"paint": material})
    assert rendered(renderer, scene, name).mean() == pytest.approx(value, abs=4e-3)


@pytest.mark.parametrize(("kind", "lobe"), [("diffuse", "diffuse"), ("conductor", "glossy")])
def test_each_bounce_inside_a_glowing_ball_keeps_half_of_the_light(renderer, kind, lobe):
    glow = {"type": kind, "color": 0.5, "emission": 1, "emits_both_sides": True}
    camera = {"position": [0, 0, 0], "look_at": [0, 0, -1]}
    scene = scene_of([BALL], {"max_bounces": 2}, camera=camera, materials={"paint": glow})
    assert rendered(renderer, scene, f"{lobe}_direct").mean() == pytest.approx(0.5, abs=4e-3)
    assert renderer.read(f"{lobe}_indirect").mean() == pytest.approx(0.25, abs=4e-3)


def test_light_through_a_thin_pane_is_direct_transmission(renderer):
    camera = {"position": [0, 5, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 0.1}
    pane = {"floor": {"type": "dielectric", "ior": 1.5, "thin": True}}
    scene = scene_of([FLOOR], camera=camera, environment={"color": 1}, materials=pane)
    assert rendered(renderer, scene, "transmission_direct").mean() == pytest.approx(0.96 / 1.04, abs=4e-3)


def test_light_scattered_in_a_medium_goes_to_the_volume_pass(renderer):
    # In a white furnace, all of the light that is not transmitted has been scattered.
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}
    fog = {"color": 1, "medium": {"scattering": 0.5, "absorption": 0}, "medium_radius": 1}
    scene = scene_of([], {"max_bounces": 64}, camera=camera, environment=fog)
    assert rendered(renderer, scene, "volume").mean() == pytest.approx(1 - math.exp(-1), abs=5e-3)
    assert renderer.read("background").mean() == pytest.approx(math.exp(-1), abs=5e-3)


def test_the_lighting_and_the_light_groups_each_add_up_to_the_image(renderer, still_life):
    plain = twinray.Renderer("cpu")
    color = rendered(plain, still_life)
    assert np.array_equal(rendered(renderer, still_life), color)
    assert sum(renderer.read(name) for name in LIGHTING) == pytest.approx(color, rel=1e-4, abs=1e-6)
    groups = renderer.read("light_groups").reshape(24, 32, -1, 3)
    assert still_life.light_groups == ["environment", "other", "key", "rim", "background"]
    assert groups.sum(axis=2) == pytest.approx(color, rel=1e-4, abs=1e-6)
    assert (groups.max(axis=(0, 1, 3)) > 0).all()

    for name in twinray.pass_names():
        assert np.array_equal(renderer.read(name), plain.read(name)), name
    assert np.array_equal(renderer.read(), color)


def test_a_light_group_is_the_image_under_its_lights_alone(renderer):
    key = {"light": {"type": "area", "radiance": 9}, "translate": [1, 3, 0], "light_group": "key"}
    nodes = [FLOOR, BALL | {"translate": [-2, 1, 0]}, key]
    alone = rendered(renderer, scene_of(nodes)).mean(axis=(0, 1))
    groups = rendered(renderer, scene_of(nodes, environment={"color": 1}), "light_groups")
    assert groups[..., 6:9].mean(axis=(0, 1)) == pytest.approx(alone, rel=0.01)


def test_light_passes_survive_checkpoints(renderer, still_life, tmp_path):
    names = ["light_groups", "glossy_indirect", "ambient_occlusion", "crypto_object", "shadow_catcher"]
    still_life.edit({"output": {"passes": names}})
    for first in (0, 8):
        renderer.update(still_life, samples=(first, first + 8))
        renderer.render()
        renderer.save_checkpoint(tmp_path / f"{first}.exr", passes=True)
    merged = twinray.Checkpoint.merge([tmp_path / "8.exr", tmp_path / "0.exr"])
    rendered(renderer, still_life)
    for name in ["color", "denoised", "alpha", *names]:
        assert np.array_equal(merged.read(name), renderer.read(name)), name


def test_a_checkpoint_without_light_passes_loads_after_one_was_read(renderer, room, tmp_path):
    color = rendered(renderer, room)
    renderer.save_checkpoint(tmp_path / "plain.exr")
    emission = renderer.read("emission")
    renderer.load_checkpoint(tmp_path / "plain.exr")
    assert np.array_equal(renderer.read(), color)
    assert np.array_equal(renderer.read("emission"), emission)


def test_a_light_pass_that_has_no_room_loses_no_samples(renderer, room):
    room.edit({"render": {"width": 1500, "height": 1500, "spp": 1, "max_bounces": 0}})
    if renderer.device == "gpu":
        renderer = twinray.Renderer("gpu", gpu_memory=1000 << 20)
    color = rendered(renderer, room)
    limits = resource.getrlimit(resource.RLIMIT_AS)
    if renderer.device == "cpu":
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + (600 << 20), limits[1]))
    try:
        with pytest.raises((MemoryError, twinray.DeviceError)):
            renderer.read("emission")
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert renderer.progress.samples == 1500 * 1500
    assert np.array_equal(renderer.read(), color)
